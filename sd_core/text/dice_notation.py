"""Reads a sum of dice and numbers, such as `1d6+1d4-1`, and the words after it."""

import re

from msgspec import Struct

from sd_core.text.spelling import fold

_LONGEST = 400
# Dice are also written 2W6 in German, and 2д6 or 2к6 in Russian.
_TERM = re.compile(
    r" *(?P<sign>[+-]?) *"
    r"(?:(?:(?P<count>\d+) ?)?[dwдк] ?(?P<sides>-?\d+|%)|(?P<number>\d+))"
    r"(?![^\W_]|[.,]\d)"
)
_MORE_SUMS = re.compile(r"[\s.,;:!?]*(?:[+*/×÷^<>=]|-\s*(?:\d|$)|[x*] ?\d|\d* ?[dwдк]\d)")

# How other dice bots keep, drop, reroll or explode dice. It is no label, and must not be summed.
_SELECTION = re.compile(
    r"[\s,]*(?:(?:k[hl]?|d[hl]|r[or]?|e|[ct]s?|mi|ma) ?[<>=]?\d+(?![^\W_])|[kd][hl]\b|!+[<>=\d]"
    r"|(?:keep|drop|reroll|take) (?:the )?(?:\d|(?:high|low)(?:est)?\b|best\b|worst\b)"
    r"|(?:with )?(?:dis)?adv(?:antage)?\b)"
)


class Term(Struct, frozen=True):
    """A number of dice, or a plain number if it has no sides. A negative term is subtracted."""

    count: int
    sides: int | None


def read_sum(text: str) -> tuple[list[Term], str] | None:
    """The terms, and the words after them. None unless it has dice and all its sums are read."""
    # One character for each that was typed, so that the words can be cut from the text itself.
    folded = "".join(fold(character)[:1] or " " for character in text[:_LONGEST])
    terms: list[Term] = []
    at = 0
    while (found := _TERM.match(folded, at)) and (found["sign"] or not terms):
        count = int(found["sign"] + (found["number"] or found["count"] or "1"))
        sides = int(found["sides"].replace("%", "100")) if found["sides"] else None
        terms.append(Term(count, sides))
        at = found.end()
    if all(term.sides is None for term in terms):
        return None
    if at == _LONGEST or _MORE_SUMS.match(folded, at) or _SELECTION.match(folded, at):
        return None
    words = text[at:].lstrip().lstrip(" ,;:#—–-").strip()
    return terms, words if fold(words).strip(" .!?") else ""


def is_dice_roll(text: str) -> bool:
    """Whether it is dice alone, or dice with a count and then a label, as in `1d20+3 dodge`."""
    read = read_sum(text)
    return read is not None and (not read[1] or text[:1].isdigit())
