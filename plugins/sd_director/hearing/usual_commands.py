"""The ruleset's own commands, when a player types one. Each says whether it was taken over."""

from sd_core.api import Reader, Refusal
from sd_director.game.game import Game
from sd_director.hearing.acting import act
from sd_director.hearing.listening import hear_a_risk
from sd_director.scenes.option import HUNT, SHELTER
from sd_director.scenes.options import options_of
from sd_director.scenes.outcomes import keep


def _risk(game: Game, text: str) -> bool:
    if scene := Reader(text) and game.scene:
        hear_a_risk(game, scene, text)
    return bool(scene)


def _shelter(game: Game, text: str) -> bool:
    return not game.campaign.sanctuary and _take_if_offered(game, SHELTER)


def _bite(game: Game, text: str) -> bool:
    return bool(text) and _take_if_offered(game, HUNT)


def _diary(game: Game, text: str) -> bool:
    """The page answers a quiet scene's prompt, so the book has the scene first."""
    if Reader(text) and (scene := game.scene) and game.card(scene).kind == "quiet":
        keep(game, scene)
    return False


def _join(game: Game, text: str) -> bool:
    if any(game.player_of(each) is game.step.player for each in game.story.tried):
        raise Refusal("director.no.too_late")
    return False


def _regroup(game: Game, text: str) -> bool:
    if game.campaign.in_session:
        raise Refusal("director.no.regroup")
    return False


def _take_if_offered(game: Game, key: str) -> bool:
    keys = [each.key for each in options_of(game, scene)] if (scene := game.scene) else []
    if not scene or key not in keys:
        raise Refusal(f"director.no.{key}")
    act(game, scene, str(keys.index(key) + 1))
    return True


TYPED = {
    "risk": _risk,
    "shelter": _shelter,
    "bite": _bite,
    "diary": _diary,
    "join": _join,
    "regroup": _regroup,
}
