"""Message catalogues: TOML files of templates, so that a translation needs no code.

In a template, `{name}` is a value, `{count:die|dice}` is a number with its noun, and
`{count?is|are}` is that word alone. `**this**` is bold, `__this__` is italic, and a line to type
stands in backticks. Values are never read as markup.
"""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from sd_core.config.files import read_toml
from sd_core.config.problem import Problem
from sd_core.text.templates import fault_in_template, fault_in_text


def load_wording(beside: str) -> dict[str, str]:
    """The catalogue `wording.toml` next to a module, whose `__file__` is given."""
    return dict(flatten(read_toml(Path(beside).with_name("wording.toml"))))


def read_translation(
    path: Path, originals: Mapping[str, str], plurals: Collection[int] = ()
) -> tuple[dict[str, str], list[str]]:
    """The sound texts of a file that translates those, and a line for each of its faults."""
    try:
        texts = dict(leaves(read_toml(path)))
    except Problem as problem:
        return {}, [str(problem)]
    sound, faults = {}, []
    for key, text in texts.items():
        if key not in originals:
            faults.append(f"{path}: {key}: there is no such key.")
        elif fault := fault_in_text(text) or fault_in_template(str(text), originals[key], plurals):
            faults.append(f"{path}: {key}: {fault}")
        else:
            sound[key] = str(text)
    return sound, faults


def flatten(tables: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    return ((key, str(value)) for key, value in leaves(tables))


def leaves(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each value by its dotted key."""
    for key, value in tables.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
