import json
import subprocess
import sys
from pathlib import Path

import pytest

from sd_core.api import Ticked, Variant, hookimpl
from sd_core.runtime.app.config import make_config
from sd_core.simulation.figures import summarise
from sd_core.simulation.games import Plan, play
from sd_core.simulation.report import report
from sd_core.simulation.running import run

DEFAULT = ("booklet", "infection", "survivor-zombies")


def simulate(*arguments, folder):
    (folder / "config.toml").touch()
    program = Path(sys.executable).with_name("shotgun-diaries")
    return subprocess.run(
        [program, "simulate", *arguments], cwd=folder, capture_output=True, text=True
    )


def test_a_small_seeded_run_ranks_the_players_and_has_no_fault(tmp_path):
    players = [f"--player={each}" for each in ("careful", "careless", "timid")]
    ran = simulate("--party=3", "--games=40", "--json", *players, folder=tmp_path)
    careful, careless, timid = summaries = json.loads(ran.stdout)
    assert careful["rescued"]["low"] <= 0.75
    assert careful["rescued"]["high"] >= 0.45
    assert 0.10 <= careless["rescued"]["mean"] <= careful["rescued"]["mean"] - 0.15
    assert timid["rescued"]["mean"] < careful["rescued"]["mean"]
    assert careful["shared_scenes"]["high"] < 0.6
    assert (ran.returncode, [each["faults"] for each in summaries]) == (0, [[], [], []])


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
    plans = [Plan(DEFAULT, "careless", 2)]
    assert list(run(None, plans, 11, 7, workers=1)) == list(run(None, plans, 11, 7, workers=2))


class Brittle:
    @hookimpl
    def react(self, step, event):
        if isinstance(event, Ticked) and event.day == 4:
            raise ValueError("day four")


def test_a_rule_that_raises_is_reported_with_a_script_that_repeats_it(make_table):
    rule = Variant(name="brittle", about="Breaks.", hooks=[Brittle()])
    plan = Plan(("booklet", "brittle"), "careless", 4)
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
