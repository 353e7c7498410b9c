"""The shipped decks, an admin's own, and the manual's examples."""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from sd_director.deck.form import TYPES
from sd_director.deck.reading import read_deck
from sd_director.deck.shelf import SHIPPED, Shelf, translations_of
from tests.plugins.director.sitting import HIT, ROLLS, SCENARIO, Sitting

SHELF = Shelf()
MANUAL = Path(__file__).parents[3] / "docs" / "decks.md"
CARD = """
[scenes.shop]
text = "A shop, {name}."
roll.any = { do = "Go in", stake = "fear" }
choose.on = { do = "Walk on" }
"""


def test_the_shipped_decks_have_their_full_size():
    decks = [deck.source for deck in SHELF.decks.values()]
    common = [deck for deck in decks if not deck.scenario]
    for table, least in {"scenes": 60, "complications": 30, "strangers": 20, "prompts": 24}.items():
        assert sum(len(getattr(deck, table)) for deck in common) >= least
    assert [len(deck.scenes) >= 10 for deck in decks if deck.scenario] == [True] * 3


def test_every_type_has_as_many_chances_to_shine():
    counts = Counter(kind for card in SHELF.cards.values() for kind in card.body.roll)
    assert min(counts[kind] for kind in TYPES) >= 0.9 * max(counts[kind] for kind in TYPES)


@pytest.mark.parametrize("name", SHELF.decks)
def test_a_shipped_deck_has_no_mistake_and_is_whole_in_five_languages(name):
    path = SHIPPED / f"{name}.toml"
    assert {each.parent.name for each in translations_of(path)} >= {"de", "es", "pt-BR", "ru"}
    assert SHELF.mistakes_in(path) == []


def test_the_manuals_decks_are_right(tmp_path):
    files = defaultdict(str)
    for name, text in re.findall(
        r'```toml title="(.+?)"\n(.*?)```', MANUAL.read_text("utf-8"), re.S
    ):
        files[tmp_path / name] += text
    (tmp_path / "de").mkdir()
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    shelf = Shelf(sorted(tmp_path.glob("*.toml")))
    assert list(shelf.inspect()) == []
    assert shelf.find_phrase("deck.harbour.scenes.crane.choose.leave.do", "de") == "Hängen lassen"
    assert (
        shelf.find_phrase("deck.harbour.scenes.crane.choose.leave.do", "es") == "Leave it hanging"
    )


@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        ('"fear"', '"feer"', 'scenes.shop.roll.any.stake: unknown word "feer". Did you mean'),
        (', stake = "fear"', "", "scenes.shop.roll.any.stake: say what"),
        ("text =", "txt =", 'scenes.shop: unknown key "txt"'),
        ("{name}", "{name.__class__}", "scenes.shop.text: a brace"),
        ("{name}", "{nam}", 'scenes.shop.text: unknown value "nam"'),
        ("{name}", "{token}", "scenes.shop: {token} needs"),
        ("{name}", "word " * 60, "scenes.shop.text: it has 63 words"),
        ("roll.any", "roll.quick", 'scenes.shop.roll: unknown type "quick"'),
        ('"Walk on"', '"Walk on", cost = { clock = -1 }', "scenes.shop.choose.on.cost.clock:"),
        ('"Walk on"', '"On", gain = { dice = 10 }', "scenes.shop.choose.on.gain.dice: 9 is the"),
        ("text =", 'needs = "key"\ntext =', 'scenes.shop.needs: unknown memory "key"'),
        ("text =", 'tags = ["fier"]\ntext =', 'scenes.shop.tags: unknown tag "fier"'),
        ("scenes.shop", 'scenes."a.b"', 'scenes."a.b": a key may'),
        ("scenes.shop", "opening", "finale: a scenario needs"),
        ('"Go in"', '" "', "scenes.shop.roll.any.do: it is empty"),
        ('"Go in"', '"Go in", gain = { cure = true }', "scenes.shop.roll.any.gain.cure: the card"),
        ('"Walk on" }', '"On", remember = "k" }\nneeds = "k"', "scenes.shop: it can never come"),
        (CARD, "# Later.", "is empty"),
    ],
)
def test_a_mistake_is_named_by_file_card_and_key(tmp_path, right, wrong, mistake):
    path = tmp_path / "mine.toml"
    path.write_text(CARD.replace(right, wrong), encoding="utf-8")
    assert f"{path}: {mistake}" in "\n".join(read_deck(path, ["fire"])[1])


