"""A ZM adds, replaces and removes a rule in the chat, and it is that campaign's alone."""

import pytest

from sd_core.engine.installed import registry
from tests.core.own_rules.texts import SHELLS, STARVING

CURLY = STARVING.replace(' "', " “").replace('"', "”")
AS_TYPED = {
    "plain": STARVING,
    "prefixed": STARVING.replace("[starving", "[house_rules.starving"),
    "fenced": f"```toml\n{STARVING}```",
    "fenced among words": f"Here it is:\n```\n{STARVING}```\nEnjoy!",
    "curly": CURLY,
    "curly and fenced": f"```\n{CURLY}\n```",
    "German quotes": STARVING.replace(' "', " „").replace('"', "“"),
    "guillemets": STARVING.replace(' "', " «").replace('"', "»"),
    "curly single": STARVING.replace(' "', " ‘").replace('"', "’"),
    "hard spaces": STARVING.replace(" = ", "\u00a0=\u00a0"),
    "CRLF": STARVING.replace("\n", "\r\n"),
    "CR": STARVING.replace("\n", "\r"),
    "capitals": "\n".join(line.capitalize() for line in STARVING.splitlines()),
    "one capital": STARVING.replace("starving", "Starving", 1),
}


def fear_after_a_hungry_day(table):
    table.say("zed", "/fix supplies 0")
    table.say("zed", "/tick")
    return table.survivor("Nadia").fear


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
def test_a_rule_is_read_as_people_type_it_or_save_it(game, send, text):
    added = game.say("zed", f"/rules add\n{text}")
    assert "Added, and on: starving" in added.text
    assert "if the value of Supplies is 0: Fear +1" in added.text
    typed = game.campaign.own_rules
    assert "Replaced, and on: starving" in send("\ufeff" + text).text
    assert game.campaign.own_rules == typed
    assert fear_after_a_hungry_day(game) == 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("“She says “run”, and don’t stop.”", "She says “run”, and don’t stop."),
        ('"Mind the “gap” ((twice)) [ooc] now"', "Mind the “gap” ((twice)) [ooc] now"),
        ("“@ann **up** `/finish` <b>”", "@ann **up** `/finish` <b>"),
    ],
)
def test_its_text_stays_text_and_pings_nobody(game, typed, meant):
    game.say("zed", f"/rules add [a.actions.shout]\nsay = {typed}")
    shouted = game.say("bob", "/shout")
    assert meant in shouted.text
    assert not any(span.mention for sent in shouted.sent for span in sent.parcel.text)


def test_the_list_of_rules_leads_to_an_example_that_works(game):
    assert "/rules add" in game.say("zed", "/rules").text
    example = game.say("zed", "/rules add").text.partition("\n")[2]
    assert game.say("zed", example.replace("add [", "add[")).ok


def test_its_words_exist_in_that_campaign_alone(game):
    game.say("zed", f"/rules add {SHELLS}")
    game.restart()
    assert "Nadia racks the quillon, and has 5" in game.say("ann", "/reload").text
    assert "Fill the zugzwang" in game.say("ann", "/help reload").text
    assert game.say("zed", "/fix shells Nadia 4").ok
    assert game.state["survivors"]["Nadia"]["counters"] == {"shells": 4}
    game.say("yan", "/new", room="attic")
    for line in "/rules", "/help all", "/reload", "/rules on shells", "/rules show shells":
        said = game.say("yan", line, room="attic").to("#attic")
        assert "zugzwang" not in said
        assert "✓ shells" not in said
    assert not game.say("yan", "/rules on shells", room="attic").ok


def test_it_works_in_another_language_and_cannot_take_its_commands(game):
    game.say("zed", "/language de")
    assert "Hinzugefügt" in game.say("zed", f"/regeln hinzufügen {SHELLS}").text
    assert "racks the quillon" in game.say("ann", "/reload").text
    assert "ist vergeben" in game.say("zed", '/rules add [a.actions.regeln]\nsay = "x"').text


def test_it_may_stand_in_for_a_shipped_rule_here(game, send):
    shown = game.say("bob", "/rules show hunger").sent[-1].parcel.file.content
    assert "Replaced, and on: hunger" in send(shown).text
    game.say("zed", "/rules add " + STARVING.replace("starving", "hunger"))
    assert "frays the nerves" in game.say("bob", "/rules show hunger").text
    game.say("zed", "/rules remove hunger")
    assert "frays the nerves" not in game.say("bob", "/rules show hunger").text


def test_it_sets_the_pace_of_the_clock(game):
    game.shelter(security=9)
    game.say("zed", '/rules add [quick.settings]\nclock_every = "2m"')
    game.restart()
    before = game.campaign.clock
    game.wait("2m")
    assert game.campaign.clock == before + 1


def test_undo_takes_back_an_addition_a_replacement_and_a_removal(game):
    game.say("zed", f"/rules add {STARVING}")
    game.say("zed", f"/rules add {STARVING.replace('fear = 1', 'fear = 2')}")
    assert "starving is removed" in game.say("zed", "/rules remove starving").text
    for fear in 3, 2, 1:
        game.restart()
        assert game.say("zed", "/undo").ok
        assert fear_after_a_hungry_day(game) == fear
        game.say("zed", "/undo")
    assert not game.campaign.own_rules


def test_a_removed_rule_takes_its_counters_and_commands_along(game):
    game.say("zed", f"/rules add {SHELLS}")
    game.say("ann", "/reload")
    game.say("zed", "/rules remove")
    assert "Gone for now: /reload" in game.press("zed", "/rules remove shells").text
    assert (game.survivor("Nadia").counters, game.campaign.own_rules) == ({}, {})


def test_a_rule_that_another_needs_stays(game):
    game.say("zed", f"/rules add {SHELLS}")
    needy = '[needy]\nrequires = ["shells"]\n[needy.actions.drop]\nthen = { shells = -1 }'
    assert game.say("zed", f"/rules add {needy}").ok
    assert "needy needs shells" in game.say("zed", "/rules remove shells").text
    assert not game.say("zed", '/rules add [shells]\nabout = "No counter."').ok
    assert "not this campaign's own" in game.say("zed", "/rules remove ammo").text
    assert game.say("ann", "/drop").ok


def test_the_next_campaign_is_offered_them(game):
    game.say("zed", f"/rules add {STARVING}")
    game.say("zed", "/finish")
    assert "turned off: starving" in game.say("zed", "/new").text
    assert "starving" not in game.campaign.rules
    game.restart()
    assert "frays the nerves" in game.press("zed", "/rules on starving").text


@pytest.mark.parametrize(
    ("setting", "allowed"), [("zm", ["zed", "amy"]), ("admins", ["amy"]), ("nobody", [])]
)
def test_the_bots_admin_says_who_may(make_table, setting, allowed):
    table = make_table(f'[games]\nown_rules = "{setting}"')
    table.begin(ann="fast Nadia")
    table.admins.add("amy")
    people = ("ann", "zed", "amy")
    assert [who for who in people if table.say(who, f"/rules add {STARVING}").ok] == allowed


def test_a_rule_that_has_left_memory_is_read_again(game, monkeypatch):
    monkeypatch.setattr(registry, "_MOST_REGISTRIES", 1)
    monkeypatch.setattr(registry, "_MOST_COMPILED", 1)
    game.say("zed", f"/rules add {STARVING}")
    game.say("yan", "/new", room="attic")
    game.say("yan", f"/rules add {SHELLS}", room="attic")
    assert fear_after_a_hungry_day(game) == 2
