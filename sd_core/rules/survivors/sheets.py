"""`/sheet` prints the form that `/join` reads."""

from sd_core.api import Step, When, Who, command, covered, joined, lines, named, phrase
from sd_core.api.moves.truths import shown
from sd_core.api.reading.gender import type_of
from sd_core.rules.survivors.backgrounds import background
from sd_core.rules.survivors.portraits import portrait_of, take_portrait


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
