"""A plugin reads counters, conditions and effects from data of its own, and adds kinds."""

import tomllib

from sd_core.api import (
    TABLE,
    Applied,
    Effect,
    Form,
    Situation,
    Variant,
    bring_about,
    command,
    hookimpl,
    joined,
    read_section,
)

CARD = """
counters = { trust = { start = 1, most = 3 }, scars = { each = true } }
if = { trust = "0-2", fear = 1 }
then = { trust = 5, scars = "1d3", rename = "Scarface" }
do = "fear"
"""


class Rename(Effect, frozen=True):
    name: str

    def describe(self):
        return f"a new name, {self.name}"

    def apply(self, situation):
        for survivor in situation.living:
            survivor.name = self.name
            yield Applied("a new name")


def story():
    card, form = tomllib.loads(CARD), Form("story")
    form.effects["rename"] = lambda value, where: Rename(read_section(value, str, where))
    declared = form.counters(card["counters"], "counters")
    condition = form.condition(card["if"], "if")
    effects = [*form.then(card["then"], "then"), *form.do(card["do"], "do")]

    @command("play")
    def play(step, text):
        here = Situation(step, [step.active()])
        if condition.holds(here):
            bring_about(here, effects, lambda changes: step.announce(changes, to=TABLE))
        else:
            fitting = joined(each.describe() for each in effects if each.fits(here))
            step.answer(joined([condition.describe(), fitting], ": "))

    class Hooks:
        @hookimpl
        def counters(self):
            return declared

    return Variant(name="story", about="", commands=[play], hooks=[Hooks()], check=form.check)


def test_effects_are_told_before_what_follows_and_counters_show_and_are_undone(make_table):
    table = make_table(rules=[story()])
    table.begin("story", ann="fast Nadia")
    before = table.state
    told, checked = table.say("ann", "/play", dice=[2, 6]).text.splitlines()[:2]
    assert told == "Trust 3 (+2), Nadia: Scars 2 (+2), a new name"
    assert "Fear" in checked
    assert table.state["counters"] == {"trust": 3}
    assert table.state["survivors"]["Scarface"]["counters"] == {"scars": 2}
    assert "Trust 3" in table.board()
    assert "Scars 2" in table.board()
    assert "Scars 2" in table.say("ann", "/sheet").text
    assert table.say("ann", "/play").text == (
        "the value of Trust is 0 to 2 and the survivor's Fear is 1: "
        "Scars +1d3 · a new name, Scarface · the survivor makes a Fear check"
    )
    table.say("zed", "/undo")
    assert table.state == before
