"""A story's route, people, crossroads, hopes, questions and endings, with the manual's own."""

import re
from base64 import b64decode
from pathlib import Path

import pytest

from sd_director.deck.reading import read_deck
from tests.plugins.director.sitting import HIT, MISS, PARTY, Sitting

MANUAL = (Path(__file__).parents[3] / "docs" / "decks.md").read_text("utf-8")
FERRY = "".join(re.findall(r'```toml title="ferry.toml"\n(.*?)```', MANUAL, re.S))
THREE = {**PARTY, "cat": "clever June"}


@pytest.fixture
def ferry(with_deck):
    """Two days of two scenes each, and then the finale. Zed is the host."""

    def start(party=THREE, deck=FERRY):
        game = Sitting(with_deck(deck))
        game.table.seed(2)
        for line in ("/new director", "/set rescue_day 3", "/set scenes_a_day 2"):
            game.say("zed", line)
        for who, survivor in party.items():
            game.say(who, f"/join {survivor}")
        game.say("zed", "/begin", dice=[1] * 12)
        game.opening = game.say("zed", "/scenario test")
        return game

    return start


def until(game, asking):
    game.play_until(lambda: game.table.state["asking"] == asking)
    return game


def choose(game, who, number, **more):
    return game.say(who, f"/take {game.offered[0].command.split()[1]} {number}", **more)


def test_the_vote_closes_once_it_is_decided(ferry):
    game = until(ferry(), "route")
    assert game.labels == ["The town", "The marsh · Minutes in hand −1"]
    assert "Slow, and empty." in game.told[-1]
    choose(game, "ann", 1)
    choose(game, "ann", 2)
    assert choose(game, "zed", 2).ok is False
    assert (game.table.state["place"], game.table.state["awaited"]) == ("ring-road", ["bob", "cat"])
    assert "Even the birds have gone" in choose(game, "bob", 2).text
    assert (game.table.state["place"], game.table.state["counters"]) == ("marsh", {"minutes": 4})


def test_undo_takes_back_the_choices_of_a_vote_that_was_open(ferry):
    game = until(ferry(), "crossroads")
    choose(game, "ann", 1, room="dm")
    game.say("zed", "/undo")
    assert until(game, "crossroads").table.state["awaited"] == ["ann", "bob", "cat"]


def test_silence_follows_the_majority_and_a_vote_of_nobody_pauses(ferry):
    game = until(ferry(), "route")
    game.wait("5m")
    assert game.table.state["phase"] == "paused"
    game.say("ann", "/resume")
    choose(game, "cat", 2)
    game.wait("5m")
    assert game.table.state["place"] == "marsh"


@pytest.mark.long
@pytest.mark.parametrize("asking", ["questions", "route", "crossroads"])
@pytest.mark.parametrize(
    "lines",
    [
        ["zed: /undo"],
        ["restart"],
        ["bob: /x", "bob: /resume"],
        ["dan: /join sneaky Mo"],
        ["bob: /away", "cat: /retire"],
        ["zed: /kick ann"],
        ["ann: /forgetme", "ann: 1"],
        ["zed: /rules off director", "zed: /kill Rex", "zed: /rules on director"],
    ],
    ids=lambda lines: lines[0],
)
def test_whatever_happens_in_mid_vote_the_game_goes_on(ferry, asking, lines):
    game = until(ferry(), asking)
    if asking != "questions":
        choose(game, "ann", 1)
    for line in lines:
        if line == "restart":
            game.table.restart("1m")
        else:
            who, _, text = line.partition(": ")
            game.say(who, text, **({"room": "dm"} if who == "ann" else {}))
    game.say("bob", "/scene")
    game.play_until(lambda: game.is_over)
    assert game.table.state["ending"]


def test_a_secret_choice_shows_in_nothing_until_all_are_told(ferry):
    seen = []
    for number in (1, 2):
        game = until(ferry(), "crossroads")
        heard = choose(game, "ann", number, room="dm")
        assert heard.text == heard.to("zed") == heard.to("bob") == ""
        looks = [
            game.say("zed", line).text for line in ("/status", "/recap", "/scene", "/sheet Nadia")
        ]
        seen.append(
            [
                looks,
                game.book(),
                game.table.board(),
                game.table.state,
                game.say("zed", "/undo").text,
            ]
        )
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    ("picks", "ending", "chance"), [((1, 1, 2), "together", "42%"), ((1, 2, 2), "punctual", "52%")]
)
def test_the_choices_are_told_together_and_decide_the_ending(ferry, picks, ending, chance):
    game = until(ferry(), "crossroads")
    assert "If most choose “Ask him to wait”: −1 die in your finale." in game.told[-1]
    for who, number in zip(THREE, picks, strict=True):
        heard = choose(game, who, number, room="dm")
    assert re.search("▸ Nadia.*: Ask him to wait\n▸ .*June: Get aboard first", heard.text)
    game.play_until(lambda: "Nadia:" in game.labels[0])
    assert "for how things stand" in game.press(game.offered[0], HIT).text or chance == "52%"
    game.play_until(lambda: game.is_over)
    assert game.table.state["ending"] == ending
    assert "Nadia asked the captain to wait." in game.book()


