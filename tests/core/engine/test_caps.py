"""The bot stays small enough to learn."""

import re

import pytest

from tests.support.rules import every_rule


def test_there_are_at_most_76_commands_and_22_settings():
    rules = every_rule()
    names = {command.name.split()[0] for rule in rules for command in rule.commands}
    assert "unpack" in names
    assert len(names | {"operator"}) <= 76
    assert len({setting.key for rule in rules for setting in rule.settings}) <= 22


@pytest.mark.parametrize("director", [[], ["director"]])
@pytest.mark.parametrize("base", [rule.name for rule in every_rule() if rule.base])
def test_help_shows_a_player_at_most_eight_commands(table, base, director):
    rules = [base, *director, "ammo", "wounds", "vehicle"]
    lines = [("zed", "/new"), *(("zed", f"/rules on {rule}") for rule in rules)]
    lines += [("ann", "/join fast Nadia"), ("zed", "/begin"), ("zed", "/end")]
    for who, line in lines:
        assert table.say(who, line, dice=[6] * 50).ok, line
        heard = table.say("ann", "/help")
        assert 0 < len(set(re.findall(r"/\w+", " ".join([heard.text, *heard.choices()])))) <= 8
