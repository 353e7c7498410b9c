"""How the game stands: `/status`, the board, and the last line of a reply."""

from itertools import groupby

from sd_core.api import (
    Campaign,
    Phase,
    RiskTaken,
    Step,
    Survivor,
    When,
    Who,
    Words,
    command,
    duration,
    hookimpl,
    joined,
    lines,
    phrase,
    who_acts,
)
from sd_core.api.model import MAIN_GROUP
from sd_core.api.reading.gender import type_of
from sd_core.api.settings import EROSION, FOOTER
from sd_core.rules.counters.showing import show_counters
from sd_core.rules.table.groups import name_of_group
from sd_core.rules.time.sessions import is_last_session, still_open
from sd_core.rules.views.panel import next_moves

_FALLEN_SHOWN = 10
_WIDEST_GAUGE = 8


@command("status", who=Who.ANYONE, when=When.CAMPAIGN, aliases=["s"])
def status(step: Step, text: str) -> None:
    due = step.campaign.countdown.due
    step.answer(
        lines(
            *step.rules.hook.status_lines(step=step),
            phrase("overview.next_tick", time=duration(due - step.now, at=due)) if due else "",
        ),
        next_moves(step),
    )


@hookimpl(tryfirst=True)
def status_lines(step: Step) -> Words:
    campaign = step.campaign
    cast = sorted((s for s in campaign.survivors if _is_listed(campaign, s)), key=lambda s: s.group)
    others = [s for s in campaign.survivors if not _is_listed(campaign, s)]
    others.sort(key=lambda survivor: survivor.in_play)
    return lines(
        # A pinned banner shows only the start of the board.
        "" if step.sender else _tally(step, "overview.banner"),
        phrase(
            "overview.title" if campaign.has_zm else "overview.hosted",
            title=campaign.title or phrase("overview.untitled"),
            phase=phrase(f"phase.{campaign.phase}", session=campaign.session),
            zm=campaign.zombie_master,
        ),
        _tally(step) if step.sender and not _footer_follows(step) else "",
        show_counters(step),
        phrase("session.last") if campaign.in_session and is_last_session(step) else "",
        still_open(campaign),
        *step.rules.hook.threats(step=step),
        "" if _footer_follows(step) else _warning(step),
        *(
            lines(_heading(step, group), *(_line(step, each) for each in members))
            for group, members in groupby(cast, lambda survivor: survivor.group)
        ),
        joined(
            phrase("overview.out", name=each, status=phrase(f"status.{each.status}"))
            for each in others[-_FALLEN_SHOWN:]
        ),
    )


@hookimpl
def footer(step: Step) -> Words | None:
    moved = step.campaign.tally != step.opening
    if moved or step.setting(FOOTER):
        return lines(who_acts(_warning(step)), _tally(step))
    return _tally(step) if any(isinstance(each, RiskTaken) for each in step.events) else None


def _footer_follows(step: Step) -> bool:
    return step.setting(FOOTER) and step.sender is not None and not step.private


def _is_listed(campaign: Campaign, survivor: Survivor) -> bool:
    return survivor.alive and campaign.phase is not Phase.OVER


def _tally(step: Step, key: str = "overview.tally") -> Words:
    tally = step.campaign.tally
    security: Words
    if tally.security is not None:
        rank = phrase("overview.security", security=tally.security)
        security = joined([rank, _gauge(tally.clock, tally.security)], " ")
    else:
        security = phrase(
            "overview.no_security" if step.setting(FOOTER) else "overview.in_the_open"
        )
    return phrase(
        key,
        day=tally.day,
        clock=tally.clock,
        supplies=tally.supplies,
        security=security,
    )


def _gauge(clock: int, security: int) -> str:
    """A cell for each rank of security, filled as far as the clock has come."""
    cells = min(security, _WIDEST_GAUGE)
    filled = cells if clock >= security else clock * cells // security
    return "▰" * filled + "▱" * (cells - filled)


def _warning(step: Step) -> Words:
    """A rule in the ZM's place may lead the party out before it ticks."""
    campaign = step.campaign
    if not (campaign.sanctuary and campaign.has_zm) or campaign.phase is Phase.OVER:
        return ""
    holds = campaign.clock + 1 <= campaign.sanctuary.security - step.setting(EROSION)
    return "" if holds else phrase("clock.warning")


def _heading(step: Step, group: int) -> Words:
    campaign = step.campaign
    if group != MAIN_GROUP:
        name = name_of_group(step, group)
        return phrase("overview.named", group=name) if name else phrase("overview.apart")
    if campaign.sanctuary:
        return phrase("overview.inside", place=campaign.sanctuary.name or phrase("shelter.unnamed"))
    return phrase("overview.together")


def _line(step: Step, survivor: Survivor) -> Words:
    campaign = step.campaign
    player = campaign.owner(survivor) if survivor.player else phrase("sheet.npc")
    line = phrase(
        "overview.away" if campaign.is_away(survivor) else "overview.survivor",
        name=survivor,
        type=type_of(survivor),
        fear=survivor.fear,
        player=player,
    )
    return joined([line, show_counters(step, survivor)])
