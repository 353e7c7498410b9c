import tomllib
from pathlib import Path

import pytest

from sd_core.api import Problem

CONFIG = Path("config.toml")
MATRIX = ["y", "http://127.0.0.1:8008", "@bot:localhost", 'pä"ss\\word', "@ann:localhost, *:x.org"]
TELEGRAM = ["y", "123456:ABC", "-100123 -100456"]


def typed(*answers):
    return "".join(f"{answer}\n" for answer in answers)


@pytest.fixture
def written(make_table):
    """What the file holds, once the bot has accepted it."""

    def read():
        make_table(text := CONFIG.read_text("utf-8"))
        return tomllib.loads(text)

    return read


def test_the_answers_make_a_private_configuration_that_loads(admin, written):
    admin.ok("init", typing=typed(*MATRIX, " Y", *TELEGRAM, "admins"))
    config = written()
    matrix, telegram = config["matrix"], config["telegram"]
    assert matrix["password"] == 'pä"ss\\word'
    assert matrix["invites_from"] == ["@ann:localhost", "*:x.org"]
    assert (telegram["token"], set(telegram["allowed_chats"])) == ("123456:ABC", {-100123, -100456})
    assert matrix["rate_limit_lifted"] is True
    assert config["games"]["who_may_start"] == "admins"
    assert CONFIG.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("place", "wrong", "cause"),
    [
        (1, "example.org", "homeserver"),
        (2, "bot", "user"),
        (7, "abc", "BotFather"),
        (8, "x", "chats"),
    ],
)
def test_a_wrong_answer_is_explained_and_asked_again_at_once(admin, place, wrong, cause):
    answers = [*MATRIX, "", "y", "1:A", "", ""]
    answers.insert(place, wrong)
    ran = admin.run("init", "--config", "é/c.toml", typing=typed(*answers))
    assert cause in ran.err
    config = tomllib.loads(Path("é/c.toml").read_text())
    assert (config["telegram"], config["matrix"]["user"]) == ({"token": "1:A"}, MATRIX[2])


def test_it_points_to_the_operators(admin, written):
    assert "operators" in admin.ok("init", typing=typed("n", "n", ""))
    CONFIG.write_text(CONFIG.read_text().replace("# operators", "operators"))
    assert written()["operators"]


def test_a_secret_in_the_environment_stays_out_of_the_file(admin, monkeypatch, written):
    monkeypatch.setenv("SHOTGUN_DIARIES_TELEGRAM_TOKEN", "123456:ABC")
    admin.ok("init", typing=typed("n", "y", "", ""))
    assert "ABC" not in CONFIG.read_text()
    assert "telegram" in written()
    monkeypatch.delenv("SHOTGUN_DIARIES_TELEGRAM_TOKEN")
    with pytest.raises(Problem, match="token"):
        written()


def test_it_overwrites_nothing(admin):
    CONFIG.write_text("# mine")
    assert "there already" in admin.fails("init", typing=typed("n", "n", ""))
    assert CONFIG.read_text() == "# mine"


def test_answers_that_run_out_write_nothing(admin):
    admin.fails("init", typing=typed("n", "y"))
    assert not CONFIG.exists()