def test_someone_who_says_nothing_at_a_crossroads_holds_it_up_no_longer_than_patience(ferry):
    game = until(ferry(), "crossroads")
    choose(game, "ann", 1, room="dm")
    assert "puts it away" in game.wait("5m").text


def test_someone_with_no_private_chat_can_choose_in_the_room(ferry):
    game = until(ferry(), "crossroads")
    [here] = game.say("bob", "/scene").choices()
    assert len(game.table.press("bob", here).choices()) == 2


def test_a_hope_is_its_players_alone_until_the_end(ferry):
    game, hope = ferry(), "Be first up the gangway."
    assert (hope in game.opening.to("ann"), hope in game.opening.text) == (True, False)
    assert hope in game.say("ann", "/sheet", room="dm").to("ann")
    until(game, "crossroads")
    elsewhere = game.say("ann", "/sheet").text + game.say("zed", "/sheet Nadia", room="dm").to(
        "zed"
    )
    assert hope not in elsewhere + game.book() + "".join(game.told)
    for who, number in zip(THREE, (2, 1, 1), strict=True):
        choose(game, who, number, room="dm")
    game.play_until(lambda: game.is_over)
    assert re.search("✓ Nadia: Be first.*✗ Rex: Be first", game.book(), re.S)


@pytest.mark.parametrize("base", ["booklet", "forum"])
def test_a_question_awaits_only_whoever_is_asked(ferry, base):
    game = ferry()
    game.say("zed", f"/rules on {base}")
    assert until(game, "questions").table.state["awaited"] == ["ann"]
    assert "Waiting for ann (" in game.say("zed", "/status").text


def answer(game, words="My cousin Wilhelmina"):
    until(game, "questions")
    return game.say("ann", f"/take {game.offered[0].command.split()[1]} say {words}")


def test_an_answer_in_a_players_own_words_comes_back(ferry):
    game = ferry()
    assert "Nadia: “My cousin Wilhelmina”" in answer(game).text
    game.play_until(lambda: game.is_over)
    assert "Nadia? “My cousin Wilhelmina,” you said." in game.book()


@pytest.mark.parametrize("lines", [["/strike", "1"], ["/forgetme", "1"]])
def test_an_answer_can_be_taken_back_wherever_it_came_back(ferry, lines):
    game = ferry()
    answer(game)
    game.play_until(lambda: game.is_over)
    for line in lines:
        game.say("ann", line, room="dm")
    game.wait("1m")
    assert "Wilhelmina" not in game.book() + repr(game.table.campaign)
    assert ("test:ann" in repr(game.table.campaign.slots)) == (lines[0] == "/strike")


def test_an_answer_that_was_a_plain_reply_can_be_struck_too(ferry):
    game = until(ferry(), "questions")
    game.say("ann", "My cousin Wilhelmina, always!", reply_to=game.say("ann", "/scene"))
    game.play_until(lambda: game.is_over)
    assert game.book().count("Wilhelmina") == 2
    for line in ("/strike", "1"):
        game.say("ann", line, room="dm")
    assert "Wilhelmina" not in game.book() + repr(game.table.campaign)


def test_a_crossroads_shows_only_results_that_can_come_and_on_whom_they_fall(ferry):
    results = """
    results.few = { if = { wait = "some" }, on = "wait", text = "Few.", cost = { fear = true } }
    results.shadowed = { if = { wait = "all" }, text = "All.", cost = { clock = 3 } }
    results.gone ="""
    game = until(ferry(deck=FERRY.replace("results.gone =", results)), "crossroads")
    assert re.findall("(?m)^(?:If|Otherwise).*", game.told[-1]) == [
        "If most choose “Ask him to wait”: −1 die in your finale.",
        "If anyone chooses “Ask him to wait”: for those who chose “Ask him to wait”, a Fear check.",
    ]


@pytest.mark.parametrize("party", [THREE, {"ann": "fast Nadia"}], ids=["group", "alone"])
def test_a_blind_crossroads_keeps_its_results_to_itself(ferry, party):
    deck = FERRY.replace("[crossroads.gangway]", "[crossroads.gangway]\nblind = true")
    game = until(ferry(party, deck), "crossroads")
    assert "−1 die" not in game.told[-1] + game.labels[0]


