"""What must hold in every language that comes with the bot."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from sd_core.languages.originals import EXAMPLES
from sd_core.runtime.app.config import make_config
from sd_core.runtime.app.plugins import CORE_LANGUAGES
from sd_core.runtime.app.translating import review
from sd_core.text.spans import Style
from tests.support.languages import SHIPPED
from tests.support.random_games import next_move, start

pytestmark = pytest.mark.parametrize("code", SHIPPED)
REGISTRY = make_config({}, None).registry
ADD_ONS = ["infection", "survivor-zombies", "ideas"]


@pytest.fixture
def tables(make_table, code):
    """One in English, and one in the language."""
    both = make_table(), make_table(f'[games]\nlanguage = "{code}"')
    for table in both:
        table.seed(0)
    return both


def test_nothing_is_missing_or_wrong_and_no_words_collide(code):
    result = review(REGISTRY, code, Path("languages"))
    assert result.faults + result.language.notes == []
    assert {part.name: list(part.missing) for part in result.parts if part.missing} == {}


def test_its_header_is_whole(code):
    folder = CORE_LANGUAGES / code
    assert "Model-translated" in (folder / "language.toml").read_text("utf-8")
    assert all(REGISTRY.languages.headers[code].glossary.values())


def test_a_duration_can_be_typed_as_it_is_shown(code):
    language = REGISTRY.languages[code]
    for seconds in (30, 60, 90, 600, 3600, 5400, 86_400, 2 * 86_400 + 3600, 21 * 86_400):
        assert language.vocabulary().duration(language.grammar.duration(seconds)) == seconds


def test_a_duration_is_shown_in_short_units_and_read_in_any_that_cldr_has(code):
    shown, typed = {
        "de": ("1 Tg. 2 Std.", ["1 T 2 h", "1 Tg 120 Min"]),
        "es": ("1 d 2 h", ["1 día 120 min"]),
        "pt-BR": ("1 dia 2 h", ["1 dia 7200 s"]),
        "ru": ("1 дн. 2 ч", ["1 д 2 часа", "26 часов", "1560 минут", "93600 секунд"]),
    }[code]
    language = REGISTRY.languages[code]
    assert language.grammar.duration(93_600) == shown
    assert {language.vocabulary().duration(each) for each in typed} == {93_600}


@pytest.mark.long
@pytest.mark.parametrize("base", ["booklet", "forum"])
def test_a_random_game_typed_in_it_has_the_states_of_the_english_one(tables, code, base):
    english, other = tables
    language, rng, offered = REGISTRY.languages[code], Random(f"{code} {base}"), []
    commands = REGISTRY.rulebook([*REGISTRY.installed]).commands
    for table in tables:
        start(table, [base, *ADD_ONS], 0)
    for _ in range(100):
        move = next_move(rng, english, offered)
        typed = move if move.pressed else replace(move, text=language.lines.line(move.text))
        expected, heard = move.make(english), typed.make(other)
        offered = expected.choices() or offered
        assert (heard.ok, other.state) == (expected.ok, english.state), typed.text
        assert heard.choices() == expected.choices()
        for span in (span for sent in heard.sent for span in sent.parcel.text):
            if Style.COMMAND in span.styles and span.text.startswith("/"):
                name = span.text[1:].split()[0]
                assert language.vocabulary().english("command", name) in commands, span.text


@pytest.mark.long
def test_every_line_that_it_tells_someone_to_type_does_what_the_english_does(tables, code):
    english, other = tables
    language = REGISTRY.languages[code]
    written = {text for key, text in language.texts.items() if key.startswith(EXAMPLES)}
    written |= {
        line for text in language.texts.values() for line in re.findall(r"`(/[^`{]+)`", text)
    }
    assert len(written) > 50
    for table in tables:
        table.begin(*ADD_ONS, supplies=9, ann="fast Nadia", bob="strong Rex", cat="clever June")
    # These would end the game, change its language or need an operator. The diary is tested below.
    skipped = ("/finish", "/language", "/diary ", "/end", "/zm", "/operator")
    # The keywords of these are phrases, so their examples are written in the language.
    in_its_words = ("/call all: hold your breath", "/call none", "/story read")
    originals = {language.texts[EXAMPLES + each]: each for each in in_its_words}
    for line in sorted(each for each in written if not each.startswith(skipped)):
        expected = english.say("zed", originals.get(line, line), dice=[6] * 60)
        heard = other.say("zed", language.lines.line(line), dice=[6] * 60)
        assert expected.ok is not None, line
        assert (heard.ok, other.state) == (expected.ok, english.state), line


def test_a_sheet_can_be_pasted_back_and_the_diarys_example_marks_a_truth(tables, code):
    _, table = tables
    table.begin(ann="fast Nadia")
    sheet = table.say("ann", "/sheet").text.partition(table.board().splitlines()[-1])[0]
    assert table.say("bob", "/join " + sheet.replace("Nadia", "Rex")).ok
    assert table.survivor("Rex").type == "fast"
    table.say("zed", "/set diary_words 0")
    language = REGISTRY.languages[code]
    examples = language.examples(REGISTRY.rulebook([]).commands["diary"])
    table.say("ann", language.lines.line(next(each for each in examples if "\n" in each)))
    assert len(table.state["truths"]) == 1
