"""A picture goes where its words go, and is erased with them."""

import asyncio

import pytest

from sd_core.ports import Attachment, Undeliverable
from tests.support.bot import eventually
from tests.support.pictures import assert_upright_and_bare, drawing, photo, pictures_in


def shown(heard):
    """The picture that each place was sent."""
    parcels = (sent.parcel for sent in heard.sent)
    return {p.to.partition(":")[2]: p.file.content for p in parcels if p.file}


def stored(bot):
    return bot.store.sql.column("SELECT content FROM pictures")


async def settled(bot):
    await eventually(lambda: not bot.store.held.addresses())
    await bot.delivered()


def files_in(chat, place="#table"):
    return [post.parcel.file for post in chat.posts[place] if post.parcel.file]


@pytest.mark.parametrize(
    ("who", "line", "places"),
    [
        ("zed", "/narrate A map.", ["#table"]),
        ("zed", "/narrate", ["#table"]),
        ("ann", "/say Look.", ["#table"]),
        ("zed", "/whisper Rex: this face", ["bob"]),
        ("zed", "/whisper Rex", ["bob"]),
        ("ann", "/whisper", ["zed"]),
        ("ann", "/diary We found it.", []),
        ("ann", "/diary", []),
        ("zed", "/note the map", []),
        ("zed", "/note", []),
        ("ann", "/sheet", ["#table"]),
    ],
)
def test_a_picture_sent_in_private_goes_where_its_words_go(party, file_of, who, line, places):
    heard = party.say(who, line, room="dm", file=file_of(photo()))
    assert (heard.ok, list(shown(heard))) == (True, places)
    assert "not kept" not in heard.to(who)
    for content in shown(heard).values():
        assert_upright_and_bare(content)


def test_a_list_marks_what_has_a_picture(party, file_of):
    party.say("ann", "/note", room="dm", file=file_of(photo()))
    party.say("ann", "/diary", file=file_of(photo()))
    for line in "/note", "/diary Nadia", "/recap":
        who = "ann" if line == "/note" else "bob"
        assert "🖼" in party.say(who, line, room="dm").to(who)


@pytest.mark.parametrize("line", ["/status", "/sheet Rex", "/diary Rex", "/join", "a map", ""])
def test_no_file_is_dropped_without_a_word(party, file_of, line):
    heard = party.say("ann", line, room="dm", file=file_of(photo()))
    assert "I have not kept that file" in heard.to("ann")


def test_a_picture_alone_waits_for_the_question_of_which_campaign(party, file_of):
    party.say("zed", "/new Other", room="attic")
    first = party.say("zed", "/status").sent[0].parcel.session.partition(".")[0]
    party.say("zed", f"/game {first}", room="dm")
    asked = party.say("zed", "/narrate", room="dm", file=file_of(photo()))
    assert not shown(asked)
    [other] = (each for each in asked.choices("zed") if first not in each)
    assert list(shown(party.press("zed", other, room="dm"))) == ["#attic"]


def test_a_portrait_comes_with_join_and_is_replaced_with_sheet(party, file_of):
    party.say("dan", "/join sneaky Wes", file=file_of(photo()))
    first = shown(party.say("ann", "/sheet Wes"))["#table"]
    assert_upright_and_bare(first)
    party.say("ann", "/sheet Wes", file=file_of(drawing(1)))
    assert shown(party.say("ann", "/sheet Wes"))["#table"] == first
    party.say("dan", "/sheet", file=file_of(drawing(1)))
    assert shown(party.say("ann", "/sheet Wes"))["#table"] != first
    party.say("dan", "/strike")
    assert not shown(party.say("ann", "/sheet Wes"))


def test_a_portrait_does_not_pass_to_whoever_joins_after_an_undo(party, file_of):
    party.say("dan", "/join sneaky Wes")
    party.say("dan", "/sheet", file=file_of(photo()))
    party.say("zed", "/undo")
    party.say("eve", "/join fast Dot")
    assert not shown(party.say("eve", "/sheet"))


