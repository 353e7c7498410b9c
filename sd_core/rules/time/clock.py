"""The Zombie Clock: ticks, attacks and complications."""

from sd_core.api import (
    TABLE,
    Choice,
    Paused,
    Phase,
    Refusal,
    Report,
    Step,
    Ticked,
    When,
    Who,
    command,
    hookimpl,
    listed,
    phrase,
    spend_rank,
    try_the_walls,
    within_ranks,
)
from sd_core.api.model import CLOCK_TIMER, Attack
from sd_core.api.moves.survival import announce_attack, end_attack
from sd_core.api.settings import EROSION
from sd_core.rules.time.sessions import RESUME
from sd_core.rules.views.panel import next_moves

_SILENT_TICKS = 6


@command("attack", who=Who.ZM, when=When.SESSION)
def attack(step: Step, text: str) -> None:
    campaign = step.campaign
    if campaign.attack:
        raise Refusal("clock.attack_open")
    if not campaign.clock:
        raise Refusal("clock.no_zombies")
    if try_the_walls(step):
        return
    if campaign.sanctuary and all(map(campaign.is_inside, campaign.present())):
        words = phrase(
            "clock.no_way_in", clock=campaign.clock, security=campaign.sanctuary.security
        )
        step.announce(words, to=TABLE)
        return
    campaign.attack = Attack(campaign.clock)
    announce_attack(step, campaign.attack)
    if campaign.sanctuary:
        outside = [each for each in campaign.present() if not campaign.is_inside(each)]
        words = phrase("clock.in_danger", names=listed(outside))
        step.answer(words, [Choice(phrase("clock.clear"), "/clear")], to=TABLE)


@command(
    "twist",
    "[what happens]",
    who=Who.ZM,
    when=When.SESSION,
    aliases=["complication"],
    examples=["/twist the generator dies"],
)
def twist(step: Step, text: str) -> None:
    spend_rank(step)
    step.campaign.complication = True
    words = phrase("clock.twist" if text else "clock.bare_twist", what=text)
    key = "clock.twist_inside" if step.campaign.sanctuary else "clock.twist_next"
    step.announce(Report(words, next=step.for_zm(key)), to=TABLE, choices=next_moves(step))


@command("clear", who=Who.ZM, when=When.SESSION)
def clear(step: Step, text: str) -> None:
    campaign = step.campaign
    if not (campaign.attack or campaign.complication or step.rules.hook.threats(step=step)):
        raise Refusal("clock.nothing_to_clear")
    if campaign.complication:
        campaign.complication = False
        step.announce(phrase("clock.twist_over"), to=TABLE)
    step.rules.hook.clear_threats(step=step)
    end_attack(step)


@command("tick", who=Who.ZM, when=When.SESSION)
def tick(step: Step, text: str) -> None:
    campaign = step.campaign
    campaign.countdown.start_afresh()
    campaign.day += 1
    campaign.clock = within_ranks(campaign.clock + 1)
    campaign.supplies = within_ranks(campaign.supplies - 1)
    campaign.complication = False
    if sanctuary := campaign.sanctuary:
        sanctuary.security = within_ranks(sanctuary.security - step.setting(EROSION))
    words = phrase("clock.tick", day=campaign.day)
    step.emit(Ticked(campaign.day), Report(words), to=TABLE)
    try_the_walls(step)


@hookimpl
def deadline(step: Step, timer: str) -> None:
    if timer != CLOCK_TIMER:
        return
    tick.run(step, "")
    countdown = step.campaign.countdown
    countdown.silent_ticks += 1
    if countdown.silent_ticks >= _SILENT_TICKS:
        countdown.silent_ticks = 0
        step.campaign.phase = Phase.PAUSED
        words = phrase("clock.paused_itself", ticks=_SILENT_TICKS)
        step.announce(words, to=TABLE, aside=True, choices=[RESUME])
        step.emit(Paused(_SILENT_TICKS), None, to=TABLE)
