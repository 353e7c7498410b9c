"""At dawn the party picks between two places. In a group it is a vote, in the open."""

from collections import Counter
from functools import cache

from sd_core.api import (
    TABLE,
    Choice,
    Words,
    joined,
    lines,
    listed,
    mention,
    phrase,
    small_print,
    story,
    who_acts,
)
from sd_director.asking import ballots as box
from sd_director.asking.ballots import Ballot
from sd_director.deck.form import Place
from sd_director.deck.listed import Listed
from sd_director.game.barring import barred_tags
from sd_director.game.drawing import least_seen, note_seen
from sd_director.game.game import Game
from sd_director.game.state import OpenScene
from sd_director.scenes.outcomes import close

_WAYS = 2


def ways_on(game: Game) -> list[str]:
    """Those to pick from, if it is time to move on. The route is spread over the game's days."""
    place, deck = game.place, game.deck
    if not place or game.story.arrived or game.campaign.attack:
        return []

    @cache
    def days_from(key: str) -> int:
        return max((1 + days_from(way) for way in deck.places[key].body.to), default=0)

    walked = len(game.story.route)
    if round(game.progress * (walked - 1 + days_from(place.name)), 6) < walked:
        return []
    now, barred = game.here(*game.campaign.present()), barred_tags(game)
    ways = [deck.places[key] for key in place.body.to if key != deck.source.goal]
    ways = [
        way for way in ways if way.rules.condition.holds(now) and barred.isdisjoint(way.body.tags)
    ]
    while len(ways) > _WAYS:
        # A way that an earlier choice opened is always offered, and so is the least known.
        usual = [way for way in ways if not way.body.if_] or ways
        ways.remove(game.step.draw([w for w in usual if w not in least_seen(game, usual)] or usual))
    return [way.name for way in ways]


def arrive(game: Game, key: str) -> None:
    place = game.deck.places[key]
    game.story.route.append(key)
    game.story.arrived = True
    note_seen(game, place)
    heading = phrase("director.route.heading", place=place.words("title"))
    game.narrate(lines(heading, place.words("text") if place.body.text.strip() else ""))
    if present := game.campaign.present():
        box.bring(now := game.here(*present), box.as_it_stands(now, place.rules))


def ballots(game: Game, scene: OpenScene) -> list[Ballot]:
    now = game.here(*game.campaign.present())
    return [
        Ballot(way.name, way.words("title"), box.in_words(box.as_it_stands(now, way.rules)))
        for way in _ways(game, scene)
    ]


def view(game: Game, scene: OpenScene) -> tuple[Words, list[Choice]]:
    rumours = (
        phrase("director.start.row", title=way.words("title"), about=way.words("rumour"))
        for way in _ways(game, scene)
    )
    call = phrase("director.route.call", players=listed(map(mention, box.silent(game))))
    text = story(
        lines(phrase("director.route.heading", place=phrase("director.route.which")), *rumours)
    )
    words = lines(text, "" if game.campaign.solo else who_acts(call))
    return words, box.choices_of(game, scene, ballots(game, scene))


def take(game: Game, scene: OpenScene, ballot: Ballot) -> None:
    player = box.vote(game, ballot)
    if not settle(game, scene):
        words = phrase("director.route.vote", player=player, place=ballot.label)
        game.step.answer(small_print(words), to=TABLE)


def settle(game: Game, scene: OpenScene, *, time_is_up: bool = False) -> bool:
    """It closes as soon as those who are silent could not change it."""
    votes = Counter(key for _, key in box.cast(game, ballots(game, scene)))
    most, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
    silent = len(box.silent(game))
    if not most or (silent and most - second <= silent and not time_is_up):
        return False
    close(game, scene)
    chosen = game.step.draw([key for key in scene.ways if votes[key] == most])
    if not game.campaign.solo:
        counts = (
            phrase("director.route.count", place=way.words("title"), count=votes[way.name])
            for way in _ways(game, scene)
        )
        tie = phrase("director.route.tie") if most == second else ""
        game.tell(joined([*counts, tie]), aside=True)
    arrive(game, chosen)
    return True


def _ways(game: Game, scene: OpenScene) -> list[Listed[Place]]:
    return [game.deck.places[key] for key in scene.ways]
