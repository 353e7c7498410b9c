import pytest

from tests.support.lines import play, pool, refused
from tests.support.story import write


def test_a_number_sets_and_a_signed_number_shifts(party):
    seen = []
    for value in ("7", "+2", "-9", "999"):
        assert "Supplies" in play(party, f"zed: /fix supplies {value}").text
        seen.append(party.campaign.supplies)
    assert seen == [7, 9, 0, 999]


def test_a_result_out_of_range_is_refused_with_the_range(party):
    for words in ("clock -2", "clock 1000", "supplies +997"):
        assert "0 to 999" in refused(party, f"zed: /fix {words}")
    for value in ("0", "7", "-1", "+6"):
        assert "1 to 6" in refused(party, f"zed: /fix fear Rex {value}")


def test_security_needs_a_sanctuary(party):
    assert "no sanctuary" in refused(party, "zed: /fix security 3")


def test_only_the_zm_fixes_numbers_and_truths(party):
    for words in ("clock 2", "supplies 9", "fear Nadia 1", "truth 1 none"):
        assert "Zombie Master" in refused(party, f"ann: /fix {words}")


@pytest.mark.parametrize("roll", ["/risk run", "/shelter"])
def test_the_owner_mends_a_name_or_type_until_their_first_roll(party, roll):
    refused(party, "bob: /fix name Nadia Nell")
    play(party, "ann: /fix name Nadia Nell Voss", "ann: /fix type Nell sneaky", f"ann: {roll}")
    assert party.survivor("Nell").type == "sneaky"
    refused(party, "ann: /fix name Nell Nadia")
    refused(party, "ann: /fix type Nell fast")
    play(party, "zed: /fix type Nell smart")
    assert party.survivor("Nell").type == "clever"


def test_a_mended_name_must_be_free_too(party):
    refused(party, "zed: /fix name Rex JUNE")
    play(party, "zed: /fix name Rex REX")
    assert party.campaign.survivors[1].name == "REX"


def test_a_truth_is_narrowed_or_struck_and_the_others_keep_their_numbers(party):
    play(party, "zed: /set diary_words 0", "ann: /diary truth: one", "bob: /diary truth: two")
    play(party, "zed: /fix truth 2 two, at night", "zed: /fix truth 1 none")
    assert party.state["truths"] == ["two, at night"]
    refused(party, "ann: /risk truth 1")
    assert pool(party, "ann: /risk alone truth 2") == 5


def test_picking_a_numbered_name_does_not_set_its_namesakes_fear(party):
    play(party, "dan: /join fast Rex 2")
    pick = party.say("zed", "/fix fear").choices()[-1]
    party.press("zed", party.press("zed", pick).choices()[0])
    assert [survivor.fear for survivor in party.campaign.survivors] == [1, 1, 1, 2]


def test_a_reworded_truth_is_covered_if_its_new_words_are(party):
    play(party, "zed: /set diary_words 0", "ann: /diary truth: they hate rain")
    for words, is_covered in (("<spoiler>Rex is bitten</spoiler>", True), ("they swim", False)):
        _, heard = write(party, "zed", f"/fix truth 1 {words}")
        assert party.campaign.truths[0].spoiler is is_covered
        spans = (span for sent in heard.sent for span in sent.parcel.text)
        assert not any("bitten" in span.text and "spoiler" not in span.styles for span in spans)


def test_a_sanctuarys_name_cannot_be_covered(party):
    _, heard = write(party, "zed", "/fix sanctuary 4 <spoiler>the mall</spoiler>")
    assert (heard.ok, party.campaign.sanctuary) == (False, None)