@pytest.mark.parametrize(
    ("typed", "cause"), [("“Go in”", '"straight" quotes'), ('\u00a0"Go in"', "no-break space")]
)
def test_a_syntax_error_names_its_likely_cause(tmp_path, typed, cause):
    path = tmp_path / "mine.toml"
    path.write_text(CARD.replace('"Go in"', typed), encoding="utf-8")
    [mistake] = read_deck(path)[1]
    assert mistake.startswith(f"{path} is not valid TOML")
    assert cause in mistake


@pytest.mark.parametrize("key", ["title", "about", "intro", "ending", "text", "turn"])
def test_a_scenario_cannot_do_without_a_text(tmp_path, key):
    path = tmp_path / "mine.toml"
    path.write_text(re.sub(f"(?m)^{key} = .*", f'{key} = ""', SCENARIO.replace("OPENING", ROLLS)))
    assert f".{key}: it is empty." in "\n".join(read_deck(path)[1])


def test_a_finale_roll_has_no_terms_of_its_own(tmp_path):
    deck = SCENARIO.replace("OPENING", ROLLS).replace('the bus" }', 'the bus", stake = "fear" }')
    (tmp_path / "mine.toml").write_text(deck)
    [mistake] = read_deck(tmp_path / "mine.toml")[1]
    assert "finale.roll.any: it is for the survivor's life" in mistake


def test_a_ready_made_party_has_names_in_the_players_script(table):
    for line in ("/language ru", "/new", "/party night-shift"):
        table.say("ann", line, room="dm")
    assert list(table.state["survivors"]) == ["Инга", "Тимофей", "Зоя"]


def test_a_deck_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "a.toml").write_text(CARD, encoding="utf-8")
    (tmp_path / "b.toml").write_text(CARD, encoding="utf-8-sig", newline="\r\n")
    assert read_deck(tmp_path / "a.toml")[0].source == read_deck(tmp_path / "b.toml")[0].source


def test_a_translations_gaps_are_listed_and_fall_back(tmp_path):
    (tmp_path / "de").mkdir()
    (tmp_path / "mine.toml").write_text(CARD)
    german = '[scenes.shop]\ntext = "Ein {Laden}."\nroll.any.do = "Hinein"\nwon = "Gut."'
    (tmp_path / "de" / "mine.toml").write_text(german)
    shelf = Shelf([tmp_path / "mine.toml"])
    assert [line.split(": ", 1)[1] for line in shelf.inspect()] == [
        "scenes.shop.choose.on.do: missing.",
        "scenes.shop.text: it must have the values of the original: {name}.",
        "scenes.shop.won: there is no such key.",
    ]
    assert shelf.find_phrase("deck.mine.scenes.shop.text", "de") == "A shop, {name}."


def test_check_reports_a_deck_that_is_named_relative_to_the_configuration(tmp_path):
    (tmp_path / "config.toml").write_text('[director]\ndecks = ["mine.toml", "gone.toml"]')
    (tmp_path / "mine.toml").write_text(CARD.replace("fear", "feer"))
    program = Path(sys.executable).with_name("shotgun-diaries")
    ran = subprocess.run(
        [program, "check", "--config", tmp_path / "config.toml"], capture_output=True, text=True
    )
    assert ran.returncode
    assert "mine.toml: scenes.shop.roll.any.stake" in ran.stdout + ran.stderr
    assert f"Cannot read {tmp_path / 'gone.toml'}" in ran.stdout + ran.stderr


def test_a_deck_is_read_only_when_a_room_needs_it_and_a_broken_one_is_left_out(with_deck, tmp_path):
    for mended in (True, False):
        game = Sitting(with_deck("not a deck"))
        for line in ("/new", "/join fast", "/begin", "/risk run", "/rules", "/help", "/status"):
            game.say("zed", line)
        if mended:
            (tmp_path / "test.toml").write_text(SCENARIO.replace("OPENING", ROLLS))
        game.say("zed", "/rules on director")
        assert ("The Test" in game.labels, len(game.labels)) == (mended, 3 + mended)


def test_the_largest_amounts_can_be_played_when_the_party_adds_to_them(sit):
    gain = "gain = { supplies = 9, dice = 9, calm = true }"
    game = sit(f'roll.any = {{ do = "Go", stake = "life", {gain} }}')
    assert "+10 supplies" in game.labels[0]
    assert game.take("Go", dice=HIT).ok
    assert game.table.campaign.supplies == 10
