import pytest

from sd_core.ports import RetryLater, Undeliverable, Unreachable
from tests.support.bot import eventually

pytestmark = pytest.mark.usefixtures("bridged")


async def code(chat, who):
    return (await chat.ask(who, "/iam", "dm")).parcel.buttons[0].command


async def accepts(chat, who, text, place="dm"):
    await chat.say(who, text, place)
    return chat.accepted


async def test_the_code_comes_spelled_out_with_a_warning(red):
    reply = await red.ask("ann", "/iam", "dm")
    assert reply.parcel.buttons[0].command in reply.text
    assert "no one" in reply.text


async def test_an_added_account_plays_the_same_survivor_and_both_are_told(bridged, red, blue):
    reply = await blue.ask("annie", await code(red, "ann"), "dm")
    await bridged.delivered()
    for told in (reply.text, red.texts("ann")[-1]):
        assert "@ann (red)" in told
        assert "@annie (blue)" in told
    await bridged.restart()
    assert (await blue.ask("annie", "/risk run")).text.startswith("Nadia")


async def test_an_added_account_has_the_role_too(red, blue):
    assert not await accepts(blue, "zee", "/tick", "#table")
    await blue.ask("zee", await code(red, "zed"), "dm")
    assert await accepts(blue, "zee", "/tick", "#table")


async def test_a_secret_reaches_both_accounts_and_no_room(bridged, red, blue):
    await blue.ask("annie", await code(red, "ann"), "dm")
    await red.ask("zed", "/infect Nadia", "dm")
    await bridged.delivered()
    assert "infected" in red.texts("ann")[-1]
    assert "infected" in blue.texts("annie")[-1]
    assert red.texts() == blue.texts() == []


async def test_the_same_display_name_is_not_the_same_person(red, blue):
    assert not await accepts(blue, "zed", "/tick", "#table")
    assert not await accepts(red, "zed~2", "/tick", "#table")


async def test_an_account_with_a_survivor_cannot_give_it_away_until_the_end(red, blue):
    line = await code(red, "eve")
    assert not await accepts(blue, "bob", line)
    await red.ask("zed", "/finish")
    assert await accepts(blue, "bob", line)


async def test_a_zm_cannot_redeem_a_code(red, blue):
    assert not await accepts(red, "zed", await code(blue, "eve"))


async def test_a_kicked_player_cannot_come_back_as_someone_else(red, blue):
    await red.ask("zed", "/kick @bob")
    assert not await accepts(blue, "bob", await code(red, "eve"))


async def test_a_code_is_for_another_platform(red):
    assert not await accepts(red, "annie", await code(red, "ann"))


async def test_a_code_works_once_and_for_fifteen_minutes(bridged, red, blue):
    used, late = await code(red, "ann"), await code(red, "zed")
    await blue.ask("annie", used, "dm")
    await red.ask("ann", "/iam off", "dm")
    assert not await accepts(blue, "annie", used)
    await bridged.wait("15m")
    assert not await accepts(blue, "zee", late)


@pytest.mark.parametrize("shown", ["{}", "look what I got: {}!"])
async def test_a_code_that_shows_up_in_a_room_is_void(red, blue, shown):
    line = await code(red, "ann")
    assert not await accepts(blue, "annie", shown.format(line), "#table")
    assert not await accepts(blue, "annie", line)


async def test_a_code_edited_into_a_room_is_void(red, blue):
    line = await code(red, "ann")
    await red.change("ann", await red.say("ann", "hm"), line)
    assert not await accepts(blue, "annie", line)


@pytest.mark.parametrize(("side", "who"), [("red", "ann"), ("blue", "annie")])
async def test_iam_off_from_either_account_drops_the_added_one(bridged, red, blue, side, who):
    await blue.ask("annie", await code(red, "ann"), "dm")
    await getattr(bridged, side).ask(who, "/iam off", "dm")
    assert not await accepts(blue, "annie", "/risk run", "#table")
    assert await accepts(red, "ann", "/risk run", "#table")


async def test_a_dropped_account_cannot_return_with_a_code_that_it_kept(red, blue):
    await blue.ask("annie", await code(red, "ann"), "dm")
    kept = await code(blue, "annie")
    await red.ask("ann", "/iam off", "dm")
    assert not await accepts(blue, "annie", kept)


async def test_an_accounts_own_codes_end_when_it_is_added_to_another(red, blue):
    own = await code(blue, "annie")
    await blue.ask("annie", await code(red, "ann"), "dm")
    assert not await accepts(red, "eve", own)


async def test_a_secret_waits_for_a_closed_chat_and_only_the_zm_hears_of_it(bridged, red, blue):
    blue.faults["send", "bob"] = Unreachable()
    await red.ask("zed", "/infect Rex", "dm")
    await eventually(lambda: "is waiting" in red.texts("zed")[-1])
    blue.faults.clear()
    await blue.say("bob", "hello", "dm")
    await bridged.delivered()
    assert "infected" in blue.texts("bob")[0]
    assert red.texts() == blue.texts() == []


@pytest.mark.parametrize(
    ("fault", "news"), [(RetryLater(), "is held up"), (Undeliverable(), "did not arrive")]
)
async def test_the_zm_hears_once_of_a_secret_that_fails(
    bridged, red, blue, monkeypatch, fault, news
):
    monkeypatch.setattr("sd_core.runtime.outbound.sender.HELD_UP", 0)
    monkeypatch.setattr("sd_core.ports.Backoff.next", lambda _: 0.01)
    blue.faults["send", "bob"] = fault
    await red.ask("zed", "/infect Rex", "dm")
    await eventually(lambda: f"A secret for Bob {news}" in red.texts("zed")[-1])
    await eventually(lambda: blue.attempts[1:] or isinstance(fault, Undeliverable))
    blue.faults.clear()
    await bridged.delivered()
    assert "".join(red.texts("zed")).count(news) == 1
    assert red.texts() == blue.texts() == []


async def test_game_lists_campaigns_and_picks_what_direct_messages_act_on(bridged, red):
    await red.ask("max", "/new Second Winter", "#attic")
    await red.ask("ann", "/join sneaky Mo", "#attic")
    listing = await red.ask("ann", "/game", "dm")
    assert listing.text.splitlines()[1:] == [
        "○ Second Winter · red attic (getting ready)",
        "○ red table (session 1)",
    ]
    await red.press("ann", listing, listing.parcel.buttons[1].command, "dm")
    await bridged.delivered()
    await bridged.restart()
    assert "Nadia" in (await red.ask("ann", "/sheet", "dm")).text
    await red.ask("ann", "/game second winter", "dm")
    assert "Mo" in (await red.ask("ann", "/sheet", "dm")).text


async def test_game_picks_no_campaign_of_someone_elses(red, blue):
    theirs = (await red.ask("ann", "/game", "dm")).parcel.buttons[0].command
    assert not await accepts(red, "eve", theirs)
    await red.ask("eve", "/new", "#attic")
    assert not await accepts(red, "eve", theirs)


@pytest.mark.parametrize("line", ["/iam", "/game"])
async def test_iam_and_game_are_refused_in_a_room(red, line):
    assert await accepts(red, "ann", line, "#table") is False
