"""Whose turn it is."""

from sd_core.api import HELPLESS, Status, Survivor
from sd_director.game.game import Game


def can_act(game: Game, survivor: Survivor) -> bool:
    """NPCs have no turn, since the director rolls for nobody."""
    if survivor.player is None or game.campaign.is_away(survivor):
        return False
    if survivor.status is Status.ZOMBIE:
        return game.is_on("survivor-zombies") and not game.story.finale
    return survivor.alive


def in_line(game: Game) -> list[Survivor]:
    """Those who can act. The player who has waited longest comes first."""
    last_turn = {survivor: turn for turn, survivor in enumerate(game.story.turns, 1)}
    players_turn = {game.campaign.survivor(each).player: turn for each, turn in last_turn.items()}
    ready = [each for each in game.campaign.survivors if can_act(game, each)]
    return sorted(ready, key=lambda s: (players_turn.get(s.player, 0), last_turn.get(s.id, 0)))


def had_a_turn(game: Game, survivor: Survivor) -> None:
    game.story.turns = [*(each for each in game.story.turns if each != survivor.id), survivor.id]


def helpers_of(game: Game, survivor: Survivor) -> list[Survivor]:
    """The companions who could roll in this survivor's place."""
    return [
        each
        for each in in_line(game)
        if each.alive and each.group == survivor.group
        if each is not survivor and each.type != HELPLESS
    ]
