"""A deck that is added in the chat is played in that campaign alone, and nobody can read ahead."""

import re
from random import Random

import pytest

from sd_core.engine.commands import own_rules
from sd_director.deck.shelf import SHIPPED

PROMPTS = '[prompts]\nmine = "What did the quillon cost you?"\n'


@pytest.fixture(scope="module")
def story():
    """A shipped story, with a title and an introduction of its own."""
    text = (SHIPPED / "salt-line.toml").read_text("utf-8")
    text = re.sub(r"(?m)^title = .*$", 'title = "The Zugzwang"', text, count=1)
    return re.sub(r'(?m)^intro = ("+)\s*', r"intro = \1Quillon. ", text, count=1)


@pytest.fixture
def game(table):
    for who, line in ("zed", "/new director"), ("ann", "/join fast Nadia"):
        assert table.say(who, line).ok
    return table


def test_sent_in_private_the_table_is_told_only_its_title(game, send, story):
    added = send(story, "Fog (1).toml", room="dm")
    assert added.text.splitlines()[0] == "Added, and on: The Zugzwang"
    shown = game.say("ann", "/rules show fog")
    assert "The Zugzwang" in shown.text
    assert "Quillon" not in added.text + shown.text
    assert not any(sent.parcel.file for sent in shown.sent)


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_director_plays_it_here_and_nowhere_else(game, send, story, language):
    game.say("zed", f"/language {language}")
    send(story, "fog.toml")
    game.restart()
    assert "/scenario fog" in game.say("zed", "/begin").choices()
    assert "Quillon." in game.press("zed", "/scenario fog").text
    for line in "/new director", "/join fast Yan", "/begin":
        assert (heard := game.say("yan", line, room="attic")).ok
    assert "/scenario salt-line" in heard.choices("#attic")
    assert "/scenario fog" not in heard.choices("#attic")


def test_it_leaves_the_shelf_while_it_is_off(game, send, story):
    send(story, "fog.toml")
    game.say("zed", "/rules off fog")
    game.say("zed", "/begin")
    assert not game.say("zed", "/scenario The Zugzwang").ok
    game.say("zed", "/rules on fog")
    assert game.say("zed", "/scenario The Zugzwang").ok


def test_the_game_goes_on_when_its_deck_is_removed(game, send, story):
    send(story, "fog.toml")
    game.say("zed", "/begin")
    assert game.say("zed", "/scenario The Zugzwang").ok
    assert game.say("zed", "/rules remove fog").ok
    assert all(game.say("ann", line).ok for line in ("/scene", "/recap", "/story"))


def test_a_pasted_deck_is_read_and_its_mistake_is_named(game):
    assert "Added, and on: deck" in game.say("zed", f"/rules add {PROMPTS}").text
    refused = game.say("zed", '/rules add [scenes.a]\ntxet = "Rain."')
    assert 'Did you mean "text"?' in refused.text


def test_ideas_draws_from_it(table, story, tmp_path):
    table.begin("ideas", ann="fast Nadia")
    (path := tmp_path / "fog.toml").write_text(story)
    table.say("zed", "/rules add", file=path, room="dm")
    assert "The Zugzwang" in table.say("zed", "/scenario The Zugzwang", room="dm").to("zed")


@pytest.mark.long
def test_no_mangled_deck_is_a_fault_of_the_bot(game, send, story):
    random, values = Random(3), ["nan", "[]", "{}", "-1", '""', '"{x}"', "[[1]]", '["a"]', "true"]
    results = set()
    for _ in range(40):
        lines = story.splitlines()
        at = random.choice([n for n, line in enumerate(lines) if " = " in line])
        lines[at] = f"{lines[at].partition(' = ')[0]} = {random.choice(values)}"
        results.add(send("\n".join(lines)).ok)
    assert False in results


def test_a_deck_that_is_slow_to_check_is_refused(game, send, monkeypatch):
    monkeypatch.setattr(own_rules, "LONGEST_READING", 0.001)
    refused = send("[prompts]\n" + "".join(f'p{n} = "Why?"\n' for n in range(20_000)))
    assert "takes too long to check" in refused.text
    assert not game.campaign.own_rules


def test_only_the_first_of_many_mistakes_are_told(send):
    refused = send("".join(f'[scenes.s{n}]\ntxet = "Rain."\n' for n in range(100)))
    assert refused.text.count("Did you mean") == 3


def test_its_mistakes_are_told_in_the_rooms_language(game, send):
    game.say("zed", "/language de")
    refused = send('[scenes.a]\ntext = "Regen."\ntags = ["nass"]\n[cast.b]\nnmae = "Bo"').text
    assert "scenes.a.choose: Eine Karte braucht" in refused
    assert "Unbekannt (Schlagwort): „nass“" in refused
    assert "Meinst du „name“?" in refused
