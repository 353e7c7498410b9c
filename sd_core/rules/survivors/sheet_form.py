"""Reads character sheets as they are pasted: `Name:`, `Archetype:`, `Journal:` and `Fear:`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sd_core.api import Refusal
from sd_core.spelling import UNSEEN, bare, fold, read_number, visible

_FIELDS = {
    "name": "name",
    "archetype": "archetype",
    "type": "archetype",
    "journal": "journal",
    "fear": "fear",
    "notes": "notes",
}
_MARKUP = r"(?:[*_]|\[/?[biu]\])"
_LABELLED = re.compile(
    rf"(?:[\s>#•{UNSEEN}-]|\d[.)]|{_MARKUP}){{0,20}}"
    rf"(?P<label>[^\s*_\[:：=–—-]{{4,14}})(?:[\s{UNSEEN}]|{_MARKUP}){{0,20}}"
    rf"(?P<separator>[:：=–—-]){_MARKUP}{{0,4}}(?P<value>.*)",
    re.IGNORECASE,
)
_NEXT_FIELD = re.compile(rf"[,;|/]\s*(?=(?:{'|'.join(_FIELDS)})\s*:)", re.IGNORECASE)
_EMPHASIS = re.compile(r"\*\*|\[/?[biu]\]|^[*_]{1,3}|[*_]{1,3}$")
_LONGEST_QUOTE = 40


class Sheet(Struct, frozen=True):
    name: str
    archetype: str
    archetype_line: int
    journal: str


_Form = dict[str, tuple[int, list[str]]]
"""For each field, the number of its first line, and its lines."""


def read_sheets(text: str) -> list[Sheet]:
    """None if the text is not a sheet at all. Refuses one that cannot be read, naming the line."""
    numbered = list(_lines(text))
    if not any(field in ("name", "archetype") for _, field, _ in numbered):
        return []
    forms: list[_Form] = [{}]
    current = ""
    for number, field, value in numbered:
        if field:
            if field in forms[-1]:
                forms.append({})
            forms[-1][current := field] = (number, [value])
        elif current == "journal":
            forms[-1][current][1].append(value)
        elif not bare(value).strip("=~"):
            continue
        elif current and not visible("".join(forms[-1][current][1])):
            forms[-1][current][1].append(value)
        elif current != "notes":
            raise Refusal("sheet.stray_line", line=number, text=value.strip()[:_LONGEST_QUOTE])
    return [_sheet(form) for form in forms]


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, the field that it starts if any, and its text."""
    in_journal = False
    for number, line in enumerate(text.splitlines(), 1):
        rest = line
        while True:
            field, value = _label(rest, in_journal)
            in_journal = field == "journal" or (in_journal and not field)
            value, *more = [value] if in_journal or not field else _NEXT_FIELD.split(value, 1)
            yield number, field, value
            if not more:
                break
            rest = more[0]


def _label(line: str, in_journal: bool) -> tuple[str, str]:
    found = _LABELLED.match(line)
    if not found or not (field := _FIELDS.get(bare(found["label"]), "")):
        return "", line
    value = found["value"]
    # A journal's sentence may start like a field: "Fear - it never leaves me."
    if in_journal and (
        field == "notes"
        or (fold(found["separator"]) == "-" and value[:1].isalpha())
        or (field == "fear" and len(value.split()) > 2 and read_number(value.split()[0]) is None)
    ):
        return "", line
    return field, value


def _sheet(form: _Form) -> Sheet:
    start = min(number for number, _ in form.values())
    values = {field: "\n".join(text).strip() for field, (_, text) in form.items()}
    for needed in ("name", "archetype"):
        values[needed] = _EMPHASIS.sub("", values.get(needed, ""))
        if not bare(values[needed]):
            line = form[needed][0] if needed in form else start
            raise Refusal(f"sheet.no_{needed}", line=line)
    return Sheet(
        values["name"], values["archetype"], form["archetype"][0], values.get("journal", "")
    )
