"""Reads a section of the configuration into a typed shape, or says what is wrong with it."""

import re
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from sd_core.config.mistakes import Mistake
from sd_core.text.spelling import nearest

T = TypeVar("T")
_COMPLAINT = re.compile(
    r"Object missing required field `(?P<key>.*)`"
    r"|Expected `(?P<kind>[^`]*?)(?: \| null)?`(?:, got|(?P<length> of length)? (?P<bound>[<>].*))"
)
"""As msgspec words it."""
_KINDS = ("str", "int", "float", "bool", "array", "object")
# A deck has thousands of small tables, and describing a shape is slow.
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def read_section(section: object, shape: type[T], where: str) -> T:
    """`shape` is a dataclass or msgspec Struct, and `where` the section's dotted name."""
    _check_words(section, _type_info(shape), where)
    try:
        return msgspec.convert(section, shape)
    except msgspec.ValidationError as error:
        what, _, path = str(error).partition(" - at `$")
        raise _in_plain_words(what, where + path.rstrip("`")) from None


def require_known(word: str, known: Collection[str], what: str, where: str) -> None:
    """Raises a `Problem` that names an unknown word and the nearest known one."""
    if word not in known:
        word = word[:100]
        # `day` is not short for `diary`, and the list serves its writer better.
        if (guess := nearest(word, known)) and (word in guess or len(guess) <= 1.5 * len(word)):
            raise Mistake("mistake.near", where, what=what, word=word, guess=guess)
        listed = ", ".join(known) or "none"
        raise Mistake("mistake.unknown", where, what=what, word=word, known=listed)


def _in_plain_words(complaint: str, where: str) -> Mistake:
    """msgspec names Python's types, which nobody else need know."""
    if not (found := _COMPLAINT.match(complaint)):
        return Mistake("mistake.other", where, complaint=complaint.rstrip("."))
    if found["key"]:
        return Mistake("mistake.missing", where, key=found["key"])
    if bound := found["bound"]:
        return Mistake("mistake.length" if found["length"] else "mistake.bound", where, bound=bound)
    kind = found["kind"] if found["kind"] in _KINDS else "other"
    return Mistake(f"mistake.expected_{kind}", where)


def _check_words(value: Any, shape: inspect.Type, where: str) -> None:
    match shape, value:
        case inspect.StructType(fields=fields) | inspect.DataclassType(fields=fields), dict():
            known = {field.encode_name: field.type for field in fields}
            for key, each in value.items() if _is_by_hand(shape) else ():
                require_known(key, known, "key", where)
                _check_words(each, known[key], f"{where}.{key}")
        case inspect.DictType(value_type=inner), dict():
            for key, each in value.items():
                _check_entry(each, inner, f"{where}.{key}")
        case inspect.ListType(item_type=inner), list():
            for index, each in enumerate(value):
                _check_words(each, inner, f"{where}[{index}]")
        case inspect.UnionType(types=options), _:
            for option in options:
                _check_words(value, option, where)
        case inspect.LiteralType(values=words), str():
            require_known(value, [str(word) for word in words], "word", where)


def _is_by_hand(shape: inspect.Type) -> bool:
    """Tagged records are written by the bot itself, so msgspec's own message is enough."""
    return not getattr(shape, "tag_field", None)


def _check_entry(value: Any, shape: inspect.Type, where: str) -> None:
    """A nested table is read on its own, because msgspec's errors do not name a dict's key."""
    if isinstance(shape, inspect.StructType | inspect.DataclassType):
        read_section(value, shape.cls, where)
    else:
        _check_words(value, shape, where)
