import pytest

from tests.support.plugins import plugin  # noqa: F401


@pytest.fixture
def with_rule(make_table):
    """A game with the house rule `ours`, made of these triggers."""

    def start(*triggers, more="", rules=()):
        listed = ", ".join(f"{{ {trigger} }}" for trigger in triggers)
        table = make_table(f"[house_rules.ours]\ntriggers = [{listed}]\n{more}", rules=list(rules))
        names = [rule.name for rule in rules]
        table.begin("ours", *names, supplies=3, ann="fast Nadia", bob="strong Rex")
        return table

    return start
