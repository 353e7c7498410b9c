"""Notices when a risk may have been misread. The roll stands, and the ZM is offered to amend it."""

from collections.abc import Iterator
from difflib import get_close_matches

from sd_core.api import (
    Choice,
    Event,
    Gear,
    Reader,
    Refusal,
    Risk,
    RiskTaken,
    Step,
    Takes,
    Words,
    hookimpl,
    phrase,
    term,
)
from sd_core.api.reading import keys_in, name_key
from sd_core.rules.risk.modifiers import listed_words, read_risk
from sd_core.text.spelling import fold

_LONGEST_ENDING = 6
"""Words at the end of a description that are tried as modifiers."""


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    """Gear that the description names, and that would have helped, is offered as an amendment."""
    if not (isinstance(event, RiskTaken) and event.faces and event.description):
        return
    if not step.campaign.survivor(event.survivor).alive:
        return
    words = keys_in(event.description)
    words |= {step.vocabulary.meanings.get("modifier", {}).get(word, word) for word in words}
    for word, gear in step.rules.gear.items():
        if word != gear.word or word in event.gear:
            continue
        better = gear.hits_on < event.hits_on or gear.dice > 0
        if better and not words.isdisjoint(_words_for(step, gear)):
            modifiers = ", ".join(filter(None, [event.modifiers, word]))
            yield _amendment(phrase("amend.offer", gear=term("gear", word)), modifiers)


def hint(step: Step, risk: Risk, typed: str) -> tuple[Words, list[Choice]] | None:
    """What to say if a gear word may be a verb, a name is misspelt, or modifiers came last."""
    if not (risk.description and step.campaign.has_zm and risk.survivor.alive):
        return None
    if word := _verb(step, risk, typed):
        meant = Risk(risk.survivor, risk.said[:-1], "").modifiers or "plain"
        label = phrase("amend.leave_out", gear=term("gear", risk.said[-1][0]))
        return phrase("hint.verb", word=word, modifiers=meant), [_amendment(label, meant)]
    if misspelt := _misspelt_name(step, risk):
        words, meant = misspelt
        choice = _amendment(phrase("amend.count", words=words), meant)
        return phrase("hint.name", words=words, modifiers=meant), [choice]
    if late := _late_modifiers(step, risk):
        words, read = late
        meant = Risk(risk.survivor, (*risk.said, *read.said), "").modifiers
        # `offers` has a choice for gear already.
        only_gear = all(word in step.rules.gear for word, _ in read.said)
        choices = [] if only_gear else [_amendment(phrase("amend.count", words=words), meant)]
        return phrase("hint.late", words=words, modifiers=meant), choices
    return None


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


def _misspelt_name(step: Step, risk: Risk) -> tuple[str, str] | None:
    """A start such as `with Nadja`, and the modifiers that were meant. Names may be inflected."""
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
    meant = Risk(risk.survivor, (*risk.said, (modifier.word, names[close[0]])), "")
    return risk.description[: word.start + len(word.typed)], meant.modifiers


def _late_modifiers(step: Step, risk: Risk) -> tuple[str, Risk] | None:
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
            return words, read
    return None


def _amendment(label: Words, modifiers: str) -> Choice:
    return Choice(label, "/amend", arguments=modifiers, topic="amend")


def _words_for(step: Step, gear: Gear) -> list[str]:
    names, others = (listed_words(step, section, gear) for section in ("gear_names", "gear_words"))
    return [gear.word, *gear.aliases, *names, *others]
