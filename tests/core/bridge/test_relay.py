import pytest

from sd_core.ports import Span, Style, Undeliverable

pytestmark = pytest.mark.usefixtures("bridged")


async def test_talk_crosses_under_its_authors_and_survivors_name(bridged, red, blue):
    await red.say("ann", "Hello")
    await blue.say("guest", "Hi")
    await bridged.delivered()
    assert (blue.texts(), red.texts()) == (["Ann (Nadia): Hello"], ["Guest: Hi"])


async def test_talk_reaches_every_other_room_on_any_platform(bridged, red, blue):
    await bridged.link(red, "#attic")
    await red.say("ann", "Hello")
    await bridged.delivered()
    assert blue.texts()[-1] == red.texts("#attic")[-1] == "Ann (Nadia): Hello"
    assert "Hello" not in "".join(red.texts())


async def test_a_game_reply_reaches_every_room_with_its_choices(bridged, red, blue):
    reply = await red.ask("ann", "/risk run")
    await bridged.delivered()
    [copy] = blue.posts["#table"]
    assert (copy.text, copy.parcel.buttons) == (reply.text, reply.parcel.buttons)
    assert not copy.parcel.relayed


async def test_a_choice_is_used_up_in_every_room_at_once(bridged, red, blue):
    await blue.ask("zee", (await red.ask("zed", "/iam", "dm")).parcel.buttons[0].command, "dm")
    await red.ask("zed", "/rules off infection")
    bridged.dice(*[1] * 9)
    reply = await red.ask("ann", "/risk run")
    await bridged.delivered()
    command = reply.parcel.buttons[0].command
    await blue.press("zee", blue.posts["#table"][-1], command)
    await red.press("zed", reply, command)
    assert (blue.accepted, red.accepted) == (True, False)


@pytest.mark.parametrize("line", ["/help", "/status", "/odds", "/sheet", "/tick", "/rules"])
async def test_answers_and_refusals_stay_in_the_room_that_asked(bridged, red, blue, line):
    await red.ask("ann", line)
    await bridged.delivered()
    assert blue.texts() == []


async def test_direct_messages_never_cross(bridged, red, blue):
    await red.say("ann", "I was bitten", "dm")
    await bridged.delivered()
    assert red.texts() == blue.texts() == []


async def test_with_relay_off_only_the_game_crosses(bridged, red, blue):
    before = await red.say("ann", "before")
    await red.ask("zed", "/set relay off")
    await red.say("ann", "private")
    await red.change("ann", before, "private")
    await red.ask("ann", "/risk run")
    await bridged.delivered()
    assert "private" not in "".join(blue.texts())
    assert "Nadia" in blue.texts()[-1]


async def test_a_kicked_players_talk_does_not_cross(bridged, red, blue):
    await red.ask("zed", "/kick @ann")
    await red.say("ann", "spam")
    await bridged.delivered()
    assert "spam" not in "".join(blue.texts())


async def test_formatting_crosses_but_no_mention_and_no_command(bridged, red, blue):
    bold, link = Span("run", frozenset({Style.BOLD})), Span("map", link="https://example.org/")
    live = Span("Bob", mention="blue:bob"), Span("/finish", frozenset({Style.COMMAND}))
    await red.say("ann", (Span("🧟 **"), bold, link, *live))
    await bridged.delivered()
    [post] = blue.posts["#table"]
    assert post.parcel.text[1:] == (Span(" 🧟 **"), bold, link, Span("Bob/finish"))


async def test_a_forwarded_command_crosses_as_text_and_runs_nowhere(bridged, red, blue):
    await red.say("zed", "/finish", inert=True)
    await bridged.delivered()
    assert blue.texts() == ["Zed: /finish"]
    assert bridged.state("blue:#table")["phase"] == "playing"


async def test_replies_find_their_message_both_ways_after_a_restart(bridged, red, blue):
    question = await red.say("ann", "Ready?")
    await bridged.delivered()
    await bridged.restart()
    answer = await blue.say("bob", "Yes", reply_to=blue.posts["#table"][0].ref)
    await bridged.delivered()
    assert red.posts["#table"][0].parcel.reply_to == question
    await red.say("ann", "Go", reply_to=red.posts["#table"][0].ref)
    await bridged.delivered()
    assert blue.posts["#table"][1].parcel.reply_to == answer


