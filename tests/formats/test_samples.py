"""What any released format stored can still be opened and played on."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from sd_core.runtime.store import Store
from sd_core.runtime.store.database import FORMAT
from sd_core.testing import Table
from tests.formats.make_sample import TIME
from tests.plugins.director.sitting import Sitting
from tests.support.privacy import found_in

SAMPLES = [Path(__file__).with_name(f"format-{number}") for number in range(1, FORMAT + 1)]


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name)
def sample(request, monkeypatch):
    """The time is an hour after it was made, so its vote is still open."""
    monkeypatch.setattr("time.time", lambda: TIME + 3600)
    return request.param


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """Each sample's export is imported once, into a folder under this."""
    return tmp_path_factory.mktemp("imported")


@pytest.fixture(params=["data", "export"])
def table(request, sample, imported, tmp_path, admin):
    if request.param == "data":
        shutil.copytree(sample / "data", tmp_path / "data")
    else:
        if not (folder := imported / sample.name).exists():
            admin.ok("import", sample / "export.json", "--data", folder)
        shutil.copytree(folder, tmp_path / "data")
    with closing(Table(tmp_path / "data")) as table:
        if request.param == "export":
            [link] = table.say("zed", "/link", room="dm").choices("zed")
            table.say("zed", link)
        table.say("zed", "/status")
        yield table


def test_the_campaign_stands_as_it_was_left(table):
    campaign, state = table.campaign, table.state
    assert campaign.title == "Le Long Hiver à Zoë"
    assert campaign.rules == ["forum", "infection", "survivor-zombies", "gunfire"]
    assert campaign.settings == {"erosion": 2, "diary_words": 0}
    assert (state["zm"], state["session"], state["clock"], state["supplies"]) == ("zed", 2, 1, 7)
    assert state["truths"] == ["June can set a bone"]
    assert {
        name: (each["player"], each["status"], each["gear"], each["infected"])
        for name, each in state["survivors"].items()
    } == {
        "Nadia Voss": ("ann", "alive", ["gun"], False),
        "Rex": ("bob", "zombie", [], False),
        "Zoë": ("cat", "alive", [], True),
    }


def test_the_secret_is_still_one(table):
    assert "infected" in table.say("cat", "/sheet", room="dm").to("cat")
    assert "infected" not in table.say("cat", "/sheet").text + table.say("cat", "/recap").text


def test_the_open_vote_can_be_finished(table):
    assert table.say("cat", "/yes", dice=[6] * 8).outcome == "success"
    assert table.campaign.sanctuary.name == "the depot"


def test_the_bite_and_the_power_still_wait_for_their_duel(table):
    duel = table.say("ann", "/risk run", dice=[1] * 11 + [6])
    assert (duel.outcome, len(duel.dice)) == ("failure", 12)


def test_undo_goes_back_past_the_secret_and_keeps_it(table):
    table.say("zed", "/undo")
    assert table.campaign.supplies == 4
    assert table.state["survivors"]["Zoë"]["infected"]


def test_the_history_keeps_its_dice_and_its_void_roll(table, tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        history = list(store.history.everything(table.campaign.id))
    risks = [(entry.dice, entry.void) for entry in history if entry.kind == "RiskTaken"]
    assert risks == [((1, 6, 2, 3), False), ((1, 2, 3, 4), True)]


def test_the_data_folder_keeps_its_link_and_its_waiting_letter(sample, tmp_path):
    shutil.copytree(sample / "data", tmp_path / "data")
    with closing(Table(tmp_path / "data")) as table:
        heard = table.say("ann", "/say Quiet, now.")
    assert "Quiet, now." in heard.to("#attic")
    assert "infected" in heard.to("cat")


@pytest.mark.parametrize("sample", SAMPLES[1:], indirect=True, ids=lambda path: path.name)
class TestSinceFormat2:
    def test_notes_and_lines_are_kept(self, table):
        assert "The mayor has the key." in table.say("zed", "/note", room="dm").to("zed")
        assert "spiders" in table.say("ann", "/lines").text

    def test_the_book_has_the_talk_and_at_the_end_the_sealed_page_and_the_whisper(self, table):
        def book():
            [sent] = (each for each in table.say("ann", "/story md").sent if each.parcel.file)
            return sent.parcel.file.content.decode()

        secrets = ("I hid the scratch", "You know that face")
        assert "The rain had stopped by dawn" in book()
        assert not any(secret in book() for secret in secrets)
        table.say("zed", "/finish")
        assert all(secret in book() for secret in secrets)

    def test_a_solo_game_goes_on_in_its_language(self, sample, tmp_path):
        shutil.copytree(sample / "data", tmp_path / "data")
        with closing(Table(tmp_path / "data")) as table:
            approach = table.say("eva", "/escena", room="dm").choices("eva")[0]
            assert approach.startswith("/take ")
            assert table.press("eva", approach, room="dm").ok
            game = Sitting(table, "dm", player="eva")
            game.say("eva", "/escena")
            game.play_until(lambda: game.is_over)


@pytest.mark.parametrize(
    ("who", "traces"),
    [
        (
            "ann",
            ["test:ann", "@ann", '"ann"', "cover the door", "set a bone", "We made it", "rain had"],
        ),
        ("zed", ["test:zed", "@zed", '"zed"', "Long Hiver", "the stairs", "mayor", "that face"]),
    ],
)
def test_someone_can_be_forgotten_from_it(table, tmp_path, who, traces):
    assert found_in(tmp_path / "data", *traces)[3:]
    table.say(who, "/forgetme", room="dm")
    table.say(who, "1", room="dm")
    assert found_in(tmp_path / "data", *traces) == []
    assert table.say("bob", "/story").ok
