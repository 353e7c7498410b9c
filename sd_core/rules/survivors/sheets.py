"""`/sheet` prints the form that `/join` reads.

Its background and its portrait are entries of the history, so they are struck as words are.
"""

from collections.abc import Iterator

from sd_core.api import (
    TABLE,
    Ask,
    Audience,
    Entry,
    Joined,
    Report,
    Step,
    When,
    Who,
    Words,
    command,
    covered,
    joined,
    lines,
    named,
    phrase,
)
from sd_core.api.events import BackgroundWritten, Portrayed
from sd_core.api.moves.truths import shown
from sd_core.api.pictures import Picture
from sd_core.api.reading.gender import type_of
from sd_core.api.words import formatted
from sd_core.rules.table.lists import require_at_most

_LONGEST_BACKGROUND = 2000


@command("sheet", "[NAME]", who=Who.ANYONE, when=When.CAMPAIGN, examples=["/sheet", "/sheet Rex"])
def sheet(step: Step, text: str) -> None:
    campaign = step.campaign
    if not step.survivors(text)[0] and step.player and step.player.active:
        survivor = step.active()
    else:
        survivor, _ = step.survivor(text, "/sheet", campaign.survivors)
    is_theirs = step.owns(survivor) or step.is_zm
    is_new = is_theirs and take_portrait(step, survivor.id, named(survivor))
    truths = (
        phrase("sheet.truth", number=each.number, text=shown(each))
        for each in campaign.truths
        if each.author == survivor.id
    )
    journal = lines(covered(*background(step, survivor.id)), *truths)
    notes = [
        phrase("sheet.player", player=campaign.owner(survivor))
        if survivor.player
        else phrase("sheet.npc"),
        phrase(f"status.{survivor.status}"),
        phrase("sheet.inside") if survivor.alive and campaign.is_inside(survivor) else "",
        phrase("sheet.entries", count=survivor.entries) if survivor.entries else "",
        phrase("sheet.credits", count=survivor.credits) if survivor.credits else "",
        *step.rules.hook.sheet_notes(step=step, survivor=survivor),
    ]
    form = phrase(
        "sheet.form",
        name=survivor,
        type=type_of(survivor, labelled=True),
        journal=journal,
        fear=survivor.fear,
    )
    portrait = None if is_new else portrait_of(step, survivor.id)
    if not (is_new or portrait or survivor.player):
        # They may have had one in the cast, before they joined the party.
        portrait = portrait_of(step, survivor.name)
    step.answer(lines(form, phrase("sheet.notes", notes=joined(notes))), picture=portrait)


@command(
    "fix background",
    "TEXT|none",
    prose=True,
    examples=["/fix background Once a bike courier."],
)
def fix_background(step: Step, text: str) -> None:
    survivor = step.active()
    if not text:
        raise Ask(phrase("background.what", name=survivor), completes="/fix background")
    require_at_most(_LONGEST_BACKGROUND, text)
    if step.vocabulary.means(text, "none"):
        text, words = "", phrase("background.gone", name=survivor)
    else:
        words = phrase("background.written", name=survivor, text=formatted(step.as_typed(text)))
    step.emit(BackgroundWritten(survivor.id, text), Report(words), to=TABLE, lasting=True)


def background(step: Step, survivor: int) -> tuple[str, tuple[str, ...]]:
    """Its text, and the spoilers in it."""
    for entry in step.history(Joined, BackgroundWritten):
        if entry.fields["survivor"] == survivor:
            return entry.fields.get("journal") or entry.fields.get("text", ""), entry.spoilers
    return "", ()


def take_portrait(step: Step, of: int | str, name: Words, to: Audience = TABLE) -> bool:
    """Keeps the command's picture in place of an earlier one. False if it has none."""
    if picture := step.picture():
        for earlier in _portraits(step, of):
            step.erase(earlier)
        report = Report(phrase("portrait.kept", name=name), picture=picture)
        step.emit(Portrayed(of), report, to=to)
    return picture is not None


def portrait_of(step: Step, of: int | str) -> Picture | None:
    return next((entry.picture for entry in _portraits(step, of)), None)


def _portraits(step: Step, of: int | str) -> Iterator[Entry]:
    return (entry for entry in step.history(Portrayed) if entry.fields["of"] == of)
