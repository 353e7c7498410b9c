"""Notices when a risk may have been misread. The roll stands, and the ZM is offered to amend it."""

from collections.abc import Sequence
from difflib import get_close_matches

from sd_core.api import (
    Choice,
    Reader,
    Refusal,
    Risk,
    Step,
    Survivor,
    Takes,
    Words,
    phrase,
    term,
)
from sd_core.api.reading.reader import name_key
from sd_core.api.risk import Applied
from sd_core.api.words import as_words
from sd_core.rules.risk.implied import amendment, implied
from sd_core.rules.risk.modifiers import read_risk
from sd_core.text.spelling import fold

_LONGEST_ENDING = 6
"""Words at the end of a description that are tried as modifiers."""


def hint(step: Step, risk: Risk, typed: str) -> tuple[Words, list[Choice]] | None:
    """What to say if a gear word may be a verb, a name is misspelt, or modifiers came last."""
    if not (risk.description and step.campaign.has_zm and risk.survivor.alive):
        return None
    roller = risk.survivor
    if word := _verb(step, risk, typed):
        said, label = risk.said[:-1], phrase("amend.leave_out", gear=term("gear", risk.said[-1][0]))
        advice = phrase("hint.verb", word=word, modifiers=_to_type(roller, said))
        return advice, [amendment(label, roller, said)]
    key, found = "hint.name", _misspelt_name(step, risk)
    if not found:
        key, found = "hint.late", _late_modifiers(step, risk)
    if not found:
        return None
    words, more = found
    said, offered = (*risk.said, *more), implied(step, risk, step.pool(risk))
    choice = amendment(phrase("amend.count", words=words), roller, said)
    advice = phrase(key, words=words, modifiers=_to_type(roller, said))
    return advice, [] if all(each in offered for each in more) else [choice]


def _to_type(roller: Survivor, said: Sequence[Applied]) -> Words:
    """With the roller's name, since someone else may have rolled by the time that it is sent."""
    return as_words(amendment("", roller, said).arguments)


def _verb(step: Step, risk: Risk, typed: str) -> str | None:
    """The gear word just before the description, if the sentence runs on from it."""
    before = typed[: typed.rindex(risk.description)].rstrip()
    words = Reader(before).words
    if not (
        risk.said and words and step.vocabulary.english("gear", words[-1].key) in step.rules.gear
    ):
        return None
    runs_on = before.endswith(words[-1].typed) and words[-1].typed.isalpha()
    following = Reader(risk.description[:40]).peek().key
    is_verb = runs_on and following in fold(step.wording("after_a_verb.words")).split()
    return words[-1].typed if is_verb else None


def _misspelt_name(step: Step, risk: Risk) -> tuple[str, Sequence[Applied]] | None:
    """A start such as `with Nadja`, and the modifier that was meant."""
    reader = Reader(risk.description[:200])
    modifier = step.rules.modifiers.get(step.vocabulary.take("modifier", reader))
    if not (modifier and modifier.takes in (Takes.NAME, Takes.NAMES) and reader):
        return None
    word = reader.take()
    others = step.campaign.companions(risk.survivor)
    names = {part: each for each in others for part in name_key(each.name)}
    looks_like_a_name = word.typed[0].isupper() or reader.peek().gap
    if not (looks_like_a_name and (close := get_close_matches(word.key, names, n=1))):
        return None
    return risk.description[: word.start + len(word.typed)], [(modifier.word, names[close[0]])]


def _late_modifiers(step: Step, risk: Risk) -> tuple[str, Sequence[Applied]] | None:
    """The longest end of the description that is all modifiers, if they would change the dice."""
    ending = risk.description[-200:]
    for word in Reader(ending).words[1:][-_LONGEST_ENDING:]:
        words = ending[word.start :].rstrip(" .!?…")
        try:
            read = read_risk(step, words, risk.survivor)
            if read.description or not read.said or read.survivor is not risk.survivor:
                continue
            meant = step.pool(Risk(risk.survivor, (*risk.said, *read.said), ""))
            used = step.pool(risk)
        except Refusal:
            continue
        if (meant.size, meant.hits_on, meant.needless) != (used.size, used.hits_on, used.needless):
            return words, read.said
    return None
