import pytest

from sd_core.ports import Account, Message, Room, Span, Style
from tests.support.lines import answered, play

PAGE = "We walked. " * 25


def write(table, *spans):
    sender, room = Account("test:ann", "ann", "@ann"), Room("test:#table", "table")
    text = (Span(f"/diary {PAGE}"), *spans)
    return table.receive(Message(id="page", ref="page", sender=sender, room=room, text=text))


def test_an_entry_that_earns_spends_the_credit_lowers_fear_and_records_its_truth(party):
    play(party, "zed: /fix fear Nadia 3", f"ann: /journal {PAGE}\ntruth: They hate rain")
    nadia = party.survivor("Nadia")
    assert (nadia.entries, nadia.credits, nadia.fear) == (1, 0, 2)
    assert party.state["truths"] == ["They hate rain"]


def test_fear_never_falls_below_one(party):
    play(party, f"ann: /diary {PAGE}")
    assert (party.survivor("Nadia").fear, party.survivor("Nadia").credits) == (1, 0)


def test_an_entry_one_word_short_is_kept_and_spends_nothing(party):
    heard = play(party, "ann: /diary truth: " + "word " * 48)
    nadia = party.survivor("Nadia")
    assert (nadia.entries, nadia.credits, party.state["truths"]) == (1, 1, [])
    assert "49 words of the 50" in heard.text


@pytest.mark.parametrize(
    ("first", "missing"), [(f"ann: /diary {PAGE}", "credit"), ("zed: /kill Nadia", "living")]
)
def test_an_entry_that_earns_nothing_says_what_was_missing(party, first, missing):
    assert missing in play(party, first, f"ann: /diary {PAGE}\ntruth: no").text
    assert party.state["truths"] == []


@pytest.mark.parametrize("style", [Style.BOLD, Style.UNDERLINE])
def test_the_truth_may_be_the_first_underlined_or_bold_passage(party, style):
    marked = frozenset({style})
    write(party, Span("They are slow", marked), Span(" and "), Span("blind", marked))
    assert party.state["truths"] == ["They are slow"]


def test_the_first_truth_line_comes_before_any_marked_passage(party):
    write(party, Span("bold", frozenset({Style.BOLD})), Span("\nTRUTH: first\ntruth: second"))
    assert party.state["truths"] == ["first"]


def test_a_bare_diary_shows_the_pages_and_the_numbered_truths(party):
    play(party, f"ann: /diary {PAGE}\ntruth: one", f"bob: /diary Mine. {PAGE}\ntruth: two")
    shown = answered(party, "ann: /diary")
    assert ("We walked." in shown, "Mine." in shown) == (True, False)
    assert "1. one (Nadia Voss)\n2. two (Rex)" in shown
