"""Play goes in rounds: the ZM posts, then each player does, and then it is the ZM's turn again."""

from dataclasses import dataclass

from sd_core.api import (
    Event,
    Slot,
    Step,
    Text,
    await_post,
    awaited_players,
    hookimpl,
    is_in_character,
    is_own_narration,
)


@dataclass
class Round:
    open: bool = False


ROUND = Slot("forum.round", Round, lasting=True)


@hookimpl
def talk(step: Step, text: Text) -> None:
    if is_in_character(text, step.vocabulary):
        _open_a_round(step)


@hookimpl
def react(step: Step, event: Event) -> None:
    if is_own_narration(step, event):
        _open_a_round(step)


def _open_a_round(step: Step) -> None:
    campaign = step.campaign
    if step.is_zm and campaign.in_session:
        for survivor in campaign.present():
            if not step.owns(survivor):
                await_post(step, campaign.owner(survivor))
                step.slot(ROUND).open = True


@hookimpl
def after(step: Step) -> None:
    campaign, current = step.campaign, step.slot(ROUND)
    if current.open and not awaited_players(step):
        current.open = False
        if campaign.in_session and campaign.has_zm:
            await_post(step, campaign.zombie_master)
