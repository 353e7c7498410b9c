"""Buttons, laid out so that a phone shows every label whole."""

from collections.abc import Sequence

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from sd_core.ports import Button

ROW_WIDTH, ROW_BUTTONS = 36, 3


def keyboard(
    buttons: Sequence[Button], link: InlineKeyboardButton | None
) -> InlineKeyboardMarkup | None:
    rows: list[list[InlineKeyboardButton]] = []
    for button in buttons:
        key = InlineKeyboardButton(button.label, callback_data=button.token)
        if rows and _fits([*rows[-1], key]):
            rows[-1].append(key)
        else:
            rows.append([key])
    if link:
        rows.append([link])
    return InlineKeyboardMarkup(rows) if rows else None


def _fits(row: Sequence[InlineKeyboardButton]) -> bool:
    """The buttons of a row are equally wide, so the longest label decides."""
    return len(row) <= ROW_BUTTONS and len(row) * max(len(key.text) for key in row) <= ROW_WIDTH
