"""Reads character sheets as they are pasted: `Name:`, `Archetype:`, `Journal:` and `Fear:`.

Any other field, such as `Age:`, is kept with the journal as the survivor's background.
"""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from sd_core.api import Refusal, Step
from sd_core.api.reading.vocabulary import word_key
from sd_core.rules.parser import command_line
from sd_core.text.spelling import UNSEEN, bare, fold, read_number, visible

_FIELDS = ("name", "archetype", "journal", "fear")
_MARKUP = r"(?:[*_]|\[/?[biu]\])"
_ORNAMENT = rf"(?:{_MARKUP}|[^\w:：=–—/!-])"
_LEAD = rf"(?:{_ORNAMENT}|[=–—-]|\d[.)]){{0,20}}+"
_WORD = r"[^\W_](?:[^\W_]|['’./()\u0300-\u036f]|[" + UNSEEN + "]){0,19}"
_LABELLED = re.compile(
    rf"{_LEAD}(?P<label>{_WORD}(?:\s{{1,3}}{_WORD}){{0,3}}){_ORNAMENT}{{0,20}}+"
    rf"(?P<separator>[:：=–—-]|(?<=[】\]] )|(?<=[】\]])|$){_MARKUP}{{0,4}}(?P<value>.*)",
    re.IGNORECASE,
)
_NEXT_FIELD = re.compile(r"[,;|/]\s{0,9}(?=(?P<label>[^\W\d][\w ]{1,30}):)")
_TAGS = re.compile(r"\[/?[biu]\]", re.IGNORECASE)
_EMPHASIS = re.compile(r"\*\*|^[*_]{1,3}|[*_]{1,3}$|^[-–—>•·→-⇿■-◿✦-❯➔-➾]{1,3}\s")
_LONGEST_QUOTE = 40


class Sheet(Struct, frozen=True):
    name: str
    archetype: str
    archetype_line: int
    background: str
    fear: int | None


_Form = dict[str, tuple[int, list[str]]]
"""For each field, the number of its first line, and its lines. Other fields go by their label."""


def read_sheets(step: Step, text: str) -> list[Sheet]:
    """Empty if the text is not a sheet at all. Refuses one that cannot be read, naming the line."""
    labels = step.vocabulary.meanings.get("label", {})
    numbered = list(_lines(text, labels))
    if not any(field in ("name", "archetype") for _, field, _ in numbered):
        return []
    forms: list[_Form] = [{}]
    current = ""
    for number, field, value in numbered:
        if not field and current != "journal":
            refuse_commands(step, value)
        if field in forms[-1] and (field in _FIELDS or _is_whole(forms[-1])):
            forms.append({})
        if field:
            forms[-1].setdefault(current := field, (number, []))[1].append(value)
        elif current and (current not in _FIELDS or current == "journal"):
            forms[-1][current][1].append(value)
        elif not any(map(str.isalnum, value)):
            continue
        elif current and not visible("".join(forms[-1][current][1])):
            forms[-1][current][1].append(value)
        else:
            raise Refusal("sheet.stray_line", line=number, text=value.strip()[:_LONGEST_QUOTE])
    own_label = bare(step.wording("sheet.notes").partition(":")[0])
    return [_sheet(form, own_label) for form in forms]


def refuse_commands(step: Step, line: str) -> None:
    if not (call := command_line(line)):
        return
    if not call.spaced or step.vocabulary.english("command", call.name) in step.rules.commands:
        raise Refusal("command.second", command=call.name[:30])


def _is_whole(form: _Form) -> bool:
    return "name" in form and "archetype" in form


def _lines(text: str, labels: Mapping[str, str]) -> Iterator[tuple[int, str, str]]:
    """Each line's number, the field that it starts if any, and its text."""
    in_journal, has_more_lines = False, "\n" in text
    for number, line in enumerate(text.splitlines(), 1):
        rest: str | None = line
        while rest is not None:
            field, value = _label(rest, labels, in_journal, has_more_lines=has_more_lines)
            in_journal = field == "journal" or (in_journal and not field)
            more = None if in_journal or not field else _next_field(value, field, labels)
            yield number, field, value[: more.start()] if more else value
            rest = value[more.end() :] if more else None


def _next_field(value: str, field: str, labels: Mapping[str, str]) -> re.Match[str] | None:
    """Where another field starts on the same line. In free text, only one of ours does."""
    starts = _NEXT_FIELD.finditer(value)
    return next((s for s in starts if field in _FIELDS or word_key(s["label"]) in labels), None)


def _label(
    line: str, labels: Mapping[str, str], in_journal: bool, *, has_more_lines: bool
) -> tuple[str, str]:
    if not (found := _LABELLED.match(line)):
        return "", line
    value, separator = found["value"], fold(found["separator"])
    if not (field := labels.get(word_key(found["label"]))):
        is_field = separator == ":" and not in_journal and not value.startswith("//")
        return (f"{found['label']}:", value) if is_field else ("", line)
    # A label may stand alone, with its value below. Without a colon, one word could be a name.
    if not separator and (not has_more_lines or (in_journal and (value or field == "fear"))):
        return "", line
    # A journal's sentence may start like a field: "Fear - it never leaves me."
    if in_journal and (
        (separator == "-" and value[:1].isalpha())
        or (field == "fear" and len(value.split()) > 2 and read_number(value.split()[0]) is None)
    ):
        return "", line
    # "Fear: the dark" tells of the survivor, and is no number of dice.
    if field == "fear" and bare(value) and not any(map(str.isdigit, value)):
        return ("", line) if in_journal else (f"{found['label']}:", value)
    return field, value


def _sheet(form: _Form, own_label: str) -> Sheet:
    start = min(number for number, _ in form.values())
    values = {field: _TAGS.sub("", "\n".join(text)).strip() for field, (_, text) in form.items()}
    for needed in ("name", "archetype"):
        values[needed] = _EMPHASIS.sub("", values.get(needed, ""))
        if not bare(values[needed]):
            line = form[needed][0] if needed in form else start
            raise Refusal(f"sheet.no_{needed}", line=line)
    fear = read_number("".join(values.get("fear", "").split()[:1]))
    others = [f"{k} {text}" for k, text in values.items() if _is_background(k, text, own_label)]
    background = "\n".join(filter(None, [values.get("journal"), *others]))
    return Sheet(values["name"], values["archetype"], form["archetype"][0], background, fear)


def _is_background(label: str, text: str, own_label: str) -> bool:
    """The notes that `/sheet` prints last are not background. They are known by their dots."""
    is_ours = " · " in text and "\n" not in text and bare(label) == own_label
    return label not in _FIELDS and bool(text) and not is_ours
