"""Seeded games with the shipped decks, in which people do anything at any time."""

import re
from random import Random

import pytest

from sd_director.deck.shelf import Shelf
from tests.plugins.director.sitting import HIT, MISS, Sitting, chance_in, staking

CARDS = Shelf().cards
SEATS = {"ann": "fast Nadia", "bob": "strong Rex", "cat": "helpless Tot", "zed": "clever June"}
MEDDLING = (
    "/away", "/back", "/undo", "/pause", "/resume", "/end", "/begin", "/rise", "/power", "/retire",
    "/split", "/abandon", "/shelter", "/join sneaky", "/risk run", "/risk gun: fire", "/x",
    "/rules off director", "/rules on director", "/rules off infection", "/rules on forum",
    "/rules off survivor-zombies", "/scene supplies 1", "/bite Rex", "/lines fire", "/fear",
)  # fmt: skip


def start(table, seed, *lines, seats=SEATS):
    table.seed(seed)
    game = Sitting(table)
    for line in ("/new", *lines, "/rules on director"):
        game.say("zed", line)
    for who, survivor in seats.items():
        game.say(who, f"/join {survivor}")
    game.say("zed", "/begin")
    return game


@pytest.mark.parametrize("base", ["booklet", "forum"])
def test_the_director_keeps_its_word_for_a_whole_game(table, base):
    game, random, scenes = start(table, 3, f"/rules on {base}"), Random(3), []
    while not game.is_over:
        button, before = random.choice(game.offered), table.campaign
        if game.scene and "finale" not in game.scene and not table.state["asking"]:
            scenes += [] if "shelter" in button.label else [CARDS[game.scene]]
            assert 2 <= len(game.offered) <= 4
        heard = game.press(button)
        if "%" in button.label and heard.outcome != "vote":
            assert chance_in(button.label) == chance_in(heard.text)
        for dead in map(table.campaign.survivor, table.campaign.deaths[len(before.deaths) :]):
            shown = re.search(f"{dead.name} dies|certain death", button.label)
            assert shown or f"{dead.name} turns" in heard.text
    kinds = [card.kind for card in scenes]
    assert len(set(scenes)) == len(scenes)
    assert "quiet" in kinds


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_no_meddling_makes_it_fail_or_stall(table, seed):
    game, random = start(table, seed), Random(seed)
    for _ in range(90):
        if random.random() < 0.5:
            game.say(random.choice(list(SEATS)), random.choice(MEDDLING))
        elif random.random() < 0.15:
            game.wait("5m")
        else:
            button = random.choice(game.offered)
            game.say(
                button.owner.removeprefix("test:") or random.choice(list(SEATS)), button.command
            )
    for line in ("/rules on director", "/begin"):
        game.say("zed", line)
    for who in SEATS:
        game.say(who, "/back")
    for line in ("/resume", "/scene"):
        game.say("zed", line)
    game.play_until(lambda: game.is_over, dice=())


def public(heard, *outsiders):
    parcels = [sent.parcel for sent in heard.sent if sent.parcel.to in outsiders]
    return [(p.to, p.text, [(b.label, b.command) for b in p.buttons]) for p in parcels]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_until_a_turning_neither_the_table_nor_the_host_can_tell_who_is_infected(make_table, seed):
    twins, random = [Sitting(make_table()), Sitting(make_table())], Random(seed)
    for game in twins:
        game.say("zed", "/new")
        for who, survivor in SEATS.items():
            game.say(who, f"/join {survivor}")
    twins[1].say("zed", "/infect Rex", room="dm")
    for game in twins:
        game.table.seed(seed)
        game.say("zed", "/rules on director")
        game.say("zed", "/begin")
    for number in range(40):
        pick = random.randrange(len(twins[0].offered))
        heard = [game.press(game.offered[pick]) for game in twins]
        if "Rex turns" in heard[1].text or twins[1].is_over:
            break
        assert public(heard[0], "test:#table", "test:zed") == public(
            heard[1], "test:#table", "test:zed"
        )
        assert twins[0].table.board() == twins[1].table.board()
        for line in ("/status", "/sheet Rex", "/recap", "/panel", "/scene")[number % 5 :][:2]:
            looks = [game.table.say("zed", line, room="dm") for game in twins]
            assert public(looks[0], "test:zed") == public(looks[1], "test:zed")
    assert number > 3


def test_the_table_reads_the_same_whether_or_not_it_was_a_bite_and_undo_takes_it_back(sit):
    read = {}
    for seed in range(8):
        game = sit(staking("bite"), seed=seed)
        assert game.labels[0].endswith("or maybe a bite")
        heard = game.take("Climb", MISS)
        infected = game.table.state["survivors"]["Nadia"]["infected"]
        assert ("infected" if infected else "only a scratch") in heard.to("ann")
        assert heard.to("zed") == heard.to("bob") == ""
        undone = game.say("zed", "/undo")
        read[infected] = heard.text.partition("a bite.")[0], undone.text, undone.to("zed")
        assert not game.table.state["survivors"]["Nadia"]["infected"]
        if len(read) == 2:
            break
    assert read[True] == read[False]


def test_a_turning_is_a_peak_that_is_paid_for_from_the_clock(sit):
    game = sit(staking("fear"), "/join sneaky Mo", "/infect Mo")
    game.play_until(lambda: "Mo turns" in game.told[-1])
    assert CARDS[game.scene].kind == "quiet"
    assert "For the diary" in game.told[-1]


def test_a_solo_game_is_played_to_its_book_by_sentences_alone(table):
    table.seed(4)
    game = Sitting(table, "dm")
    for line in ("/new", "/party book-club", "High Water"):
        game.say("ann", line)
    for _ in range(60):
        label = game.labels[-1 if "finale" in (game.scene or "") else 0].split(" · ")[0]
        is_asked = table.state["asking"] == "questions"
        heard = game.say("ann", "A red umbrella" if is_asked else label.replace(":", "", 1))
        assert heard.ok, label
        if game.is_over:
            break
    assert "A red umbrella" in heard.sent[-1].parcel.file.content.decode()


def test_a_bridged_group_votes_and_chooses_its_way_to_the_book(table):
    table.seed(6)
    table.admins.add("bob")
    game, rooms, asked = Sitting(table), {"ann": "table", "bob": "attic", "cat": "attic"}, []
    game.say("ann", "/new director")
    code = re.search(r"/link (\S+)", table.say("ann", "/link").text)[1]
    assert table.say("bob", f"/link {code}", room="attic").ok
    for who, room in rooms.items():
        game.say(who, f"/join {SEATS[who].replace('helpless', 'clever')}", room=room)
    game.say("ann", "/begin")
    heard = game.say("ann", "/scenario high-water")
    while not game.is_over:
        asked.append(asking := table.state["asking"])
        button = game.offered[0]
        who = table.state["awaited"][0] if asking else button.owner.removeprefix("test:")
        room = "dm" if asking == "crossroads" else rooms[who]
        heard = game.say(who, button.command, room=room, dice=HIT)
        assert heard.ok
        assert bool(heard.to("#attic")) == bool(heard.to("#table"))
    assert (asked.count("route"), asked.count("crossroads")) == (5 * 2, 4 * 3)
    books = [sent.parcel for sent in heard.sent if sent.parcel.file]
    assert {each.to for each in books} == {"test:#table", "test:#attic"}
    assert all(word in books[0].file.content.decode() for word in ("Hopes", "The route"))
