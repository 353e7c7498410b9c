"""Reads a section of the configuration into a typed shape, or says what is wrong with it."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from sd_core.config.problem import Problem
from sd_core.text.spelling import nearest

T = TypeVar("T")
_PLAIN_WORDS = {
    "Object missing required field": "missing required field",
    "Expected `array`, got `object`": "Expected a list. Tables in a list have [[two brackets]]",
    " | null`": "`",
    "`array`": "a list",
    "`object`": "a table",
    "`str`": "text",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
}
# A deck has thousands of small tables, and describing a shape is slow.
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def read_section(section: object, shape: type[T], where: str) -> T:
    """`shape` is a dataclass or msgspec Struct, and `where` the section's dotted name."""
    _check_words(section, _type_info(shape), where)
    try:
        return msgspec.convert(section, shape)
    except msgspec.ValidationError as error:
        what, _, path = str(error).partition(" - at `$")
        raise _problem(where + path.rstrip("`"), f"{_in_plain_words(what)}.") from None


def require_known(word: str, known: Collection[str], what: str, where: str) -> None:
    """Raises a `Problem` that names an unknown word and the nearest known one."""
    if word not in known:
        guess = nearest(word, known)
        hint = f'Did you mean "{guess}"?' if guess else f"Known: {', '.join(known) or 'none'}."
        raise _problem(where, f'unknown {what} "{word[:100]}". {hint}')


def _problem(where: str, what: str) -> Problem:
    where = where.lstrip(".")
    return Problem(f"{where}: {what}" if where else what)


def _in_plain_words(message: str) -> str:
    """msgspec names Python's types, which an admin need not know."""
    for words, plain in _PLAIN_WORDS.items():
        message = message.replace(words, plain)
    return message.rstrip(".")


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
