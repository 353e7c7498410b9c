"""Which messages act, and what is read from them."""

import pytest

from tests.support.telegram import stop


async def answers(place, barrier):
    """What the bot says to all that came before one more command, whose reply is left out."""
    before = len(place.sent)
    barrier.say(place, "/status")
    await place.next_message("no campaign")
    lines = [line for message in place.sent[before:] for line in message.text.splitlines()]
    return [line for line in lines if "no campaign" not in line]


async def test_a_command_may_name_this_bot_in_any_case(group, ann):
    assert "rolls 2" in (await ann.ask(group, "/Roll@Referee_Bot 2d1")).text
    assert "no “xyzzy” command" in (await ann.ask(group, "/xyzzy@referee_bot")).text


async def test_an_admin_s_command_may_follow_a_direction_mark(group, zed, ann):
    await ann.ask(group, "/new")
    assert "erosion is 1" in (await zed.ask(group, "\u200e/set erosion 1")).text
    assert "erosion is 2" in (await zed.ask(group, "\u200e/set@referee_bot erosion 2")).text


async def test_edits_forwards_and_other_bots_commands_never_act(api, group, zed, ann):
    ann.edit(ann.say(group, "hello"), "/roll")
    ann.forward(group, "/roll")
    ann.forward(group, "/start")
    ann.say(group, "/roll@dice_bot")
    ann.say(group, "/roll", via_bot=api.user("Inline", "inline_bot", is_bot=True).json())
    assert await answers(group, zed) == []


async def test_an_anonymous_admin_is_refused_and_told_why(group, zed):
    zed.say_anonymously(group, "/new")
    await group.next_message("can't tell who sent that")
    assert "no campaign" in (await zed.ask(group, "/status")).text


@pytest.mark.parametrize("name", ["<b>&_*[x](y)", "🧟 O’Neil", "Eve @zed /finish"])
async def test_names_show_as_typed_and_are_never_live(api, group, zed, name):
    await zed.ask(group, "/new")
    reply = await api.user(name).ask(group, "/join fast")
    assert f"played by {name}" in reply.text
    assert reply.marked("bot_command", "mention") == []


async def test_examples_are_code_so_that_no_tap_sends_them(group, ann):
    reply = await ann.ask(group, "/help")
    assert "/new" in reply.marked("code")
    assert reply.marked("bot_command") == []


@pytest.mark.parametrize("tag", ["u", "b"])
async def test_underline_or_bold_marks_a_truth_even_after_emoji(game, zed, ann, tag):
    await zed.ask(game, "/set diary_words 0")
    entry = f"/diary@referee_bot 🧟🧟 We learned that <{tag}>they fear fire</{tag}> today."
    assert "Truth 1: they fear fire\n" in (await ann.ask(game, entry, html=True)).text


async def test_a_reply_or_a_mention_names_a_survivor(game, zed, ann, bob):
    assert "Rex" in (await zed.ask(game, "/fear", reply_to=bob.say(game, "Boo"))).text
    assert "Rex" in (await zed.ask(game, f"/sheet {bob.mention}", html=True)).text
    assert "Nadia" in (await zed.ask(game, "/sheet @ann")).text


async def test_a_long_reply_is_split_between_words_and_loses_none(game, ann):
    words = [f"w{number}🧟" for number in range(560)]
    before = len(game.sent)
    await ann.ask(ann.dm, "/say " + " ".join(words).ljust(4090, "!"))
    ann.say(game, "/roll")
    await game.next_message("Ann rolls")
    pieces = game.sent[before:]
    assert len(pieces) > 1
    said = [word.rstrip("!") for piece in pieces for word in piece.text.split() if "🧟" in word]
    assert said == words


async def test_a_command_sent_while_the_bot_was_down_runs_once(api, bot, game, zed):
    await stop(bot)
    zed.say(game, "/fix clock +1")
    again = list(api.updates.pending)
    await bot.start()
    await game.next_message("Clock: 2")
    await stop(bot)
    api.updates.pending = again
    await bot.start()
    assert "Clock 2" in (await zed.ask(game, "/status")).text


async def test_update_ids_may_start_anew(api, group, ann, monkeypatch):
    await api.confirmed()
    api.updates.wake()
    await api.until(lambda: api.updates.offset is None)
    api.updates.restart_ids(1000)
    monkeypatch.setattr("tests.support.bot_api.chats.now", lambda: 2_000_000_000)
    await ann.ask(group, "/roll")


@pytest.mark.parametrize("broken", [{"chat": "nonsense"}, {"date": 1, "text": "/roll"}])
async def test_an_unreadable_update_does_not_block_the_next(api, group, ann, caplog, broken):
    api.updates.push("message", {"message_id": 1, **broken})
    await ann.ask(group, "/roll")
    assert "cannot be read" in caplog.text


async def test_a_command_inside_a_quotation_never_acts(group, zed, ann):
    for quoted in ("/roll", "/start", "/roll@referee_bot"):
        ann.say(group, f"<blockquote>{quoted}</blockquote>\nIs that how?", html=True)
    ann.say(group, "\u200e<blockquote><b>!roll</b></blockquote>", html=True)
    assert await answers(group, zed) == []
    await ann.ask(group, "/roll <blockquote>2d6</blockquote>", html=True)


async def test_words_that_the_room_has_just_read_get_a_reaction_and_no_echo(api, game, ann):
    said = ann.say(game, "/say We go at dawn.")
    await api.until(lambda: said.reaction)
    assert "at dawn" not in game.transcript


async def test_a_group_that_forbids_reactions_plays_on(api, game, ann, caplog):
    game.forbidden.add("reaction")
    ann.say(game, "/say We go at dawn.")
    await api.until(lambda: "reaction_invalid" in caplog.text.lower())
    await ann.ask(game, "/roll")
    assert len(api.called("set_message_reaction")) == 1
