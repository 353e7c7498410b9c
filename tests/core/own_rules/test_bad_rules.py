"""What a ZM sends is untrusted: it is refused with its cause, and changes nothing."""

import re
from contextlib import suppress
from random import Random

import pytest

from sd_core.config.pasted import as_json
from sd_core.config.problem import Problem
from tests.core.own_rules.texts import SHELLS, STARVING

BAD = {
    "nothing": ("", "Send the rule after the command"),
    "a misspelt word": (STARVING.replace("fear =", "clok ="), 'Did you mean "clock"?'),
    "no name": ('about = "x"', "Start with a name"),
    "a heading with no name": ('[a]\n[[triggers]]\non = "tick"', "[[starving.triggers]]"),
    "no quotes": ("[a]\nabout = hello", "line 2, column 9): about = hello"),
    "two names": ("[starving]\n" + STARVING.replace("starving", "starvin"), "starving: this rule"),
    "deep lists": ("[a]\nb = " + "[" * 5000 + "]" * 5000, "nested more than"),
    "deep tables": ("[a]\nb = " + "{a=" * 100 + "1" + "}" * 100, "nested more than"),
    "a long key": ("a." * 9000 + "a = 1", "nested more than"),
    "a long heading": ("[" + '"a".' * 4000 + "a]", "nested more than"),
    "a long number": ("[a]\nb = " + "9" * 9000, "too long"),
    "a long number in hex": ("[a]\nb = 0x" + "f" * 9000, "too long"),
    "a command": ('[a.actions.risk]\nsay = "x"', "/risk is taken"),
    "a base ruleset": ('[booklet]\nabout = "x"', '"booklet" is taken'),
    "a secret": ('[a.actions.peek]\nif = { infected = true }\nsay = "x"', "infected"),
    "a file": ('[a]\ndecks = ["/etc/passwd"]', 'unknown key "decks"'),
    "a setting": ('[a.settings]\nclock_every = "soon"', "clock_every takes"),
    "too many": ("".join(f'[r{n}]\nabout = "x"\n' for n in range(21)), "can have 20"),
    "one of two": (STARVING + "[b]\nabuot = 1", 'Did you mean "about"?'),
}


@pytest.mark.parametrize(("text", "cause"), BAD.values(), ids=BAD)
def test_a_mistake_is_named_and_changes_nothing(game, send, text, cause):
    before = game.campaign
    for refused in game.say("zed", f"/rules add {text}"), send(text):
        assert refused.ok is False
        assert cause in refused.text
        assert len(refused.text) < 800
    assert game.campaign == before


@pytest.mark.parametrize("language", ["de", "es", "pt-BR", "ru"])
def test_a_mistake_is_told_in_the_rooms_language(game, send, language):
    game.say("zed", f"/language {language}")
    in_a_rule = ["if.clock = '4-2'", "roll = 9", "do = 'atack'", "say = 1", "if.hits = 1"]
    texts = [text for text, _ in BAD.values()] + [STARVING + each for each in in_a_rule]
    english = re.compile(r"\b(the|it|is|unknown|Expected|takes|number|mean)\b")
    for text in texts:
        refused = send(text)
        assert refused.ok is False
        assert not english.search(refused.text)


def test_rules_that_would_be_slow_to_read_again_are_refused(send):
    trigger = '[[{}.triggers]]\non = "death"\nsay = "' + "word " * 190 + '"\n'
    assert send(trigger.format("a") * 100).ok
    assert "120 KB" in send(trigger.format("b") * 100).text


def test_half_a_megabyte_is_read_and_five_are_not(send):
    assert send(STARVING + "# padding\n" * 51_200).ok
    assert "too large" in send(STARVING + "# padding\n" * 500_000).text
    assert "not UTF-8" in send(b"\xff\xd8\xff").text


def test_rules_that_feed_each_other_stop(game):
    loop = '[[a.triggers]]\non = "counter"\nif = { n = "0+" }\nthen = { n = 1 }\n' * 100
    feeding = f"[a.counters.n]\nmost = 999\n[a.actions.go]\nthen = {{ n = 1 }}\n{loop}"
    assert game.say("zed", f"/rules add {feeding}").ok
    game.say("ann", "/go")
    assert game.say("zed", "/rules remove a").ok


PIECES = [
    *"[]{}=.,\"'“”‘’#\n\\-",
    "```",
    '"""',
    "1979-05-27",
    "nan",
    "true",
    "1e9",
    "[[a.b]]",
    "\0",
]


def mangled(random, text):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text))
        text = text[:at] + random.choice(PIECES) + text[at + random.choice([0, 1, 6]) :]
    return text


def test_no_mangled_text_is_more_than_a_mistake():
    random, read = Random(1), 0
    for _ in range(3000):
        with suppress(Problem):
            read += bool(as_json(mangled(random, STARVING + SHELLS).encode()))
    assert read > 100


def test_no_mangled_rule_is_a_fault_of_the_bot(game):
    random, values = Random(2), ["nan", "[]", "{}", "1979-05-27", "-1", '""', "[[1]]", "1.5"]
    results = set()
    for _ in range(100):
        lines = (STARVING + SHELLS).splitlines()
        key, equals, _ = lines[at := random.randrange(len(lines))].rpartition(" = ")
        value = random.choice(values) + " }" * ("{ " in key)
        lines[at] = key + equals + value if equals else mangled(random, lines[at])
        results.add(game.say("zed", "/rules add " + "\n".join(lines)).ok)
    assert results == {True, False}
