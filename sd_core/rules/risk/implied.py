"""What a risk's words imply: gear, a helper, a deed of another type. Each is only offered."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from sd_core.api import (
    Choice,
    Gear,
    Pool,
    Reader,
    Refusal,
    Risk,
    Step,
    Survivor,
    Words,
    joined,
    named,
    phrase,
    term,
)
from sd_core.api.reading.reader import Word
from sd_core.api.reading.vocabulary import word_key
from sd_core.api.risk import Applied, amendments_topic
from sd_core.api.words import as_words
from sd_core.rules.risk.modifiers import listed_words, said_in_passing

OFF_TYPE: Applied = ("off-type", None)
_MOST_HELPERS = 3
_LONGEST_ENDING = 3


def implied(step: Step, risk: Risk, pool: Pool) -> list[Applied]:
    """The modifiers that the description suggests, and that would change this pool."""
    if not (risk.description and risk.survivor.alive) or pool.needless:
        return []
    words = Reader(risk.description).words
    gear = [
        (each.word, None)
        for each in _named_gear(step, words)
        if pool.size and (each.hits_on < pool.hits_on or each.dice > 0)
    ]
    helpers = [
        each for each in _named_helpers(step, risk) if _more_dice(step, risk, pool, each) > 0
    ]
    passing = {e[0]: e for e in said_in_passing(step, risk.description) if not risk.has(e[0])}
    others = [each for each in passing.values() if _more_dice(step, risk, pool, each)]
    off_type = [OFF_TYPE] if pool.size and _is_anothers_deed(step, risk, words) else []
    found = (*gear, *helpers[:_MOST_HELPERS], *others, *off_type)
    return [each for each in found if each not in risk.said]


def offers_for(step: Step, risk: Risk, pool: Pool, *, secret: bool) -> Iterator[Choice]:
    for word, value in implied(step, risk, pool):
        if word == "with" and isinstance(value, Survivor):
            label: Words = phrase("amend.helper", name=value)
        elif (word, value) == OFF_TYPE:
            label = phrase("amend.off_type")
        elif word in step.rules.gear:
            label = phrase("amend.offer", gear=term("gear", word))
        else:
            label = joined([term("modifier", word, capital=True), as_words(value or "")], " ")
        yield amendment(label, risk.survivor, (*risk.said, (word, value)), secret=secret)


def amendment(
    label: Words, roller: Survivor, said: Sequence[Applied], *, secret: bool = False
) -> Choice:
    """It names the roller and ends with their next roll, so it can never amend another."""
    meant = Risk(roller, tuple(each for each in said if each[0] != "as"))
    return Choice(
        label,
        "/amend",
        arguments=joined([named(roller), meant.arguments], " "),
        topic=amendments_topic(roller.id, secret=secret),
        for_zm=True,
    )


def _named_gear(step: Step, words: Sequence[Word]) -> list[Gear]:
    keys = [word.key for word in words]
    spaced, distinct = f" {word_key(' '.join(keys))} ", set(keys)
    own = step.vocabulary.meanings.get("modifier", {})
    return [
        gear
        for word, gear in step.rules.gear.items()
        if word == gear.word
        and (
            any(f" {way} " in spaced for way, meant in own.items() if meant == word)
            or _has_any(step, distinct, _words_for(step, gear))
        )
    ]


def _named_helpers(step: Step, risk: Risk) -> list[Applied]:
    """Whoever is named may be helping, or be protected."""
    companions = step.campaign.companions(risk.survivor)
    found = [each for each in step.names.anywhere_in(risk.description) if each in companions]
    return [(word, each) for each in found for word in ("with", "protect")]


def _words_for(step: Step, gear: Gear) -> set[str]:
    names, others = (listed_words(step, section, gear) for section in ("gear_names", "gear_words"))
    return {gear.word, *gear.aliases, *names, *others}


def _has_any(step: Step, keys: set[str], words: set[str]) -> bool:
    """A word may have an ending added, but not changed: "me lanzo" names no "lanza"."""
    stems = step.vocabulary.stems
    return not keys.isdisjoint(words) or any(
        key[:-cut] in words and stems(key) == stems(key[:-cut])
        for key in keys
        for cut in range(1, _LONGEST_ENDING + 1)
    )


def _more_dice(step: Step, risk: Risk, pool: Pool, option: Applied) -> int:
    with suppress(Refusal):
        return step.pool(Risk(risk.survivor, (*risk.said, option))).size - pool.size
    return 0


def _is_anothers_deed(step: Step, risk: Risk, words: Sequence[Word]) -> bool:
    """Whether it has words for what another type does, and none for the survivor's own."""
    stems, own = step.vocabulary.stems, risk.survivor.type
    deeds = {kind: set(stems(step.wording(f"deeds.{kind}"))) for kind in step.rules.types}
    starts = {stem[:2] for each in deeds.values() for stem in each}
    # Stemming is slow, and most words can be ruled out by how they start.
    said = set(stems(" ".join({word.typed for word in words if word.key[:2] in starts})))
    kinds = {kind for kind, each in deeds.items() if said & each}
    return bool(kinds and deeds.get(own)) and own not in kinds
