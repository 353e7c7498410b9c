"""Turns Telegram's text and entities into the core's spans. Offsets count UTF-16 units."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from telegram import MessageEntity

from sd_core.ports import Span, Style, Text
from sd_telegram.address import Address

STYLES: dict[str, Style] = {
    MessageEntity.BOLD: Style.BOLD,
    MessageEntity.ITALIC: Style.ITALIC,
    MessageEntity.UNDERLINE: Style.UNDERLINE,
    MessageEntity.STRIKETHROUGH: Style.STRIKE,
    MessageEntity.SPOILER: Style.SPOILER,
    MessageEntity.CODE: Style.CODE,
    MessageEntity.PRE: Style.PRE,
    MessageEntity.BLOCKQUOTE: Style.QUOTE,
    MessageEntity.EXPANDABLE_BLOCKQUOTE: Style.QUOTE,
}


def to_spans(text: str, entities: Sequence[MessageEntity]) -> Text:
    """Cuts the text wherever an entity starts or ends, in one pass."""
    units = text.encode("utf-16-le", "surrogatepass")
    style_changes: defaultdict[int, Counter[Style]] = defaultdict(Counter)
    links: dict[int, tuple[int, str, str]] = {}
    cuts = {0, len(units) // 2}
    for entity in entities:
        start, end = _range(entity, units)
        if start >= end or not (entity.type in STYLES or entity.url or entity.user):
            continue
        if style := STYLES.get(entity.type):
            style_changes[start][style] += 1
            style_changes[end][style] -= 1
        else:
            links[start] = end, entity.url or "", Address(entity.user.id).id if entity.user else ""
        cuts |= {start, end}

    spans = []
    open_styles: Counter[Style] = Counter()
    link_end, url, mention = 0, "", ""
    for start, end in pairwise(sorted(cuts)):
        open_styles += style_changes[start]  # This also removes the styles that fall to zero.
        if start in links or start >= link_end:
            link_end, url, mention = links.get(start, (0, "", ""))
        piece = units[start * 2 : end * 2].decode("utf-16-le", "replace")
        spans.append(Span(piece, frozenset(open_styles), url, mention))
    return tuple(spans)


def _range(entity: MessageEntity, units: bytes) -> tuple[int, int]:
    """The entity's start and end, kept inside the text and widened to whole characters."""
    start, end = max(entity.offset, 0), min(entity.offset + entity.length, len(units) // 2)
    if start >= end:
        return 0, 0
    return max(start - _splits_a_pair(units, start), 0), end + _splits_a_pair(units, end)


def _splits_a_pair(units: bytes, offset: int) -> bool:
    return 0xDC00 <= int.from_bytes(units[offset * 2 : offset * 2 + 2], "little") <= 0xDFFF
