"""Groups: the welcome, menus, the board, topics, upgrades, removal, admins and the guest list."""

import logging

import pytest

from tests.support.telegram import begin, restart, welcomed


@pytest.mark.parametrize(
    ("status", "may_pin", "warnings"),
    [("member", False, ["Privacy", "pin"]), ("administrator", False, ["pin"])],
)
async def test_the_welcome_says_what_missing_rights_prevent(
    api, bot, zed, status, may_pin, warnings
):
    group = api.group("Bunker", owner=zed, bot="left")
    group.bot_may_pin = may_pin
    group.set_status(api.bot, status)
    welcome = await group.next_message()
    assert [word for word in ("Privacy", "pin") if f"{word} " in welcome.text] == warnings


async def test_the_welcome_knows_that_privacy_mode_was_just_turned_off(api, bot, zed):
    api.privacy = False
    group = await welcomed(api.group("Bunker", owner=zed, bot="member"))
    assert "Privacy" not in group.transcript


async def test_start_repeats_the_welcome_and_starts_no_game(group, ann):
    ann.say(group, "/start@referee_bot")
    assert (await group.next_message()).text == group.sent[0].text
    assert "Privacy" not in group.transcript
    assert "no campaign" in (await ann.ask(group, "/status")).text


async def test_the_menus_follow_the_command_table_and_a_room_s_rules(api, game, zed):
    await api.until(lambda: {"all_group_chats", "all_private_chats"} <= api.menus.keys())
    for scope in ("all_group_chats", "all_private_chats"):
        assert len(api.menus[scope]) == 12
        assert {"new", "join", "risk", "panel", "help"} <= api.menus[scope].keys()
    assert "yes" not in api.menus["all_group_chats"]
    await zed.ask(game, "/rules on forum")
    await api.until(lambda: "yes" in api.menus.get(game.id, ()))
    assert {"no", "risk", "help"} <= api.menus[game.id].keys()


async def test_a_menu_follows_the_language_of_its_group_or_person(api, start, tmp_path, zed):
    german = tmp_path / "languages" / "de"
    german.mkdir(parents=True)
    (german / "language.toml").write_text('name = "Deutsch"')
    (german / "wording.toml").write_text('commands.help = "So wird gespielt"')
    await start()
    group = await welcomed(api.group("Bunker", owner=zed))
    for place in (group, zed.dm):
        await zed.ask(place, "/language de")
        menu = await api.until(lambda place=place: api.menus.get(place.id))
        assert "So wird gespielt" in menu.values()


async def test_one_pinned_board_is_edited_as_the_game_moves(api, bot, game, zed):
    [board] = await api.until(lambda: game.pinned)
    await restart(bot)
    await zed.ask(game, "/fix clock 7")
    await api.until(lambda: "Clock 7" in board.text)
    assert (game.silent, game.pinned, board.pinged) == ([board], [board], [])


async def test_a_deleted_board_is_replaced(api, game, zed):
    [board] = await api.until(lambda: game.pinned)
    del game.messages[board.id]
    await zed.ask(game, "/fix clock 7")
    await api.until(lambda: "Clock 7" in game.pinned[-1].text)


async def test_the_board_is_pinned_once_the_bot_may_pin(api, bot, zed):
    group = await welcomed(api.group("Bunker", owner=zed, bot="member"))
    await zed.ask(group, "/new")
    [board] = await api.until(lambda: group.silent)
    assert not api.called("pin_chat_message")
    group.set_status(api.bot, "administrator")
    assert await api.until(lambda: group.pinned) == [board]


async def test_each_topic_is_a_room_and_keeps_its_replies(api, group, zed, ann):
    attic, cellar = group.topic("Attic"), group.topic("Cellar")
    await begin(attic, zed, {ann: "fast Nadia"})
    await ann.ask(cellar, "/new")
    assert "Nadia" not in (await ann.ask(cellar, "/status")).text
    assert "no campaign" in (await ann.ask(group, "/status")).text
    await ann.press(await ann.ask(attic, "/risk"), "Roll")
    await attic.next_message("narrates")
    await api.until(lambda: attic.silent and cellar.silent)


async def test_a_closed_topic_keeps_its_replies_and_holds_no_other_up(api, group, zed):
    attic = group.topic("Attic")
    zed.say(attic, "/roll 7d1")
    attic.closed = True
    await api.until(lambda: "TOPIC_CLOSED" in api.called("send_message")[-1].refusal)
    await zed.ask(group, "/roll")
    attic.closed = False
    zed.say(attic, "We are back")
    await attic.next_message("rolls 7")


async def test_a_chain_of_replies_is_no_topic(game, zed, ann):
    assert "Nadia" in (await zed.ask(game, "/status", reply_to=ann.say(game, "Well?"))).text


