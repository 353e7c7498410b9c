"""Who is pinged, by what, and how a reply is laid out for a phone."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from sd_core import api
from sd_core.ports import Limits, Part, Span, Style, plain
from sd_core.testing import Table
from sd_core.text.parts import height
from sd_core.text.spans import masked

FAILS, SUCCEEDS = (1, 1, 1, 1, 1), (1, 6, 1, 1, 1)


@pytest.fixture
async def game(two_chats, red, blue):
    for chat in (red, blue):
        chat.limits = replace(
            chat.limits, size=4000, marks=90, pings=True, screen=24, numbered=True
        )
    await two_chats.restart()
    await two_chats.begin()
    yield two_chats
    for parcel in (*red.attempts, *blue.attempts):
        if any(span.mention for span in parcel.text):
            assert "\n" not in plain(parcel.text)
            assert (parcel.private, parcel.buttons) == (False, ())


async def pings(game, chat):
    await game.delivered()
    found = (
        (post.text, [s.mention for s in post.parcel.text if s.mention])
        for post in chat.posts["#table"]
    )
    return [(text, accounts) for text, accounts in found if accounts]


async def test_a_failure_pings_the_zm_and_a_success_nobody(game, red, blue):
    game.dice(*SUCCEEDS, *FAILS)
    await red.ask("ann", "/risk climb")
    assert await pings(game, red) == []
    await red.ask("ann", "/risk jump")
    assert await pings(game, red) == [("Zed, your move.", ["red:zed"])]
    assert await pings(game, blue) == []


@pytest.mark.parametrize("place", ["#table", "dm"])
async def test_an_attack_pings_those_attacked_and_not_the_zm(game, red, blue, place):
    await red.ask("zed", "/attack", place)
    assert await pings(game, red) == [("Ann · Attack: 1 zombie.", ["red:ann"])]
    assert await pings(game, blue) == [("Bob · Attack: 1 zombie.", ["blue:bob"])]


async def test_a_player_who_is_away_is_left_in_peace(game, red):
    await red.ask("ann", "/away")
    await red.ask("zed", "/attack")
    assert await pings(game, red) == []


async def test_a_secret_infection_pings_nobody_until_its_survivor_turns(game, red):
    await red.ask("zed", "/infect Nadia", "dm")
    assert await pings(game, red) == []
    await red.ask("zed", "/turn Nadia")
    assert await pings(game, red) == [("Ann · Nadia turns, and is one of the horde.", ["red:ann"])]


async def test_a_secret_risk_a_whisper_and_a_recap_ping_nobody(game, red):
    game.dice(*FAILS)
    await red.ask("ann", "/risk pocket the key", "dm")
    await red.say("zed", "/whisper Nadia: he saw you", "dm")
    await red.ask("ann", "/recap")
    assert await pings(game, red) == []


async def test_a_spoiler_stays_covered_in_a_ping(game, red):
    secret = Span("by the mayor", frozenset({Style.SPOILER}))
    await red.ask("zed", (Span("/kill Nadia: "), secret))
    await game.delivered()
    ping = red.posts["#table"][-1].parcel.text
    assert ping[0].mention == "red:ann"
    assert "mayor" not in masked(ping)


class CallsTheZm:
    @api.hookimpl
    def react(self, step, event):
        if isinstance(event, api.Halted):
            step.answer(api.mention(step.campaign.zombie_master), to=api.TABLE)


@pytest.mark.parametrize("sender", ["zed", "ann"])
def test_an_anonymous_x_pings_the_same_whoever_sent_it(tmp_path, sender):
    rule = api.Variant(name="caller", about="Calls the ZM.", hooks=[CallsTheZm()])
    with closing(Table(tmp_path, rules=[rule])) as table:
        table._game.runner.limits["test"] = Limits(pings=True)
        table.begin("caller", ann="fast Nadia")
        assert table.say(sender, "/x", room="dm").text.endswith("\nzed, your move.")


async def test_replies_that_wait_are_still_merged_and_their_pings_become_one(game, red):
    game.dice(*FAILS * 3)
    red.held.add("#table")
    for _ in range(3):
        await red.say("ann", "/risk climb")
    red.held.clear()
    await game.delivered()
    replies, ping = red.texts()
    assert (replies.count("Nadia fails"), ping) == (3, "Zed, your move.")


async def test_a_ping_that_waits_is_dropped_once_its_reader_has_acted(game, red):
    game.dice(*FAILS)
    red.held.add("#table")
    await red.say("ann", "/risk climb")
    await red.say("zed", "/tick")
    red.held.clear()
    assert await pings(game, red) == []


async def test_a_number_takes_the_choice_above_a_ping(game, red):
    await red.ask("zed", "/rules on forum")
    await game.blue.ask("bob", "/shelter")
    assert await pings(game, red) == [("Ann, your move.", ["red:ann"])]
    assert "Ann goes in" in (await red.ask("ann", "1")).text


async def test_only_an_answer_that_is_not_directly_below_quotes(game, red):
    assert (await red.ask("ann", "/status")).parcel.quotes == ""
    red.held.add("#table")
    asked = await red.say("ann", "/sheet")
    await red.say("zed", "brb")
    red.held.clear()
    await game.delivered()
    assert red.posts["#table"][-1].parcel.quotes == asked


async def test_each_turn_of_a_director_fits_a_screen_or_is_cut_before_its_scene(game, red):
    game.loaded.seed(3)
    for line in ("/new", *"111111"):
        await red.say("eve", line, "dm")
        await game.delivered()
    parcels = [post.parcel for post in red.posts["eve"]]
    scenes = [each for each in parcels if any("/take" in b.command for b in each.buttons)]
    assert any(each.text[0].part is Part.STORY for each in scenes)
    for scene in scenes:
        assert scene.text[0].part is Part.STORY or height(scene.text) + len(scene.buttons) <= 24
        first = scene.buttons[0]
        assert first.label == " · ".join(filter(None, (first.deed, first.terms)))
