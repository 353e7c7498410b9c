"""How survivors leave play. A failed roll never kills by itself: that is the ZM's decision."""

from collections.abc import Iterator

from sd_core.api import (
    TABLE,
    Choice,
    Event,
    Imperilled,
    Refusal,
    Report,
    Status,
    Step,
    Who,
    command,
    die,
    hookimpl,
    joined,
    mention,
    phrase,
)
from sd_core.api.events import Destroyed
from sd_core.api.moves.survival import leave_play, require_alive


@command("kill", "NAME [: how]", who=Who.ZM, examples=["/kill Rex: dragged under a van"])
def kill(step: Step, text: str) -> None:
    campaign = step.campaign
    victim, how = step.survivor(text, "/kill", (s for s in campaign.survivors if s.in_play))
    if victim.status is Status.DEAD:
        step.answer(phrase("fate.already_dead", name=victim))
        return
    if not victim.in_play:
        require_alive(victim)
    step.confirm(phrase("fate.kill_question", name=victim), phrase("fate.kill_yes", name=victim))
    manner = phrase("risk.deed", text=how) if how else ""
    if not victim.alive:
        leave_play(campaign, victim, Status.DEAD)
        words = joined([phrase("fate.destroyed", name=victim), manner], " ")
        step.emit(Destroyed(victim.id), Report(words), to=TABLE)
        return
    owner = campaign.owner(victim)
    is_last = sum(s.alive for s in campaign.survivors_of(owner)) == 1
    bereft = victim.player and is_last and campaign.has_zm
    report = Report(
        joined([phrase("fate.died", name=victim), manner], " "),
        next=phrase("fate.start_again", player=mention(owner)) if bereft else "",
    )
    die(step, victim, report, how)


@command("retire", "[NAME]", examples=["/retire Rex"])
def retire(step: Step, text: str) -> None:
    campaign = step.campaign
    found, _ = step.survivors(text)
    if len(found) == 1:
        survivor = found[0]
    elif not found and step.player and step.player.active:
        survivor = step.active()
    else:
        own = (s for s in campaign.survivors if s.in_play and (step.is_zm or step.owns(s)))
        survivor, _ = step.survivor(text, "/retire", own)
    if not (step.is_zm or step.owns(survivor)):
        raise Refusal("who.not_yours", name=survivor)
    if survivor.status is Status.RETIRED:
        step.answer(phrase("fate.already_retired", name=survivor))
        return
    if not survivor.in_play:
        require_alive(survivor)
    step.confirm(
        phrase("fate.retire_question", name=survivor), phrase("fate.retire_yes", name=survivor)
    )
    leave_play(campaign, survivor, Status.RETIRED)
    step.announce(phrase("fate.retired", name=survivor), to=TABLE)


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    if isinstance(event, Imperilled):
        survivor = step.campaign.survivor(event.survivor)
        yield Choice(
            phrase("fate.kill_offer", name=survivor), "/kill", arguments=survivor, danger=True
        )
