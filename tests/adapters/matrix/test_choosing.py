"""Numbers, reactions and polls, against a real Synapse."""

import asyncio

import pytest

from sd_matrix.outbound import reactions

pytestmark = pytest.mark.long
START, END = "org.matrix.msc3381.poll.start", "org.matrix.msc3381.poll.end"
RESPONSE, TEXT = "org.matrix.msc3381.poll.response", "org.matrix.msc1767.text"


async def answer(player, room, poll, *answers):
    relation = {"rel_type": "m.reference", "event_id": poll.id}
    await player.send(room, {RESPONSE: {"answers": answers}, "m.relates_to": relation}, RESPONSE)


@pytest.fixture
async def bob(matrix_player):
    return await matrix_player("Bob")


async def test_a_vote_is_an_encrypted_poll_that_ends_with_it(referee, zed, ann, bob):
    room = await zed.create_room(referee.user, ann, bob)
    await zed.ask(room, "!new forum", "new campaign")
    await ann.ask(room, "!join fast Nadia", "Nadia joins")
    await bob.ask(room, "!join strong Rex", "Rex joins")
    await zed.ask(room, "!begin", "Session 1 begins")
    ballot = await ann.ask(room, "!shelter the <i>depot", "proposes")
    poll = await bob.notice(room, lambda heard: heard.type == START)
    assert poll.encrypted
    assert poll.content[START]["question"] == {TEXT: "Shelter in the <i>depot?"}
    assert [each[TEXT] for each in poll.content[START]["answers"]] == ["Yes, go in", "No, stay out"]
    assert "Send 1 (Yes, go in), 2 (No, stay out)" in ballot.body

    await referee.restart()
    await answer(zed, room, poll, "1")
    await zed.hear(room, "you have no vote")
    for nonsense in [(), ("9",), (7,)]:
        await answer(bob, room, poll, *nonsense)
    for number, told in [("2", "stays out"), ("1", "goes in"), ("2", "stays out")]:
        await answer(ann, room, poll, number)
        await ann.hear(room, f"Ann {told}")
    referee.dice(*[6] * 20)
    await answer(bob, room, poll, "1")
    result = await bob.hear(room, "Left outside: Nadia")
    end = await bob.notice(room, lambda heard: heard.type == END)
    assert (end.encrypted, end.relation["event_id"]) == (True, poll.id)
    assert bob.events[room].index(end) < bob.events[room].index(result)

    await referee.rolls(bob, room)
    before = len(bob.messages(room))
    await answer(ann, room, poll, "1")
    await referee.rolls(bob, room)
    assert [each.body for each in bob.messages(room)[before:] if "Ann" in each.body] == []


async def test_a_number_works_after_talk_and_a_restart_and_in_a_thread(referee, zed, ann):
    room = await zed.create_room(referee.user, ann)
    await referee.begin(room, zed, ann)
    number = str(referee.number(await ann.ask(room, "!panel", "1. "), ".*[Ss]heet"))
    nudge = await zed.say(room, "go on, Ann")
    await referee.restart()
    await ann.ask(room, number, "Nadia")
    await ann.ask(room, number, "Nadia", reply_to=nudge)
    assert (await ann.ask(room, number, "Nadia", thread=nudge)).relation["event_id"] == nudge


async def test_a_newcomer_who_says_hi_can_take_a_number(referee, ann):
    chat = await ann.create_room(referee.user, direct=True)
    await ann.hear(chat, "1. ")
    await ann.say(chat, "hi")
    await ann.ask(chat, "1", "campaign")


async def test_the_bots_pill_needs_no_prefix(referee, zed):
    room = await zed.create_room(referee.user)
    pill = f'<a href="https://matrix.to/#/{referee.user.id}">Bot</a>'
    for typed, told in [
        (": roll d7", "1d7"),
        (" !roll d9", "1d9"),
        (": xyzzy", "xyzzy"),
        ("", "!"),
    ]:
        await zed.ask(room, f"Bot{typed}", told, html=pill + typed)


async def test_under_the_default_limit_a_row_of_reactions_is_never_cut(
    make_referee, zed, monkeypatch
):
    monkeypatch.setattr(reactions, "PAUSE", 0.2)
    referee = await make_referee(limited=True)
    room = await zed.create_room(referee.user)
    menu = await zed.ask(room, "!new", "new campaign")
    last = f"{menu.html.count('<li>')}\ufe0f\u20e3"
    await zed.notice(room, lambda heard: heard.relation.get("event_id") == menu.id)
    async with asyncio.timeout(4):
        await zed.notice(room, lambda heard: heard.relation.get("key") == last)
