"""Entities that no real client sends: overlapping, out of range, and far too many."""

import json
from random import Random

import pytest
from telegram import Update

from sd_core.ports import LONGEST_MESSAGE, Style, plain
from sd_core.runtime.inbound.cleaning import MOST_SPANS, bounded, cleaned
from sd_telegram.inbound.entities import STYLES
from sd_telegram.inbound.reading import text_of
from sd_telegram.outbound.markup import to_html
from tests.support.bot_api.entities import parse_html, units

FRAGMENTS = ["a", " ", "🧟", "/x", "@ann", "\n", "\u0f73", "<", "http://a.bc/"]
KINDS = [*STYLES, "text_link", "text_mention", "mention", "bot_command", "unheard_of"]
EXTRAS = {
    "text_link": {"url": "https://example.org"},
    "text_mention": {"user": {"id": 7, "is_bot": False, "first_name": "Ann"}},
}


def random_message(random):
    text = "".join(random.choices(FRAGMENTS, k=random.choice([1, 10, 300, 12_000])))
    size = units(text)
    entities = [
        {"type": kind, "offset": random.randint(-2, size + 2), **EXTRAS.get(kind, {})}
        | {"length": random.choice([-1, 0, 1, 2, 7, size, 2**40])}
        for kind in random.choices(KINDS, k=random.choice([1, 5, 40, 3000]))
    ]
    return text, entities


def read(text, entities):
    message = {"message_id": 1, "date": 1, "chat": {"id": -1, "type": "group"}}
    raw = {"update_id": 1, "message": message | {"text": text, "entities": entities}}
    return bounded(text_of(Update.de_json(json.loads(json.dumps(raw)), None).message))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_any_entities_give_the_same_text_in_few_spans_with_every_spoiler_covered(seed):
    random = Random(seed)
    for _ in range(20):
        text, entities = random_message(random)
        spans = read(text, entities)
        assert plain(spans)[: LONGEST_MESSAGE + 1] == text[: LONGEST_MESSAGE + 1]
        assert len(spans) <= MOST_SPANS
        uncovered = b"".join(
            bytes([Style.SPOILER not in span.styles]) * units(span.text) for span in spans
        )
        uncovered = uncovered[: units(text[:LONGEST_MESSAGE])]
        for entity in entities:
            start, end = max(entity["offset"], 0), max(entity["offset"] + entity["length"], 0)
            assert entity["type"] != "spoiler" or 1 not in uncovered[start:end]
        if len(text) < 4096:
            parse_html(to_html(spans))


async def test_an_oversized_update_is_bounded_by_the_core(api, desk, room, ann):
    message = ann.say(room, "Hello").json()
    entities = [{"type": "bold", "offset": n * 2, "length": 1} for n in range(20_000)]
    message |= {"text": "a " * 500_000, "entities": entities}
    message["from"]["first_name"] = "N" * 100_000
    api.updates.push("message", message)
    _, said = await desk.received()
    said = cleaned(said)
    assert LONGEST_MESSAGE < len(plain(said.text)) <= LONGEST_MESSAGE + 100
    assert len(said.text) <= MOST_SPANS
    assert len(said.sender.name) == 200
