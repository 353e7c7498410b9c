"""A game played by buttons."""

import pytest

from tests.support.telegram import restart


async def test_a_game_runs_from_new_to_a_death_by_presses_alone(api, bot, group, zed, ann):
    await zed.press(group.sent[0], "Start a campaign")
    await ann.press(await group.next_message("new campaign"), "Fast")
    joined = await group.next_message("joins")

    await ann.press(joined, "Rename")
    prompt = await group.next_message("new name")
    assert (prompt.markup, prompt.pinged) == ({"force_reply": True, "selective": True}, [ann.id])
    await ann.ask(group, "Nadia", reply_to=prompt)

    await zed.press(joined, "begin")
    await ann.press(await group.next_message("Session 1 begins"), "Take a risk")
    card = await group.next_message("Nadia: 52%")
    assert "94%" in await ann.press(card, "gun")
    await api.until(lambda: "Nadia: 94%" in card.text)

    bot.dice(1, 2, 3, 1)
    await ann.press(card, "Roll")
    failure = await group.next_message("Nadia fails")
    assert (await group.next_message("your move")).pinged == [zed.id]

    await zed.press(failure, "More")
    await zed.press(await group.next_message("Your move"), "Kill")
    await zed.press(await group.next_message("Who?"), "Nadia")
    question = await group.next_message("Kill Nadia?")
    assert "is dead" not in group.transcript
    await zed.press(question, "Yes")
    await group.next_message("Nadia is dead")


async def test_a_shelter_vote_is_answered_by_a_button(game, zed, ann, bob):
    await zed.ask(game, "/rules on forum")
    vote = await ann.ask(game, "/shelter")
    assert bob.id in (await game.next_message("your move")).pinged
    await bob.press(vote, "Yes")
    await game.next_message("Bob goes in")


async def test_the_zm_has_a_panel(game, zed):
    panel = await zed.ask(game, "/panel")
    assert {"Attack", "Complication", "Fear check", "Kill"} <= panel.buttons.keys()
    await zed.press(panel, "Attack")
    await game.next_message("Attack: 1 zombie")


async def test_a_stranger_s_press_is_told_why_and_leaves_the_offer_standing(game, ann, bob):
    card = await ann.ask(game, "/risk")
    assert "someone else" in await bob.press(card, "Roll")
    await ann.press(card, "Roll")
    result = await game.next_message("narrates")
    assert game.sent[-2:] == [card, result]


async def test_a_second_press_rolls_nothing_and_used_buttons_go_away(api, game, ann):
    card = await ann.ask(game, "/risk")
    data = card.buttons["Roll"]["callback_data"]
    _, second = ann.tap(card, data), ann.tap(card, data)
    assert await api.answer_to(second)
    await api.until(lambda: not card.buttons)
    await ann.ask(game, "/roll")
    assert game.transcript.count("4 Fast + 1 companion") == 2  # The card, and one roll.


async def test_made_up_callback_data_does_nothing_and_is_answered(api, game, zed):
    panel = await zed.ask(game, "/panel")
    assert await api.answer_to(zed.tap(panel, "/attack"))
    assert "Under attack" not in (await zed.ask(game, "/status")).text


async def test_an_answer_to_a_press_is_tried_again(api, game, ann, bob):
    api.fail("drop", "answer_callback_query")
    assert "someone else" in await bob.press(await ann.ask(game, "/risk"), "Roll")


async def test_a_press_that_is_too_old_to_answer_still_acts(api, game, ann):
    card = await ann.ask(game, "/risk")
    del api.answers[ann.tap(card, card.buttons["Roll"]["callback_data"])]
    await game.next_message("narrates")
    await api.until(lambda: not card.buttons)
    assert len(api.called("answer_callback_query")) == 1


async def test_a_button_works_after_a_restart(bot, game, ann):
    card = await ann.ask(game, "/risk")
    await restart(bot)
    await ann.press(card, "Roll")
    await game.next_message("narrates")


async def test_no_stray_tap_on_the_menu_ends_a_campaign_or_a_survivor(game, zed, ann):
    await ann.ask(game, "/retire@referee_bot")
    question = await zed.ask(game, "/finish@referee_bot")
    status = await zed.ask(game, "/status")
    assert "session 1" in status.text
    assert "• Nadia" in status.text
    await zed.press(question, "Yes")
    await game.next_message("The campaign is over")


async def test_toggles_that_must_wait_become_one_edit_after_the_result(api, game, zed, ann):
    card = await ann.ask(game, "/risk")
    outage = api.fail(502, "send_message", times=float("inf"))
    zed.say(game, "/roll")
    await api.until(lambda: api.called("send_message")[-1].refusal)
    for toggle in ("gun", "alone"):
        assert "%" in await ann.press(card, toggle)
    outage.times, before = 0, len(api.calls)
    await api.until(lambda: {"✓ gun", "✓ alone"} <= card.buttons.keys())
    made = [
        c.method for c in api.calls[before:] if c.parameters.get("message_id", card.id) == card.id
    ]
    assert [m for m in made if "message" in m] == ["send_message", "edit_message_text"]


async def test_only_a_refused_press_is_an_alert(api, game, ann, bob):
    card = await ann.ask(game, "/risk")
    data = card.buttons["gun"]["callback_data"]
    refused, accepted = bob.tap(card, data), ann.tap(card, data)
    assert await api.answer_to(refused)
    assert await api.answer_to(accepted)
    assert api.alerts == {refused}


async def test_the_main_choice_and_one_that_kills_have_their_colours(game, zed, ann):
    card = await ann.ask(game, "/risk")
    assert [label for label, key in card.buttons.items() if key.get("style") == "primary"] == [
        "Roll"
    ]
    await zed.press(await zed.ask(game, "/kill"), "Nadia")
    question = await game.next_message("Kill Nadia?")
    assert [key.get("style") for key in question.buttons.values()] == ["danger", None]


async def test_a_deadline_is_shown_in_each_readers_zone_and_the_footer_in_italics(game, zed, ann):
    await zed.ask(game, "/rules on forum")
    vote = await ann.ask(game, "/shelter")
    [deadline] = (each for each in vote.entities if each["type"] == "date_time")
    assert deadline["unix_time"] - vote.date == pytest.approx(48 * 3600, abs=60)
    assert vote.marked("italic")[-1].startswith("Day 1")
