"""What holds after any move, under every combination of a base ruleset and the add-ons."""

from contextlib import closing
from random import Random

import pytest
from msgspec import structs

from sd_core.engine.step.calls import find
from sd_core.rules.parser import parse
from sd_core.runtime.admin.exports import read_export, write_export
from sd_core.runtime.admin.transfer import take_out
from sd_core.runtime.app.config import make_config
from sd_core.runtime.store import Store
from sd_core.testing import Table
from sd_core.text.spans import Span
from tests.support.lines import game_of
from tests.support.random_games import RULE_SETS, next_move, start

MOVES = 80
SEEDS = range(1)
_LIBRARY = make_config({}, None).registry

pytestmark = [
    pytest.mark.parametrize("rules", RULE_SETS, ids="+".join),
    pytest.mark.parametrize("seed", SEEDS),
]


def assert_sound(campaign):
    tally = campaign.tally
    assert all(0 <= rank <= 999 for rank in (tally.clock, tally.supplies, tally.security or 0))
    assert all(1 <= each.fear <= 6 and each.credits >= 0 for each in campaign.survivors)
    for number in campaign.sanctuary.fallen if campaign.sanctuary else ():
        assert not campaign.survivor(number).alive
    for player in campaign.players:
        assert not player.active or campaign.owner(campaign.survivor(player.active)) is player


def assert_choices_are_commands(heard, rules):
    for sent in heard.sent:
        for button in sent.parcel.buttons:
            call = parse((Span(button.command),))
            assert find(_LIBRARY.rulebook(rules), call, addressed=True), button


@pytest.mark.long
def test_the_invariants_hold(table, rules, seed):
    rng, offered = Random(f"invariants {rules} {seed}"), []
    start(table, rules, seed)
    for number in range(MOVES):
        before, move = game_of(table), next_move(rng, table, offered)
        heard = move.make(table)
        offered = heard.choices() or offered
        assert_sound(table.campaign)
        assert_choices_are_commands(heard, table.campaign.rules)
        if not heard.ok:
            assert (game_of(table), heard.dice) == (before, []), move
            assert bool(heard.sent) == (heard.ok is False), move
        if number % 40 == 39:
            stored = table.campaign, table.state
            table.restart()
            assert (table.campaign, table.state) == stored


@pytest.mark.long
def test_a_game_full_of_undoing_can_be_told_and_moved(rules, seed, tmp_path):
    rng = Random(f"told {rules} {seed}")
    with closing(Table(tmp_path)) as table, closing(Store(tmp_path)) as store:
        start(table, rules, seed)
        for _ in range(MOVES):
            next_move(rng, table).make(table)
            # The move may have come in private from someone who no longer plays.
            table.say("zed", "/status")
            if rng.random() < 0.15:
                table.say(table.campaign.zombie_master.name, "/undo")
        for line in ("/story md", "/recap", "/stats"):
            assert table.say(table.campaign.zombie_master.name, line).ok
        export = take_out(store, table.campaign.id)
        export.history, export.pictures = list(export.history), list(export.pictures)
    write_export(export, tmp_path / "export.json")
    with read_export(tmp_path / "export.json") as again:
        again.history, again.pictures = list(again.history), list(again.pictures)
    assert again == export


def restorable(table):
    """A timer that is up when it comes back starts afresh, so only its name is compared."""
    game = game_of(table)
    # Whoever has joined stays a player.
    players = [each for each in game.players if each.active or each.id == game.zm]
    return structs.replace(game, timers=sorted(game.timers), players=players)


@pytest.mark.long
def test_any_step_followed_by_undo_restores_the_game(table, rules, seed):
    rng, undone = Random(f"undo {rules} {seed}"), 0
    start(table, rules, seed)
    for _ in range(MOVES):
        before, move = restorable(table), next_move(rng, table)
        heard = move.make(table)
        # Waiting may be many steps, and so may turning on a rule whose timers are overdue.
        one_step = move.who and not (before.timers and move.text.startswith("/rules on"))
        is_step = restorable(table) != before or (heard.dice and move.text != "/roll")
        if one_step and is_step and move.text != "/undo":
            zm = table.campaign.zombie_master.name
            room = "table" if heard.text and not move.text.startswith("/cure") else "dm"
            assert table.say(zm, "/undo", room=room).ok, move
            assert restorable(table) == before, move
            move.make(table)
            undone += 1
    assert undone
