"""Lines that someone who has not read the manual tries first."""

import pytest

from tests.support.lines import play, refused


@pytest.mark.parametrize(
    ("line", "name"),
    [("/join Tom", "Tom"), ("/join medic Doc Lee", "Doc Lee"), ("/join old tom", "old tom")],
)
def test_a_type_that_is_picked_afterwards_keeps_the_name(party, line, name):
    assert f"Which type is “{name}”?" in refused(party, f"dan: {line}")
    assert not party.press("eve", f"/join sneaky {name}").ok
    assert party.press("dan", f"/join sneaky {name}").ok
    assert party.survivor(name).type == "sneaky"


def test_an_npcs_name_is_kept_too(party):
    refused(party, "zed: /npc Okafor")
    assert "Okafor joins: Strong" in party.press("zed", "/npc strong Okafor").text


def test_joining_again_as_the_same_type_offers_the_new_name(party):
    play(party, "dan: /join clever")
    refused(party, "dan: /join clever Dr. Patel")
    assert "Dr. Patel (was dan)" in party.press("dan", "/fix name dan: Dr. Patel").text
    assert party.say("dan", "/join fast Tom").choices() == []


def test_a_player_with_one_survivor_need_not_name_them_in_a_fix(party):
    play(party, "ann: /fix name Dr. Patel", "ann: /fix type sneaky")
    assert party.survivor("Dr. Patel").type == "sneaky"
    refused(party, "ann: /fix name Rex Tom")
    refused(party, "zed: /fix name Tom")


@pytest.mark.parametrize(
    "field", ["Archetype: The Clever One", "Type: Clever (an engineer)", "Class: clever"]
)
def test_a_sheet_that_names_one_type_is_read(party, field):
    play(party, f"dan: /join\nName: Mara\n{field}")
    assert party.survivor("Mara").type == "clever"


def test_a_sheet_that_names_two_types_is_refused(party):
    assert "line 2" in refused(party, "dan: /join\nName: Mara\nType: clever or sneaky")


@pytest.mark.parametrize("line", ["/kill Rex eaten by the door", "/call the pharmacy: hide"])
def test_an_ordinary_word_is_not_taken_for_a_misspelt_name(party, line):
    play(party, "dan: /join clever Dr. Patel")
    heard = party.say("zed", line)
    assert not heard.ok
    assert "Patel" not in heard.text + "".join(heard.choices())


@pytest.mark.parametrize("who", ["all", "everyone", "the pharmacy"])
def test_regroup_takes_everyone_or_a_groups_name(party, who):
    play(party, "zed: /split Rex, June: the pharmacy", f"zed: /regroup {who}")
    assert len({each.group for each in party.campaign.survivors}) == 1


@pytest.mark.parametrize(
    ("code", "typed", "place"),
    [
        ("en", "in the library", "the library"),
        ("en", "Inside Out Café", "Inside Out Café"),
        ("es", "en la biblioteca", "la biblioteca"),
        ("de", "im Keller", "Keller"),
        ("de", "in der Mühle", "in der Mühle"),
    ],
)
def test_a_sanctuarys_name_does_not_start_with_a_preposition(party, code, typed, place):
    play(party, f"zed: /language {code}")
    party.say("ann", f"/shelter {typed}", dice=[6] * 12)
    assert party.campaign.sanctuary.name == place


def test_nor_does_that_of_one_that_is_proposed(forum):
    assert "shelter in the mill." in play(forum, "ann: /shelter at the mill").text
