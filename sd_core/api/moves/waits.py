"""Who the game is waiting for. It is kept in a lasting slot, so none of it is a step."""

from msgspec import Struct

from sd_core.api.events import Event, Narrated
from sd_core.api.model import Player
from sd_core.api.reading.asides import story_in
from sd_core.api.reading.reader import choice_number
from sd_core.api.reading.vocabulary import ENGLISH_WORDS, Vocabulary
from sd_core.api.step import Step
from sd_core.api.variant import Slot
from sd_core.text.spans import Text, plain
from sd_core.text.spelling import is_unseen

_THE_ZM = 0
"""The ZM is awaited by role, so that the wait goes along with a handover."""


class Wait(Struct):
    since: float
    silent_from: float
    """The time until the next reminder counts from here."""
    reminders: int = 0


class Waits(Struct):
    posts: list[int] = []
    """The players who owe a post or a narration."""
    narrations: list[int] = []
    """Of those, the players who owe only a narration, which they are free to skip."""
    by_player: dict[int, Wait] = {}
    """All who are awaited, by any rule."""


WAITS = Slot("table.waits", Waits, lasting=True)


def awaited_players(step: Step) -> list[Player]:
    """Those whom any rule waits for. Nobody is awaited while away, or between sessions."""
    campaign = step.campaign
    if not campaign.in_session:
        return []
    ids = {number or campaign.zm for number in step.slot(WAITS).posts}
    ids.update(player.id for each in step.rules.hook.awaited(step=step) for player in each)
    return [each for each in campaign.players if each.id in ids and not (each.away or each.is_out)]


def await_post(step: Step, player: Player) -> None:
    """The game waits until this player posts. It has moved on from any narration that is owed."""
    for narrator in list(step.slot(WAITS).narrations):
        end_wait(step, narrator)
    _await(step, player)


def await_narration(step: Step, player: Player) -> None:
    """Like `await_post`, but a player who does something else has skipped it."""
    waits = step.slot(WAITS)
    if player.id != step.campaign.zm and player.id not in waits.posts:
        waits.narrations.append(player.id)
    _await(step, player)


def _await(step: Step, player: Player) -> None:
    posts, number = step.slot(WAITS).posts, _THE_ZM if player.id == step.campaign.zm else player.id
    if number not in posts:
        posts.append(number)


def end_wait(step: Step, player: int) -> None:
    """The player no longer owes a post. Another rule may still wait for them."""
    waits = step.slot(WAITS)
    waits.narrations = [each for each in waits.narrations if each != player]
    left = [number for number in waits.posts if (number or step.campaign.zm) != player]
    if left != waits.posts:
        waits.posts = left
        if all(each.id != player for each in awaited_players(step)):
            waits.by_player.pop(player, None)


def is_in_character(talk: Text, vocabulary: Vocabulary = ENGLISH_WORDS) -> bool:
    """Whether talk counts as a post. A bare number was meant for a list of choices."""
    words = plain(story_in(talk, vocabulary)).strip()
    return any(not (c.isspace() or is_unseen(c)) for c in words) and not choice_number(words)


def is_own_narration(step: Step, event: Event) -> bool:
    """Whether the sender has just narrated. To keep a message with `/keep` is not to post it."""
    is_kept_later = step.replied is not None and step.replied.source == step.source
    return isinstance(event, Narrated) and not (step.by_rule or is_kept_later)
