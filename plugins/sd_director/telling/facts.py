"""What the director adds to the `state` of `play --json`; `simulate` reads it too."""

from sd_director.deck.form import ANYWHERE
from sd_director.game.game import Game
from sd_director.game.memory import STRANGERS
from sd_director.game.state import OpenScene


def facts_of(game: Game) -> dict[str, object]:
    story, scene = game.story, game.scene if game.campaign.in_session else None
    return {
        "scene": _name(game, scene) if scene else None,
        "asking": (scene and scene.asks) or None,
        "blind": bool(scene and getattr(game.card(scene).body, "blind", False)),
        "story": story.scenario or None,
        "place": story.route[-1] if story.route else None,
        "ending": story.ending or None,
        "unlocked": story.unlocked,
        "came_back": sum(each.came_back for each in story.answers.values()),
        "premises": _premises(game, scene) if scene else [],
    }


def _name(game: Game, scene: OpenScene) -> str | None:
    """No two scenes of a game have the same. A question and the route are no scenes."""
    story = game.story
    if scene.asks == "crossroads":
        return scene.card.replace(".crossroads.", ".finale.") if story.finale else scene.card
    if scene.asks:
        return None
    if story.finale:
        return f"{scene.card}.{scene.spotlight}"
    return f"{scene.card}.{story.played}" if game.card(scene).deck == "plain" else scene.card


def _premises(game: Game, scene: OpenScene) -> list[dict[str, object]]:
    """What the card was `written` for, in its file's own words, beside what `is` so."""
    card, story, found = game.card(scene), game.story, []
    if place := game.place:
        found.append(("place", card.body.at, [place.name]))
        found.append(("place", [*card.body.where], [ANYWHERE, *place.body.kinds]))
    lines = (each.body for each in card.also if each.id in scene.also)
    for part in (card.body, *lines):
        for key in part.if_.keys() & game.deck.source.cast.keys():
            written = part.if_[key] if isinstance(part.if_[key], list) else [part.if_[key]]
            found.append(("person", written, [game.state_of(key)]))
    for state in STRANGERS & scene.cast.keys():
        found.append(("person", [state], [story.strangers[scene.cast[state]]]))
    return [
        {"about": about, "written": written, "is": now} for about, written, now in found if written
    ]
