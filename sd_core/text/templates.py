"""The values in a phrase's template, and what a translation of it must keep."""

import re
from collections.abc import Collection

VALUE = re.compile(r"\{(?P<name>\w+)(?:(?P<joint>[:?])(?P<forms>[^{}]*))?\}")
_COMMAND_IN_LINE = re.compile(r"`/(\w+)")


def values_in(template: str) -> list[str]:
    return [found["name"] for found in VALUE.finditer(template)]


def fault_in_text(text: object) -> str:
    """Each of these checks gives an empty text if there is no fault."""
    return "" if isinstance(text, str) and text.strip() else "write a text between quotation marks."


def fault_in_values(text: str, original: str) -> str:
    if (wanted := set(values_in(original))) == set(values_in(text)):
        return ""
    values = ", ".join(f"{{{name}}}" for name in sorted(wanted)) or "none"
    return f"it must have the values of the original: {values}."


def fault_in_template(text: str, original: str, plurals: Collection[int]) -> str:
    """`plurals` has an example for each plural form that a number must be given."""
    if fault := fault_in_values(text, original):
        return fault
    for found in VALUE.finditer(text):
        if found["forms"] is not None and len(found["forms"].split("|")) != len(plurals):
            if not plurals:
                return f"{found[0]} cannot have plural forms here."
            examples = ", ".join(map(str, plurals))
            return f"{found[0]} needs {len(plurals)} plural forms, for {examples}."
    rest, english = VALUE.sub("", text), VALUE.sub("", original)
    if {"{", "}"} & set(rest) - set(english):
        return "it has a brace that belongs to no value."
    for mark in ("**", "__", "`"):
        if rest.count(mark) % 2 > english.count(mark) % 2:
            return f"it has a {mark} that is never closed."
    commands = set(_COMMAND_IN_LINE.findall(original))
    if commands != set(_COMMAND_IN_LINE.findall(text)):
        names = ", ".join(f"`/{name}`" for name in sorted(commands)) or "none"
        return f"it must have the commands of the original, in English: {names}."
    return ""
