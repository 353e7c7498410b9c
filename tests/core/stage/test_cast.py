"""People outside the party."""

import pytest

from tests.support.privacy import begin, dm, everything, found_in
from tests.support.story import edit, story, write


@pytest.fixture
def ready(road):
    heard = dm(road, "zed", "/cast Dr Okafor: she lies about the boat")
    assert (heard.ok, heard.text) == (True, "")
    return road


def test_a_voice_is_one_input_and_never_counts(road):
    before = road.state
    assert dm(road, "zed", "/say as Radio: Anyone there?").text.startswith("Radio: Anyone there?")
    assert road.state == before
    assert "2 companions" in road.say("ann", "/odds").text
    assert road.say("zed", "/fear Radio").ok is False
    assert "Radio" in road.say("ann", "/cast").text


def test_a_new_name_without_as_is_asked_about_once(road):
    heard = dm(road, "zed", "/say Radio: Hello?")
    assert heard.text == ""
    assert "Radio: Hello?" in road.press("zed", "/say as Radio: Hello?", room="dm").text
    assert "Radio: Again." in dm(road, "zed", "/say radio: Again.").text


@pytest.mark.parametrize(
    "line",
    [
        "Dr Okafor: Who?",
        "okafor: Who?",
        "as Dr Okafor: Who?",
        "as dr okafor Who?",
        "As Dr. Okafor:Who?",
        "**Okafor:** Who?",
    ],
)
def test_a_prepared_one_is_met_when_they_first_speak(ready, line):
    assert dm(ready, "zed", f"/say {line}").text.startswith("Dr Okafor: Who?")
    assert "Dr Okafor" in ready.say("ann", "/cast").text
    assert dm(ready, "zed", "/cast").to("zed").count("Okafor") == 1


def test_a_part_of_a_hidden_name_after_as_does_not_give_the_rest_away(ready):
    assert "Okafor" not in everything(ready.say("zed", "/say as Dr: Next, please."))


def test_a_new_name_that_starts_like_a_survivors_is_not_theirs(road):
    road.say("zed", "/npc helpless Old Tom")
    assert "Old Man: Go." in dm(road, "zed", "/say as Old Man: Go.").text
    assert "Old Tom: No." in dm(road, "zed", "/say Tom: No.").text
    assert "Old Tom: At 10:30." in dm(road, "zed", "/say At 10:30.").text


def test_a_player_speaks_for_nobody_else(ready):
    assert "Nadia: as Radio: hi" in ready.say("ann", "/say as Radio: hi").text
    assert "nobody yet" in ready.say("ann", "/cast").text


@pytest.mark.parametrize(("who", "room"), [("ann", "table"), ("ann", "dm"), ("zed", "table")])
@pytest.mark.parametrize(
    "line",
    ["/cast N", "/cast N: x", "/cast remove N", "/sheet N", "/call N", "/kill N", "/diary N"],
)
def test_a_hidden_name_gets_the_answer_of_an_unknown_one(ready, who, room, line):
    def answer(name):
        heard = ready.say(who, line.replace("N", name), room=room)
        said = heard.to(who if room == "dm" else "#table")
        return heard.ok, f"{said} {heard.choices()}".replace(name, "N")

    assert answer("Okafor") == answer("Zubair") == answer("Okafro")


def test_the_table_never_reads_a_note_nor_of_someone_never_met(ready):
    dm(ready, "zed", "/cast Ferryman: he waits")
    dm(ready, "zed", "/say Okafor: Who sent you?")
    assert "the boat" in dm(ready, "zed", "/cast Okafor").to("zed")
    ready.say("zed", "/finish")
    for who, room in ("zed", "table"), ("ann", "table"), ("ann", "dm"):
        for line in "/cast", "/cast Okafor", "/recap", "/story", "/story md":
            told = everything(ready.say(who, line, room=room))
            assert "the boat" not in told
            assert "Ferryman" not in told


def test_the_next_zm_gets_the_cast(ready):
    ready.say("zed", "/zm @ann")
    assert "the boat" in dm(ready, "ann", "/cast").to("ann")
    assert "Okafor" not in dm(ready, "zed", "/cast").to("zed")


def test_npc_makes_a_party_member_of_one_of_the_cast(road):
    road.say("zed", "/say as Theo: Take me along.")
    assert road.say("zed", "/npc sneaky Theo").ok
    assert "3 companions" in road.say("ann", "/odds").text
    assert "Theo" not in road.say("ann", "/cast").text
    assert "party member" in road.say("zed", "/help npc").text


def test_the_zms_talk_may_be_in_a_known_voice(ready):
    ready.say("zed", "Dr Okafor: Who sent you?")
    ready.say("zed", "Warning: the ice is thin.")
    book = story(ready, "md")
    assert "**Dr Okafor:** " in book
    assert "\nWarning: the ice is thin." in book


def test_an_edit_keeps_the_voice(road):
    said, _ = write(road, "zed", "/say as Radio: Stay of the bridges.")
    edit(road, said, "/say as Radio: Stay off the bridges.")
    assert "Stay of the" not in story(road, "md")
    assert "**Radio:** “Stay off" in story(road, "md")
    assert "as Radio" not in story(road, "md")


def test_someone_leaves_the_cast_with_their_last_struck_words(road):
    first, _ = write(road, "zed", "/say as Quokka: one")
    second, _ = write(road, "zed", "/say Quokka: two")
    write(road, "zed", "/strike", to=first)
    assert "Quokka" in road.say("ann", "/cast").text
    write(road, "zed", "/strike", to=second)
    assert "Quokka" not in road.say("ann", "/cast").text + story(road)


def test_a_note_is_struck_or_removed(road):
    note, _ = write(road, "zed", "/cast Quokka: one", room="dm")
    dm(road, "zed", "/cast Wombat: two")
    write(road, "zed", "/strike", room="dm", to=note)
    dm(road, "zed", "/cast remove wombat")
    assert "nobody yet" in dm(road, "zed", "/cast").to("zed")


def test_forgetting_the_zm_erases_the_cast(road, data):
    dm(road, "zed", "/cast Quokka1: quokka2")
    dm(road, "zed", "/cast Quokka3: quokka4")
    dm(road, "zed", "/say Quokka1: quokka5")
    assert found_in(data, "Quokka", "quokka") == ["Quokka", "quokka"]
    dm(road, "zed", "/forgetme")
    dm(road, "zed", "1")
    road.wait("1h")
    assert found_in(data, "Quokka", "quokka") == []


@pytest.mark.parametrize("line", ["/cast Okafor: she lies", "/say as Okafor: Who?"])
def test_a_zm_of_two_campaigns_is_asked_which(road, line):
    begin(road, "attic", "High Rise", dan="fast Kim")
    heard = dm(road, "zed", line)
    assert [each.split()[0] for each in heard.choices("zed")] == ["/game", "/game"]
    assert heard.text == heard.to("#attic") == ""
