"""Reads the modifiers that start a risk. The first word that is not one starts the description."""

import re
from functools import lru_cache, partial

from sd_core.api import Gear, Modifier, Reader, Refusal, Risk, Step, Survivor, Takes, term
from sd_core.api.reading import Word
from sd_core.api.risk import Applied
from sd_core.text.spelling import fold, read_number

MODIFIERS = (
    Modifier("off-type", aliases=("offtype", "off type")),
    Modifier("alone"),
    Modifier("with", Takes.NAMES),
    Modifier("supplies", Takes.NUMBER, aliases=("supply",)),
    Modifier("truth", Takes.NUMBER),
    Modifier("protect", Takes.NAME),
    Modifier("as", Takes.NAME),
    Modifier("anyway"),
    Modifier("plain"),
)
GEAR = (
    Gear("tool", hits_on=5, aliases=("+1",)),
    Gear("melee", hits_on=5, aliases=("weapon",)),
    Gear("gun", hits_on=4, aliases=("firearm", "+2")),
)
_NUMERIC = re.compile(r"[#(+-]?\d[\d.,e]*[.!?)]*")


def read_risk(step: Step, text: str, default: Survivor | None = None) -> Risk:
    """The risk is for `default`, else the sender's active survivor, unless it says `as NAME`."""
    reader = Reader(text)
    said: list[Applied] = []
    while reader and ":" not in reader.peek().gap and (more := _take(step, reader)):
        said += [each for each in more if each[0] == "supplies" or each not in said]
    actors = [value for word, value in said if word == "as" and isinstance(value, Survivor)]
    if len(actors) > 1:
        raise Refusal("names.one_at_a_time", line=f"/risk as {actors[0].name}")
    if actors and not (step.is_zm or step.owns(actors[0])):
        raise Refusal("who.not_yours", name=actors[0])
    return Risk(
        actors[0] if actors else default or step.active(),
        tuple(each for each in said if each[0] != "plain"),
        reader.prose() if reader else "",
    )


def _take(step: Step, reader: Reader) -> list[Applied]:
    """Reads one modifier, or reads nothing and returns nothing."""
    rules, start = step.rules, reader.at
    word, english = reader.peek(), partial(step.vocabulary.english, "modifier")
    key = step.vocabulary.take("modifier", reader)
    if gear := rules.gear.get(key):
        return [(gear.word, None)]
    following = reader.peek()
    if ":" in following.gap:
        following = Reader("").peek()
    elif modifier := rules.modifiers.get(f"{key} {following.key}"):
        reader.take()
        return [(modifier.word, None)]
    if english(following.key) in ("supplies", "supply") and _is_numeric(word.typed):
        reader.take()
        return [("supplies", _count(word.typed, "supplies"))]
    modifier, disabled = rules.disabled_modifiers.get(key, (rules.modifiers.get(key), ""))
    if modifier and modifier.takes is Takes.NOTHING and not disabled:
        return [(modifier.word, None)]
    if modifier and following.key and (values := _values(step, reader, modifier)):
        if disabled:
            raise Refusal(
                "rules.word_is_off",
                word=term("modifier", modifier.word),
                rule=term("rule", disabled),
            )
        return [(modifier.word, value) for value in values]
    reader.at = start + 1
    if not modifier and _is_set_off(reader, word) and (gear := _gear_named(step, word.key)):
        return [(gear.word, None)]
    reader.at = start
    return []


def _is_set_off(reader: Reader, word: Word) -> bool:
    """Whether a comma or a colon follows the word."""
    return fold(reader.text[word.start + len(word.typed) :][:10]).startswith((",", ":"))


def _gear_named(step: Step, name: str) -> Gear | None:
    """The kind of gear that a shotgun or an axe is."""
    kinds = step.rules.gear.values()
    return next((gear for gear in kinds if name in listed_words(step, "gear_names", gear)), None)


def listed_words(step: Step, section: str, gear: Gear) -> frozenset[str]:
    return _folded_words(step.wording(f"{section}.{gear.word}"))


@lru_cache(maxsize=64)
def _folded_words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


def _values(step: Step, reader: Reader, modifier: Modifier) -> list[Survivor] | list[int]:
    match modifier.takes:
        case Takes.NUMBER if _is_numeric(reader.peek().typed):
            return [_count(reader.take().typed, modifier.word)]
        case Takes.NAME if survivor := step.names.take(reader):
            return [survivor]
        case Takes.NAMES:
            return step.names.take_list(reader, until=_first_words(step))
    return []


def _first_words(step: Step) -> set[str]:
    """The words that a modifier can start with."""
    own = step.vocabulary.meanings.get("modifier", ())
    english = {*step.rules.gear, *step.rules.modifiers} - step.vocabulary.ordinary
    return english | {each.partition(" ")[0] for each in own}


def _is_numeric(typed: str) -> bool:
    return bool(_NUMERIC.fullmatch(fold(typed)))


def _count(typed: str, word: str) -> int:
    number = read_number(fold(typed).lstrip("#(").rstrip(".!?)"))
    if number is None or number < 0:
        raise Refusal("risk.bad_number", typed=typed[:20], word=word)
    return number
