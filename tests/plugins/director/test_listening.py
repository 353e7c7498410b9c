"""Sentences: an approach, a plan, a telling or a question. And a companion's offer."""

import pytest

from tests.plugins.director.sitting import HIT, MISS, ROLLS, SCENARIO, Sitting, chance_in, staking


@pytest.fixture
def solo(with_deck):
    """Imke is in the spotlight, with Tobias and Zuri."""
    game = Sitting(with_deck(SCENARIO.replace("OPENING", ROLLS)), room="dm")
    game.table.seed(1)
    for line in ("/new", "/party night-shift", "The Test"):
        game.say("ann", line, dice=[1] * 12)
    assert game.scene == "test.opening"
    return game


@pytest.mark.parametrize(
    "line", ["climb over", "I climb over it.", "Imke climbs over", "/risk climb over"]
)
def test_a_sentence_that_plainly_repeats_an_approach_is_that_approach(solo, line):
    assert "It opens." in solo.say("ann", line, dice=HIT).to("ann")
    assert "tool" in solo.say("ann", "/sheet Imke").to("ann")


@pytest.mark.parametrize(
    "line",
    ["I don't climb over", "Zuri climbs over", "I climb over the van and shoot Zuri", "/risk dig"],
)
def test_any_other_sentence_shows_its_terms_before_any_die(solo, line):
    heard = solo.say("ann", line)
    assert (heard.dice, solo.scene) == ([], "test.opening")
    assert "Aim: a tool · 67% · or clock +2" in solo.labels
    assert "Aim: getting away · 67% · or clock +2" in solo.labels


@pytest.mark.parametrize(
    ("line", "first"),
    [("Zuri flees down the alley", "getting away"), ("Zuri forces the lock", "+1 supply")],
)
def test_the_likeliest_aim_comes_first_and_whoever_is_named_acts(solo, line, first):
    assert "Zuri acts" in solo.say("ann", line).to("ann")
    assert solo.labels[0].startswith(f"Aim: {first} ·")
    label = solo.labels[0]
    told = solo.press(solo.offered[0], HIT).to("ann")
    assert ("Zuri makes it" in told, chance_in(told)) == (True, chance_in(label))


@pytest.mark.parametrize(
    ("dice", "line"), [(HIT, "tell how it went"), (MISS, "It goes wrong, loudly")]
)
def test_a_plans_outcome_uses_no_line_of_the_cards(solo, dice, line):
    solo.say("ann", "I shoot the shutter")
    told = solo.take("a tool", dice).to("ann")
    assert (line in told, "I shoot the shutter" in told) == (True, True)
    assert "It opens" not in told
    assert "It falls" not in told


def test_a_sentence_after_a_success_is_kept_and_one_tap_makes_it_a_plan(solo):
    solo.take("Climb", HIT)
    heard = solo.say("ann", "We tumble through, laughing")
    assert "The book keeps that" in heard.to("ann")
    assert "tumble through" in solo.say("ann", "/recap").to("ann")
    [instead] = heard.choices("ann")
    asked = solo.table.press("ann", instead, room="dm").to("ann")
    assert "What should the plan achieve?" in asked
    assert "tumble through" not in solo.say("ann", "/recap").to("ann")
    assert b"tumble through" not in solo.say("ann", "/story md").sent[-1].parcel.file.content


@pytest.mark.parametrize(
    ("face", "answer"),
    [(1, "No, and"), (2, "No, but"), (3, "No, but"), (4, "Yes, but"), (6, "Yes, and")],
)
def test_a_question_is_put_to_one_die(solo, face, answer):
    heard = solo.say("ann", "Is the shutter rusty?", dice=[face])
    assert (answer in heard.to("ann"), heard.dice, solo.scene) == (True, [face], "test.opening")


@pytest.mark.parametrize("line", ["Look around", "I look around.", "What is behind it?"])
def test_looking_shows_the_scene_again(solo, line):
    heard = solo.say("ann", line)
    assert ("A shutter is stuck" in heard.to("ann"), heard.dice) == (True, [])


@pytest.mark.parametrize("line", ["ok", "Thank you!"])
def test_a_remark_is_no_plan(solo, line):
    assert "Which of these?" in solo.say("ann", line).to("ann")


