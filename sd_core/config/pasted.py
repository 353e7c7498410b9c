"""Reads TOML that a stranger has typed on a phone, pasted, or sent as a file."""

import json
import re
import tomllib
from io import BytesIO, TextIOWrapper

from sd_core.config.files import mistake_in_toml
from sd_core.config.mistakes import Mistake

DEEPEST = 16
_FENCED = re.compile(
    r"^[^\n=]{0,80}?`{3,9}(?:toml)?(.*?)(?:`{3,9}[ \t\r]*$|\Z)", re.S | re.M | re.I
)
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib's time and memory grow with the square of a key's length.
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:[ \t]*+{_KEY}[ \t]*+\.){{{DEEPEST}}}", re.M)
_QUOTE, _APOSTROPHE = '["“”„«»]', "['‘’‚]"
_AFTER_A_VALUE = r"(?=[^\S\n]*+(?:$|[\]}=#]|,[^\S\n]*+(?:$|[\]}\"“„«'‘‚]|[\w-]++[^\S\n]*+=)))"
_TOKEN = re.compile(
    rf"""\#[^\n]*+ | '''.*?(?:'''|\Z) | '[^'‘’\n]*+'
    | {_QUOTE}{{3}}(?P<long>.*?)(?:{_QUOTE}{{3}}(?!{_QUOTE})|\Z)
    | {_QUOTE}(?P<short>(?:\\.|[^\n])*?)(?:{_QUOTE}{_AFTER_A_VALUE}|(?P<open>$))
    | {_APOSTROPHE}(?P<single>[^\n]*?)(?:{_APOSTROPHE}{_AFTER_A_VALUE}|(?P<unclosed>$))
    | (?P<wrapped>[{{,])\s++(?=[\w.-]++[^\S\n]*+=) | (?P<closing>,?[^\S\n]*+\n[^\S\n]*+\}})
    | (?P<space>[^\S\r\n]|[\u200b-\u200f\u2060\ufeff]) | (?P<minus>[−–—])""",
    re.S | re.M | re.X,
)


def as_json(content: bytes) -> bytes:
    """Its tables as JSON, which is far quicker to read again. Raises `Problem`."""
    try:
        text = TextIOWrapper(BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise Mistake("mistake.encoding") from None
    try:
        tables = _parsed(text)
    except tomllib.TOMLDecodeError:
        tables = _parsed_as_meant(text)
    return json.dumps(_tidied(tables, DEEPEST), ensure_ascii=False, default=str).encode()


def _parsed(text: str) -> dict[str, object]:
    if _LONG_KEY.search(text):
        raise Mistake("mistake.too_deep", most=DEEPEST)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Mistake("mistake.too_deep", most=DEEPEST) from None
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise Mistake("mistake.long_number") from None


def _parsed_as_meant(text: str) -> dict[str, object]:
    """With no code fence, no line break in a `{ }`, and none of a phone's quotes and dashes."""
    fenced = _FENCED.search(text)
    text = _TOKEN.sub(_as_meant, fenced[1].lstrip("\r\n") if fenced else text)
    try:
        return _parsed(text)
    except tomllib.TOMLDecodeError as error:
        raise mistake_in_toml(text, str(error), quoting=True) from None


def _as_meant(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "long":
            return f'"""{token["long"]}"""'
        case "short":
            return '"' + re.sub(r'(\\.)|"', lambda each: each[1] or '\\"', token["short"]) + '"'
        case "single":
            return json.dumps(token["single"], ensure_ascii=False)
        case "wrapped":
            return f"{token['wrapped']} "
        case "closing":
            return "}"
        case "space":
            return " "
        case "minus":
            return "-"
    return token[0]


def _tidied(value: object, depth: int) -> object:
    """A phone starts each line with a capital, and so each key."""
    if isinstance(value, int) and value.bit_length() > 63:
        raise Mistake("mistake.long_number")
    if not isinstance(value, dict | list):
        return value
    if not depth:
        raise Mistake("mistake.too_deep", most=DEEPEST)
    if isinstance(value, list):
        return [_tidied(each, depth - 1) for each in value]
    table: dict[str, object] = {}
    for typed, each in value.items():
        new, old = _tidied(each, depth - 1), table.get(key := typed.lower())
        if isinstance(old, dict) and isinstance(new, dict) and old.keys().isdisjoint(new):
            old.update(new)
        elif table.setdefault(key, new) is not new:
            raise Mistake("mistake.twice", key=key[:40])
    return table
