"""Choices: numbered in the text, and taken by a reaction with that number.

A reaction is not encrypted, so it never carries more than the number.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from msgspec.structs import replace

from sd_core.ports import Button, Desk, Parcel, Part, Span, Style, Text, excerpt, plain, stacked
from sd_matrix.client.rate_limit import RateLimit

KEYCAPS = (
    *(f"{digit}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}" for digit in range(1, 10)),
    "\N{KEYCAP TEN}",
)
# Nobody types out a longer command, and twenty of them would not fit an event.
_LONGEST_TYPED = 100
_NUMBER = re.compile("([1-9][0-9]?)\N{VARIATION SELECTOR-16}?\N{COMBINING ENCLOSING KEYCAP}?")


@dataclass
class Choices:
    """Writes a parcel's choices under its text, and explains them at a session's first decision."""

    desk: Desk
    rate_limit: RateLimit

    def listed(self, parcel: Parcel) -> Text:
        if not parcel.buttons:
            return parcel.text
        lines = [_line(n, each, parcel.private) for n, each in enumerate(parcel.buttons, 1)]
        answers = vote_in(parcel.buttons, private=parcel.private)
        if answers and min(answers) + len(answers) > len(lines):
            lines[min(answers) - 1 :] = [self._beside_a_poll(parcel.to, answers)]
        if (row := keycaps(parcel)) and self.rate_limit.delay_for_row(len(row)):
            # The reactions will come late or never, so nobody should wait for them.
            lines.append(self._small_print(parcel.to, "matrix.how_to_type"))
        elif self._must_explain(parcel):
            lines.append(self._small_print(parcel.to, "matrix.how_to_choose"))
        text, footer = _apart_from_footer(parcel.text)
        return (*text, Span("\n\n"), *stacked(*lines, footer))

    async def sent(self, parcel: Parcel) -> None:
        if self._must_explain(parcel):
            await self.desk.remember({f"explained:{parcel.to}": parcel.session})

    def _beside_a_poll(self, to: str, answers: Mapping[int, Button]) -> Text:
        """For a client that has no polls."""
        listed = ", ".join(f"{number} ({button.label})" for number, button in answers.items())
        return self._small_print(to, "matrix.how_to_vote", answers=listed)

    def _small_print(self, to: str, key: str, **values: str) -> Text:
        line = self.desk.words_for(to, key, **values)
        return tuple(replace(span, part=Part.FOOTER) for span in line)

    def _must_explain(self, parcel: Parcel) -> bool:
        is_decision = len(keycaps(parcel)) > 1
        return is_decision and self.desk.recall(f"explained:{parcel.to}") != parcel.session


def vote_in(buttons: Sequence[Button], *, private: bool) -> dict[int, Button]:
    """By number, the answers that a poll shows. Of two votes in one message, the later."""
    question = next((each.vote for each in reversed(buttons) if each.vote and not private), None)
    return {number: each for number, each in enumerate(buttons, 1) if each.vote == question}


def keycaps(parcel: Parcel) -> list[str]:
    """The reactions to put under it: one for each awaited choice that no poll shows."""
    polled = vote_in(parcel.buttons, private=parcel.private)
    numbered = enumerate(parcel.buttons[: len(KEYCAPS)], 1)
    return [KEYCAPS[n - 1] for n, each in numbered if not (each.optional or n in polled)]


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
