"""A rule does what a ZM does, with `sd_core.api` alone."""

from contextlib import suppress
from dataclasses import dataclass, field

import pytest

from sd_core.api import (
    TABLE,
    Died,
    Imperilled,
    Refusal,
    RuleSwitched,
    Slot,
    Variant,
    command,
    hookimpl,
    privately,
    spend_rank,
)
from sd_core.runtime.app import config


class Horror:
    """Every minute it attacks and calls for Fear. Whoever fails a risk dies."""

    @hookimpl
    def react(self, step, event):
        if isinstance(event, RuleSwitched) and event.on:
            step.set_timer("horror", 60)

    @hookimpl
    def deadline(self, step, timer):
        if timer == "horror":
            step.set_timer("horror", 60)
            with suppress(Refusal):
                step.perform("attack")
            step.perform("fear", "all: a scream")
            step.answer("Something is coming.")

    @hookimpl
    def decide(self, step, event, choices):
        if isinstance(event, Imperilled):
            step.perform("kill", f"{step.campaign.survivor(event.survivor).name}: too slow")
            return True
        return None


HORROR = Variant(name="horror", about="", replaces_zm=True, timers=["horror"], hooks=[Horror()])


@pytest.fixture
def hosted(make_table):
    table = make_table(rules=[HORROR])
    table.begin(ann="fast Nadia", bob="strong Rex")
    table.say("zed", "/rules on horror")
    return table


def rule_with(run, **more):
    return Variant(name="test", about="", commands=[command("try")(run)], **more)


def test_a_rule_attacks_and_calls_for_fear_on_a_timer(hosted):
    heard = hosted.wait("1m", dice=[6, 1])
    assert (hosted.state["zm"], hosted.state["attack"]) == (None, 1)
    assert [survivor.fear for survivor in hosted.campaign.survivors] == [2, 1]
    assert "Something is coming." in heard.text
    assert {sent.parcel.to for sent in heard.sent} == {"test:#table"}


def test_a_refusal_that_the_rule_catches_does_not_stop_its_timer(hosted):
    hosted.wait("1m", dice=[1, 1])
    assert hosted.wait("2m", dice=[1] * 4).text.count("holds at Fear 1") == 4


def test_a_rule_decides_a_fate_and_nobody_is_asked(hosted):
    heard = hosted.say("ann", "/risk run", dice=[1] * 5)
    assert hosted.survivor("Nadia").status == "dead"
    assert "too slow" in heard.text
    assert "narrates" not in heard.text
    assert not heard.to("zed")
    assert [line for line in heard.choices() if line.startswith(("/kill", "/fear"))] == []


def test_undo_takes_back_the_risk_with_what_the_rule_did(hosted):
    hosted.say("ann", "/risk run", dice=[1] * 5)
    assert hosted.say("zed", "/undo").ok
    assert hosted.survivor("Nadia").alive


@pytest.mark.parametrize("line", ["/kill Rex", "/attack", "/zm @ann", "/fix clock 3", "/fear Rex"])
def test_with_no_zm_nobody_has_the_zms_commands(hosted, line):
    assert [hosted.say(who, line).ok for who in ("zed", "ann")] == [False, False]


@pytest.mark.parametrize("line", ["/end", "/set erosion 1", "/kick @bob", "/undo", "/finish"])
def test_the_host_keeps_the_commands_that_run_the_table(hosted, line):
    assert "host, zed" in hosted.say("ann", line).text
    assert hosted.say("zed", line).ok


def test_the_end_of_a_game_with_no_zm_cannot_be_undone(hosted):
    hosted.say("zed", "/finish")
    assert hosted.say("zed", "/undo").ok is False


def test_the_host_gets_the_chair_back_with_its_secrets(make_table):
    table = make_table(rules=[HORROR])
    table.begin(ann="fast Nadia")
    table.say("zed", "/infect Nadia", room="dm")
    table.say("zed", "/rules on horror")
    seen = [table.say("zed", line, room="dm").to("zed") for line in ("/sheet Nadia", "/recap")]
    assert "infected" not in "".join(seen)
    assert "secrets" in table.say("zed", "/rules off horror").text
    assert "infected" in table.say("zed", "/sheet Nadia", room="dm").to("zed")


def test_what_is_sent_to_the_stand_in_reaches_nobody(make_table):
    def whisper(step, text):
        step.announce("For the ZM alone.", to=privately())

    table = make_table(rules=[HORROR, rule_with(whisper)])
    table.begin("test", ann="fast Nadia")
    table.say("zed", "/rules on horror")
    assert table.say("ann", "/try").sent == []


