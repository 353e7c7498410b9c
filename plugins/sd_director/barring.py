"""The decks' content tags, which a table bars with `/lines`."""

import re

from sd_core.api import Choice, Use, as_word, kept_out, phrase
from sd_director.game import Game


def barred_tags(game: Game) -> set[str]:
    return {
        tag
        for line in kept_out(game.step)
        for tag in game.ledger.barred.get(line) or _named_in(game, line)
    }


def note_lines(game: Game) -> None:
    """A line is read in its writer's language, since the next step may be in another."""
    game.ledger.barred = {
        line: game.ledger.barred.get(line) or _named_in(game, line) for line in kept_out(game.step)
    }


def tag_choices(game: Game) -> list[Choice]:
    barred = barred_tags(game)
    return [
        Choice(phrase(label), "/lines", use=Use.EACH, arguments=phrase(label))
        for tag, label in game.shelf.tags.items()
        if tag not in barred
    ]


def _named_in(game: Game, line: str) -> list[str]:
    """A line names a tag by the tag itself or by its label."""
    words = _spaced(line)
    return [
        tag
        for tag, label in game.shelf.tags.items()
        if _spaced(tag) in words or _spaced(game.step.wording(label)) in words
    ]


def _spaced(text: str) -> str:
    words = map(as_word, re.findall(r"[^\W_]+", text))
    return f" {' '.join(words)} "
