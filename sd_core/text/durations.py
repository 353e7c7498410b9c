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
    | {"a": 1, "an": 1, "half": 0.5, "quarter": 0.25}
)
_NUMERAL = "|".join(_NUMERALS)
_PART = re.compile(
    rf"(?:(?P<digits>\d{{1,9}}(?:\.\d{{1,9}})?) ?|(?P<words>(?:(?:{_NUMERAL})[ -]){{1,2}}))"
    r"(?P<unit>[a-z]+)(?:,? (?:and )?|,)?"
)
_AND_A_HALF = re.compile(r"(?<=[a-z\d] )and half (?P<after>[a-z]+)$|(?P<before>[a-z]+) and half$")
_FRACTION = re.compile(r"\b(?:an? |one )?(half|quarter)(?: of)?(?: an?)?\b")
_WITHOUT_A_COUNT = re.compile(r"^(?=(?:week|day|hour|minute)\b)")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?!\d)")
"""`1.000` is one in some countries, and a thousand in others."""
_LONGEST = 200


def read_duration(text: str) -> int | None:
    """The seconds in `90s`, `3 Days`, `1h 30m`, `1.5 hours` or `ten minutes`; else None."""
    if len(text) > _LONGEST or _THOUSANDS.search(text):
        return None
    rest = _FRACTION.sub(r"\1", fold(text).replace("one-and-a-half", "1.5"))
    rest = rest.strip('"').rstrip(" .!?,;")
    rest = _WITHOUT_A_COUNT.sub("1 ", rest)
    rest = _AND_A_HALF.sub(_with_its_half, rest)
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


def _with_its_half(found: re.Match[str]) -> str:
    """In `an hour and half a minute`, each part has its unit already."""
    if found["after"] and found.string[: found.start()].split()[-1] in _SECONDS:
        return found[0]
    return "{0} half {0}".format(found["after"] or found["before"])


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