@pytest.mark.parametrize("caption", ["/say Look.", "/diary Look.", "Look.", ""])
async def test_only_the_clean_copy_crosses_the_bridge(bridged, red, blue, caption):
    await red.ask("zed", "/set keep all")
    await red.share("ann", "me.jpg", photo(), caption)
    await settled(bridged)
    [file] = files_in(blue)
    assert_upright_and_bare(file.content)
    assert stored(bridged) == [file.content]


async def test_a_long_narration_follows_its_picture_whole(bridged, red, blue):
    await red.share("zed", "map.jpg", photo(), "/narrate " + "word " * 200)
    await settled(bridged)
    assert [bool(post.parcel.file) for post in blue.posts["#table"]] == [True, False, False]
    assert "".join(blue.texts()).count("word") == 200


async def test_a_reply_takes_ones_own_picture_and_keep_takes_anyones(bridged, red):
    red.files["a"] = photo()
    file, ann = Attachment("image", "a.jpg", "a"), red._from("ann", "#table")["sender"]
    reply = {"reply_to": "earlier", "reply_to_sender": ann, "replied_attachment": file}
    await red.ask("zed", "/narrate She draws.", **reply)
    assert not stored(bridged)
    await red.ask("zed", "/keep", **reply)
    assert len(stored(bridged)) == 1
    assert (await red.ask("ann", "/say Mine.", **reply)).parcel.file
    assert len(stored(bridged)) == 1


async def test_a_sticker_is_not_kept_with_talk(bridged, red):
    await red.ask("zed", "/set keep all")
    red.files["a"] = photo()
    await red.say("ann", "", attachment=Attachment("image", "a.webp", "a", sticker=True))
    await settled(bridged)
    assert not stored(bridged)


async def test_a_covered_picture_stays_covered(bridged, red, blue):
    red.files["a"] = photo()
    await red.ask("ann", "/say Look.", attachment=Attachment("image", "a.jpg", "a", spoiler=True))
    await settled(bridged)
    assert [file.spoiler for file in files_in(blue)] == [True]


async def test_a_picture_that_cannot_be_fetched_is_said_to_be_missing(bridged, red, blue):
    red.faults["download"] = Undeliverable()
    await red.share("zed", "map.jpg", photo(), "/narrate The map.")
    await settled(bridged)
    assert "missing" in red.texts()[0]
    assert blue.texts()[0].startswith("ZM: The map.")


async def test_words_arrive_where_the_platform_refuses_their_picture(bridged, red, blue):
    async def refuse_files(parcel, send=blue.send):
        if parcel.file:
            raise Undeliverable
        return await send(parcel)

    blue.send = refuse_files
    await red.share("zed", "map.jpg", photo(), "/narrate The map.")
    await settled(bridged)
    assert "The map." in blue.texts()[0]
    assert "picture is missing" in blue.texts()[0]


async def test_talk_does_not_overtake_its_writers_picture(bridged, red, blue):
    await red.ask("zed", "/set keep all")
    red.faults["download"] = arrives = asyncio.Event()
    await red.share("ann", "me.jpg", photo(), "First.")
    await red.say("ann", "Second.")
    arrives.set()
    await settled(bridged)
    assert blue.texts()[-2:] == ["Ann (Nadia): First.", "Ann (Nadia): Second."]


@pytest.mark.parametrize("way", ["strike", "delete", "forgetme"])
async def test_an_erased_picture_is_gone_from_the_disk_and_is_never_sent(bridged, red, blue, way):
    blue.held.add("#table")
    ref = await red.share("ann", "me.png", drawing(1, (300, 200)), "/say Look.")
    [content] = await eventually(lambda: stored(bridged))

    def is_on_disk():
        files = [each.read_bytes() for each in bridged.data_dir.iterdir() if each.is_file()]
        pieces = [content[at : at + 40] for at in range(1000, len(content) - 40, 1000)]
        return any(piece in file for piece in pieces for file in files)

    assert is_on_disk()
    if way == "strike":
        await red.ask("ann", "/strike")
    elif way == "delete":
        await red.remove(ref)
    else:
        question = await red.ask("ann", "/forgetme", "dm")
        await red.press("ann", question, question.parcel.buttons[0].command, "dm")
    await eventually(lambda: not is_on_disk())
    blue.held.clear()
    await settled(bridged)
    assert not files_in(blue)


