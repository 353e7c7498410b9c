"""`/sheet` prints the form that `/join` reads."""

from sd_core.api import Joined, Step, When, Who, command, joined, lines, phrase
from sd_core.api.gender import type_of


@command("sheet", "[NAME]", who=Who.ANYONE, when=When.CAMPAIGN, examples=["/sheet", "/sheet Rex"])
def sheet(step: Step, text: str) -> None:
    campaign = step.campaign
    if not step.survivors(text)[0] and step.player and step.player.active:
        survivor = step.active()
    else:
        survivor, _ = step.survivor(text, "/sheet", campaign.survivors)
    arrivals = (entry.event(Joined) for entry in step.history(Joined))
    journal = next((each.journal for each in arrivals if each.survivor == survivor.id), "")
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
    step.answer(lines(form, phrase("sheet.notes", notes=joined(notes))))