@pytest.mark.parametrize("signals", [("to", "from"), ("member", "from", "to"), ("from",), ()])
async def test_a_group_that_becomes_a_supergroup_keeps_its_campaign(api, start, zed, ann, signals):
    old = api.group("Bunker", owner=zed, type="group")
    await start(allowed_chats=[old.id])
    await begin(await welcomed(old), zed, {ann: "fast Nadia"})
    zed.say(old, "/fix clock 7")
    new = old.upgrade(*signals)
    await new.next_message("Clock: 7")
    assert "Nadia" in (await ann.ask(new, "/status")).text
    assert "allowed_chats" not in new.transcript


@pytest.mark.parametrize("status", ["kicked", "restricted"])
async def test_a_removed_bot_stops_the_clock_and_carries_on_when_added_again(
    api, bot, game, zed, status
):
    zed.say(game, "/fix supplies 9")
    game.set_status(api.bot, status)
    await api.confirmed()
    await bot.wait("35m")
    game.set_status(api.bot, "administrator")
    await game.next_message("Supplies: 9")
    await api.confirmed()
    await bot.wait("10m")
    assert "Day 2 dawns" in (await game.next_message("dawns")).text
    assert "Day 2 · Clock 2" in (await zed.ask(game, "/status")).text


@pytest.mark.parametrize("status", ["administrator", "member"])
async def test_chat_admins_are_room_admins_until_they_are_demoted(api, bot, zed, ann, status):
    group = api.group("Bunker", owner=zed, bot=status)
    group.set_status(ann, "administrator")
    await zed.ask(await welcomed(group), "/new")
    assert "erosion is 1" in (await ann.ask(group, "/set erosion 1")).text
    group.set_status(ann, "member")
    assert "Only the Zombie Master" in (await ann.ask(group, "/set erosion 2")).text
    group.set_status(ann, "administrator")
    assert "erosion is 3" in (await ann.ask(group, "/set erosion 3")).text


async def test_nobody_is_an_admin_while_telegram_will_not_say_who_is(api, group, zed, ann):
    await ann.ask(group, "/new")
    api.fail(502, "get_chat_administrators")
    group.set_status(api.user("Cal"), "administrator")
    assert "Only the Zombie Master" in (await zed.ask(group, "/set erosion 1")).text
    assert "erosion is 1" in (await zed.ask(group, "/set erosion 1")).text


async def test_ordinary_commands_do_not_ask_who_the_admins_are(api, game, zed, ann):
    asked = len(api.called("get_chat_administrators"))
    for person in (zed, ann, zed):
        await person.ask(game, "/roll")
    assert len(api.called("get_chat_administrators")) == asked


async def test_a_chat_that_is_not_allowed_is_told_its_id_once_and_then_ignored(
    api, start, zed, ann
):
    home, strange = api.group("Bunker", owner=zed), api.group("Mall", owner=ann)
    bot = await start(allowed_chats=[home.id])
    await strange.next_message(str(strange.id))
    await restart(bot)
    for _ in range(2):
        ann.say(strange, "/new")
        ann.say(ann.dm, "/roll")
    await ann.dm.next_message("Join one in your group")
    await begin(await welcomed(home), zed, {ann: "fast Nadia"})
    await ann.ask(ann.dm, "/sheet")
    assert (len(strange.sent), len(ann.dm.sent)) == (1, 2)


async def test_a_refused_chat_is_logged(api, start, zed, caplog):
    caplog.set_level(logging.INFO)
    await start(allowed_chats=[])
    group = api.group("Bunker", owner=zed)
    await group.next_message("allowed_chats")
    assert f"Refused the group {group.id}" in caplog.text


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("first", ["member", "command"])
async def test_a_migration_may_be_told_in_a_later_poll(api, start, zed, ann, listed, first):
    old = api.group("Bunker", owner=zed, type="group")
    await start(**{"allowed_chats": [old.id]} if listed else {})
    await begin(await welcomed(old), zed, {ann: "fast Nadia"})
    await api.until(lambda: old.pinned)
    new = old.upgrade("member") if first == "member" else old.upgrade()
    status = await ann.ask(new, "/status")
    old.report_upgrade("from", "to")
    await api.confirmed()
    assert "Nadia" in status.text
    assert new.sent == [status]


async def test_a_reply_waits_while_the_bot_has_no_write_access(api, bot, group, zed, caplog):
    caplog.set_level(logging.INFO)
    group.writable = False
    zed.say(group, "/roll 7d1")
    await api.until(lambda: bot.store.rooms.is_closed(f"telegram:{group.id}"))
    assert "no write access" in caplog.text
    group.writable = True
    zed.say(group, "Try now")
    await group.next_message("rolls 7")


async def test_the_board_of_fifty_survivors_with_long_names_keeps_up(api, game, zed):
    for number in range(48):
        name = f"Number{number}".ljust(45, "x")
        await api.user(name).ask(game, f"/join fast {name}")
    await zed.ask(game, "/fix clock 7")
    await api.until(lambda: game.silent and "Clock 7" in game.silent[0].text)
    assert "Number20" in game.silent[0].text
    assert "does not fit" in game.silent[0].text
    assert not [call for call in api.calls if call.refusal]