async def test_a_reply_to_the_referee_finds_the_other_rooms_copy(bridged, red, blue):
    roll = await red.ask("ann", "/risk run")
    await red.say("ann", "I stumble", reply_to=roll.ref)
    await bridged.delivered()
    copy, talk = blue.posts["#table"]
    assert talk.parcel.reply_to == copy.ref


async def test_an_edit_changes_the_copy_in_place_after_a_restart(bridged, red, blue):
    ref = await red.say("ann", "north")
    await bridged.delivered()
    await bridged.restart()
    await red.change("ann", ref, "/finish")
    await bridged.delivered()
    assert blue.texts() == ["Ann (Nadia): /finish"]


async def test_nobody_can_edit_anothers_line_or_the_bots_copy(bridged, red, blue):
    ref = await red.say("ann", "north")
    await bridged.delivered()
    await red.change("eve", ref, "south")
    await blue.change("eve", blue.posts["#table"][0].ref, "south")
    await bridged.delivered()
    assert (red.texts(), blue.texts()) == ([], ["Ann (Nadia): north"])


async def test_an_edit_that_the_platform_refuses_crosses_as_a_correction(bridged, red, blue):
    blue.faults["edit"] = Undeliverable("too old")
    ref = await red.say("ann", "north")
    await bridged.delivered()
    await red.change("ann", ref, "south")
    await bridged.delivered()
    assert blue.texts() == ["Ann (Nadia): north", "Ann (Nadia) corrects a line: south"]


async def test_an_edit_too_long_for_one_message_arrives_whole(bridged, red, blue):
    ref = await red.say("ann", "north")
    await bridged.delivered()
    await red.change("ann", ref, "south " * 200)
    await bridged.delivered()
    assert "".join(blue.texts()).count("south") == 200


async def test_a_deletion_removes_every_piece_of_the_copy(bridged, red, blue):
    ref = await red.say("ann", "word " * 300)
    await bridged.delivered()
    assert len(blue.texts()) > 2
    await bridged.restart()
    await red.remove(ref)
    await bridged.delivered()
    assert blue.texts() == []


async def test_deleting_the_bots_copy_leaves_the_original(bridged, red, blue):
    await red.say("ann", "north")
    await bridged.delivered()
    await blue.remove(blue.posts["#table"][0].ref)
    await bridged.delivered()
    assert red.texts() == []


async def test_a_line_deleted_while_it_waits_never_crosses(bridged, red, blue):
    blue.held.add("#table")
    ref = await red.say("ann", "oops")
    await red.change("ann", ref, "oops again")
    await red.remove(ref)
    blue.held.clear()
    await bridged.delivered()
    assert blue.attempts == []


@pytest.mark.parametrize(("edit", "left"), [(None, []), (Undeliverable(), ["Ann (Nadia): north"])])
async def test_a_line_that_cannot_be_deleted_gives_way_to_a_notice(bridged, red, blue, edit, left):
    blue.faults = {"delete": Undeliverable("too old"), "edit": edit}
    ref = await red.say("ann", "north")
    await bridged.delivered()
    await red.remove(ref)
    await bridged.delivered()
    assert blue.texts() == [*left, "An earlier line was deleted in red table."]


async def test_talk_that_waited_is_never_merged_into_a_game_reply(bridged, red, blue):
    blue.held.add("#table")
    for line in ("before", "/risk run", "after", "/say as Radio: Hello?", "/tick"):
        await red.say("ann" if "risk" in line else "zed", line)
    blue.held.clear()
    await bridged.delivered()
    assert {"Zed: before\nZed: after", "Radio: Hello?"} < set(blue.texts())


async def test_a_post_crosses_before_the_roll_that_is_in_it(bridged, red, blue):
    await red.ask("ann", "Nadia goes over the wall.\n/risk climb")
    await bridged.delivered()
    post, roll, *_ = blue.texts()
    assert "goes over the wall" in post
    assert "hits on 6" in roll
