import re
from pathlib import Path

import pytest

from sd_core.config.problem import Problem
from sd_core.runtime.app.config import Games, Monitoring, load_config
from sd_core.runtime.app.config_file import find_config

EXAMPLE = Path(__file__).parents[3] / "config.example.toml"
pytestmark = pytest.mark.usefixtures("admin")


def load(content, name="config.toml"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_config(path)


def test_the_example_loads_also_with_every_optional_key_switched_on():
    assert "loud-guns" in load_config(EXAMPLE).registry.installed
    Path("phrases.toml").touch()
    config = load(re.sub(r"^# (\w+ = )", r"\1", EXAMPLE.read_text(), flags=re.MULTILINE))
    assert config.platforms["matrix"][1].rate_limit_lifted


def test_the_example_explains_every_key():
    shapes = [
        Games,
        Monitoring,
        *(each.settings for each, _ in load_config(EXAMPLE).platforms.values()),
    ]
    explained = re.findall(r"^# .*\n(?:# )?(\w+) = ", EXAMPLE.read_text(), re.MULTILINE)
    assert {key for shape in shapes for key in shape.__struct_fields__} <= set(explained)


def test_a_file_saved_on_windows_finds_its_data_beside_it():
    text = 'data_dir = "données"\r\n[games]\r\nwho_may_start = "admins"\r\n'
    config = load(text.encode("utf-8-sig"), "Zoë's bot/config.toml")
    assert (config.data_dir, config.games.anyone_may_start) == (Path("Zoë's bot/données"), False)


def test_the_current_folder_comes_before_the_users_own(tmp_path):
    assert find_config(None) is None
    load("", "home/shotgun-diaries/config.toml")
    assert find_config(None) == tmp_path / "home/shotgun-diaries/config.toml"
    load("")
    assert find_config(None) == Path("config.toml")


def test_a_secret_in_the_environment_wins(monkeypatch):
    monkeypatch.setenv("SHOTGUN_DIARIES_TELEGRAM_TOKEN", "2:B")
    assert load('[telegram]\ntoken = "1:A"').secrets == ["2:B"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('datadir = "x"', 'unknown key "datadir". Did you mean "data_dir"?'),
        ("[telegramm]", 'Did you mean "telegram"?'),
        ('token = "1:SECRET"', '"token"'),
        ("[telegram]", "SHOTGUN_DIARIES_TELEGRAM_TOKEN"),
        ('[telegram]\ntoken = "SECRET"', "BotFather"),
        ("[telegram]\ntoken = 1:SECRET", "line 2"),
        ("[telegram]\ntoken = “1:SECRET”", '"straight" quotes'),
        ('[telegram]\ntoken = "1:SECRET"\nallowed_chats = -100', "telegram.allowed_chats"),
        ('[telegram]\ntoken = "1:SECRET"\ndata_dir = "x"', '"data_dir"'),
        ('[matrix]\nhomeserver = "http://127.0.0.1:1"', '"user" is missing'),
        ('telegram = "1:SECRET"', "must be a section"),
        ("[console]", "not a chat platform"),
        ("data_dir = 3", "data_dir"),
        ('data_dir = "~nobody-at-all/x"', "data_dir"),
        ('[games]\nwho_may_start = "admin"', 'Did you mean "admins"?'),
        ('[games]\ndefault_rules = ["boklet"]', 'Did you mean "booklet"?'),
        ('[games]\ndefault_rules = ["booklet", "forum"]', "exactly one base"),
        ('[telegram]\ntoken =\u00a0"1:SECRET"', "line 2, column 8). There is a no-break space"),
        ('\u200b[telegram]\ntoken = "1:SECRET"', "zero width space"),
        ('data_dir = "C:\\Users"', "'single' quotes"),
        ('data_dir = "games\\new"', "games\\new has a backslash"),
        ("wording = 'mine\\words.toml'", "mine\\words.toml has a backslash"),
        ('```toml\n[telegram]\ntoken = "1:SECRET"\n```', "Markdown fence"),
        ('Save this:\n\n```toml\ndata_dir = "data"\n```', "Markdown fence"),
        ('data_dir = "data"\n```', "Markdown fence"),
        ('operators = ["12345"]', '"12345" is not the id of an account'),
        ('operators = ["matrix:ann"]', '"matrix:@ann:example.org"'),
        ('operators = ["telegram:-100123"]', '"telegram:12345"'),
        ("operators = [12345]", "operators[0]"),
        ('[games]\noperators = ["telegram:1"]', '"operators"'),
        ('[monitoring]\nlisten = "127.0.0.1:99999"', "127.0.0.1:99999"),
        ('wording = "lost.toml"', "lost.toml"),
        ('data_dir = "é"'.encode("cp1252"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_without_the_secret(content, cause):
    with pytest.raises(Problem, match=re.escape(cause)) as raised:
        load(content)
    assert str(raised.value).startswith("config.toml")
    assert "SECRET" not in str(raised.value)


def test_status_needs_a_sound_file_only_to_find_the_data_folder(admin, monkeypatch):
    Path("config.toml").write_text('data_dir = "games"\nwordng = 1')
    assert "not running" in admin.run("status").out
    Path("config.toml").write_text('data_dir = "games"\n[not TOML')
    assert re.search("not valid TOML.*--data", admin.fails("status"))
    monkeypatch.setenv("SHOTGUN_DIARIES_DATA_DIR", "games")
    assert "not running" in admin.run("status").out
