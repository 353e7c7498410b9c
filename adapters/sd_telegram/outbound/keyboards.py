"""Lays buttons out so that a phone shows each label in full.

A label that is too long for a button is written under the message's text, with a number. Its
button shows that number and the label's start. The number is the choice's place in the message, so
it can also be sent as a reply.
"""

from collections.abc import Container, Sequence

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import KeyboardButtonStyle

from sd_core.ports import Button, Span, Text, plain, utf16_length
from sd_telegram.outbound.markup import shorten

ROW_WIDTH, ROW_BUTTONS = 36, 3
LONGEST_LABEL = 40


def keyboard(
    buttons: Sequence[Button], original: Sequence[Button], link: InlineKeyboardButton | None
) -> InlineKeyboardMarkup | None:
    """`original` has the buttons that the message was sent with, which decide the numbers."""
    short = {token: _start_of(line) for token, line in _long_labels(original).items()}
    rows: list[list[InlineKeyboardButton]] = []
    for button in buttons:
        label = short.get(button.token, button.label)
        key = InlineKeyboardButton(label, callback_data=button.token, style=_colour(button))
        if rows and button.token not in short and _fits([*rows[-1], key], short):
            rows[-1].append(key)
        else:
            rows.append([key])
    if link:
        rows.append([link])
    return InlineKeyboardMarkup(rows) if rows else None


def with_long_labels(text: Text, buttons: Sequence[Button], size: int) -> Text:
    """Adds the long labels to the text, as far as they fit in `size` UTF-16 units."""
    lines = "\n".join(_long_labels(buttons).values())
    room = size - utf16_length(plain(text))
    return (*text, Span(shorten(f"\n\n{lines}", room))) if lines and room > 0 else text


def _colour(button: Button) -> str | None:
    if button.danger:
        return KeyboardButtonStyle.DANGER
    return KeyboardButtonStyle.PRIMARY if button.main else None


def _long_labels(buttons: Sequence[Button]) -> dict[str, str]:
    return {
        button.token: f"{number}. {button.label}"
        for number, button in enumerate(buttons, start=1)
        if len(button.label) > LONGEST_LABEL
    }


def _start_of(line: str) -> str:
    """Ends between two parts of the label, if it has parts."""
    return line[: ROW_WIDTH + len(" · ")].rpartition(" · ")[0] or shorten(line, ROW_WIDTH)


def _fits(row: Sequence[InlineKeyboardButton], alone: Container[object]) -> bool:
    """The buttons of a row are equally wide, so the longest label decides."""
    if len(row) > ROW_BUTTONS or row[0].callback_data in alone:
        return False
    return len(row) * max(len(key.text) for key in row) <= ROW_WIDTH
