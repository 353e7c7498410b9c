"""Keys of the configuration that come from environment variables, or from other plain text."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, inspect

from sd_core.config.files import read_text
from sd_core.config.problem import Problem
from sd_core.config.sections import require_known

_PREFIX, _FILE = "SHOTGUN_DIARIES_", "_FILE"
_BOOLEANS = dict.fromkeys(("yes", "y", "true", "on", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "off", "0"), False
)


def variable_for(section: str, key: str) -> str:
    """`section` is empty for a key at the top of the file."""
    return _PREFIX + "_".join(filter(None, (section, key))).upper()


def source_of(section: str, key: str) -> str | None:
    """The variable that sets this key, if one does. An empty variable counts as not set."""
    plain = variable_for(section, key)
    found = [name for name in (plain, plain + _FILE) if os.environ.get(name, "").strip()]
    if len(found) > 1:
        raise Problem(f"Both {found[0]} and {found[1]} are set. Keep one of them.")
    return found[0] if found else None


def text_of(section: str, key: str) -> str | None:
    if not (variable := source_of(section, key)):
        return None
    if variable == variable_for(section, key):
        return os.environ[variable]
    path = Path(os.environ[variable].strip())
    try:
        text = read_text(path).strip("\r\n")
    except Problem as problem:
        raise Problem(f"{variable}: {problem}") from None
    if not text.strip():
        raise Problem(f"{variable}: {path} is empty.")
    return text


def values_for(section: str, shape: type[Struct], keys: Iterable[str] = ()) -> dict[str, Any]:
    """What the variables say for those keys of a section, or for all of its keys."""
    texts = {key: text_of(section, key) for key in keys or shape.__struct_encode_fields__}
    return {key: from_text(shape, key, text) for key, text in texts.items() if text}


def from_text(shape: type[Struct], key: str, text: str) -> Any:
    """The text as that key's type. If it is not one, it stays text, and is refused later."""
    wanted = next(each.type for each in msgspec.structs.fields(shape) if each.encode_name == key)
    # Spaces may be part of a password.
    if key == "password":
        return text.strip("\r\n")
    return _parsed(text.strip(), inspect.type_info(wanted))


def _parsed(text: str, wanted: inspect.Type) -> Any:
    match wanted:
        case inspect.UnionType(types=options):
            values = (_parsed(text, each) for each in options)
            return next((each for each in values if each != text), text)
        case inspect.CollectionType(item_type=item):
            is_bracketed = text.startswith("[") and text.endswith("]")
            items = (text[1:-1] if is_bracketed else text).replace(",", " ").split()
            return [_parsed(each.strip("\"'"), item) for each in items]
        case inspect.BoolType():
            return _BOOLEANS.get(text.lower(), text)
        case inspect.IntType() | inspect.FloatType():
            with suppress(ValueError):
                return int(text) if isinstance(wanted, inspect.IntType) else float(text)
    return text


def is_used_for(section: str) -> bool:
    """With no section, whether any variable of ours is set."""
    return bool(_set_under(section))


def refuse_unknown(section: str, keys: Collection[str]) -> None:
    known = [variable_for(section, key) for key in keys]
    for variable in _set_under(section):
        if variable.removesuffix(_FILE) not in known:
            require_known(variable, known, "variable", "The environment")


def refuse_misspelt(keys: Collection[str], sections: Collection[str]) -> None:
    """Only near misses: Kubernetes and plugins set variables with our prefix too."""
    known = [variable_for("", key).removeprefix(_PREFIX) for key in keys]
    heads = [section.upper() for section in sections]
    for variable in _set_under(""):
        name = variable.removeprefix(_PREFIX).removesuffix(_FILE)
        head, _, rest = name.partition("_")
        if name in known or head in heads:
            continue
        guesses = get_close_matches(name, known, cutoff=0.8) or [
            f"{each}_{rest}" for each in get_close_matches(head, heads, cutoff=0.8) if rest
        ]
        if guesses:
            require_known(variable, [_PREFIX + guesses[0]], "variable", "The environment")


def _set_under(section: str) -> list[str]:
    start = variable_for("", section).rstrip("_") + "_"
    return sorted(k for k, value in os.environ.items() if k.startswith(start) and value.strip())
