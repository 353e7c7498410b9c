"""Shows what the table was sent, to people or to programs."""

import json
import re
from pathlib import Path
from typing import Any

import click

from sd_core.ports import File, Parcel, Played, Span, Style, Text, plain

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def audience(parcel: Parcel) -> str:
    """`#table`, or a person's name."""
    return parcel.to.partition(":")[2]


def show_json(played: Played, state: dict[str, Any] | None) -> None:
    messages = [
        {
            "to": audience(parcel),
            "text": plain(parcel.text),
            "choices": [{"label": each.label, "command": each.command} for each in parcel.buttons],
        }
        | (
            {"file": {"name": file.name, "text": file.content.decode()}}
            if (file := parcel.file)
            else {}
        )
        for parcel in (sent.parcel for sent in played.sent)
    ]
    answer = {
        "ok": played.accepted,
        "outcome": played.outcome,
        "dice": played.dice,
        "messages": messages,
        "state": state,
    }
    print(json.dumps(answer), flush=True)


def show_text(line: str, played: Played) -> None:
    if not line.startswith("@dice"):
        click.secho(harmless(line), fg="green")
    for sent in played.sent:
        click.echo(drawn(sent.parcel, numbered=False))


def drawn(parcel: Parcel, *, numbered: bool) -> str:
    """A message in colour, behind a bar that is another colour for a private one."""
    bar = click.style("  │ ", fg="magenta" if parcel.private else "bright_black")
    rows = coloured(parcel.text).split("\n")
    if audience(parcel) != "#table":
        to = f"to {audience(parcel)}{', in private' if parcel.private else ''}"
        rows.insert(0, click.style(harmless(to), fg="magenta", italic=True))
    labels = [harmless(button.label) for button in parcel.buttons]
    if labels and numbered:
        rows.append(
            "  ".join(f"{click.style(f'[{n}]', fg='yellow')} {x}" for n, x in enumerate(labels, 1))
        )
    elif labels:
        rows.append(click.style(" ".join(f"[{label}]" for label in labels), dim=True))
    if parcel.file:
        rows.append(f"Saved as {_save(parcel.file)}" if numbered else f"({parcel.file.name})")
    return "".join(f"{bar}{row}\n" for row in rows)


def coloured(text: Text) -> str:
    return "".join(
        "\n".join(
            _styled(row, span) if span.styles or span.mention else row
            for row in harmless(span.text).split("\n")
        )
        for span in text
    )


def harmless(text: str) -> str:
    """Players' text must not drive the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def _styled(row: str, span: Span) -> str:
    styles = span.styles
    return click.style(
        row,
        fg="cyan" if styles & {Style.COMMAND, Style.CODE} else "yellow" if span.mention else None,
        bold=Style.BOLD in styles or None,
        italic=Style.ITALIC in styles or None,
        underline=Style.UNDERLINE in styles or None,
    )


def _save(file: File) -> Path:
    path = Path(file.name).resolve()
    path.write_bytes(file.content)
    return path
