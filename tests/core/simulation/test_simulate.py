import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from statistics import fmean

import pytest

from sd_core.api import Ticked, Variant, hookimpl
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.app.config import make_config
from sd_core.simulation.figures import summarise
from sd_core.simulation.games import play, play_series
from sd_core.simulation.records import Plan
from sd_core.simulation.report import report
from sd_core.simulation.running import run

DEFAULT = ("booklet", "infection", "survivor-zombies")
NO_FLAWS = {"person": [], "place": [], "label": []}


def simulate(*arguments, folder):
    (folder / "config.toml").touch()
    program = Path(sys.executable).with_name("shotgun-diaries")
    return subprocess.run(
        [program, "simulate", *arguments], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def registry():
    return make_config({}, None).registry


@pytest.mark.long
def test_a_room_of_five_meets_the_targets_in_ten_careful_games(registry):
    plan = Plan(DEFAULT, "careful", 5)
    summary = summarise(plan, list(play_series(registry, plan, range(10))))

    def mean(figure):
        return fmean(getattr(told, figure).mean for told in summary.stories.values())

    assert (summary.faults, summary.flaws) == ([], NO_FLAWS)
    assert summary.rescued.low <= 0.75
    assert summary.rescued.high >= 0.45
    assert mean("own_scenes") >= 0.7
    assert mean("even_odds") <= 0.25
    assert mean("unlocked") >= 5
    assert mean("came_back") >= 3
    assert mean("longest_idle") <= 3
    assert mean("decisions_by_all") >= 6
    # One room's share swings widely, so these only show that unseen cards come first.
    assert summary.seen_before[5].mean <= 0.35
    assert summary.seen_before[10].mean <= 0.6


@pytest.mark.long
def test_a_small_seeded_run_ranks_the_players_and_has_no_fault(tmp_path):
    players = [f"--player={each}" for each in ("careful", "careless", "timid")]
    ran = simulate("--party=3", "--games=12", "--json", *players, folder=tmp_path)
    careful, careless, timid = summaries = json.loads(ran.stdout)
    assert 0.10 <= careless["rescued"]["mean"] <= careful["rescued"]["mean"] - 0.15
    assert timid["rescued"]["mean"] < careful["rescued"]["mean"]
    assert careful["shared_scenes"]["mean"] < 0.6
    assert [(each["faults"], each["flaws"]) for each in summaries] == [([], NO_FLAWS)] * 3
    assert ran.returncode == 0


@pytest.mark.parametrize(
    ("broken", "instead", "flaw"),
    [
        ("terms.clauses.StateIs.holds", True, "person"),
        ("game.drawing.Draw._is_the_place_for", True, "place"),
        ("terms.gains.Supplies.happen", None, "label"),
        ("terms.changes.Becomes.apply", (), "label"),
    ],
)
def test_the_audit_finds_a_director_that_is_broken(registry, monkeypatch, broken, instead, flaw):
    monkeypatch.setattr(f"sd_director.{broken}", lambda *_: instead)
    record = play(registry, Plan(DEFAULT, "careful", 2), 1)
    assert {kind for kind, _ in record.flaws} == {flaw}


def test_a_game_by_post_goes_on_while_its_vote_on_shelter_is_open(registry):
    games = [play(registry, Plan(("forum",), "careful", 3), seed) for seed in range(3)]
    assert [(each.stalled, each.fault, each.flaws) for each in games] == [(False, "", [])] * 3


@pytest.mark.long
def test_a_house_rule_stands_beside_the_default_rules(tmp_path):
    rule = '[house_rules.manna]\ntriggers = [{ on = "tick", then = { supplies = 50 } }]'
    (tmp_path / "config.toml").write_text(rule)
    text = simulate("--rules", "Manna", "--games=3", "--player=careful", folder=tmp_path).stdout
    assert "A: booklet, infection, survivor-zombies, manna\nB: booklet," in text
    ours, usual = (
        float(cell) for cell in text.rpartition("day 7")[2].split()[:5] if cell[0].isdigit()
    )
    assert ours > usual + 30
    assert "█" in text


def test_an_unknown_rule_is_named_with_the_nearest(tmp_path):
    ran = simulate("--against", "gunfier", folder=tmp_path)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert '--against: unknown rule "gunfier". Did you mean "gunfire"?' in ran.stderr


def test_the_results_do_not_depend_on_the_number_of_cores():
    plans = [Plan(DEFAULT, player, 2) for player in ("careless", "timid")]
    assert list(run(None, plans, 2, 7, workers=1)) == list(run(None, plans, 2, 7, workers=2))


class Brittle:
    @hookimpl
    def react(self, step, event):
        if isinstance(event, Ticked) and event.day == 4:
            raise ValueError("day four")


def test_a_rule_that_raises_is_reported_with_a_script_that_repeats_it(make_table):
    rule = Variant(name="brittle", about="Breaks.", hooks=[Brittle()])
    plan = Plan((*DEFAULT, "brittle"), "careless", 4)
    registry = make_config({}, None, more_rules=[rule]).games.registry
    summary = summarise(plan, [play(registry, plan, seed) for seed in range(2)])
    assert (summary.failed, len(summary.faults)) == (2, 1)
    assert "brittle raised ValueError: day four" in report([summary])
    table = make_table(rules=[rule])
    seed, *lines, last = summary.faults[0].script.splitlines()
    table.seed(int(seed.removeprefix("@seed ")))
    for line in lines:
        table.say(*line.split(": ", 1))
    with pytest.raises(ValueError, match="day four"):
        table.say(*last.split(": ", 1))


TRIED = """
[house_rules.ours]
counters.shells = { each = true, start = 1 }
gear.shotgun = { hits_on = 3, costs.shells = 1 }
actions.reload.then.shells = 1
modifiers = [{ if.shells = 0, dice = -1 }]
triggers = [{ on = "tick", then.shells = 1 }, { on = "diary", then.shells = 1 }]
"""


def test_players_use_a_rules_gear_and_actions_and_the_report_says_what_never_fired():
    registry = make_config(tomllib.loads(TRIED), None).registry
    plan = Plan((*DEFAULT, "ours"), "careful", 2)
    summary = summarise(plan, [play(registry, plan, seed) for seed in range(6)])
    never = [part for part, fired in summary.fired["ours"].items() if not fired.times]
    assert (len(summary.fired["ours"]), never, summary.faults) == (5, ["triggers[1]"], [])
    assert re.search(r"triggers\[1\] +never fired", report([summary]))


def test_a_rules_timer_runs_and_the_script_waits_for_it():
    rings = []

    class Bell:
        @hookimpl
        def react(self, step, event):
            if isinstance(event, Ticked):
                step.set_timer("bell", 90)

        @hookimpl
        def deadline(self, timer):
            rings.append(timer)

    bell = Variant(name="bell", about="", timers=["bell"], hooks=[Bell()])
    usual = make_config({}, None).registry
    registry = Registry(usual.always, [*usual.installed.values(), bell])
    record = play(registry, Plan((*DEFAULT, "bell"), "careful", 2), 1, keep_script=True)
    assert (set(rings), "@wait 60s" in record.script, record.fault) == ({"bell"}, True, "")
