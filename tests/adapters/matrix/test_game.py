"""An encrypted game on a real Synapse. `make test-long` has all the rest."""


async def test_a_game_with_a_secret_infection_is_played_in_an_encrypted_room(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    await referee.begin(room, zed, ann)
    referee.dice(2, 6, 3, 1)
    rolled = await ann.ask(room, "!risk climb the fence", "Nadia makes it")
    assert rolled.pings == []
    assert "<strong>Nadia makes it.</strong>" in rolled.html

    den = await zed.create_room(referee.user, direct=True)
    await zed.ask(den, "!infect Nadia", "secretly infected")
    chat = await ann.accept_invitation()
    assert (await ann.hear(chat, "secretly infected")).encrypted
    await ann.ask(chat, "!sheet", "infected")
    assert "infected" not in (await ann.ask(room, "!sheet", "Nadia")).body

    await zed.say(den, "!turn Nadia")
    await ann.hear(room, "Nadia turns")
    assert all(heard.encrypted for heard in ann.messages(room))
    assert not any("secretly" in heard.body for heard in ann.messages(room))


async def test_a_choice_is_taken_by_reaction_or_by_number(referee, zed, ann):
    room = await zed.create_room(ann, referee.user)
    offer = await zed.ask(room, "!new", "new campaign")
    assert "<li><strong>Fast" in offer.html
    await zed.notice(
        room,
        lambda heard: (
            heard.relation == {"rel_type": "m.annotation", "event_id": offer.id, "key": "1️⃣"}
        ),
    )

    await ann.react(room, offer.id, "👍")
    await ann.react(room, offer.id, "9️⃣")
    await ann.react(room, offer.id, referee.keycap(offer, "Fast"))
    await ann.hear(room, "Ann joins: Fast")
    number = referee.keycap(offer, "Strong")[0]
    await zed.ask(room, number, "Zed joins: Strong", reply_to=offer.id)
