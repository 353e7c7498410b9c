"""No input raises, or changes the game while it is refused."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sd_core.api import Refusal, show_duration, tidy_name
from sd_core.ports import read_duration
from tests.support.lines import game_of, play
from tests.support.rules import every_rule

fuzz = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
RULES = [rule for rule in every_rule() if rule.name not in ("booklet", "director", "ideas")]
COMMANDS = [
    name
    for rule in RULES
    for each in rule.commands
    if "bridge" not in each.run.__module__
    for name in (each.name, *each.aliases)
]
WORDS = [
    *(w for rule in RULES for x in (*rule.modifiers, *rule.gear) for w in (x.word, *x.aliases)),
    *(w for rule in RULES for x in rule.types for w in (x.name, *x.aliases)),
    *(setting.key for rule in RULES for setting in rule.settings),
]
MARKS = list(' \n,:;.!-—–+#@*_="“’()/{}`\u200b\u200d\u00a0\u0301\ufe0f\x00')
NUMBERS = ["0", "1", "2", "-1", "+2", "１", "٣", "²", "½", "1.5", "1,000", "1e9", "9" * 30]


def texts(*words):
    piece = st.sampled_from(words) | st.sampled_from(MARKS + NUMBERS) | st.text(max_size=3)
    return st.lists(st.tuples(piece, st.sampled_from([" ", " ", ""])), max_size=8).map(
        lambda pairs: "".join(word + gap for word, gap in pairs)
    )


arguments = texts(
    *WORDS,
    *["Nadia", "Voss", "Rex", "Theo", "@ann", "all", "and", "the", "to", "none", "on", "off"] * 4,
)
sheets = texts("\nName:", "\nArchetype:", "\nJournal:", "\nFear:", "**", "[b]", "fast", "Dot")
dice = texts("d", "D", "d6", "2d", "1000", "101")
durations = texts("h", "m", "days", "week", "half", "a", "and", "twenty", "one", "30s")


@pytest.fixture
def game(forum):
    play(forum, "zed: /rules on infection", "zed: /rules on survivor-zombies")
    play(forum, "zed: /npc fast Tom", "zed: /kill Rex", "bob: /rise", "ann: /risk run")
    return forum


def assert_harmless(table, who, line):
    """The table raises whatever a rule does. What is accepted is undone, for the next example."""
    before = game_of(table)
    heard = table.say(who, line)
    if not heard.ok:
        assert (game_of(table), heard.dice) == (before, [])
        assert bool(heard.sent) == (heard.ok is False)
    elif game_of(table) != before:
        table.say(table.campaign.zombie_master.name, "/undo")


@pytest.mark.long
@settings(fuzz, max_examples=fuzz.max_examples * 3)
@given(
    who=st.sampled_from(["zed", "zed", "ann", "bob"]),
    name=st.sampled_from([name for name in COMMANDS if name not in ("undo", "story")]),
    gap=st.sampled_from([" ", " ", " ", ":", ""]),
    text=arguments,
)
def test_any_command_is_answered_or_harmlessly_refused(game, who, name, gap, text):
    assert_harmless(game, who, f"/{name}{gap}{text}")


@fuzz
@given(line=sheets.map("/join {}".format) | dice.map("/roll {}".format))
def test_any_sheet_or_dice_are_read_or_harmlessly_refused(game, line):
    assert_harmless(game, "dan", line)


@fuzz
@given(sheets)
def test_a_sheet_that_is_read_has_a_name_and_an_archetype(game, text):
    if game.say("eve", f"/join {text}").ok:
        assert all(each.name and each.type for each in game.campaign.survivors)
        game.say("eve", "/retire")


@fuzz
@given(arguments)
def test_a_tidy_name_has_no_stray_spaces(text):
    with suppress(Refusal):
        name = tidy_name(text)
        assert name == " ".join(name.split())


@fuzz
@given(durations)
def test_a_duration_is_none_or_a_count_of_seconds(text):
    seconds = read_duration(text)
    assert seconds is None or seconds >= 0


@fuzz
@given(st.integers(0, 3599) | st.integers(0, 9000).map(lambda hours: hours * 3600))
def test_a_duration_that_is_shown_can_be_typed_again(seconds):
    assert read_duration(show_duration(seconds)) == seconds
