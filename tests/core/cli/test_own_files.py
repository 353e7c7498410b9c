"""No command writes over a file that the bot keeps, or is configured by."""

from pathlib import Path

import pytest

WRITERS = {
    "story": lambda campaign, file: ("story", campaign, "--output", file),
    "export": lambda campaign, file: ("export", campaign, file),
    "backup": lambda campaign, file: ("backup", file),
}
MADE = (
    "data/lock",
    "data/matrix/keys.db",
    "data/games.format-1.sqlite3",
    "data/replaced-2026-01-01-x/games.sqlite3",
    "languages/fr/phrases.toml",
    "words.toml",
    "logo.png",
    "token",
)
KEPT = (*MADE, "config.toml", "data/games.sqlite3", "data/games.sqlite3-wal", "data/in-progress")
NOT_YET_MADE = (
    "data/games.sqlite3-journal",
    "data/status.sock",
    "data/matrix/login.json",
    "data/telegram",
    "data/games.format-2.sqlite3",
)


@pytest.fixture
def furnished(campaign, monkeypatch):
    for file in map(Path, MADE):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("# Kept.\n")
    Path("config.toml").write_text('wording = "words.toml"\n[matrix]\navatar = "logo.png"\n')
    monkeypatch.setenv("SHOTGUN_DIARIES_TELEGRAM_TOKEN_FILE", "token")


@pytest.fixture(params=WRITERS)
def writing(request, campaign, furnished):
    return lambda file: WRITERS[request.param](campaign, file)


def test_a_kept_file_is_refused_by_its_name_and_through_any_link(admin, writing):
    for number, file in enumerate(map(Path, KEPT)):
        before = file.read_bytes()
        (soft := Path(f"soft-{number}")).symlink_to(file)
        (hard := Path(f"hard-{number}")).hardlink_to(file)
        for name in (file, soft, hard):
            assert "kept. Name another file" in admin.fails(*writing(name))
        assert file.read_bytes() == before


def test_so_is_a_name_that_the_bot_will_need(admin, writing):
    Path("alias").symlink_to("data")
    for file in NOT_YET_MADE:
        for name in (file, file.replace("data", "alias"), f"languages/../{file}"):
            assert "kept. Name another file" in admin.fails(*writing(name))
        assert not Path(file).exists()


def test_any_other_name_in_the_data_folder_is_written_and_written_again(admin, writing):
    Path("data/backups").mkdir()
    for file in ("data/backup.sqlite3", "data/backups/games.sqlite3", "data/matrix.json") * 2:
        admin.ok(*writing(file))
        assert Path(file).stat().st_size


def test_a_database_that_is_a_link_has_its_log_beside_its_target(admin, played, campaign):
    played.close()
    Path("data/games.sqlite3").rename("big.db")
    Path("data/games.sqlite3").symlink_to("../big.db")
    for file in ("big.db", "big.db-wal"):
        assert "games are kept" in admin.fails("story", campaign, "--output", file)


def test_a_broken_configuration_is_kept_and_does_not_prevent_a_backup(admin, campaign):
    Path("config.toml").write_text("[broken")
    admin.ok("backup", "b", "--data", "data")
    assert "configuration is kept" in admin.fails("backup", "config.toml", "--data", "data")


def test_init_writes_no_configuration_among_them(admin, furnished):
    assert "kept" in admin.fails("init", "--config", "data/matrix/login.json")
