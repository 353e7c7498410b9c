"""The book's drawing of the route: the way that was taken, among the ways that were not."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from sd_core.api import Chronicle, Section, joined, phrase, plain
from sd_director.deck.listed import Compiled
from sd_director.deck.shelf import Shelf
from sd_director.game.state import STORY

_WIDTH, _ROW, _MARGIN = 360, 64, 30
_TAKEN, _PASSED = "#b5482f", "#8a8478"
"""Both can be read on a light page and on a dark one."""


def route_section(chronicle: Chronicle, shelf: Shelf) -> Section | None:
    stored = chronicle.campaign.slots.get(STORY.name)
    story = stored.data if stored else {}
    deck = shelf.decks.get(story.get("scenario", ""))
    route = [key for key in story.get("route", ()) if deck and key in deck.places]
    if not (deck and route):
        return None
    titles = {
        key: plain(chronicle.present(each.words("title"))) for key, each in deck.places.items()
    }
    words = joined((deck.places[key].words("title") for key in route), " → ")
    return Section(phrase("director.route.title"), words, _drawing(deck, route, titles))


def _drawing(deck: Compiled, route: Sequence[str], titles: dict[str, str]) -> str:
    """A row for each move. It shows nothing of what lies ahead of the party."""
    rows = [[route[0]]]
    for here, there in pairwise(route):
        ways = deck.places[here].body.to
        rows.append(
            [way for way in ways if way not in route or way == there] if there in ways else [there]
        )
    spots = [
        {
            key: (_WIDTH * (2 * n + 1) // (2 * len(row)), _MARGIN + _ROW * y)
            for n, key in enumerate(row)
        }
        for y, row in enumerate(rows)
    ]
    shapes: list[str] = []
    for y, row in enumerate(spots):
        start = spots[y - 1][route[y - 1]] if y else None
        for key, spot in row.items():
            shapes += _place(titles[key], spot, start, is_taken=key == route[y])
    height = 2 * _MARGIN + _ROW * (len(rows) - 1)
    # The more places a row has, the smaller their names must be.
    size = min(14, 36 // max(map(len, rows)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'font-family="Georgia, serif" font-size="{size}" text-anchor="middle">'
        f"{''.join(shapes)}</svg>"
    )


def _place(
    title: str, spot: tuple[int, int], start: tuple[int, int] | None, *, is_taken: bool
) -> Iterator[str]:
    (x, y), colour = spot, _TAKEN if is_taken else _PASSED
    if start:
        line = 'stroke-width="2"' if is_taken else 'stroke-dasharray="2 4"'
        yield f'<path d="M{start[0]} {start[1] + 25}L{x} {y - 8}" stroke="{colour}" {line}/>'
    fill = colour if is_taken else "none"
    yield f'<circle cx="{x}" cy="{y}" r="4" stroke="{colour}" fill="{fill}"/>'
    yield f'<text x="{x}" y="{y + 19}" fill="{colour}">{escape(title)}</text>'
