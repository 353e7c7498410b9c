"""Choices: numbered in the text, and taken by a reaction with that number.

A reaction is not encrypted, so it never carries more than the number.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from sd_core.ports import Button, Desk, Parcel, Part, Span, Style, Text, excerpt, plain, stacked

KEYCAPS = (
    *(f"{digit}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}" for digit in range(1, 10)),
    "\N{KEYCAP TEN}",
)
# Nobody types out a longer command, and twenty of them would not fit an event.
_LONGEST_TYPED = 100
_NUMBER = re.compile("([1-9][0-9]?)\N{VARIATION SELECTOR-16}?\N{COMBINING ENCLOSING KEYCAP}?")


class Choices:
    """Writes a parcel's choices under its text, and explains them at a session's first decision."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def listed(self, parcel: Parcel) -> Text:
        if not parcel.buttons:
            return parcel.text
        lines = [_line(n, each, parcel.private) for n, each in enumerate(parcel.buttons, 1)]
        if self._must_explain(parcel):
            hint = self._desk.words_for(parcel.to, "matrix.how_to_choose")
            lines.append(tuple(replace(span, part=Part.FOOTER) for span in hint))
        text, footer = _apart_from_footer(parcel.text)
        return (*text, Span("\n\n"), *stacked(*lines, footer))

    async def sent(self, parcel: Parcel) -> None:
        if self._must_explain(parcel):
            await self._desk.remember({f"explained:{parcel.to}": parcel.session})

    def _must_explain(self, parcel: Parcel) -> bool:
        is_decision = sum(not button.optional for button in parcel.buttons) > 1
        return is_decision and self._desk.recall(f"explained:{parcel.to}") != parcel.session


def _apart_from_footer(text: Text) -> tuple[Text, Text]:
    footer = tuple(takewhile(lambda span: span.part is Part.FOOTER, reversed(text)))[::-1]
    above = plain(text[: len(text) - len(footer)]).rstrip()
    return (excerpt(text, 0, len(above)), footer) if above else (text, ())


def _line(number: int, button: Button, private: bool) -> Text:
    """A choice that nothing waits for shows its command, since in a room a number may be talk."""
    look = frozenset() if button.optional else frozenset({Style.BOLD})
    line = [Span(f"{number}. ", part=Part.CHOICE), Span(button.deed, look)]
    command = button.translated or button.command
    if button.optional and not private and 0 < len(command) <= _LONGEST_TYPED:
        line += Span(" · "), Span(command, frozenset({Style.COMMAND}))
    if button.terms:
        line += Span(" · ", part=Part.CHOICE), Span(button.terms, part=Part.WORKING)
    return tuple(line)


def chosen(buttons: Sequence[Button], key: str) -> Button | None:
    found = _NUMBER.fullmatch(key.replace(KEYCAPS[-1], "10"))
    return buttons[int(found[1]) - 1] if found and int(found[1]) <= len(buttons) else None
