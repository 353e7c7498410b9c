"""No message is slow to read, and no reply is endless."""

import tomllib
from contextlib import suppress
from random import Random
from time import process_time

import pytest
import tomli_w
from msgspec.structs import replace

from sd_core.api import Problem, Refusal, Variant, command, tidy_name
from sd_core.ports import Account, Limits, Message, Room, Span, Style, plain, read_duration
from tests.support import awkward
from tests.support.plugins import files_in

QUADRATIC = 0.75
"""Seconds of processor time. Linear work takes a tenth of this, and quadratic work far more."""
MOST_MARKS, MOST_SPANS, MOST_PIECES = 30, 500, 15
"""As docs/limits.md states them."""


def said(text, name="Ann"):
    sender, room = Account("test:ann", name), Room("test:#table", "table")
    return Message(id="", ref="", sender=sender, room=room, text=(Span(text),))


def seconds_for(read, *arguments):
    start = process_time()
    with suppress(Refusal, Problem):
        read(*arguments)
    return process_time() - start


@pytest.mark.long
def test_no_awkward_message_is_slow_or_fails(table):
    awkward.fill(table)
    rng = Random(1)
    for message in (awkward.message(rng) for _ in range(150)):
        assert awkward.cost(table, message)[0] < QUADRATIC, ascii(plain(message.text)[:60])


@pytest.mark.parametrize("marks", ["\u0f73", "\u0301\u0316", "\u0301\u200b\u0316", "\uff9e\u0301"])
def test_piled_marks_are_quick_as_talk_and_as_a_name(table, marks):
    table.begin(ann="fast Nadia")
    pile = ("a" + marks * 19_900)[:19_900]
    for message in (said(pile), said(f"/fix name Nadia {pile}"), said("/status", name=pile)):
        assert awkward.cost(table, message)[0] < QUADRATIC


def test_no_sheet_or_diary_is_slow_or_fails(table):
    table.begin(ann="fast Nadia")
    rng = Random(4)
    for head in ["/join Name: Dot\nArchetype: fast\n", "/join Name: ", "/diary truth: "] * 8:
        text = head + awkward.awkward(rng, 19_900)
        assert awkward.cost(table, said(text))[0] < QUADRATIC, ascii(text[:60])


@pytest.fixture
def as_read(make_table):
    """Sends words after a command, and returns the text that the command is given."""
    given = []
    echo = command("echo")(lambda step, text: given.append(text))
    table = make_table(rules=[Variant(name="echo", about="Listens.", commands=[echo])])
    table.begin("echo", ann="fast Nadia")

    def send(text):
        assert table.say("ann", f"/echo {text}").ok
        return given.pop()

    return send


def test_only_a_pile_of_marks_is_cut(as_read):
    kept = "😀" * 99 + "Việt नमस्ते " + "👩‍❤️‍👩" * 20
    assert as_read(kept + "x" + "\u0301" * 99 + "😀") == kept + "x" + "\u0301" * MOST_MARKS + "😀"


@pytest.mark.long
@pytest.mark.parametrize("read", [read_duration, tidy_name])
def test_no_reader_is_slow_or_fails(as_read, read):
    rng = Random(2)
    for _ in range(30):
        text = as_read(awkward.awkward(rng))
        assert seconds_for(read, text) < QUADRATIC, ascii(text[:60])


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@pytest.mark.long
def test_no_house_rule_is_slow_or_fails(make_table):
    source, rng = files_in("house-rules.md")["config.toml"], Random(3)
    for _ in range(40):
        config = tomllib.loads(source)
        holder, key = rng.choice(list(places_in(config["house_rules"])))
        wrong = rng.choice([awkward.awkward(rng)] * 5 + [-1, 10**30, 1.5, True, [], {}, [[]]])
        if isinstance(holder, dict) and isinstance(wrong, str) and rng.random() < 0.4:
            holder[wrong] = holder.pop(key)
        else:
            holder[key] = wrong
        assert seconds_for(make_table, tomli_w.dumps(config)) < QUADRATIC, (key, ascii(wrong)[:60])


def test_past_the_last_style_a_spoiler_stays_covered(table):
    table.begin(ann="fast Nadia")
    spans = [Span("a", frozenset({Style.BOLD})), Span("b")] * MOST_SPANS
    text = (Span("/say "), *spans, Span("secret", frozenset({Style.SPOILER})))
    heard = table.receive(replace(said(""), id="long", text=text))
    shown = [span for sent in heard.sent for span in sent.parcel.text]
    assert "ab" * MOST_SPANS + "secret" in plain(shown)
    assert MOST_SPANS - 5 <= len(shown) <= MOST_SPANS + 5
    assert [Style.SPOILER in span.styles for span in shown if "secret" in span.text] == [True]


async def test_a_reply_that_would_take_too_many_messages_is_clipped_and_says_so(bridged, red):
    red.limits = Limits(size=4096, marks=5)
    rain = [Span("Rain ", frozenset({Style.BOLD})), Span("falls. ")] * 200
    await red.say("zed", (Span("/narrate "), *rain))
    await bridged.delivered()
    assert len(red.texts()) == MOST_PIECES
    assert "left out" in red.texts()[-1]
