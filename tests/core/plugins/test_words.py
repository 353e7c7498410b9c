"""The history, replies and choices hold words, and their text is made last."""

from contextlib import closing

import pytest

from sd_core.api import TABLE, Choice, Variant, command, phrase
from sd_core.ports import Account, Message, Room, Span, Style
from sd_core.testing import Table

HIT, MISS = [1, 6, 1, 1, 1], [1] * 5


def rule_saying(run, **wording):
    words = {f"test.{key}": text for key, text in wording.items()}
    return Variant(name="test", about="", commands=[command("try")(run)], wording=words)


def test_a_rename_reaches_the_recap(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    table.say("ann", "/risk run", dice=HIT)
    table.say("zed", "/fix name Nadia: Ottilie")
    assert "Ottilie makes it" in table.say("bob", "/recap").text


def test_a_choice_still_finds_its_survivor_after_a_rename(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    table.say("zed", "/fear")
    table.say("zed", "/fix name Nadia: Ottilie")
    assert "Ottilie's Fear rises" in table.press("zed", "/fear Nadia", dice=[6]).text


def test_speech_is_not_given_to_a_later_survivor_with_the_same_id(table):
    table.begin(ann="fast Nadia")
    table.say("bob", "/join strong Rex")
    table.say("bob", "/say Anyone there?")
    table.say("zed", "/undo")
    table.say("cat", "/join clever June")
    assert "June: Anyone" not in table.say("dan", "/recap").text


def test_the_history_of_a_plugin_that_has_gone_is_read_as_it_was_told(tmp_path):
    rule = rule_saying(
        lambda step, text: step.announce(phrase("test.howl"), to=TABLE), howl="A howl."
    )
    with closing(Table(tmp_path, rules=[rule])) as table:
        table.begin("test", ann="fast Nadia")
        table.say("ann", "/try")
    with closing(Table(tmp_path)) as table:
        assert "A howl." in table.say("dan", "/recap").text


def test_a_template_that_is_not_given_its_value_fails_the_test(make_table):
    rule = rule_saying(lambda step, text: step.answer(phrase("test.dawn")), dawn="Day {day} dawns")
    table = make_table(rules=[rule])
    table.begin("test", ann="fast Nadia")
    with pytest.raises(ValueError, match=r"is not given its \{day\}"):
        table.say("ann", "/try")


def test_a_choice_may_still_be_a_whole_line(make_table):
    rule = rule_saying(lambda step, text: step.answer("Go?", [Choice("Go", "/risk alone: jump")]))
    table = make_table(rules=[rule])
    table.begin("test", ann="fast Nadia")
    table.say("ann", "/try")
    assert "jump" in table.press("ann", "/risk alone: jump", dice=HIT).text


def with_spoiler(table, who, before, hidden, dice=()):
    text = Span(before), Span(hidden, frozenset({Style.SPOILER}))
    sender, room = Account(f"test:{who}", who), Room("test:#table", "table")
    return table.receive(
        Message(id=before, ref=before, sender=sender, room=room, text=text), dice=dice
    )


def uncovered(*heard):
    spans = [span for each in heard for sent in each.sent for span in sent.parcel.text]
    buttons = [button for each in heard for sent in each.sent for button in sent.parcel.buttons]
    shown = [span.text for span in spans if Style.SPOILER not in span.styles]
    return " ".join([*shown, *(f"{button.label} {button.command}" for button in buttons)])


@pytest.mark.parametrize(
    ("who", "start"),
    [("ann", "/risk shoot "), ("zed", "/twist "), ("zed", "/kill Rex: "), ("zed", "/fear all: ")],
)
def test_a_spoiler_stays_covered_in_the_reply_the_recap_and_the_undo(table, who, start):
    table.begin(ann="fast Nadia", bob="strong Rex")
    heard = with_spoiler(table, who, start, "the mayor", dice=MISS)
    assert "the mayor" in heard.text
    assert "mayor" not in uncovered(heard, table.say("dan", "/recap"), table.say("zed", "/undo"))


def test_a_spoiler_stays_covered_when_its_risk_is_amended(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    with_spoiler(table, "ann", "/risk shoot ", "the mayor", dice=MISS)
    heard = table.say("zed", "/amend gun")
    assert "the mayor" in heard.text
    assert "mayor" not in uncovered(heard)
