"""Choices: numbered in the text, and taken by a reaction with that number.

A reaction is not encrypted, so it never carries more than the number.
"""

import re
from collections.abc import Sequence

from sd_core.ports import Button, Desk, Parcel, Span, Style, Text

KEYCAPS = (
    *(f"{digit}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}" for digit in range(1, 10)),
    "\N{KEYCAP TEN}",
)
# Nobody types out a longer command, and twenty of them would not fit an event.
_LONGEST_TYPED = 100
_NUMBER = re.compile("([1-9][0-9]?)\N{VARIATION SELECTOR-16}?\N{COMBINING ENCLOSING KEYCAP}?")


def with_choices(parcel: Parcel, desk: Desk) -> Text:
    if not parcel.buttons:
        return parcel.text
    lines = [Span("\n")]
    for number, button in enumerate(parcel.buttons, 1):
        lines.append(Span(f"\n{number}. {button.label}"))
        if 0 < len(button.command) <= _LONGEST_TYPED:
            lines += Span(" · "), Span(button.command, frozenset({Style.COMMAND}))
    return (*parcel.text, *lines, Span("\n"), *desk.words("matrix.how_to_choose"))


def chosen(buttons: Sequence[Button], key: str) -> Button | None:
    found = _NUMBER.fullmatch(key.replace(KEYCAPS[-1], "10"))
    return buttons[int(found[1]) - 1] if found and int(found[1]) <= len(buttons) else None
