"""In a language with no Latin letters, any Latin word in a reply has come from the code."""

import re
from dataclasses import replace
from random import Random

import pytest

from sd_core.ports import Attachment, Message, Opened, Room, Span, plain
from sd_core.runtime.app.config import make_config
from sd_core.runtime.step.views import menu
from sd_core.testing.table import _account
from tests.support.languages import PSEUDO, add_pseudo_language, disguised
from tests.support.random_games import next_move, start

WRITTEN_BY_PEOPLE = re.compile(
    r"\b(ann|bob|cat|zed|table|attic|Nadia|Rex|June|Dot|Nobody|(Extra|Renamed)\d+"
    r"|try|[Ss]till here|number \d+|Hush|Rain)\b"
)
# Dice notation, durations, zones, lines with a code, and a house rule's TOML.
THE_SAME_EVERYWHERE = re.compile(
    r"\b\d*d\d+\b|\b\d+d\b|\w+/Berlin|/(link|iam) \w+-[\w-]+|(?s:/rules add \[.*\})"
)


@pytest.fixture
def table(make_table):
    add_pseudo_language()
    return make_table(f'[games]\nlanguage = "{PSEUDO}"')


@pytest.fixture
def language(table):
    return make_config({}, None).registry.languages[PSEUDO]


def english_in(*texts):
    rest = (WRITTEN_BY_PEOPLE.sub("", THE_SAME_EVERYWHERE.sub("", text)) for text in texts)
    return {line for text in rest for line in text.splitlines() if re.search("[A-Za-z]", line)}


def leaks(heard):
    parcels = [sent.parcel for sent in heard.sent]
    books = [each.file.content.decode() for each in parcels if each.file]
    markup = r"(?s)<(style|script).*?</\1>|<[^>]*>|&\w+;"
    return english_in(
        *(plain(each.text) for each in parcels),
        *(button.label for each in parcels for button in each.buttons),
        *(re.sub(markup, " ", book) for book in books),
    )


def test_the_pseudo_language_has_no_faults(language):
    assert language.faults == []


@pytest.mark.long
@pytest.mark.parametrize("base", ["booklet", "forum"])
def test_none_in_a_random_game_its_board_or_its_book(table, language, base):
    rng, offered, found = Random(base), [], set()
    start(table, [base, "infection", "survivor-zombies", "gunfire", "last-stand"], 0)
    for _ in range(150):
        move = next_move(rng, table, offered)
        typed = language.lines.line(move.text).replace("truth:", disguised("truth:"))
        heard = (move if move.pressed else replace(move, text=typed)).make(table)
        offered = heard.choices() or offered
        found |= leaks(heard)
    for line in ("/recap", "/story", "/story md", "/stats"):
        found |= leaks(table.say("zed", line))
    assert "\n".join(found | english_in(table.board())) == ""


def test_none_in_a_game_with_the_director(table):
    rng, offered, found = Random(0), [], set()
    table.seed(0)
    for who, line in [("zed", "/new"), ("zed", "/rules on director"), ("zed", "/join fast Nadia")]:
        found |= leaks(table.say(who, line))
    heard = table.say("zed", "/begin")
    for _ in range(80):
        found |= leaks(heard)
        offered = heard.choices() or offered
        heard = table.press("zed", rng.choice(offered))
    assert table.campaign.day > 1
    assert "\n".join(found | leaks(table.say("zed", "/story")) | english_in(table.board())) == ""


@pytest.mark.long
def test_none_in_the_help_the_menu_or_any_commands_refusals(table, language):
    registry = make_config({"games": {"language": PSEUDO}}, None).registry
    rules = ["forum", "infection", "survivor-zombies", "ideas"]
    names = [name for name, each in registry.rulebook(rules).commands.items() if name == each.name]
    lines = [f"/{name}" for name in names if name not in ("language", "finish")]
    found = set().union(*(leaks(table.say("zed", line)) for line in lines if line != "/new"))
    table.begin(*rules, ann="fast Nadia", bob="strong Rex")
    for line in lines:
        for who, room, typed in [
            ("ann", "table", f"/help {line[1:]}"),
            ("ann", "table", line),
            ("zed", "table", f"{line} {disguised('what')}"),
            ("zed", "dm", line),
        ]:
            found |= leaks(table.say(who, language.lines.line(typed), room=room))
    found |= leaks(table.say("ann", "/help all"))
    entries = menu(registry, rules, private=False)
    assert "\n".join(found | english_in(*(each.about for each in entries))) == ""


def test_none_on_the_bridge(table):
    attic = Room("test:#attic", "attic")
    found = leaks(table.receive(Opened(id="opened", place=attic)))
    table.begin(ann="fast Nadia")
    [link] = table.say("zed", "/link").choices()
    found |= leaks(table.say("zed", link, room="attic"))
    for kind in ("poll", "sticker", "image"):
        said = Message(
            id=kind,
            ref=kind,
            sender=_account("ann"),
            room=attic,
            text=(Span("Hush"),),
            attachment=Attachment(kind, kind),
        )
        heard = table.receive(said)
        assert "Hush" in heard.text
        found |= leaks(heard)
    assert "\n".join(found | leaks(table.say("zed", "/unlink attic"))) == ""
