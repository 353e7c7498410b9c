"""Makes text out of words, for one address. This is the last thing that happens to a reply."""

from msgspec.structs import replace

from sd_core.api import Campaign, Words, brief, joined
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.replies import Option
from sd_core.languages.language import Language
from sd_core.ports import Button, Message, Press
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import address_of
from sd_core.runtime.store.offers import StoredOffer
from sd_core.runtime.store.outbox_items import QueuedReply
from sd_core.runtime.store.rooms import platform_of
from sd_core.text.parts import in_paragraphs, with_whole_label
from sd_core.text.spans import Part, Span, Text, masked
from sd_core.text.spelling import without_isolation

_LONGEST_LABEL = 160


class Renderer:
    """Text and buttons as one room or person reads them."""

    def __init__(
        self, store: Store, registry: Registry, address: str, campaign: Campaign | None = None
    ) -> None:
        registry = registry.of(campaign, store.own_rules.text) if campaign else registry
        self._store, self._registry = store, registry
        self._platform, self._campaign = platform_of(address), campaign
        self.language = language_at(store, registry, address, campaign.id if campaign else "")
        in_ascii = self._platform in registry.languages.options.ascii_platforms
        self._present = self.language.present_in_ascii if in_ascii else self.language.present

    def text(self, words: Words) -> Text:
        text = with_whole_label(in_paragraphs(self._present(words, self._campaign)))
        return tuple(map(self._with_local_mention, text))

    def button(self, offer: StoredOffer, index: int) -> Button:
        option = offer.options[index]
        line = command_line(self._registry, option, self._campaign)
        translated = self.language.lines.line(line) if self.language.texts else line
        label = self._present(brief(option.label, _LONGEST_LABEL), self._campaign)
        terms = next((label[n:] for n, span in enumerate(label) if span.part is Part.WORKING), ())
        return Button(
            masked(label),
            line,
            offer.token(index),
            option.owner,
            asks=bool(option.asks),
            optional=option.optional,
            translated="" if translated == line else translated,
            terms=masked(terms),
            main=option.main,
            danger=option.danger,
            vote=masked(self._present(brief(option.vote, _LONGEST_LABEL), self._campaign))
            if option.vote
            else "",
        )

    def buttons(self, offer: StoredOffer) -> list[Button]:
        return [self.button(offer, index) for index in range(len(offer.options))]

    def _with_local_mention(self, span: Span) -> Span:
        """A mention names the person's account on this platform, or else becomes plain text."""
        if not span.mention or platform_of(span.mention) == self._platform:
            return span
        accounts = (account.id for account in self._store.people.accounts_of(span.mention))
        local = next((each for each in accounts if platform_of(each) == self._platform), "")
        return replace(span, mention=local)


def language_at(store: Store, registry: Registry, address: str, campaign: str = "") -> Language:
    """With no `campaign`, a private chat follows the one that was chosen there."""
    return registry.languages[store.languages.at(address, campaign, registry.languages.named)]


def command_line(registry: Registry, option: Option, campaign: Campaign | None) -> str:
    """The choice as it could be typed now. It is in English, whatever the room's language."""
    if not option.arguments:
        return without_isolation(option.command)
    line = registry.present(joined([option.command, option.arguments], " "), campaign)
    return without_isolation(masked(line))


def notify(
    store: Store, registry: Registry, address: str, words: Words, *, unasked: bool = False
) -> None:
    """Queues a message that belongs to no step."""
    text, private = Renderer(store, registry, address).text(words), store.people.is_account(address)
    store.outbox.add(address, QueuedReply(text=text, private=private, unasked=unasked))


def answer(store: Store, registry: Registry, said: Message | Press, words: Words) -> None:
    """Queues a reply to an input that no step has run for."""
    text = Renderer(store, registry, address_of(said)).text(words)
    ref = said.ref if isinstance(said, Message) else ""
    item = QueuedReply(text=text, private=not said.room, reply_to=ref, thread=said.thread)
    store.outbox.add(address_of(said), item)
