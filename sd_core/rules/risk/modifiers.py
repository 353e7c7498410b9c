"""Reads the modifiers that start a risk. The first word that is not one starts the description."""

import re
from contextlib import suppress
from functools import lru_cache, partial

from sd_core.api import (
    Gear,
    Modifier,
    Reader,
    Refusal,
    Risk,
    Step,
    Survivor,
    Takes,
    joined,
    named,
    phrase,
    term,
)
from sd_core.api.reading.acting import Opening, among, colon_label, loose_label, playable, subject
from sd_core.api.reading.names import Unclear, the_one
from sd_core.api.reading.reader import Word
from sd_core.api.reading.vocabulary import MOST_WORDS
from sd_core.api.risk import Applied
from sd_core.rules.risk.called import who_answers
from sd_core.text.spelling import fold, read_number

MODIFIERS = (
    Modifier("off-type", aliases=("offtype", "off type")),
    Modifier("alone", aliases=("by myself", "on my own")),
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
_MOST_FILLERS = 3
_LONGEST_SENTENCE = 200
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELT = {word: number for number, word in enumerate(_NUMBERS, 1)}
_NUMERIC = re.compile(r"[#(+-]?\d[\d.,e]*[.!?)]*")


def read_risk(step: Step, text: str, default: Survivor | None = None) -> Risk:
    """The risk is for whom it names, or else for `default`, or else for the active survivor."""
    said, description = _read(step, text)
    actors = [value for word, value in said if word == "as" and isinstance(value, Survivor)]
    if len(actors) > 1:
        raise Refusal("names.one_at_a_time", line=f"/risk as {actors[0].name}")
    if actors and not (step.is_zm or step.owns(actors[0])):
        raise Refusal("who.not_yours", name=actors[0])
    if actor := actors[0] if actors else default:
        return Risk(actor, tuple(said), description)
    if not step.acting and (opening := _names_its_actor(step, description, said)):
        actor = the_one(description, opening.match)
        more, words = _read(step, description[opening.words or opening.match.end :])
        if more or opening.words or not words:
            said, description = said + [each for each in more if each[0] != "as"], words
    actor = actor or who_answers(step)
    # A card's choices must be for the same survivor.
    is_usual = step.player and step.player.active == actor.id
    return Risk(actor, tuple(said if is_usual else [("as", actor), *said]), description)


def said_in_passing(step: Step, description: str) -> list[Applied]:
    """The modifiers that stand in the middle of a sentence, or at its end."""
    reader, found = Reader(description[-_LONGEST_SENTENCE:]), list[Applied]()
    for at, word in enumerate(reader.words):
        reader.at = at
        if step.vocabulary.means(word.key, "maybe_alone"):
            found.append(("alone", None))
        with suppress(Refusal):
            found += _take(step, reader, in_passing=True)
    return [each for each in found if each[0] != "as" and each[0] not in step.rules.gear]


def _read(step: Step, text: str) -> tuple[list[Applied], str]:
    """The modifiers, and the description."""
    reader = Reader(text)
    said: list[Applied] = []
    while reader and ":" not in reader.peek().gap and (more := _take_any(step, reader)):
        said += [each for each in more if each[0] == "supplies" or each not in said]
    return [each for each in said if each[0] != "plain"], reader.prose() if reader else ""


def _names_its_actor(step: Step, description: str, said: list[Applied]) -> Opening | None:
    """Its start, if that is one of the sender's survivors. Asks where it may be anyone else."""
    player, campaign = step.player, step.campaign
    opening = colon_label(step, description) or subject(step, description)
    opening = opening or loose_label(step, description)
    if not (player and opening) or step.by_rule:
        return None
    # Whoever helps, or is fought or protected, does not also roll.
    free = [s for s in campaign.survivors if all(s is not value for _, value in said)]
    own = among(among(opening, playable(step, player)), free)
    if own and (own.is_sure or own.match.fitting[0].id == player.active):
        return own
    # The ZM may roll for anyone. To a player, `Rex lifts me up` tells of a helper.
    others = [s for s in free if s.in_play and (step.is_zm or opening.words)]
    if not (meant := own or among(opening, others)):
        return None
    allowed = [each for each in meant.match.fitting if step.is_zm or step.owns(each)]
    more, words = _read(step, description[meant.words :])
    readings = [(each, [*said, *more], words) for each in allowed]
    readings += [(step.active(), said, description)] if player.active else []
    choices = [
        (named(each), joined([Risk(each, (("as", each), *applied)).arguments, rest], ": "))
        for each, applied, rest in readings
    ]
    raise Unclear("risk.whose").reading("", choices)


def _take_any(step: Step, reader: Reader) -> list[Applied]:
    """Also reads `spend 2 supplies`, and `with my axe` where no sentence runs on from it."""
    start = reader.at
    if said := _take(step, reader):
        return said
    # In `the gun, I grab it`, it is not used yet.
    most = 0 if step.vocabulary.means(reader.peek().key, "the") else _MOST_FILLERS
    for skipped in range(1, most + 1):
        reader.at = start + skipped - 1
        if not step.vocabulary.means(reader.take().key, "using") or reader.peek().gap:
            break
        for word, value in _take(step, reader):
            if word == "supplies" or (word in step.rules.gear and _ends_here(reader, 0)):
                return [(word, value)]
    reader.at = start
    return []


def _take(step: Step, reader: Reader, *, in_passing: bool = False) -> list[Applied]:
    """Reads one modifier, or reads nothing and returns nothing."""
    rules, start = step.rules, reader.at
    word, english = reader.peek(), partial(step.vocabulary.english, "modifier")
    key = _take_word(step, reader)
    if gear := rules.gear.get(key):
        return [(gear.word, None)]
    following = reader.peek()
    if ":" in following.gap:
        following = Reader("").peek()
    if english(following.key) in ("supplies", "supply"):
        stands_alone = in_passing or _ends_here(reader, 1)
        if (count := _count(step, word, "supplies", stands_alone=stands_alone)) is not None:
            reader.take()
            return [("supplies", count)]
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
    is_alone = _says_alone(step, reader, word)
    reader.at = start + is_alone
    return [("alone", None)] if is_alone else []


def _take_word(step: Step, reader: Reader) -> str:
    """A rule's own word may be several, as `nail gun` is for `nail-gun`."""
    for length in range(MOST_WORDS, 1, -1):
        words = reader.ahead(length)
        is_run = len(words) == length and all(word.gap in ("", "-") for word in words[1:])
        for joint in " -" if is_run else "":
            key = joint.join(word.key for word in words)
            if key in step.rules.gear or key in step.rules.modifiers:
                reader.at += length
                return key
    return step.vocabulary.take("modifier", reader)


def _ends_here(reader: Reader, ahead: int) -> bool:
    return bool(reader.peek(ahead).gap or not reader.peek(ahead).key)


def _says_alone(step: Step, reader: Reader, word: Word) -> bool:
    """Spanish `solo` is also "only", and Russian `одна` is also "one"."""
    if not (step.vocabulary.means(word.key, "maybe_alone") and word.typed.isalpha()):
        return False
    if _ends_here(reader, 0):
        return True
    rest = reader.text[word.start :]
    readings = [("alone", reader.prose()), ("plain", rest)]
    raise Unclear("risk.maybe_alone", typed=word.typed).reading(
        rest, ((phrase(f"risk.read_{each}"), f"{each}: {words}") for each, words in readings)
    )


def _is_set_off(reader: Reader, word: Word) -> bool:
    """Whether a comma or a colon follows the word."""
    return fold(reader.text[word.start + len(word.typed) :][:10]).startswith((",", ":"))


def _gear_named(step: Step, name: str) -> Gear | None:
    """The kind of gear that a shotgun or an axe is."""
    kinds = step.rules.gear.values()
    return next((g for g in kinds if name in listed_words(step, f"gear_names.{g.word}")), None)


def listed_words(step: Step, key: str) -> frozenset[str]:
    return _folded_words(step.wording(key))


@lru_cache(maxsize=64)
def _folded_words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


def _values(step: Step, reader: Reader, modifier: Modifier) -> list[Survivor] | list[int]:
    match modifier.takes:
        case Takes.NUMBER:
            count = _count(step, reader.peek(), modifier.word, stands_alone=_ends_here(reader, 1))
            reader.take()
            return [] if count is None else [count]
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


def _count(step: Step, word: Word, of: str, *, stands_alone: bool) -> int | None:
    """None if it is no number. `one` is also an article, as in `one supply crate falls`."""
    if not _NUMERIC.fullmatch(fold(word.typed)):
        count = _SPELT.get(step.vocabulary.english("unit", word.key))
        return count if count != 1 or stands_alone else None
    count = read_number(fold(word.typed).lstrip("#(").rstrip(".!?)"))
    if count is None or count < 0:
        raise Refusal("risk.bad_number", typed=word.typed[:20], word=of)
    return count
