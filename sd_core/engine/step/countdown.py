"""Starts and stops a campaign's countdown to match its state, and finds its next deadline."""

from sd_core.api import Campaign, Phase
from sd_core.api.model import CLOCK_TIMER
from sd_core.api.settings import CLOCK_EVERY
from sd_core.engine.installed.rulebook import Rulebook


def update_deadlines(campaign: Campaign, rules: Rulebook, now: float, *, watched: bool) -> None:
    """The countdown runs during play, while the bot is in one of the campaign's rooms."""
    countdown = campaign.countdown
    every: int | None = rules.value(CLOCK_EVERY, campaign)
    if countdown.every != every:
        countdown.every = every
        countdown.start_afresh()
    running = bool(every) and watched and campaign.phase is Phase.PLAYING
    if running and countdown.due is None:
        countdown.due = now + countdown.left
    elif not running and countdown.due is not None:
        countdown.left, countdown.due = max(countdown.due - now, 0), None
    # A deadline is further away than its own length only if the system clock was set back.
    if every and countdown.due is not None:
        countdown.due = min(countdown.due, now + every)
    for timer in campaign.timers.values():
        timer.due = min(timer.due, now + timer.length)


def next_deadline(campaign: Campaign, rules: Rulebook) -> tuple[float, str] | None:
    if campaign.phase is Phase.OVER:
        return None
    deadlines = [
        (timer.due, name) for name, timer in campaign.timers.items() if name in rules.timers
    ]
    if campaign.countdown.due is not None:
        deadlines.append((campaign.countdown.due, CLOCK_TIMER))
    return min(deadlines, default=None)
