"""What a card may say of this game: who was helped or left, who died, what was written."""

from collections.abc import Iterable, Mapping

from sd_core.api import Status, Survivor, Words, brief, named, phrase
from sd_director.deck.listed import ListedCard
from sd_director.game import Game

STRANGERS = frozenset({"helped", "left"})
_FEWEST_MEMORIES = 0.3
"""A quarter of the scenes must draw on the game. This leaves room for attacks, which seldom do."""
_MOST_RETURNS = {"helped": 2, "left": 2, "dead": 2, "truth": 2, "bitten": 1}
"""How many scenes one memory may come back in."""
_LONGEST_TRUTH = 100


def memories(game: Game, survivor: Survivor | None, *, fresh: bool = True) -> dict[str, str]:
    """The values that a card can use now, each with the id of what it would stand for.

    With `fresh`, a memory that has come back often enough, or only just now, is left out.
    """
    campaign, story = game.campaign, game.story
    known: dict[str, Iterable[object]] = {
        **{
            name: [
                card
                for card in cards
                if card in game.shelf.cards and not (fresh and met_lately(game, card))
            ]
            for name, cards in story.memories.items()
        },
        "dead": [
            each
            for each in campaign.deaths
            if (dead := campaign.survivor(each)).status is Status.DEAD and dead is not survivor
        ],
        "truth": [truth.number for truth in campaign.truths if not truth.spoiler],
        "bitten": [each for each in story.bitten if campaign.survivor(each).alive],
    }
    cast = {}
    if survivor:
        cast["name"] = str(survivor.id)
        known["other"] = [each.id for each in campaign.companions(survivor)]
    if campaign.sanctuary and (not survivor or campaign.is_inside(survivor)):
        cast["sanctuary"] = campaign.sanctuary.name
    for name, ids in known.items():
        if uses := [(story.recalled.get(f"{name} {each}", 0), str(each)) for each in ids]:
            count, chosen = min(uses, key=lambda use: use[0])
            if not fresh or count < _MOST_RETURNS.get(name, count + 1):
                cast[name] = chosen
    return cast


def met_lately(game: Game, stranger: str) -> bool:
    """A stranger stays away for a scene, unless the game has drawn too little on its past."""
    return game.story.last_met.get(stranger) == game.story.played and not is_behind(game)


def is_behind(game: Game) -> bool:
    """Whether too few scenes have drawn on this game. The first few have no past to draw on."""
    story = game.story
    return story.played > 4 and story.remembered < _FEWEST_MEMORIES * (story.played + 1)


def can_fill(cast: Mapping[str, str]) -> set[str]:
    return {*cast, "token"}


def recall(game: Game, card: ListedCard, cast: Mapping[str, str]) -> dict[str, str]:
    """The part of the cast that a card uses, which now counts as used."""
    used = {name: each for name, each in cast.items() if name in card.values and name != "name"}
    for key in (f"{name} {each}" for name, each in used.items() if name != "sanctuary"):
        game.story.recalled[key] = game.story.recalled.get(key, 0) + 1
    for name in STRANGERS & used.keys() if card.body.last else ():
        game.story.recalled[f"{name} {used[name]}"] = _MOST_RETURNS[name]
    return used


def values_of(game: Game, cast: Mapping[str, str], survivor: Survivor | None) -> dict[str, Words]:
    """A cast in words. `survivor` is the `{name}`."""
    values: dict[str, Words] = {"name": named(survivor)} if survivor else {}
    for name, each in cast.items():
        if name in STRANGERS:
            values[name] = phrase(f"deck.{each}.name")
            values["token"] = phrase(f"deck.{each}.token")
        elif name == "truth":
            texts = (truth.text for truth in game.campaign.truths if truth.number == int(each))
            # The card puts the full stop, since languages differ on where it goes.
            values[name] = brief(next(texts, "…").rstrip(".! "), _LONGEST_TRUTH)
        elif name == "sanctuary":
            values[name] = each or phrase("shelter.unnamed")
        else:
            values[name] = game.named(int(each))
    return values
