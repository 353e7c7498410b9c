"""Whatever a stranger's rule holds, it is read or refused in a short message, and it plays."""

import tomllib
from copy import deepcopy
from datetime import date
from functools import reduce
from pathlib import Path
from random import Random

import pytest

import sd_house_rules
from sd_core.api import Problem
from sd_core.runtime.app.config import make_config
from sd_house_rules import read_variant
from tests.support.plugins import files_in

MANUAL = files_in("house-rules.md")
SHIPPED = Path(sd_house_rules.__file__).with_name("shipped.toml").read_text("utf-8")
RULES = [
    rule
    for text in (SHIPPED, MANUAL["shells"], MANUAL["config.toml"])
    for rule in tomllib.loads(text)["house_rules"].values()
]
ODD = [
    *(0, -1, 7, 999, 16**5000, 1.5, float("nan"), True, date(2020, 1, 1), [], {}, [[]], [{}]),
    *("", " ", "=", "+", "=1d6", "-1d3", "d0", "0d6", "1d-1", "9" * 5000, "3+", "٣", "²", "1-"),
    *("{name}", "{x}", "{", "\x00", "x" * 500_000, "kill", "tick", "counter", "gun", ["tick"] * 3),
    reduce(lambda inner, _: {"a": inner}, range(3000), {}),
    [{"on": "tick", "say": "Hm."}] * 5000,
]
KEYS = "if then else do say roll costs on each least most dice hits_on day fear requires settings"


def tables_in(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from tables_in(each)


def mutated(random):
    rule = deepcopy(random.choice(RULES))
    table = random.choice(list(tables_in(rule)))
    if isinstance(table, list):
        table.append(random.choice([*ODD, *table]))
    else:
        keys = random.choice([list(table), list(table), KEYS.split(), ["", "x" * 9999, "é"]])
        table[random.choice(keys)] = random.choice(ODD)
    return rule


def readable(seed, tries):
    random, installed = Random(seed), make_config({}, None).registry.everything
    for rule in (mutated(random) for _ in range(tries)):
        try:
            variant = read_variant("ours", rule)
            variant.check([*installed, variant])
        except Problem as problem:
            message = str(problem)
        else:
            yield variant
            continue
        assert message.startswith("house_rules.ours"), message[:200]
        assert len(message) < 600, message[:200]


def test_a_mistake_is_a_short_problem_that_names_its_key():
    assert 50 < len(list(readable(0, 2000))) < 1000


@pytest.mark.parametrize("seed", range(3))
def test_what_is_read_can_be_shown_and_played(make_table, seed):
    for variant in [each for each in readable(seed, 60) if not each.values][:4]:
        table = make_table(rules=[variant])
        table.begin("ours", supplies=2, ann="fast Nadia")
        actions = [f"/{command.name}" for command in variant.commands]
        for line in ("/rules show ours", "/odds", "/risk gun fire", "/panel", "/status", *actions):
            assert table.say("ann", line).ok is not None
        assert table.say("zed", "/tick").ok