def test_a_caught_refusal_leaves_the_draft_and_the_rules_own_objects_as_they_were(make_table):
    @dataclass
    class Notes:
        seen: list[str] = field(default_factory=list)

    slot = Slot("test", Notes)

    @command("meddle")
    def meddle(step, text):
        step.slot(slot).seen.append("inner")
        step.campaign.survivor(1).fear = 5
        step.campaign.supplies = 9
        step.announce("Meddled.", to=TABLE)
        raise Refusal("clock.no_rank")

    def attempt(step, text):
        nadia, notes = step.campaign.survivor(1), step.slot(slot)
        with pytest.raises(Refusal):
            step.perform("meddle")
        nadia.fear += 1
        notes.seen.append("outer")
        step.answer(f"{step.slot(slot).seen} {step.is_zm}")

    rule = Variant(name="test", about="", commands=[meddle, command("try")(attempt)])
    table = make_table(rules=[rule])
    table.begin("test", ann="fast Nadia")
    assert table.say("ann", "/try").text == "['outer'] False"
    assert (table.survivor("Nadia").fear, table.campaign.supplies) == (2, 0)


def test_a_refused_perform_leaves_all_as_it_was_for_a_rule_that_is_always_on(
    make_table, monkeypatch
):
    @command("hoard")
    def hoard(step, text):
        step.campaign.supplies += 5
        step.set_timer("hoard", 60)
        step.announce("Hoarded.", to=TABLE)
        raise Refusal("clock.no_rank")

    @command("try")
    def attempt(step, text):
        with suppress(Refusal):
            step.perform("hoard")
        step.answer("Tried.")

    rule = Variant(name="test", about="", commands=[hoard, attempt], timers=["hoard"])
    monkeypatch.setattr(config, "ALWAYS_ON", (*config.ALWAYS_ON, rule))
    table = make_table()
    table.begin(ann="fast Nadia")
    assert table.say("ann", "/try").text == "Tried."
    assert table.campaign.supplies == 0
    assert "hoard" not in table.campaign.timers


def test_a_refused_deadline_is_told_once_and_comes_again(make_table):
    class Hungry:
        @hookimpl
        def deadline(self, step, timer):
            if timer == "test":
                spend_rank(step)
                step.answer("Fed.")

    rule = rule_with(
        lambda step, text: step.set_timer("test", 60), timers=["test"], hooks=[Hungry()]
    )
    table = make_table(rules=[rule])
    table.begin("test", ann="fast Nadia")
    table.say("zed", "/fix clock 0")
    table.say("ann", "/try")
    assert table.wait("3m").text.count("the clock is at 0") == 1
    table.say("zed", "/fix clock 1")
    assert "Fed." in table.wait("1m").text


def test_a_draw_is_seeded_and_is_not_a_roll(make_table):
    rule = rule_with(
        lambda step, text: step.answer("".join(step.draw("abc", [1, 1, 0]) for _ in range(40)))
    )
    table = make_table(rules=[rule])
    table.begin("test", ann="fast Nadia")
    before = table.say("ann", "/stats").text

    def drawn(seed):
        table.seed(seed)
        heard = table.say("ann", "/try", dice=[6])
        assert heard.dice == []
        return heard.text

    assert drawn(1) == drawn(1) != drawn(2)
    assert set(drawn(1)) == {"a", "b"}
    assert table.say("ann", "/stats").text == before


def test_a_command_is_performed_on_survivors_whatever_their_names_look_like(make_table):
    def scare(step, text):
        step.perform("fear", "a scream", on=[step.campaign.survivor(1)])

    table = make_table(rules=[rule_with(scare)])
    table.begin("test", ann="fast Nadia", bob="strong Rex")
    assert table.say("zed", "/fix name Nadia: Rex and Co").ok
    assert "a scream" in table.say("bob", "/try", dice=[6]).text
    assert [survivor.fear for survivor in table.campaign.survivors] == [2, 1]


def test_a_rule_that_reacts_to_such_a_command_still_reads_names(make_table):
    class Mourning:
        @hookimpl
        def react(self, step, event):
            if isinstance(event, Died):
                step.survivors("Rex")[0][0].fear = 4

    def kill(step, text):
        step.perform("kill", on=[step.active()])

    table = make_table(rules=[rule_with(kill, hooks=[Mourning()])])
    table.begin("test", ann="fast Nadia", bob="strong Rex")
    table.say("ann", "/try")
    assert [(each.alive, each.fear) for each in table.campaign.survivors] == [(False, 1), (True, 4)]


def test_a_command_that_is_run_has_the_senders_rights_and_answers_them(make_table):
    table = make_table(rules=[rule_with(lambda step, text: step.run(text))])
    table.begin("test", ann="fast Nadia")
    assert table.say("ann", "/try status").text == table.say("ann", "/status").text
    assert table.say("ann", "/try attack").text == table.say("ann", "/attack").text
    assert table.state["attack"] is None
    assert table.say("zed", "/try kill").choices() == ["/kill Nadia"]


def test_a_rule_learns_a_secret_trait_from_another(make_table):
    def sniff(step, text):
        step.answer(str([step.traits(each) for each in step.campaign.survivors]))

    table = make_table(rules=[rule_with(sniff)])
    table.begin("test", "infection", ann="fast Nadia", bob="strong Rex")
    table.say("zed", "/infect Rex", room="dm")
    assert table.say("ann", "/try").text == "[set(), {'infected'}]"
