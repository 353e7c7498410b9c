import pytest

from tests.plugins.director.sitting import PARTY, ROLLS, SCENARIO, Sitting


@pytest.fixture
def with_deck(make_table, tmp_path):
    def make(deck, config=""):
        (tmp_path / "test.toml").write_text(deck, encoding="utf-8")
        return make_table(f"[director]\ndecks = ['{tmp_path / 'test.toml'}']\n{config}")

    return make


@pytest.fixture
def sit(with_deck):
    """A group game at its opening scene, which has these rolls. Zed is the host."""

    def start(rolls=ROLLS, *lines, party=PARTY, supplies=0, seed=1, config=""):
        game = Sitting(with_deck(SCENARIO.replace("OPENING", rolls), config))
        game.table.seed(seed)
        setup = [
            *(("zed", line) for line in ("/new", f"/fix supplies {supplies}", *lines)),
            ("zed", "/rules on director"),
            *((who, f"/join {survivor}") for who, survivor in party.items()),
            ("zed", "/begin"),
            ("zed", "/scenario test"),
        ]
        for who, line in setup:
            assert game.say(who, line, dice=[1] * 40).ok, line
        return game

    return start
