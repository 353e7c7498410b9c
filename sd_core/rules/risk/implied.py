"""What a risk's words imply: gear, a helper, a deed of another type, a modifier that came late.

The roll stands, and each is offered as an amendment.
"""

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
from sd_core.api.reading.reader import Word, name_key
from sd_core.api.reading.vocabulary import word_key
from sd_core.api.risk import Applied, amendments_topic
from sd_core.api.words import as_words
from sd_core.rules.risk.modifiers import listed_words, said_in_passing
from sd_core.text.spelling import nearest

OFF_TYPE: Applied = ("off-type", None)
_MOST_HELPERS = 3
_LONGEST_ENDING = 3


def implied(step: Step, risk: Risk, pool: Pool) -> list[Applied]:
    """The modifiers that the description suggests, and that would change this pool."""
    if not (risk.description and risk.survivor.alive) or pool.needless:
        return []
    reader = Reader(risk.description)
    words = reader.words
    gear = [
        (each.word, None)
        for each in _named_gear(step, words)
        if pool.size and (each.hits_on < pool.hits_on or each.dice > 0)
    ]
    helpers = [
        each
        for each in _named_helpers(step, risk, reader)
        if _more_dice(step, risk, pool, each) > 0
    ]
    said = (*_misspelt_name(step, risk), *said_in_passing(step, risk.description))
    passing = {each[0]: each for each in said if not risk.has(each[0])}
    others = [each for each in passing.values() if _more_dice(step, risk, pool, each)]
    off_type = [OFF_TYPE] if pool.size and _is_anothers_deed(step, risk, words) else []
    found = (*gear, *helpers[:_MOST_HELPERS], *others, *off_type)
    return [each for at, each in enumerate(found) if each not in (*risk.said, *found[:at])]


def offers_for(step: Step, risk: Risk, pool: Pool, typed: str, *, secret: bool) -> Iterator[Choice]:
    """Each names the roller and ends with their next roll, so it can never amend another."""
    readings = [(_label(step, each), (*risk.said, each)) for each in implied(step, risk, pool)]
    if _starts_with_a_verb(step, risk, typed):
        *rest, (verb, _) = risk.said
        readings.insert(0, (phrase("amend.leave_out", gear=term("gear", verb)), tuple(rest)))
    for label, said in readings:
        meant = Risk(risk.survivor, tuple(each for each in said if each[0] != "as"))
        yield Choice(
            label,
            "/amend",
            arguments=joined([named(risk.survivor), meant.arguments], " "),
            topic=amendments_topic(risk.survivor.id, secret=secret),
            for_zm=True,
        )


def _label(step: Step, option: Applied) -> Words:
    word, value = option
    if word == "with" and isinstance(value, Survivor):
        return phrase("amend.helper", name=value)
    if option == OFF_TYPE:
        return phrase("amend.off_type")
    if word in step.rules.gear:
        return phrase("amend.offer", gear=term("gear", word))
    return joined([term("modifier", word, capital=True), as_words(value or "")], " ")


def _starts_with_a_verb(step: Step, risk: Risk, typed: str) -> bool:
    """Whether the sentence runs on from the last word of gear, as in `gun the engine`."""
    is_gear = risk.said and risk.said[-1][0] in step.rules.gear and risk.survivor.alive
    runs_on = typed.rpartition(risk.description or ":")[0].rstrip()[-1:].isalpha()
    following = Reader(risk.description[:40]).peek().key
    return bool(is_gear and runs_on) and following in listed_words(step, "after_a_verb.words")


def _named_gear(step: Step, words: Sequence[Word]) -> list[Gear]:
    sentence = f" {word_key(' '.join(word.key for word in words))} "
    return [
        gear
        for word, gear in step.rules.gear.items()
        if word == gear.word and any(_has(step, sentence, way) for way in _ways_to_say(step, gear))
    ]


def _ways_to_say(step: Step, gear: Gear) -> set[str]:
    own = step.vocabulary.meanings.get("modifier", {})
    return {
        *(way.replace("-", " ") for way in (gear.word, *gear.aliases)),
        *(way for way, meant in own.items() if meant == gear.word),
        *listed_words(step, f"gear_names.{gear.word}"),
        *listed_words(step, f"gear_words.{gear.word}"),
    }


def _has(step: Step, sentence: str, way: str) -> bool:
    """A word may have an ending added, but not changed: "me lanzo" names no "lanza"."""
    stems = step.vocabulary.stems
    endings = {rest.partition(" ")[0] for rest in sentence.split(f" {way}")[1:]}
    return any(len(e) <= _LONGEST_ENDING and stems(way + e) == stems(way) for e in endings)


def _named_helpers(step: Step, risk: Risk, reader: Reader) -> list[Applied]:
    """Whoever is named may be helping, or be protected."""
    companions = step.campaign.companions(risk.survivor)
    found = [each for each in step.names.anywhere_in(reader) if each in companions]
    return [(word, each) for each in found for word in ("with", "protect")]


def _misspelt_name(step: Step, risk: Risk) -> list[Applied]:
    """What a start such as `with Nadja` was meant to be."""
    reader = Reader(risk.description[:200])
    modifier = step.rules.modifiers.get(step.vocabulary.take("modifier", reader))
    if not (modifier and modifier.word in ("with", "protect") and reader):
        return []
    word, others = reader.take(), step.campaign.companions(risk.survivor)
    names = {part: each for each in others for part in name_key(each.name)}
    guess = (word.typed[0].isupper() or reader.peek().gap) and nearest(word.key, names)
    return [(modifier.word, names[guess])] if guess else []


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
