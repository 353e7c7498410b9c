import re

import pytest

from sd_core.ports import Closed
from sd_core.runtime.erasure.requests import forget_campaign


@pytest.fixture
def table(table):
    table.begin(ann="fast Nadia")
    table.admins |= {"ada", "max"}
    return table


def code(table, room="table"):
    return table.say("zed", "/link", room=room).choices(f"#{room}")[0]


def link(table, room):
    heard = table.say("max", code(table), room=room)
    assert heard.ok
    return heard


def rooms_that_hear(table, room="table"):
    heard = table.say("zed", "/narrate Night falls.", room=room)
    return {sent.parcel.to.partition("#")[2] for sent in heard.sent}


def test_the_code_is_offered_spelled_out_and_new_each_time(table):
    heard = table.say("zed", "/link")
    [line] = heard.choices()
    assert re.fullmatch(r"/link [a-z0-9-]{16,}", line)
    assert line in heard.text
    assert code(table) != line


@pytest.mark.parametrize(("who", "ok"), [("zed", True), ("ada", True), ("ann", False)])
def test_only_the_zm_or_an_admin_gets_a_code(table, who, ok):
    assert table.say(who, "/link").ok is ok


def test_a_room_with_no_campaign_gets_no_code(table):
    assert table.say("ada", "/link", room="attic").ok is False


def test_every_linked_room_is_told_the_new_rooms_name(table):
    link(table, "attic")
    heard = link(table, "cellar")
    for room in ("#table", "#attic", "#cellar"):
        assert "cellar is linked" in heard.to(room)
        assert "encrypted" not in heard.to(room)


def test_a_code_stays_in_the_room_that_asked(table):
    link(table, "attic")
    assert table.say("zed", "/link").to("#attic") == ""


def test_the_zm_may_link_a_room_without_being_its_admin(table):
    assert table.say("zed", code(table), room="attic").ok


def test_a_code_sent_by_a_mere_member_is_refused_and_stays_good(table):
    line = code(table)
    assert table.say("ann", line, room="attic").ok is False
    assert table.say("max", line, room="attic").ok


def test_a_code_works_as_a_phone_capitalises_it_and_after_a_restart(table):
    line = code(table)
    table.restart("14m")
    assert table.say("max", line.upper(), room="attic").ok


def test_wrong_used_and_expired_codes_are_refused_in_the_same_words(table):
    used, expired = code(table), code(table)
    table.say("max", used, room="attic")
    answers = [table.say("max", each, room="cellar") for each in (used, "/link a-b", "/link 42")]
    table.wait("15m")
    answers.append(table.say("max", expired, room="cellar"))
    assert {answer.ok for answer in answers} == {False}
    assert len({answer.to("#cellar") for answer in answers}) == 1


def test_a_code_for_an_account_links_no_room(table):
    [line] = table.say("zed", "/iam", room="dm").choices("zed")
    assert table.say("max", line.replace("/iam", "/link"), room="attic").ok is False


def test_whoever_keeps_guessing_must_wait_and_nobody_else_must(table):
    for _ in range(5):
        table.say("max", "/link aaaa-aaaa-aaaa-aaaa", room="attic")
    assert "Too many" in table.say("max", code(table), room="attic").to("#attic")
    assert table.say("ada", code(table), room="cellar").ok
    table.wait("15m")
    assert table.say("max", code(table), room="attic").ok


def test_a_room_can_be_linked_only_once_its_own_campaign_is_finished(table):
    table.say("max", "/new", room="attic")
    line = code(table)
    assert table.say("max", line, room="attic").ok is False
    table.say("max", "/finish", room="attic")
    assert table.say("max", line, room="attic").ok
    assert rooms_that_hear(table) == {"table", "attic"}


def test_the_code_of_a_campaign_that_has_since_finished_is_refused(table):
    line = code(table)
    table.say("zed", "/finish")
    assert table.say("max", line, room="attic").ok is False


def test_a_code_is_refused_by_direct_message(table):
    assert table.say("zed", code(table), room="dm").ok is False


@pytest.mark.parametrize(
    "line", ["/finish", "/zm @ann", "/kick @ann", "/set erosion 1", "/rules on gunfire", "/link"]
)
def test_an_admins_rights_hold_only_where_the_campaign_began(table, line):
    link(table, "attic")
    assert table.say("max", line, room="attic").ok is False
    assert table.say("ada", line).ok


def test_the_rights_pass_to_the_oldest_room_when_the_first_leaves(table):
    link(table, "cellar")
    link(table, "attic")
    table.say("ada", "/unlink")
    assert table.say("max", "/set erosion 1", room="attic").ok is False
    assert table.say("max", "/set erosion 1", room="cellar").ok


