"""Reads a voter's talk as an answer, if its first clause is only a yes or a no."""

import re
from enum import Enum, auto

from sd_core.api import Reader, Step, Text, plain, story_in

_CLAUSE = re.compile(
    r"(?P<lead>\W*)(?P<clause>[^,.;:!?…\n—–]*?)(?:[,.;:!?…\n—–]| - |$)(?P<rest>[^\n]*)"
)
_QUOTES = set("\"'“„«»‘—–")
_LONGEST = 200


class Answer(Enum):
    YES = auto()
    NO = auto()
    UNCLEAR = auto()
    """It may be an answer, so the voter is asked."""


def read_answer(step: Step, text: Text) -> Answer | None:
    """None for other talk. Speech, a question or a reply to someone may be about something else."""
    means = step.vocabulary.means
    if not (found := _CLAUSE.match(plain(story_in(text, step.vocabulary))[:_LONGEST])):
        return None
    clause = re.sub(r"\W+$", "", found["clause"])
    if means(clause, "maybe") or (clause in ("1", "2") and not found["rest"]):
        return Answer.UNCLEAR
    if not (word := next((each for each in ("yes", "no") if means(clause, each)), None)):
        return None
    rest = [each.key for each in Reader(found["rest"]).words]
    is_hedged = any(means(each, "but") for each in rest)
    is_taken_back = any(means(each, "no" if word == "yes" else "yes") for each in rest[:1])
    is_speech = not _QUOTES.isdisjoint(found["lead"])
    is_to_another = (step.replied and step.replied.author) or (
        not rest and _follows_a_question(step)
    )
    if is_hedged or is_taken_back or is_speech or is_to_another or "?" in found[0]:
        return Answer.UNCLEAR
    return Answer.YES if word == "yes" else Answer.NO


def _follows_a_question(step: Step) -> bool:
    latest = next(step.history(), None)
    return latest is not None and "?" in (latest.fields.get("text") or "")
