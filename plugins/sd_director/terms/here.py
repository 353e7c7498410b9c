"""The situation in which a deck's conditions are tested, and its effects applied."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sd_core.api import Situation, Survivor

if TYPE_CHECKING:
    from sd_director.game.game import Game


class Here(Situation, kw_only=True):
    game: "Game"
    cast: Mapping[str, str] = {}
    """As in `OpenScene.cast`."""
    picks: tuple[str, ...] = ()
    """At a crossroads, what each player chose."""
    whole_player: bool = False
    """What any of a player's survivors did counts for all of them."""

    @property
    def actor(self) -> Survivor:
        return self.concerned[0]


def here(situation: Situation) -> Here:
    assert isinstance(situation, Here)
    return situation
