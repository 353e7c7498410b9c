"""A reply reads at a glance, and pings only whoever must act."""

import pytest

from sd_core.ports import Style

HIT, MISS = [1, 6, 1, 1, 1], [1] * 5


@pytest.fixture
def game(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    return table


def spans(heard):
    return [span for sent in heard.sent if not sent.parcel.private for span in sent.parcel.text]


def pinged(heard):
    return [span.mention for span in spans(heard) if span.mention]


def test_a_roll_is_its_result_then_its_dice_then_lighter_arithmetic(game):
    heard = game.say("ann", "/risk run", dice=HIT)
    result, dice, sums = heard.text.splitlines()[:3]
    assert (result, dice) == ("Nadia makes it. “run”", "[1] 6✓ 1 1 1")
    assert sums.startswith("4 Fast + 1 companion")
    assert sums in [span.text for span in spans(heard) if Style.ITALIC in span.styles]


@pytest.mark.parametrize(
    ("clock", "security", "gauge"),
    [(1, 4, "▰▱▱▱"), (4, 4, "▰▰▰▰"), (20, 40, "▰▰▰▰▱▱▱▱"), (39, 40, "▰▰▰▰▰▰▰▱")],
)
def test_the_clock_is_drawn_against_the_security(game, clock, security, gauge):
    game.shelter(security=security)
    game.say("zed", f"/fix clock {clock}")
    assert f"Clock {clock} · Supplies 0 · Security {security} {gauge} · Day" in game.board()


def test_only_whoever_must_act_is_pinged(game):
    assert pinged(game.say("ann", "/risk run", dice=MISS)) == ["test:zed"]
    assert pinged(game.say("zed", "/kill Rex")) == ["test:bob"]
    for line in ("/status", "/recap", "/stats", "/say Run, @bob!", "/roll"):
        assert pinged(game.say("ann", line)) == []