async def test_a_picture_that_two_entries_show_is_stored_once_until_both_are_struck(bridged, red):
    for _ in range(2):
        await red.share("ann", "me.jpg", photo(), "/say Look.")
    await settled(bridged)
    for left in 1, 1, 0:
        assert len(stored(bridged)) == left
        await red.ask("ann", "/strike")


async def test_a_page_that_replaces_its_draft_takes_the_picture_over(bridged, red):
    await red.ask("zed", "/set diary_words 4")
    await red.share("ann", "me.jpg", photo(), "/diary Rain.")
    await red.ask("ann", "/diary Rain, and then more rain.")
    assert bridged.store.sql.column("SELECT kind FROM history WHERE picture NOTNULL") == [
        "DiaryWritten"
    ]
    await red.ask("ann", "/strike")
    assert not stored(bridged)


def test_a_note_that_is_told_shows_its_picture_to_the_table(party, file_of):
    party.say("zed", "/note The map.", room="dm", file=file_of(photo()))
    assert_upright_and_bare(shown(party.say("zed", "/note tell 1", room="dm"))["#table"])


@pytest.mark.parametrize("line", ["/cast Okafor", "/cast Okafor: she lies"])
def test_the_table_sees_a_portrait_in_the_cast_only_once_they_have_spoken(party, file_of, line):
    def seen():
        asked = [party.say("ann", each) for each in ("/cast Okafor", "/recap", "/story")]
        return (
            bool(shown(asked[0])),
            "Okafor" in asked[1].text,
            pictures_in(shown(asked[2])["#table"]),
        )

    prepared = party.say("zed", line, room="dm", file=file_of(photo()))
    assert [sent.parcel.to for sent in prepared.sent] == ["test:zed"]
    portrait = shown(party.say("zed", "/cast Okafor", room="dm"))["zed"]
    assert seen() == (False, False, [])
    party.say("zed", "/say Okafor: Who sent you?")
    assert seen() == (True, True, [portrait])
    party.say("zed", "/strike")
    party.say("zed", "/finish")
    assert seen() == (False, False, [])


@pytest.mark.parametrize(
    ("who", "line", "has_it"),
    [("zed", "/npc sneaky Okafor", True), ("dan", "/join sneaky Okafor", False)],
)
def test_a_portrait_follows_someone_of_the_cast_into_the_party(party, file_of, who, line, has_it):
    party.say("zed", "/cast Okafor", room="dm", file=file_of(photo()))
    party.say("zed", "/say Okafor: Who sent you?")
    assert party.say(who, line).ok
    assert bool(shown(party.say("ann", "/sheet Okafor"))) == has_it
    assert len(pictures_in(shown(party.say("ann", "/story"))["#table"])) == has_it


def test_the_portrait_of_an_npc_who_never_spoke_in_the_cast_stays_hidden(party, file_of):
    party.say("zed", "/cast Okafor", room="dm", file=file_of(photo()))
    party.say("zed", "/npc sneaky Okafor")
    assert not shown(party.say("zed", "/sheet Okafor"))
    assert not pictures_in(shown(party.say("zed", "/story"))["#table"])


def test_the_next_session_recalls_no_empty_line_for_a_picture(party, file_of):
    party.say("zed", "/narrate", file=file_of(photo()))
    party.say("zed", "/narrate A map.")
    party.say("zed", "/end")
    recalled = party.say("zed", "/begin").text
    assert (recalled.count("ZM:"), "ZM: A map." in recalled) == (1, True)


def test_a_picture_that_awaits_its_command_gets_only_the_hint(party, file_of):
    answer = party.say("zed", "", room="dm", file=file_of(photo())).to("zed")
    assert "/cast" in answer
    assert "What you can do now" not in answer
