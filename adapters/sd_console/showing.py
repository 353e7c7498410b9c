"""Shows what the table was sent, to people or to programs."""

import json
import re
import shutil
import sys
from base64 import b64encode
from itertools import starmap
from typing import Any

import click
from wcwidth import wrap

from sd_core.ports import Button, File, Parcel, Part, Played, Span, Style, Text, plain

_BAR = "  │ "
_GLUE = "\N{NO-BREAK SPACE}"
_LONGEST_IN_A_ROW = 40
"""If a label is longer, each choice gets a line of its own."""
_COLOURS = {Part.HIT: "green", Part.FEAR_HIT: "red", Part.FEAR_MISS: "red"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def audience(parcel: Parcel) -> str:
    """`#table`, or a person's name."""
    return parcel.to.partition(":")[2]


def show_json(played: Played, state: dict[str, Any] | None) -> None:
    answer = {
        "ok": played.accepted,
        "outcome": played.outcome,
        "dice": played.dice,
        "messages": [_as_json(sent.parcel) for sent in played.sent],
        "state": state,
    }
    print(json.dumps(answer), flush=True)


def _as_json(parcel: Parcel) -> dict[str, Any]:
    message: dict[str, Any] = {
        "to": audience(parcel),
        "text": plain(parcel.text),
        "choices": [_choice_as_json(each) for each in parcel.buttons],
    }
    if parcel.file:
        message["file"] = _file_as_json(parcel.file)
    return message


def _file_as_json(file: File) -> dict[str, str]:
    try:
        return {"name": file.name, "text": file.content.decode()}
    except UnicodeDecodeError:
        return {"name": file.name, "base64": b64encode(file.content).decode()}


def _choice_as_json(button: Button) -> dict[str, Any]:
    owner = button.owner.partition(":")[2] or None
    return {"label": button.label, "command": button.command, "for": owner, "asks": button.asks}


def show_text(line: str, played: Played) -> None:
    if not line.startswith("@dice"):
        click.secho(harmless(line), fg="green")
    for sent in played.sent:
        click.echo(drawn(sent.parcel))


def drawn(parcel: Parcel) -> str:
    """A message in colour, behind a bar that is another colour for a private one."""
    rows = coloured(parcel.text).split("\n")
    if audience(parcel) != "#table":
        to = f"to {audience(parcel)}{', in private' if parcel.private else ''}"
        rows.insert(0, click.style(harmless(to), fg="magenta", italic=True))
    choices = list(starmap(_choice, enumerate(parcel.buttons, 1)))
    if any(len(button.label) > _LONGEST_IN_A_ROW for button in parcel.buttons):
        rows += choices
    elif choices:
        rows.append("  ".join(choice.replace(" ", _GLUE) for choice in choices))
    if parcel.file:
        rows.append(f"({parcel.file.name})")
    if sys.stdout.isatty():
        width = max(shutil.get_terminal_size().columns - len(_BAR) - 1, 20)
        # Only at spaces, so that `/risk` and `off-type` stay whole.
        wrapped = (wrap(row, width, line_break="ascii", break_on_hyphens=False) for row in rows)
        rows = [part for parts in wrapped for part in parts or [""]]
    bar = click.style(_BAR, fg="magenta" if parcel.private else "bright_black")
    return "".join(f"{bar}{row}\n" for row in rows).replace(_GLUE, " ")


def _choice(number: int, button: Button) -> str:
    key = click.style(f"[{number}]", fg="red" if button.danger else "yellow")
    terms = harmless(button.label.removeprefix(button.deed))
    return f"{key} {harmless(button.deed)}{terms and click.style(terms, dim=True)}"


def coloured(text: Text) -> str:
    return "".join(
        "\n".join(
            _styled(row, span) if span.styles or span.mention or span.part else row
            for row in harmless(span.text).split("\n")
        )
        for span in text
    )


def harmless(text: str) -> str:
    """Players' text must not drive the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def _styled(row: str, span: Span) -> str:
    styles = span.styles
    colour = "yellow" if span.mention else _COLOURS.get(span.part)
    return click.style(
        row,
        fg="cyan" if styles & {Style.COMMAND, Style.CODE} else colour,
        dim=span.part in (Part.WORKING, Part.FOOTER) or None,
        bold=Style.BOLD in styles or None,
        italic=Style.ITALIC in styles or None,
        underline=Style.UNDERLINE in styles or None,
    )
