"""Reads a plain message as an answer: a choice's number or label, or the words asked for."""

from collections.abc import Sequence

from sd_core.api import Campaign, Phase
from sd_core.api.reading.asides import story_in
from sd_core.api.reading.reader import Reader, choice_number
from sd_core.ports import Button, Message
from sd_core.runtime.outbound.open_lists import OpenLists
from sd_core.runtime.outbound.render import language_at
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import address_of
from sd_core.text.spans import Style, Text, is_action, plain
from sd_core.text.spelling import bare

_SHORTEST_PART, _LONGEST_LABEL = 4, 200


def chosen(runner: StepRunner, said: Message, campaign: Campaign) -> tuple[str, Text] | None:
    """The token of the choice that the message takes, and the words that it gives for it."""
    store, address, words = runner.store, address_of(said), plain(said.text).strip()
    answered = store.messages.at(address, said.reply_to) if said.reply_to else None
    if answered and _is_open_to(store, said, answered.prompt):
        return answered.prompt, said.text
    is_quoted = is_action(said.text) or any(Style.QUOTE in span.styles for span in said.text)
    is_numbered = said.reply_to or not said.room or runner.limits_at(address).numbered
    number = choice_number(words) if is_numbered and not is_quoted else None
    buttons = _buttons(store, address, said.reply_to or store.questions.latest_choices(address))
    token = store.questions.awaited_words(address, said.sender.id, store.clock.now())
    if number and not token and not (answered and answered.buttons):
        buttons = _numbered(store, said, campaign, number) or buttons
    if number and number <= len(buttons):
        return buttons[number - 1].token, ()
    if token and words and _is_open_to(store, said, token):
        vocabulary = language_at(store, runner.registry, address).vocabulary()
        if story_in(said.text, vocabulary):
            return token, said.text
    token = None if is_quoted else _by_label(buttons, words, campaign)
    if not said.room and (not campaign.id or (campaign.solo and campaign.phase is Phase.SETUP)):
        token = token or _by_some_words(buttons, words)
    return (token, ()) if token and _is_open_to(store, said, token) else None


def _numbered(store: Store, said: Message, campaign: Campaign, number: int) -> Sequence[Button]:
    """The list that waits for the sender, unless the one just above has a choice of their own."""
    address, home = address_of(said), store.people.home_of(said.sender.id)
    above = _buttons(store, address, store.questions.latest_choices(address))
    if not said.room:
        return above
    meant = above[number - 1] if number <= len(above) and not said.reply_to else None
    if meant and meant.owner == home and _is_open_to(store, said, meant.token):
        return above
    return OpenLists(store, address).awaiting(home, number, campaign)


def _buttons(store: Store, address: str, ref: str | None) -> Sequence[Button]:
    message = store.messages.at(address, ref) if ref else None
    return message.buttons if message else ()


def _by_label(buttons: Sequence[Button], words: str, campaign: Campaign) -> str | None:
    """`Yes` takes "Yes, go in". Once play has begun, a label with no comma could be talk."""
    key = bare(words[:_LONGEST_LABEL])
    fitting = [
        button.token
        for button in buttons
        if "," in button.label or (campaign.phase is Phase.SETUP and not button.optional)
        if key in (bare(button.label), bare(button.label.partition(",")[0]))
    ]
    return fitting[0] if key and len(fitting) == 1 and "?" not in words else None


def _by_some_words(buttons: Sequence[Button], words: str) -> str | None:
    """Before a solo game there is no talk, so `book club` can only mean the choice that has it."""

    def keys(text: str) -> set[str]:
        return {word.key for word in Reader(text[:_LONGEST_LABEL]).words}

    if len(words) < _SHORTEST_PART or "?" in words or not (typed := keys(words)):
        return None
    fitting = [each for each in buttons if typed <= keys(each.label) and not each.danger]
    fitting = [each for each in fitting if typed == keys(each.label)] or fitting
    return fitting[0].token if len(fitting) == 1 else None


def _is_open_to(store: Store, said: Message, token: str) -> bool:
    if not (found := store.offers.find(token)):
        return False
    offer, index = found
    owners = "", store.people.home_of(said.sender.id)
    return offer.stands(index) and offer.options[index].owner in owners
