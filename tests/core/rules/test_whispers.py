import pytest

from tests.support.lines import play, refused
from tests.support.story import edit, story, write


def test_a_whisper_can_be_edited_and_struck_unseen_by_the_table(party):
    first, _ = write(party, "zed", "/whisper Rex: the mayor", room="dm")
    second, _ = write(party, "ann", "/whisper the morphine", room="dm")
    _, third = write(party, "cat", "/whisper the boat", room="dm")
    edited = edit(party, first, "/whisper Rex: the priest")
    assert {sent.parcel.to for sent in edited.sent} == {"test:zed", "test:bob"}
    assert "the priest" in edited.to("bob")
    assert write(party, "ann", "/strike", room="dm", to=second)[1].ok
    struck = party.say("zed", "/strike", room="dm", reply_to=third)
    assert (struck.ok, struck.text) == (True, "")
    play(party, "zed: /finish")
    book = story(party, "md")
    assert "whispers to Rex:** the priest" in book
    assert not any(word in book for word in ("mayor", "morphine", "boat"))


@pytest.mark.parametrize("start", ["Rex:", "rex", "Rex,", "Rex -"])
def test_the_name_needs_no_colon(party, start):
    heard = play(party, f"zed: /whisper {start} you know him", room="dm")
    assert "to Rex: you know him" in heard.to("bob")


@pytest.mark.parametrize(
    ("text", "reader"), [("good", "ann"), ("Rex lies", "ann"), ("Rex: run", "bob")]
)
def test_a_reply_whispers_back_unless_a_name_has_its_colon(party, text, reader):
    whispered = play(party, "ann: /whisper I doubt him", room="dm")
    heard = party.say("zed", f"/whisper {text}", room="dm", reply_to=whispered)
    assert {sent.parcel.to for sent in heard.sent} == {"test:zed", f"test:{reader}"}
    assert text in heard.to(reader)


def test_what_would_reach_nobody_or_someone_else_says_how_to_whisper(party):
    assert "/whisper NAME: TEXT" in refused(party, "zed: /whisper good", room="dm")
    assert "Only the ZM" in refused(party, "ann: /whisper Rex: psst", room="dm")
    heard = party.say("ann", "he is my brother", room="dm")
    assert ("/whisper TEXT" in heard.to("ann"), len(heard.sent)) == (True, 1)


def test_only_the_first_whisper_between_two_says_that_the_book_opens_it(party):
    lines = "zed: /whisper Rex: a", "bob: /whisper b", "ann: /whisper c"
    told = ["book" in play(party, line, room="dm").to("zed") for line in lines]
    assert told == [True, False, True]
