"""The configuration from environment variables."""

import re
from pathlib import Path

import pytest

from sd_core.config.problem import Problem
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.config_file import data_folder, require_config

pytestmark = pytest.mark.usefixtures("admin")
MATRIX = {"MATRIX_HOMESERVER": "http://127.0.0.1:1", "MATRIX_USER": "@bot:localhost"}


@pytest.fixture
def load(monkeypatch):
    def load(file=None, **variables):
        if file is not None:
            Path("config.toml").write_text(file)
        for name, value in variables.items():
            monkeypatch.setenv(f"SHOTGUN_DIARIES_{name}", value)
        return load_config(require_config(None))

    return load


def test_variables_alone_are_enough(load):
    Path("secret").write_bytes(b"\xef\xbb\xbf p, w \r\n")
    config = load(
        DATA_DIR="games",
        OPERATORS="Telegram:12345, matrix:@ann:example.org,",
        MONITORING_LISTEN="[::1]:9464",
        GAMES_WHO_MAY_START="admins",
        TELEGRAM_TOKEN="1:A\r",
        TELEGRAM_ALLOWED_CHATS="-1, -2",
        TELEGRAM_PACE="0.5",
        MATRIX_PASSWORD_FILE="secret",
        MATRIX_ACCESS_TOKEN="",
        MATRIX_RATE_LIMIT_LIFTED="Yes",
        MATRIX_DISPLAY_NAME="Zombies, Inc.",
        **MATRIX,
    )
    telegram, matrix = (config.platforms[name][1] for name in ("telegram", "matrix"))
    assert config.data_dir == data_folder(None, None) == Path("games")
    assert config.games.operators == {"telegram:12345", "matrix:@ann:example.org"}
    assert (config.monitoring.address, config.games.anyone_may_start) == (("::1", 9464), False)
    assert (telegram.token, telegram.allowed_chats, telegram.pace) == ("1:A", {-1, -2}, 0.5)
    assert (matrix.password, matrix.rate_limit_lifted) == (" p, w ", True)
    assert matrix.display_name == "Zombies, Inc."


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\n"])
def test_a_password_loses_the_line_end_of_its_env_file_and_nothing_else(load, line_end):
    config = load(MATRIX_PASSWORD=f'"p w" {line_end}', **MATRIX)
    assert config.platforms["matrix"][1].password == '"p w" '


def test_a_variable_wins_and_the_rest_of_the_file_stays(load):
    file = 'data_dir = "a"\n[telegram]\ntoken = "1:A"\nallowed_chats = [-1]'
    config = load(file, DATA_DIR="b", TELEGRAM_ALLOWED_CHATS="-2")
    telegram = config.platforms["telegram"][1]
    assert (config.data_dir, telegram.token, telegram.allowed_chats) == (Path("b"), "1:A", {-2})


@pytest.mark.parametrize(("text", "chats"), [("[]", set()), ('[-1, "-2"]', {-1, -2})])
def test_a_list_may_be_written_in_brackets(load, text, chats):
    config = load(TELEGRAM_TOKEN="1:A", TELEGRAM_ALLOWED_CHATS=text)
    assert config.platforms["telegram"][1].allowed_chats == chats


def test_variables_add_a_platform_to_a_file_but_a_leftover_password_does_not(load):
    assert list(load("", TELEGRAM_TOKEN="1:A", MATRIX_PASSWORD="x").platforms) == ["telegram"]


def test_the_variables_of_others_are_left_alone(load):
    assert not load("", SERVICE_HOST="10.0.0.1", PORT="tcp://10.0.0.1:9464").platforms


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("TELEGRAM_TOKEN", "SECRET", "BotFather"),
        ("TELEGRAM_PACE", "fast", "a number"),
        ("TELEGRAM_ALLOWED_CHATS", "-1;-2", "a whole number"),
        ("TELEGRAM_ALLOWED_CHATS", "-1001,abc", "allowed_chats[1]"),
        ("TELEGRAM_PACE", "-1", ">= 0"),
        ("GAMES_LANGUAGE", "xx", "no language"),
        ("GAMES_DEFAULT_RULES", "bklet", '"booklet"'),
        ("TELEGRAM_API_URL", "localhost", "https://"),
        ("TELEGRAM_TOKEN_FILE", "lost", "Keep one"),
        ("MATRIX_PASSWORD_FILE", "lost", "Cannot read lost"),
        ("MATRIX_PASSWORD_FILE", "/dev/null", "is empty"),
        ("MATRIX_RATE_LIMIT_LIFTED", "perhaps", "true or false"),
        ("TELEGRAM_APIURL", "SECRET", "SHOTGUN_DIARIES_TELEGRAM_API_URL"),
        ("TELEGRAMM_TOKEN", "SECRET", "SHOTGUN_DIARIES_TELEGRAM_TOKEN"),
        ("DATADIR", "x", "SHOTGUN_DIARIES_DATA_DIR"),
        ("OPERATORS", "telegram:@ann", '"telegram:12345"'),
        ("MONITORING_LISTEN", "9464", "127.0.0.1:9464"),
    ],
)
def test_a_bad_variable_is_named_without_its_secret(load, variable, value, cause):
    with pytest.raises(Problem, match=re.escape(cause)) as raised:
        load(**{"TELEGRAM_TOKEN": "1:SECRET", **MATRIX, variable: value})
    assert f"SHOTGUN_DIARIES_{variable}" in str(raised.value)
    assert "SECRET" not in str(raised.value)
