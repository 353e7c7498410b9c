"""What a card may say of this game: who was helped or left, who died, what was said and written.

A cast has, for each value that a text uses, the id of what it stands for.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from sd_core.api import Status, Survivor, Words, brief, named, phrase
from sd_director.deck.listed import Listed
from sd_director.deck.texts import TRACES, VALUES
from sd_director.game.game import Game

STRANGERS = frozenset({"helped", "left"})
ERASED = "…"
"""What is left of words that were struck."""
_MOST_RETURNS = {"helped": 2, "left": 1, "dead": 2, "truth": 2, "bitten": 1}
"""How many scenes one memory may come back in."""
_LONGEST_QUOTE = 100

Cast = dict[str, str]


def memories(game: Game, survivor: Survivor | None, *, fresh: bool = True) -> Cast:
    """All that a text can use now. An answer is under the id of its question.

    With `fresh`, a memory that has come back often enough, or only just now, is left out.
    """
    campaign, story = game.campaign, game.story

    def knew(whom: object) -> bool:
        return not survivor or survivor.id <= story.known_to.get(str(whom), survivor.id)

    known: dict[str, Iterable[object]] = {
        **{
            name: [
                card
                for card, state in story.strangers.items()
                if state == name and card in game.shelf.cards and knew(card)
                if not (fresh and story.last_met.get(card) == story.played)
            ]
            for name in sorted(STRANGERS)
        },
        "dead": [
            each
            for each in campaign.deaths
            if (dead := campaign.survivor(each)).status is Status.DEAD and dead is not survivor
            if knew(each)
        ],
        "truth": [truth.number for truth in campaign.truths if not truth.spoiler],
        "bitten": [each for each in story.bitten if campaign.survivor(each).alive],
    }
    cast = {
        question: question
        for question, answer in story.answers.items()
        if (answer.key or answer.words not in ("", ERASED)) and question in game.shelf.cards
        if not survivor or survivor.id == answer.survivor
    }
    if survivor:
        known["other"] = [each.id for each in campaign.companions(survivor)]
    if campaign.sanctuary and (not survivor or campaign.is_inside(survivor)):
        cast["sanctuary"] = campaign.sanctuary.name
    for name, ids in known.items():
        if uses := [(story.recalled.get(f"{name} {each}", 0), str(each)) for each in ids]:
            count, chosen = min(uses, key=lambda use: use[0])
            if not fresh or count < _MOST_RETURNS.get(name, count + 1):
                cast[name] = chosen
    if not (fresh and story.recalled.get("trace")):
        cast |= {name: account for account, each in game.past.traces.items() for name in each}
    return cast


def fill(part: Listed[Any], known: Mapping[str, str]) -> Cast | None:
    """The cast for a part of a deck, or None if the game lacks one of its values."""
    cast = {}
    for name in sorted(part.values - {"name", "token"}):
        key = name if name in VALUES else f"{part.deck}.questions.{name}"
        if key not in known:
            return None
        cast[name] = known[key]
    return cast


def recall(game: Game, cast: Mapping[str, str]) -> None:
    """These have now been used."""
    story = game.story
    for name, each in cast.items():
        if name not in VALUES:
            story.answers[each].came_back = True
        elif name != "sanctuary":
            key = "trace" if name in TRACES else f"{name} {each}"
            story.recalled[key] = story.recalled.get(key, 0) + 1


def note_who_knows(game: Game, whom: object) -> None:
    """Survivors who join later never met them."""
    game.story.known_to[str(whom)] = max(each.id for each in game.campaign.survivors)


def values_of(game: Game, cast: Mapping[str, str], survivor: Survivor | None) -> dict[str, Words]:
    """A cast in words. `survivor` is the `{name}`."""
    values: dict[str, Words] = {"name": named(survivor)} if survivor else {}
    for name, each in cast.items():
        if name in STRANGERS:
            values[name] = phrase(f"deck.{each}.name")
            values["token"] = phrase(f"deck.{each}.token")
        elif name == "truth":
            texts = (truth.text for truth in game.campaign.truths if truth.number == int(each))
            values[name] = _quoted(next(texts, ERASED))
        elif name == "sanctuary":
            values[name] = each or phrase("shelter.unnamed")
        elif name in TRACES:
            values[name] = game.past.traces.get(each, {}).get(name) or phrase("ideas.someone")
        elif answer := game.story.answers.get(each):
            tapped = phrase(f"deck.{each}.answers.{answer.key}")
            values[name] = tapped if answer.key else _quoted(answer.words)
        elif name in VALUES:
            values[name] = game.named(int(each))
    return values


def _quoted(text: str) -> Words:
    """The card puts the full stop, since languages differ on where it goes."""
    return brief(text.rstrip(".! "), _LONGEST_QUOTE)
