"""Telegram's HTML, read as strictly as Telegram reads it, and the entities it finds by itself."""

import re
from html import unescape

from tests.support.bot_api.refusal import bad_request

MAX_ENTITIES = 100
TAGS = {
    "b": "bold",
    "i": "italic",
    "u": "underline",
    "s": "strikethrough",
    "tg-spoiler": "spoiler",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "a": "text_link",
    "tg-time": "date_time",
}
TOKEN = re.compile(
    r'<(?P<open>[\w-]+)(?: href="(?P<href>[^"<>]*)")?'
    r'(?: unix="(?P<unix>\d+)" format="(?P<format>r|w?[dD]?[tT]?)")?>'
    r"|</(?P<close>[\w-]+)>"
    r"|(?P<text>&(?:lt|gt|amp|quot|#\d+|#x[0-9a-fA-F]+);|[^<>&]+)"
    r"|(?P<stray>.)"
)
FOUND = re.compile(
    r"(?P<url>https?://[\w.-]+\.[a-z]{2,}(?:/[^\s<>]*)?)"
    r"|(?P<bot_command>(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>]))"
    r"|(?P<mention>(?<!\w)@[A-Za-z0-9_]{2,32}(?!\w))"
)
OPAQUE = {"code", "pre", "text_link", "text_mention"}


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def covered(text: str, entity: dict) -> str:
    start, end = entity["offset"] * 2, (entity["offset"] + entity["length"]) * 2
    return text.encode("utf-16-le")[start:end].decode("utf-16-le")


def parse_html(html: str) -> tuple[str, list[dict]]:
    """Entities past the limit are dropped in silence, as Telegram drops them."""
    text, entities, opened = "", [], []
    for token in TOKEN.finditer(html):
        if token["text"]:
            text += unescape(token["text"])
        elif token["open"] in TAGS:
            _check_nesting(token["open"], [tag for tag, _ in opened])
            entities.append({"offset": units(text), **_kind(token)})
            opened.append((token["open"], entities[-1]))
        elif opened and token["close"] == opened[-1][0]:
            _, entity = opened.pop()
            entity["length"] = units(text) - entity["offset"]
        else:
            raise bad_request(f"can't parse entities: unexpected {token[0]!r}")
    if opened:
        raise bad_request(f"can't parse entities: can't find end tag for {opened[-1][0]!r}")
    return text, [entity for entity in entities if entity["length"]][:MAX_ENTITIES]


def with_found(text: str, entities: list[dict]) -> list[dict]:
    """Adds the commands, mentions and addresses that stand outside code and links."""
    opaque = [(e["offset"], e["offset"] + e["length"]) for e in entities if e["type"] in OPAQUE]
    found = []
    for match in FOUND.finditer(text):
        start, end = units(text[: match.start()]), units(text[: match.end()])
        if not any(start < stop and begin < end for begin, stop in opaque):
            found.append({"type": match.lastgroup, "offset": start, "length": end - start})
    return sorted(entities + found, key=lambda entity: entity["offset"])


def _kind(token: re.Match) -> dict:
    tag, href = token["open"], token["href"]
    if tag == "tg-time":
        when = {"unix_time": int(token["unix"]), "date_time_format": token["format"]}
        return {"type": TAGS[tag], **when}
    if tag != "a":
        return {"type": TAGS[tag]}
    url = unescape(href or "")
    if user := re.fullmatch(r"tg://user\?id=(\d+)", url):
        person = {"id": int(user[1]), "is_bot": False, "first_name": "Someone"}
        return {"type": "text_mention", "user": person}
    return {"type": "text_link", "url": url}


def _check_nesting(tag: str, around: list[str]) -> None:
    monospace = {"code", "pre"} & {tag, *around}
    if tag in around or (monospace and set(around) - {"blockquote"}):
        raise bad_request(f"can't parse entities: {tag} cannot stand inside {around[-1]}")