def test_a_linked_rooms_admin_may_unlink_that_room_and_no_other(table):
    link(table, "attic")
    assert table.say("max", "/unlink table", room="attic").ok is False
    assert table.say("ann", "/unlink", room="attic").ok is False
    heard = table.say("max", "/unlink", room="attic")
    assert "attic is unlinked" in heard.to("#attic")
    assert "attic is unlinked" in heard.text
    assert rooms_that_hear(table) == {"table"}


@pytest.mark.parametrize("where", ["table", "attic", "cellar", "dm"])
def test_the_zm_unlinks_a_room_from_anywhere_and_it_is_told_once(table, where):
    link(table, "attic")
    link(table, "cellar")
    heard = table.say("zed", "/unlink Attic", room=where)
    assert heard.to("#attic").count("attic is unlinked") == 1
    assert rooms_that_hear(table) == {"table", "cellar"}


@pytest.mark.parametrize(("unlinked", "ticks"), [("attic", True), ("table", False)])
def test_the_clock_stands_once_its_last_open_room_is_unlinked(table, unlinked, ticks):
    link(table, "attic")
    table.receive(Closed(id="out", room="test:#attic"))
    assert table.say("zed", f"/unlink {unlinked}").ok
    assert (table.campaign.countdown.due is not None) is ticks


def test_an_unknown_room_is_refused_with_the_rooms_to_choose_from(table):
    link(table, "attic")
    heard = table.say("zed", "/unlink garage")
    assert (heard.ok, heard.choices()) == (False, ["/unlink 1", "/unlink 2"])


def test_the_last_room_cannot_be_unlinked(table):
    assert table.say("zed", "/unlink").ok is False


def test_an_unlinked_room_can_start_a_campaign_of_its_own(table):
    link(table, "attic")
    table.say("max", "/unlink", room="attic")
    assert table.say("max", "/new", room="attic").to("#table") == ""
    assert table.state["zm"] == "max"


def test_undo_leaves_the_rooms_linked(table):
    link(table, "attic")
    table.say("zed", "/undo")
    assert rooms_that_hear(table) == {"table", "attic"}


@pytest.mark.parametrize("side", ["red", "blue"])
async def test_both_rooms_are_warned_when_either_is_encrypted(two_chats, red, blue, side):
    getattr(two_chats, side).encrypted.add("#table")
    await red.ask("zed", "/new")
    await two_chats.link(blue)
    await two_chats.delivered()
    for chat in (red, blue):
        assert f"said in {side} table is encrypted" in chat.texts()[-1]


async def test_a_room_that_turns_on_encryption_later_is_warned_once(bridged, red):
    red.encrypted.add("#table")
    await red.say("ann", "Nobody can read this")
    await red.ask("ann", "/status")
    assert "\n".join(red.texts()).count("said in red table is encrypted") == 1


async def test_a_room_s_right_to_left_name_is_isolated(bridged, blue):
    reply = await bridged.link(blue, "#מקלט")
    assert reply.text.count("\u2068blue מקלט\u2069") == 2


@pytest.fixture
def finished(table):
    link(table, "annex")
    table.say("ann", "/join fast Nadia", room="annex")
    return table


@pytest.mark.parametrize(("who", "room"), [("zed", "table"), ("zed", "annex"), ("ann", "annex")])
def test_rooms_stay_linked_in_their_order_for_a_new_campaign(finished, who, room):
    finished.say("zed", "/finish")
    heard = finished.say(who, "/new", room=room)
    assert "Still linked: table and annex" in heard.to("#table")
    assert "Still linked" in heard.to("#annex")
    assert "Rex joins" in finished.say("bob", "/join strong Rex", room="annex").to("#table")


def test_a_stranger_who_starts_a_campaign_does_not_get_the_other_rooms(finished):
    finished.say("zed", "/finish")
    heard = finished.say("eve", "/new", room="annex")
    assert ("only here" in heard.to("#annex"), heard.to("#table")) == (True, "")
    assert finished.say("zed", "our secret").to("#annex") == ""


@pytest.mark.parametrize(("who", "linked"), [("zed", True), ("ann", False)])
def test_talk_that_was_kept_apart_stays_apart(finished, who, linked):
    finished.say("zed", "/set relay off")
    finished.say("zed", "/finish")
    assert ("Still linked" in finished.say(who, "/new", room="annex").text) is linked
    assert finished.say("zed", "our secret").to("#annex") == ""


async def test_a_new_campaign_repeats_the_warning_and_outlives_the_forgetting_of_the_last(
    bridged, red, blue
):
    blue.encrypted.add("#table")
    await blue.say("bob", "hello")
    old = bridged.store.rooms.campaign_at("red:#table")
    await red.ask("zed", "/finish")
    assert "is encrypted there" in (await red.ask("zed", "/new")).text
    with bridged.store.transaction():
        forget_campaign(bridged.store, old)
    await red.say("ann", "still here")
    await bridged.delivered()
    assert "still here" in blue.texts()[-1]