def test_a_label_shows_once_what_comes_either_way_and_a_counter_within_its_bounds(ferry):
    deck = FERRY.replace('{ ida = "with" }, stake', '{ ida = "behind", minutes = -9 }, stake')
    game = ferry(deck=deck)
    game.play_until(lambda: game.scene == "test.scenes.ida")
    assert game.labels[0].endswith("Minutes in hand −5, Ida falls behind either way · or clock +2")


def test_only_whoever_is_asked_answers_and_in_a_few_words(ferry):
    game = until(ferry(), "questions")
    assert choose(game, "bob", 1).ok is False
    assert "100 characters" in answer(game, "very " * 30).text


@pytest.mark.parametrize(
    ("dice", "state"), [(HIT, "Ida comes with you"), (MISS, "Ida falls behind")]
)
def test_a_person_ends_in_the_state_that_the_label_said_and_may_join(ferry, dice, state):
    game = ferry()
    game.play_until(lambda: game.scene == "test.scenes.ida")
    assert game.labels[0].endswith("Ida comes with you · or clock +2, Ida falls behind")
    assert state in game.take("pram", dice).text
    assert ("With you: Ida." in game.say("ann", "/status").text) == (dice == HIT)
    assert ("1 for Ida" in game.say("ann", "/odds").text) == (dice == HIT)


def test_a_scene_that_another_names_comes_next_and_in_no_other_way(ferry):
    deck = FERRY.replace('do = "Just go"', 'do = "Just go", next = "toll", change.do = "fear"') + (
        '[scenes.toll]\ntext = "A toll."\nchoose.pay = { do = "Pay", cost.minutes = 9 }\n'
        'choose.run.do = "Run"\nchoose.wait.do = "Wait"\n'
    )
    game = ferry(deck=deck)
    game.take("Just go", HIT)
    assert (game.scene, game.labels) == ("test.scenes.toll", ["Run", "Wait"])
    assert game.table.survivor("Nadia").fear == 2
    other = ferry(deck=deck)
    other.play_until(lambda: other.is_over)
    assert "A toll." not in other.book()


def test_the_book_draws_the_route(ferry):
    game = ferry()
    game.play_until(lambda: game.is_over)
    assert "The ring road → The town → The north pier" in game.book()
    drawings = re.findall(r"svg\+xml;base64,([^\"]+)", game.book(""))
    assert "The marsh" in b64decode(drawings[0]).decode()


@pytest.mark.parametrize("room", ["table", "dm"])
def test_the_next_game_knows_the_last_ones_ending_cards_and_party(table, room):
    table.seed(3)
    games = []
    for name in ("Nadia", "Rex"):
        game, scenes = Sitting(table, room), set()
        for line in ("/new director", f"/join fast {name}", "/begin"):
            game.say("ann", line)
        assert ("Endings found, 1 of" in game.told[-1]) == bool(games)
        game.say("ann", "/scenario high-water")
        while not game.is_over:
            scenes.add(game.scene)
            game.press(game.offered[0], HIT)
        games.append(scenes)
    assert len(games[0] & games[1]) < len(games[1]) / 2
    assert "Nadia" in "".join(game.told)


@pytest.mark.parametrize(
    ("right", "wrong", "mistake"),
    [
        ('["town", "marsh"]', '["town"]', "places.marsh: it cannot be reached"),
        ('["town", "marsh"]', '["town", "mrash"]', 'places.ring-road.to: unknown place "mrash"'),
        ('"shops"], to = ["pier"]', '"shops"]', "places.town.to: there is no way on"),
        (
            '"shops"], to = ["pier"]',
            '"shops"], to = ["ring-road"]',
            "places.town.to: the route comes",
        ),
        ('ida = "unmet"', 'ida = "asleep"', 'scenes.ida.if.ida: unknown state "asleep"'),
        ('ida = "unmet"', 'ida = "behind"', "scenes.ida: it can never come"),
        ('if = { ida = "unmet" }', "", "scenes.ida.text: it names Ida"),
        ("urgent = true", 'where = ["water"]', "scenes.ida: it can never come"),
        (
            'after = "waited"',
            'after = "waited", unless = "waited"',
            "endings.together: it can never",
        ),
        ('if = { after = "waited" }', "", "endings.punctual: it can never come"),
        (
            'wait = "most"',
            'wait = "many"',
            'crossroads.gangway.results.held.if.wait: unknown word "many"',
        ),
        ('at = ["ring-road"]', "", "opening.at: say at which place"),
        ('ida = "unmet"', "infected = 1", 'scenes.ida.if: unknown key "infected"'),
        ('title = "Minutes in hand"', "", "counters.minutes.title: say what"),
    ],
)
def test_check_names_a_storys_mistake_by_file_and_key(tmp_path, right, wrong, mistake):
    path = tmp_path / "ferry.toml"
    assert right in FERRY
    path.write_text(FERRY.replace(right, wrong), encoding="utf-8")
    assert f"{path}: {mistake}" in "\n".join(read_deck(path)[1])
