"""Compares words however they were typed. Prose is stored as typed."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

UNSEEN = "\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u2800\ufe00-\ufe0f\ufeff"
"""The invisible marks that phones and editors add, for a pattern's character class."""
_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ`´′", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"、": ",", "،": ",", "。": ".", "ı": "i", "ł": "l", "ø": "o", "đ": "d"}
    # Each of these signs would decompose into a whole phrase, and make a long text far longer.
    | dict.fromkeys("\ufdfa\ufdfb", "\ufdfd")
)
# Accents and variation selectors. The marks of other scripts are vowels, and tell words apart.
_ACCENTS = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f]")
# Letters and symbols by their category, but drawn as nothing.
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"
MOST_MARKS = 30
"""Combining marks in a row. Unicode's stream-safe format has the same limit (UAX 15)."""
# They are letters by their category, but become combining marks when they are normalised.
_VOICING_MARKS = "\uff9e\uff9f"
_PILE = re.compile(rf"(?:[^\w\s\x00-\u02ff]|[{_VOICING_MARKS}]){{{MOST_MARKS + 1},}}")
_KEPT_OF_A_PILE = re.compile(f"( *m{{0,{MOST_MARKS}}})m*")
_EDGES = " .,;:!?¡¿\"'()[]*_-"
_NUMBER = re.compile(r"[+-]? ?\d{1,12}")


def is_unseen(character: str) -> bool:
    """Whether it is neither drawn nor a space."""
    is_mark = unicodedata.category(character) in ("Cf", "Cc") and not character.isspace()
    return is_mark or character in _FILLERS


def visible(text: str) -> str:
    """The text without invisible marks, and with each run of white space as one space."""
    for character in filter(is_unseen, set(text)):
        text = text.replace(character, "")
    return " ".join(text.split())


def without_piled_marks(text: str) -> str:
    """Cuts each run of combining marks short, because normalising a run takes quadratic time."""
    return _PILE.sub(_thinned, text)


def _thinned(found: re.Match[str]) -> str:
    """The run may also hold symbols, such as emoji. Those are all kept."""
    pile = found[0]
    shape = pile.translate({ord(c): "m" if _is_mark(c) else " " for c in set(pile)})
    return "".join(pile[each.start() : each.end(1)] for each in _KEPT_OF_A_PILE.finditer(shape))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or character in _VOICING_MARKS


def fold(text: str) -> str:
    """What is left when case, accents, width, spacing and the kind of quote or dash are ignored."""
    if text.isascii() and text.isprintable():
        # A step folds a hundred words, and in most of them there is nothing else to undo.
        return " ".join(text.lower().replace("`", "'").split())
    plainer = without_piled_marks(text).translate(_LOOKALIKES)
    decomposed = unicodedata.normalize("NFKD", plainer).casefold()
    return visible(_ACCENTS.sub("", decomposed).lower().translate(_LOOKALIKES))


def bare(text: str) -> str:
    """Folded, and without the punctuation around it."""
    return fold(text).strip(_EDGES)


def without_isolation(text: str) -> str:
    """The reverse of `isolated`, for a line that is read as a command."""
    return text.replace("\N{FIRST STRONG ISOLATE}", "").replace("\N{POP DIRECTIONAL ISOLATE}", "")


def isolated(name: str) -> str:
    """A name with right-to-left letters gets marks around it, so it cannot reorder its line."""
    if not any(unicodedata.bidirectional(c) in ("R", "AL") for c in name):
        return name
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"


def read_number(text: str) -> int | None:
    """A whole number in the digits of any script, or None. Over twelve digits is none."""
    digits = fold(text).rstrip(".,;:!?")
    return int(digits.replace(" ", "")) if _NUMBER.fullmatch(digits) else None


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one may be a slip for, or a part of: `nudge` of `nudge_after`."""
    wholes = {each: each for each in known}
    parts = {part: each for each in wholes for part in re.split("[-_]", each) if len(part) > 3}
    for meant in (wholes, parts):
        for guess in get_close_matches(bare(word)[:60], meant, n=1, cutoff=0.62):
            return meant[guess]
    return None
