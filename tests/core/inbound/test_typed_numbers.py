"""A typed number takes the choice that waits for its sender, and is otherwise talk."""

import pytest

from tests.support.story import message


@pytest.fixture
def vote(table):
    table.begin("forum", ann="fast Nadia", bob="strong Rex", cy="clever June")
    table.say("ann", "/shelter the depot")
    return table


def number_of(heard, command):
    return str(1 + next(n for n, line in enumerate(heard.choices()) if line.startswith(command)))


INTERRUPTIONS = {
    "talk": lambda table: table.say("bob", "go on, Ann"),
    "own talk": lambda table: table.say("ann", "hm, let me think"),
    "a stranger's number": lambda table: table.say("eve", "2"),
    "a command": lambda table: table.say("bob", "/status"),
    "another's menu": lambda table: table.say("bob", "/panel"),
    "a restart": lambda table: table.restart("1m"),
}


@pytest.mark.parametrize("interrupt", INTERRUPTIONS.values(), ids=INTERRUPTIONS)
class TestNoNumberIsIgnoredWhileItsChoiceIsOpen:
    def test_in_a_vote(self, table, interrupt):
        table.begin("forum", ann="fast Nadia", bob="strong Rex", cy="clever June")
        table.say("cy", "/shelter the depot")
        table.say("cy", "well?")
        interrupt(table)
        assert "ann stays out" in table.say("ann", "2").text

    def test_in_a_menu(self, table, interrupt):
        table.begin(ann="fast Nadia", bob="strong Rex")
        number = number_of(table.say("ann", "/panel"), "/sheet")
        interrupt(table)
        assert "Nadia" in table.say("ann", number).text

    def test_in_a_directors_scene(self, table, interrupt):
        table.seed(1)
        table.say("ann", "/new director")
        table.say("ann", "/join fast Nadia")
        table.say("ann", "/begin")
        interrupt(table)
        assert table.say("ann", "1").ok


def test_a_scene_outlasts_its_players_own_commands_and_a_day(table):
    table.seed(1)
    for line in ("/new director", "/join fast Nadia", "/begin", "/sheet"):
        table.say("ann", line)
    table.restart("1d")
    assert table.say("ann", "1").ok


def test_a_number_in_talk_does_not_take_a_standing_choice(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    table.say("bob", "how many are there?")
    assert table.say("ann", "1").ok is None


def test_a_question_ends_when_whoever_was_asked_moves_on(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    table.say("zed", "/kill")
    table.say("zed", "/status")
    table.say("bob", "how many are there?")
    assert table.say("zed", "2").ok is None


def test_a_menu_does_not_wait_for_ever(table):
    table.begin("forum", ann="fast Nadia")
    table.say("zed", "/panel")
    table.wait("1h")
    table.say("ann", "how many are there?")
    assert table.say("zed", "2").ok is None


def test_a_vote_does_not_wait_for_those_with_no_survivor_or_who_have_answered(vote):
    vote.say("bob", "1")
    vote.say("cy", "how many are there?")
    assert [vote.say(who, "2").ok for who in ("zed", "eve", "bob")] == [None] * 3


def test_a_voter_may_change_their_mind_back_and_forth(table):
    table.begin("forum", ann="fast Nadia", bob="strong Rex", cy="clever June")
    table.say("ann", "/shelter the depot")
    for command, told in [("/yes", "goes in"), ("/no", "stays out"), ("/yes", "goes in")]:
        assert f"bob {told}" in table.press("bob", command).text


def test_an_undone_vote_waits_for_nobody(vote):
    vote.say("zed", "/undo")
    vote.say("cy", "oh well")
    assert vote.say("bob", "1").ok is None


def test_a_choice_that_only_shows_something_can_be_taken_again(table):
    table.begin(ann="fast Nadia")
    number = number_of(table.say("ann", "/panel"), "/sheet")
    assert [table.say("ann", number).ok for _ in range(2)] == [True, True]


def test_words_that_name_the_bot_still_answer_its_question(table):
    table.begin(ann="fast Nadia")
    table.say("ann", "/say")
    heard = table.receive(message("ann", "!We should go", addressed=True))
    assert "Nadia: We should go" in heard.text
