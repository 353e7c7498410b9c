"""Puts a scene before the table, and knows whether what its buttons say is still true."""

from collections.abc import Sequence
from typing import Protocol
from zlib import crc32

from msgspec import structs

from sd_core.api import TABLE, Choice, Player, Survivor, Words, lines, phrase
from sd_director.asking import crossroads, questions, route
from sd_director.asking.ballots import Ballot, silent, voters
from sd_director.game.barring import barred_tags
from sd_director.game.game import PATIENCE, TOPIC, Game
from sd_director.game.spotlight import can_act
from sd_director.game.state import OpenScene
from sd_director.scenes import showing
from sd_director.scenes.option import Option
from sd_director.scenes.options import options_for, options_of
from sd_director.telling.ending import finale_card

TIMER = "director.patience"

View = tuple[Words, list[Choice]]


class Asking(Protocol):
    """A module of `asking`."""

    def ballots(self, game: Game, scene: OpenScene) -> list[Ballot]: ...

    def view(self, game: Game, scene: OpenScene) -> View: ...

    def take(self, game: Game, scene: OpenScene, ballot: Ballot) -> None: ...

    def settle(self, game: Game, scene: OpenScene, *, time_is_up: bool = False) -> bool:
        """Closes it if it is decided, and says whether it did."""


ASKING: dict[str, Asking] = {"route": route, "crossroads": crossroads, "questions": questions}


def put(game: Game, scene: OpenScene, *, text: Words = "", prompt: Words = "") -> None:
    """Shows it under a new number, on the terms that hold now. `text` may replace its own."""
    game.story.scene, game.story.question = scene, ""
    if not scene.asks:
        game.player_of(scene.spotlight).active = scene.spotlight
    game.ledger.number += 1
    game.ledger.offers = {}
    options = options_of(game, scene)
    scene.number, scene.shown = game.ledger.number, _checksum(game, scene, options)
    _show(game, scene, _view(game, scene, options, text), prompt)
    if not text:
        wait(game)


def show_again(game: Game, scene: OpenScene) -> None:
    _show(game, scene, view(game, scene))
    wait(game)


def view(game: Game, scene: OpenScene) -> View:
    return _view(game, scene, options_of(game, scene))


def wait(game: Game) -> None:
    if not game.campaign.solo:
        game.step.set_timer(TIMER, game.step.setting(PATIENCE))


def awaited(game: Game, scene: OpenScene) -> list[Player]:
    return silent(game) if scene.is_for_all else [game.player_of(scene.spotlight)]


def as_shown(game: Game, scene: OpenScene) -> list[Option] | None:
    """Its options, or None if its terms are no longer those that the table saw."""
    if not can_go_on(game, scene):
        return None
    options = options_of(game, scene)
    return options if scene.shown == _checksum(game, scene, options) else None


def can_go_on(game: Game, scene: OpenScene) -> bool:
    """Whether its people are still there, and nobody has barred it."""
    campaign, card = game.campaign, game.card(scene)
    if not (star := campaign.find_survivor(scene.spotlight)):
        return False
    if card.path == "finale":
        return card is finale_card(game) and can_board(game, star)
    ways = (game.deck.places[way].body.tags for way in scene.ways)
    if not voters(game) or barred_tags(game) & set(card.body.tags).union(*ways):
        return False
    cast = [int(each) for name, each in scene.cast.items() if name in ("other", "bitten")]
    return all(campaign.survivor(each).alive for each in cast) and (
        scene.is_for_all or (can_act(game, star) and star.alive == (card.kind != "zombie"))
    )


def can_board(game: Game, survivor: Survivor) -> bool:
    """Someone with no dice, and nobody to roll for them, is taken along at the end."""
    return can_act(game, survivor) and any(
        each.is_risk for each in options_for(game, finale_card(game), survivor)
    )


def _view(game: Game, scene: OpenScene, options: Sequence[Option], text: Words = "") -> View:
    if scene.asks:
        return ASKING[scene.asks].view(game, scene)
    return showing.view(game, scene, options, text)


def _show(game: Game, scene: OpenScene, shown: View, prompt: Words = "") -> None:
    words, choices = shown
    if scene.ways and not game.campaign.solo:
        # Only here, since a room that shows a vote as a poll should get it once.
        choices = [structs.replace(each, vote=phrase("director.route.which")) for each in choices]
    if prompt:
        invitation, write = showing.diary_invitation(game, prompt)
        words, choices = lines(words, invitation), [*choices, write]
    game.step.withdraw(TOPIC)
    game.step.answer(words, choices, to=TABLE)
    if scene.asks == "crossroads":
        crossroads.ask_in_private(game, scene)


def _checksum(game: Game, scene: OpenScene, options: Sequence[Option]) -> int:
    ballots = ASKING[scene.asks].ballots(game, scene) if scene.asks else []
    who = [each.id for each in voters(game)] if scene.asks == "crossroads" else []
    return crc32(repr([*options, *ballots, *who]).encode())
