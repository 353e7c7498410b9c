"""Death, Zombies, the finale and the book."""

from tests.plugins.director.sitting import HIT, MISS, PARTY, ROLLS, Sitting, staking

SHORT = ("/set rescue_day 2", "/set scenes_a_day 1")


def at_the_finale(sit, rolls=ROLLS, approach="Walk", dice=(), **options):
    game = sit(rolls, **options)
    for line in SHORT:
        game.say("zed", line)
    assert "The bus is here" in game.take(approach, dice).text
    return game


def statuses(game):
    return {name: each["status"] for name, each in game.table.state["survivors"].items()}


def test_a_day_passes_every_three_scenes_and_the_finale_comes_on_day_seven(sit):
    game, days = sit(), []
    while not game.scene.startswith("test.finale"):
        if "shelter" not in game.labels[0]:
            days.append(game.table.campaign.day)
        game.press(game.offered[0], HIT)
    assert days == [day for day in range(1, 7) for _ in range(3)]
    assert game.table.campaign.day == 7


def test_in_the_finale_each_rolls_alone_for_their_life_and_then_comes_the_book(sit):
    game = at_the_finale(sit)
    assert game.labels[0] == "Rex: Run for the bus · 52% · rescue · or Rex dies"
    game.take("Run", HIT)
    heard = game.take("Run", MISS)
    assert (statuses(game), game.is_over) == ({"Nadia": "dead", "Rex": "rescued"}, True)
    epilogues = heard.text.partition("Afterwards")[2]
    assert "Nadia" in epilogues
    assert "Rex" in epilogues
    assert "The bus pulls away" in heard.sent[-1].parcel.file.content.decode()
    assert game.say("zed", "/undo").ok is False


def test_an_epilogue_cites_an_approach_that_has_no_deed_in_a_sentence(sit):
    game = at_the_finale(sit)
    game.take("Run", HIT)
    assert "Nadia once chose “Walk" in game.take("Run", HIT).text


def test_one_who_stays_behind_dies_and_gives_the_others_two_dice(sit):
    game = at_the_finale(sit)
    game.take("Hold the gate")
    assert statuses(game)["Rex"] == "dead"
    assert game.labels == ["Nadia: Run for the bus · 67% · rescue · or Nadia dies"]
    assert game.say("bob", "/join fast Again").ok is False


def test_the_last_in_line_may_give_one_die_to_whoever_rolls(sit):
    game = at_the_finale(sit, party={**PARTY, "cat": "clever June"})
    [lend] = (each for each in game.say("ann", "/scene").choices() if "lend" in each)
    assert game.say("cat", lend).ok is False
    assert not any("lend" in each for each in game.say("ann", lend).choices())
    assert [len(game.take("Run", HIT).dice) for _ in range(3)] == [5, 4, 3]


def test_a_lone_survivor_has_two_dice_fewer_in_the_finale(sit):
    game = at_the_finale(sit, party={"ann": "fast Nadia"})
    assert game.labels == ["Nadia: Run for the bus · 31% · rescue · or Nadia dies"]


def test_own_words_in_the_finale_bring_no_companions_and_no_bought_gear(sit):
    game = at_the_finale(sit, supplies=5)
    assert game.say("bob", "/risk gun: clear a path").ok is False
    assert game.say("ann", "/risk jump the queue").ok is False
    game.say("bob", "/risk shove through")
    assert len(game.press(game.offered[0], HIT).dice) == 4


def test_a_silent_player_does_not_keep_the_others_from_the_end(sit):
    game = at_the_finale(sit)
    game.take("Run", HIT)
    assert game.wait("5m").dice == []
    assert game.is_over


def test_with_nobody_left_a_new_survivor_takes_the_story_up(sit):
    game = sit(staking("life"))
    game.say("bob", "/retire")
    game.say("ann", "/retire")
    assert (game.labels, game.scene) == (["End the story"], None)
    game.say("ann", "/join sneaky Mo")
    assert "Mo" in game.labels[0]


def test_with_nobody_left_and_nobody_joining_it_ends(sit):
    game = sit(staking("life"))
    game.take("Climb", MISS)
    game.say("bob", "/retire")
    heard = game.wait("5m")
    assert game.is_over
    assert "Nobody was rescued" in heard.text
    assert heard.sent[-1].parcel.file


def test_a_zombie_gets_its_turn_and_its_prey_sees_the_duel_before_rolling(sit):
    game = sit(staking("life"))
    choices = game.take("Climb", MISS).choices()
    assert {"/rise Nadia", "/join"} <= set(choices)
    assert choices[0].startswith("/take ")
    game.say("ann", "/rise")
    assert game.say("ann", "/bite Rex").ok is False
    game.press(game.offered[-1])
    game.take("Stalk Rex")
    assert "a duel with Nadia" in game.labels[0]


def test_a_solo_game_has_its_first_roll_in_four_taps_no_timer_and_a_book(table):
    table.seed(5)
    game = Sitting(table, "dm")
    game.say("ann", "/start")
    game.note(table.press("ann", "/new", room="dm"))
    game.press(game.offered[0])
    game.press(game.offered[0])
    assert game.press(game.offered[0]).outcome
    assert (len(table.campaign.survivors), game.wait("30d").sent) == (3, [])
    game.say("ann", "/scene")
    game.play_until(lambda: game.is_over)
    assert "Afterwards" in game.told[-1]


def test_someone_bitten_who_makes_the_last_roll_is_rescued_as_the_label_said(sit):
    game = at_the_finale(sit, ROLLS, party={"ann": "fast Nadia"})
    for line in ("/rules off director", "/infect Nadia", "/rules on director"):
        game.say("zed", line)
    game.take("Run", HIT)
    assert statuses(game) == {"Nadia": "rescued"}


def test_a_last_survivor_who_rises_is_asked_again_how_it_goes_on(sit):
    game = sit(staking("life"))
    game.take("Climb", MISS)
    game.say("bob", "/retire")
    assert "/scene end" in game.say("ann", "/rise").choices()


def test_a_zombies_stalking_ends_after_a_whole_day(sit):
    game = sit(staking("life"))
    game.take("Climb", MISS)
    game.say("ann", "/rise")
    game.press(game.offered[-1])
    game.take("Stalk Rex")
    assert "Nadia" in game.say("bob", "/odds").text
    while game.table.campaign.day < 3:
        game.press(game.offered[-1], MISS)
    assert "Nadia" not in game.say("bob", "/odds").text


def test_a_newcomer_does_not_mourn_someone_whom_they_never_met(sit):
    wake = '[scenes.wake]\nurgent = true\nif.type = "sneaky"\ntext = "{dead} is missed."\n'
    wake += 'choose.a.do = "Weep"\nchoose.b.do = "Do not"\n'
    for newcomer in (True, False):
        party = PARTY if newcomer else {**PARTY, "cat": "sneaky Mo"}
        game = sit(f"{staking('life')}\n{wake}", party=party)
        game.take("Climb", MISS)
        if newcomer:
            game.say("cat", "/join sneaky Mo")
        game.play_until(lambda: game.is_over)  # noqa: B023
        assert ("Nadia is missed" in "".join(game.told)) != newcomer
