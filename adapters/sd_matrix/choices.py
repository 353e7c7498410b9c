"""Choices: numbered in the text, and taken by a reaction with that number.

A reaction is not encrypted, so it never carries more than the number.
"""

import re
from collections.abc import Sequence

from sd_core.ports import Button, Desk, Parcel, Span, Style, Text, stacked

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
        lines = [_line(number, button) for number, button in enumerate(parcel.buttons, 1)]
        if self._must_explain(parcel):
            lines.append(self._desk.words_for(parcel.to, "matrix.how_to_choose"))
        return (*parcel.text, Span("\n\n"), *stacked(*lines))

    async def sent(self, parcel: Parcel) -> None:
        if self._must_explain(parcel):
            await self._desk.remember({f"explained:{parcel.to}": parcel.session})

    def _must_explain(self, parcel: Parcel) -> bool:
        is_decision = sum(not button.optional for button in parcel.buttons) > 1
        return is_decision and self._desk.recall(f"explained:{parcel.to}") != parcel.session


def _line(number: int, button: Button) -> Text:
    label, command = Span(f"{number}. {button.label}"), button.translated or button.command
    if not 0 < len(command) <= _LONGEST_TYPED:
        return (label,)
    return label, Span(" · "), Span(command, frozenset({Style.COMMAND}))


def chosen(buttons: Sequence[Button], key: str) -> Button | None:
    found = _NUMBER.fullmatch(key.replace(KEYCAPS[-1], "10"))
    return buttons[int(found[1]) - 1] if found and int(found[1]) <= len(buttons) else None
