"""Portraits. Each is an entry of the history, so it is struck and forgotten as words are."""

from collections.abc import Iterator

from sd_core.api import TABLE, Audience, Entry, Report, Step, Words, phrase
from sd_core.api.events import Portrayed
from sd_core.api.pictures import Picture


def take_portrait(step: Step, of: int | str, name: Words, to: Audience = TABLE) -> bool:
    """Keeps the command's picture in place of an earlier one. False if it has none."""
    if picture := step.picture():
        for earlier in _portraits(step, of):
            step.erase(earlier)
        report = Report(phrase("portrait.kept", name=name), picture=picture)
        step.emit(Portrayed(of), report, to=to)
    return picture is not None


def portrait_of(step: Step, of: int | str) -> Picture | None:
    return next((entry.picture for entry in _portraits(step, of)), None)


def _portraits(step: Step, of: int | str) -> Iterator[Entry]:
    return (entry for entry in step.history(Portrayed) if entry.fields["of"] == of)
