"""Pictures in the book, in exports and in backups."""

import json
import sqlite3
from base64 import b64decode
from contextlib import closing
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from sd_core.testing import Table
from tests.support.pictures import assert_upright_and_bare, drawing, photo, pictures_in


def book(table, options=""):
    return table.say("zed", f"/story {options}").sent[-1].parcel.file.content


@pytest.fixture
def campaign(admin, file_of):
    with closing(Table(Path("data"))) as table:
        table.begin(ann="fast Nadia")
        table.say("ann", "/say Look.", file=file_of(photo()))
        return table.campaign.id


def stored(folder="data"):
    with closing(sqlite3.connect(f"{folder}/games.sqlite3")) as database:
        return [content for [content] in database.execute("SELECT content FROM pictures")]


@pytest.mark.parametrize("options", ["", "md", "prose"])
def test_the_book_has_each_picture_once_it_is_no_secret(party, file_of, options):
    lines = [
        ("zed", "/narrate", "table"),
        ("ann", "/say", "table"),
        ("ann", "/diary We found it.", "table"),
        ("ann", "/sheet", "table"),
        ("bob", "/diary Nobody knows.", "dm"),
        ("zed", "/whisper Rex: this face", "dm"),
        ("zed", "/note the map", "dm"),
    ]
    for width, (who, line, room) in enumerate(lines, start=20):
        party.say(who, line, room=room, file=file_of(drawing(1, (width, 20))))
    assert len(set(pictures_in(book(party, options)))) == 4
    party.say("zed", "/finish")
    assert len(set(pictures_in(book(party, options)))) == 6


def test_markdown_shows_the_picture_above_its_words(party, file_of):
    party.say("zed", "/narrate The map.", file=file_of(photo()))
    page = MarkdownIt().render(book(party, "md").decode())
    [picture] = pictures_in(page.partition("The map.")[0].encode())
    assert_upright_and_bare(picture)


def test_an_undone_page_takes_its_picture_out_of_the_book(party, file_of):
    party.say("ann", "/diary We found it.", file=file_of(photo()))
    party.say("zed", "/undo")
    assert not pictures_in(book(party))


def test_an_export_brings_its_pictures_along(admin, campaign):
    admin.ok("export", campaign, "game.json", "--data", "data")
    admin.ok("import", "game.json", "--data", "new")
    admin.ok("story", campaign, "--output", "book.html", "--data", "new")
    assert pictures_in(Path("book.html").read_bytes()) == stored() != []


@pytest.mark.parametrize("jpeg", ["AAAA", "not base64", 5])
def test_an_export_with_a_damaged_picture_is_refused(admin, campaign, jpeg):
    admin.ok("export", campaign, file := Path("game.json"), "--data", "data")
    tables = json.loads(file.read_text())
    tables["pictures"]["1"]["jpeg"] = jpeg
    file.write_text(json.dumps(tables))
    assert "pictures[0]" in admin.fails("import", file, "--data", "new")


def test_forget_erases_the_pictures_and_a_backup_brings_them_back(admin, campaign):
    [picture] = stored()
    admin.ok("backup", "saved", "--data", "data")
    admin.ok("forget", campaign, "--data", "data", typing="y\n")
    assert b"JFIF" not in b"".join(map(Path.read_bytes, Path("data").glob("games*")))
    assert not stored()
    admin.ok("restore", "saved", "--data", "new")
    assert stored("new") == [picture]


def test_the_book_says_that_a_damaged_picture_is_missing(admin, campaign):
    with closing(sqlite3.connect("data/games.sqlite3")) as database, database:
        database.execute("UPDATE pictures SET content = x'ffd8'")
    admin.ok("story", campaign, "--output", "book.html", "--data", "data")
    assert "A picture is missing here." in Path("book.html").read_text()


def test_a_script_attaches_a_file_and_json_gives_it_in_base64(admin, file_of):
    script = Path("script.txt")
    script.write_text(f"zed: /new\n@file {file_of(photo(), 'a map.jpg')}\nzed (dm): /narrate Here.")
    last = json.loads(admin.ok("play", script, "--json").splitlines()[-1])
    [file] = (message["file"] for message in last["messages"] if "file" in message)
    assert file.keys() == {"name", "base64"}
    assert_upright_and_bare(b64decode(file["base64"]))
    script.write_text("@file nowhere.png")
    assert 'Line 1: there is no file "nowhere.png"' in admin.fails("play", script)


@pytest.mark.parametrize("dropped", ["'a map.jpg'", r"a\ map.jpg"])
def test_a_file_is_found_as_a_terminal_spells_one_that_is_dropped(admin, dropped):
    Path("a map.jpg").write_bytes(photo())
    Path("script.txt").write_text(f"zed: /new\n@file {dropped}\nzed (dm): /narrate Here.")
    assert "(picture.jpg)" in admin.ok("play", "script.txt")


def test_a_recap_has_a_voices_words_and_not_its_bookkeeping(party, file_of):
    party.say("zed", "/cast Okafor: she lies", room="dm", file=file_of(photo()))
    party.say("zed", "/say as Okafor: Hello")
    recap = party.say("ann", "/recap").text
    assert [line for line in recap.splitlines() if "Okafor" in line] == ["• Okafor: Hello"]