def test_a_plans_words_can_be_struck(solo):
    solo.say("ann", "I whistle for Wilhelmina")
    solo.take("a tool", MISS)
    assert "Wilhelmina" in solo.book()
    for line in ("/strike", "1"):
        solo.say("ann", line)
    assert "Wilhelmina" not in solo.book()


def test_a_bare_number_outlasts_a_restart(solo):
    solo.table.restart("1m")
    assert solo.say("ann", "1", dice=HIT).outcome == "success"


def test_alone_nothing_speaks_of_a_zm_and_a_second_bite_kills(with_deck):
    again = (
        f'[scenes.again]\nurgent = true\ntext = "Again."\nchoose.no.do = "No"\n{staking("bite")}'
    )
    game = Sitting(with_deck(SCENARIO.replace("OPENING", f"{staking('bite')}\n{again}")), room="dm")
    for line in ("/new", "/join fast Nadia", "/begin", "The Test"):
        game.say("ann", line, dice=[1] * 12)
    assert "infected" in game.take("Climb", MISS).to("ann")
    assert game.labels[0].endswith("or Nadia dies")
    assert "ZM" not in "".join(game.told[1:]) + game.say("ann", "/sheet").to("ann")


SENTENCES = {
    "de": ("Ich gehe weiter", "Wir fliehen", "Ist wer da?", "Und wer ist da?", "Ich sehe mich um"),
    "es": ("Caminamos lento", "Huimos ya", "¿Crees que hay luz?", "¿Por qué?", "Miro alrededor"),
    "pt-BR": ("Caminho devagar", "Fugimos já", "Será que tem luz?", "Como entro?", "Olho ao redor"),
    "ru": ("Мы идём дальше", "Убегаем", "Кто-нибудь там есть?", "А кто там?", "Осматриваюсь"),
}
LABELS = {
    "de": "Weiter gehen",
    "es": "Caminar lento",
    "pt-BR": "Caminhar devagar",
    "ru": "Идём дальше",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_it_listens_in_every_language(with_deck, language):
    approach, plan, question, open_question, look = SENTENCES[language]
    deck = SCENARIO.replace("OPENING", ROLLS).replace("Walk on", LABELS[language])
    game = Sitting(with_deck(deck), room="dm")
    for line in (f"/language {language}", "/new", "/party night-shift", "/scenario test"):
        game.say("ann", line, dice=[1] * 12)
    assert len(game.say("ann", question).dice) == 1
    for line in (open_question, look):
        heard = game.say("ann", line)
        assert (heard.dice, "A shutter is stuck" in heard.to("ann")) == ([], True)
    game.say("ann", plan)
    getting_away = f"plan {len(game.offered)} "
    assert getting_away in game.offered[0].command
    assert "You walk." in game.say("ann", approach).to("ann")


def test_in_a_group_only_a_reply_to_the_scene_is_a_plan(sit):
    game = sit()
    scene = game.say("ann", "/scene")
    assert game.say("ann", "slide under").sent == []
    assert "Nadia acts" in game.say("ann", "I pick the padlock", reply_to=scene).text


def test_someone_helpless_and_alone_is_never_killed_by_a_plan(sit):
    game = sit(staking("life"), party={"ann": "helpless Tot"})
    assert "no dice" in game.say("ann", "/risk wriggle through").text
    assert (game.table.survivor("Tot").alive, game.scene) == (True, "test.opening")


def test_a_companion_offers_and_only_the_spotlight_accepts(sit):
    game = sit()
    assert game.say("ann", "/take 1 yes 2").ok is False
    heard = game.say("bob", "/take 1 3")
    assert ("Rex offers: Force it up" in heard.text, heard.dice) == (True, [])
    assert game.labels == ["Let Rex do it · 60% · +1 supply · or be cut off"]
    assert game.say("bob", "/take 1 yes 2").ok is False
    assert "Rex makes it" in game.press(game.offered[0], HIT).text


def test_a_companions_plan_is_an_offer_too(sit):
    game = sit()
    game.say("bob", "/risk drive the van through it")
    heard = game.say("bob", game.offered[0].command)
    assert ("Rex offers: drive the van" in heard.text, game.scene) == (True, "test.opening")
    assert "Rex fails" in game.press(game.offered[0], MISS).text
