"""Lengths of time, as people write and read them."""

import re

from sd_core.text.spelling import fold

UNITS = ("week", "day", "hour", "minute", "second")
_NAMES = {
    604_800: ("w", "wk", "wks", "week", "weeks"),
    86_400: ("d", "day", "days"),
    3_600: ("h", "hr", "hrs", "hour", "hours"),
    60: ("m", "min", "mins", "minute", "minutes"),
    1: ("s", "sec", "secs", "second", "seconds"),
}
_SECONDS = {name: seconds for seconds, names in _NAMES.items() for name in names}
_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMERALS = (
    {word: n for n, word in enumerate(_ONES.split(), 1)}
    | {word: n * 10 for n, word in enumerate(_TENS.split(), 2)}
    | {"a": 1, "an": 1, "half": 0.5}
)
_NUMERAL = "|".join(_NUMERALS)
_PART = re.compile(
    rf"(?:(?P<digits>\d{{1,9}}(?:\.\d{{1,9}})?) ?|(?P<words>(?:(?:{_NUMERAL})[ -]){{1,2}}))"
    r"(?P<unit>[a-z]+)(?:,? (?:and )?|,)?"
)
_AND_A_HALF = re.compile(r"\band a half ([a-z]+)$|([a-z]+) and (?:a )?half$")
_LONGEST = 200


def read_duration(text: str) -> int | None:
    """The seconds in `90s`, `3 Days`, `1h 30m`, `1.5 hours` or `ten minutes`; else None."""
    if len(text) > _LONGEST:
        return None
    rest = re.sub(r"\bhalf an?\b", "half", fold(text)).strip('"').rstrip(" .!?,;")
    rest = _AND_A_HALF.sub(lambda found: "{0} half {0}".format(found[1] or found[2]), rest)
    total = 0.0
    while part := _PART.match(rest):
        if part["unit"] not in _SECONDS:
            return None
        count = float(part["digits"]) if part["digits"] else _spelt(part["words"])
        if count is None:
            return None
        total += count * _SECONDS[part["unit"]]
        if not (rest := rest[part.end() :]):
            return round(total)
    return None


def _spelt(words: str) -> float | None:
    match [_NUMERALS[word] for word in words.replace("-", " ").split()]:
        case [count]:
            return count
        case [tens, ones] if tens >= 20 and 1 <= ones < 10:
            return tens + ones
    return None


def largest_units(seconds: float) -> list[tuple[int, str]]:
    """The two largest, each after its count. Weeks are counted in days."""
    left, parts = max(round(seconds), 0), []
    for unit in UNITS[1:]:
        count, left = divmod(left, _SECONDS[unit])
        if count:
            parts.append((count, unit))
    return parts[:2] or [(0, "second")]


def show_duration(seconds: float) -> str:
    """In a form that `read_duration` takes: `10m`, `1d 12h`."""
    return " ".join(f"{count}{unit[0]}" for count, unit in largest_units(seconds))
