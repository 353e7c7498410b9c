"""`/language`: what a room, or a person in private, reads and types."""

from sd_core.api import Choice, Phase, Refusal, Use, When, Who, command, joined, phrase
from sd_core.api.commands import Which
from sd_core.languages.library import ENGLISH
from sd_core.runtime.step.context import RequestStep, write_later
from sd_core.runtime.store import Store


# Someone who reads no English must be able to leave it, so these words work in every room.
@command(
    "language",
    "[LANGUAGE]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    which=Which.NONE,
    examples=["/language de"],
    aliases=["idioma", "sprache", "язык"],
)
def language(step: RequestStep, text: str) -> None:
    context, library = step.context, step.context.registry.languages
    names = joined((header.name for header in library.headers.values()), ", ")
    choices = [
        Choice(header.name, "/language", use=Use.EACH, arguments=code)
        for code, header in library.headers.items()
    ]
    step.skip_undo()
    if not text:
        step.answer(phrase("language.list", name=context.language.name, names=names), choices)
        return
    code = ENGLISH if step.vocabulary.means(text, "english") else library.named(text)
    if not code:
        raise Refusal("language.unknown", typed=text[:40], names=names).offering(*choices)
    addresses = _addresses(step)

    def choose(store: Store) -> None:
        for address in addresses:
            store.languages.choose(address, code)
        if not context.direct:
            store.outbox.refresh_board(context.address, urgent=True)

    write_later(step, choose)
    step.answer(phrase("language.now", name=library[code].name))


def _addresses(step: RequestStep) -> list[str]:
    """The room, if the sender may choose for it. In private, all of the sender's accounts."""
    context, campaign = step.context, step.campaign
    assert context.said
    assert step.sender
    if context.direct:
        return [account.id for account in context.store.people.accounts_of(step.sender.account)]
    is_open = not campaign.id or campaign.phase is Phase.OVER
    if not (is_open or step.is_zm or step.is_host or context.said.admin):
        raise Refusal("language.not_yours")
    return [context.address]
