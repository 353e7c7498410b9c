"""Sealed pages. One opens when its writer dies, or when the campaign is over.

The page is a secret event, and a public `DiaryWritten` with no text follows it. The page's words
are in no report, because reports are sent, and copied for `/undo`.
"""

from msgspec.structs import replace

from sd_core.api import (
    TABLE,
    Choice,
    DiaryWritten,
    Died,
    Event,
    Report,
    Step,
    Survivor,
    Text,
    Use,
    Words,
    hookimpl,
    phrase,
    plain,
    privately,
)
from sd_core.api.pictures import Picture
from sd_core.rules.writing.prose import if_styled


class SealedPage(Event, frozen=True):
    """A page that was written in private. It has the fields of `DiaryWritten`."""

    survivor: int
    text: str
    truth: str | None
    formatted: Text = ()


def seal(
    step: Step, survivor: Survivor, page: Text, truth: str | None, picture: Picture | None
) -> None:
    # The secret of someone who has died is out already, so their page waits for the end.
    secret = _secret_of(survivor.id) if survivor.alive else ""
    readers = privately(step.campaign.owner(survivor), secret=secret)
    step.keep(
        SealedPage(survivor.id, plain(page), truth, if_styled(page)),
        Report(phrase("sealed.page", name=survivor), picture=picture),
        to=replace(readers, without_zm=not step.campaign.has_zm),
        lasting=False,
    )


def terms_of_the_seal(step: Step, survivor: Survivor) -> Words:
    """Who can read the page, and when it opens."""
    readers = "alone" if step.is_zm else "with_zm" if step.campaign.has_zm else "no_zm"
    opens = phrase("sealed.opens" if survivor.alive else "sealed.opens_at_end", name=survivor)
    return phrase("sealed.terms", readers=phrase(f"sealed.{readers}"), opens=opens)


@hookimpl
def react(step: Step, event: Event) -> None:
    if not isinstance(event, Died):
        return
    survivor = step.campaign.survivor(event.survivor)
    pages = (entry.event(DiaryWritten) for entry in step.history(DiaryWritten))
    if survivor.entries and any(page.sealed and page.survivor == survivor.id for page in pages):
        step.reveal(_secret_of(survivor.id))
        label = phrase("sealed.read", name=survivor)
        read = Choice(label, "/diary", use=Use.EACH, arguments=survivor)
        step.announce(phrase("sealed.found", name=survivor), to=TABLE, choices=[read])


def _secret_of(survivor: int) -> str:
    return f"diary.{survivor}"
