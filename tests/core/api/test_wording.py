"""The catalogues and the code agree. Keys are found by reading the source."""

import ast
import re
from pathlib import Path

import pytest

from sd_core.api import Outcome, load_wording
from tests.support.rules import every_rule

ROOT = Path(__file__).parents[3]
PACKAGES = [ROOT / folder for folder in ("sd_core", "plugins", "adapters")]
CATALOGUES = [path for folder in PACKAGES for path in folder.rglob("wording.toml")]
NODES = [
    node
    for folder in PACKAGES
    for path in folder.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
STRINGS = {node.value for node in NODES if isinstance(node, ast.Constant)}


NAMING = ("phrase", "Refusal", "Mistake", "Flaw")


def spelt_out(key):
    """The keys that an argument can be, as far as they are written in place."""
    if isinstance(key, ast.IfExp):
        return [*spelt_out(key.body), *spelt_out(key.orelse)]
    return [key.value] if isinstance(key, ast.Constant) else []


def families():
    """A pattern for each key that is put together, such as `status.{survivor.status}`."""
    yield rf"(risk|duel)\.(next\.)?({'|'.join(Outcome)})"
    yield r"commands\.\w+"
    yield r"director\.plain\.[\w.]+"
    yield r"(gear_names|gear_words|words\.\w+)\.[\w ]+"
    for node in NODES:
        if isinstance(node, ast.JoinedStr) and node.values:
            parts = [part.value if isinstance(part, ast.Constant) else None for part in node.values]
            if re.match(r"\w+\.", parts[0] or ""):
                yield "".join(re.escape(part) if part else r"[\w-]+" for part in parts)


def test_every_phrase_that_the_code_names_exists():
    known = {key for path in CATALOGUES for key in load_wording(path)}
    named = {
        key
        for node in NODES
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in NAMING
        for key in spelt_out(node.args[0])
    }
    assert len(named) > 200
    assert named - known == set()


@pytest.mark.parametrize(
    "path",
    [each for each in CATALOGUES if each.parent.name != "story" and "adapters" not in each.parts],
    ids=lambda path: path.parent.name,
)
def test_no_phrase_is_unused(path):
    family = re.compile("|".join(families()))
    assert [
        key for key in load_wording(path) if not (key in STRINGS or family.fullmatch(key))
    ] == []


HOUSE_ACTIONS = ("unpack ammo", "unpack bandage", "unpack fuel")


def test_every_command_modifier_and_setting_is_described_and_no_other():
    variants = every_rule()
    declared = {
        # A house rule's action is described in the rule's own file.
        *(c.help_key for each in variants for c in each.commands if c.name not in HOUSE_ACTIONS),
        *(f"modifiers.{modifier.word}" for each in variants for modifier in each.modifiers),
        *(f"settings.{setting.key}" for each in variants for setting in each.settings),
    }
    sections = ("commands.", "modifiers.", "settings.")
    phrases = {key for path in CATALOGUES for key in load_wording(path)}
    assert {key for key in phrases if key.startswith(sections)} == declared
