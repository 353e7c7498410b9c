"""The decks' content tags, which a table bars with `/lines`."""

from sd_core.api import Choice, Use, kept_out, phrase
from sd_director.game.game import Game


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
    """A line names a tag, in any form, by the tag itself, its label or one of its other words."""
    step = game.step

    def spaced(text: str) -> str:
        return f" {' '.join(step.vocabulary.stems(text))} "

    said = spaced(line)
    return [
        tag
        for tag, label in game.shelf.tags.items()
        if any(
            spaced(way) in said
            for way in (tag, step.wording(label), *step.wording(f"director.tags.{tag}").split())
        )
    ]
