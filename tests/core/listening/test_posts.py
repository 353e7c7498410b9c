"""What in a post is story, a roll, a vote or a truth."""

from random import Random

import pytest

from sd_core.api import plain, story_in
from sd_core.api.reading.vocabulary import ENGLISH_WORDS
from sd_core.ports import Span
from tests.support.lines import play
from tests.support.story import edit, story, write


@pytest.mark.parametrize(
    ("code", "post"),
    [
        ("en", "((dentist)) Lamps burn."),
        ("en", "Lamps burn. ((dentist (again) :)))"),
        ("en", "Lamps ((dentist)) burn."),
        ("en", "Lamps burn.\n\nOOC: dentist\nand the dentist again"),
        ("en", "Lamps burn. OOC: dentist"),
        ("en", "OOC: dentist\n\nLamps burn."),
        ("en", "OOC: dentist\nIC: Lamps burn."),
        ("en", "Lamps burn.\n<b>OOC:</b> dentist"),
        ("en", "(OOC: dentist :) sorry, dentist) Lamps burn."),
        ("en", "[ooc]dentist[/ooc] Lamps burn."),
        ("en", "Lamps burn.\n// dentist"),
        ("en", "Lamps burn.\n/ pause, dentist"),
        ("en", "Lamps burn.\n((dentist"),
        ("en", "Lamps burn.\n\nOOC: dentist, so\n/risk nothing"),
        ("en", "/say Lamps burn. ((dentist))"),
        ("en", "/diary Lamps burn.\n\nOOC: dentist"),
        ("en", "/risk Lamps burn. ((dentist))"),
        ("ru", "Lamps burn.\n\nофф: dentist"),
        ("ru", "Lamps burn.\nООС: dentist"),
        ("pt-BR", "OFF: dentist\nON: Lamps burn."),
        ("es", "Lamps burn. (Fuera de rol: dentist)"),
        ("de", "Lamps burn.\nOT: dentist"),
    ],
)
def test_the_post_is_kept_and_its_aside_is_not(forum, code, post):
    play(forum, f"zed: /language {code}")
    assert not write(forum, "ann", post)[1].dice or post.startswith("/risk")
    book = story(forum, "md")
    assert "Lamps burn" in book
    assert "dentist" not in book
    assert "IC:" not in book


@pytest.mark.parametrize(
    "post",
    [
        "Off we go (off the road).",
        "See https://example.org/a//b and/or 1 / 2.",
        "Грустно(( Идём дальше.",
        "On the wall: a map.",
    ],
)
def test_what_only_looks_like_an_aside_is_story(post):
    assert plain(story_in((Span(post),), ENGLISH_WORDS)) == post


def test_an_aside_that_is_edited_in_stays_out(forum):
    said, _ = write(forum, "ann", "Lamps burn.")
    edit(forum, said, "((dentist)) Lamps go out.")
    assert "Lamps go out" in (book := story(forum, "md"))
    assert "dentist" not in book


def test_a_whisper_keeps_its_asides(forum):
    heard = play(forum, "ann: /whisper I hide. ((too grim for me))", room="dm")
    assert "too grim" in heard.to("zed")


def test_a_slash_and_a_space_is_an_aside_and_never_a_command(forum):
    heard = forum.say("zed", "/ pause for a moment")
    assert (heard.ok, heard.sent, forum.campaign.phase) == (None, [], "playing")
    assert "a moment" not in story(forum, "md")


def test_a_risk_on_its_own_line_rolls_after_the_post_is_kept(forum):
    assert forum.say("ann", "Nadia eyes the gap.\n/risk she jumps\nWind howls.").dice
    book = story(forum, "md")
    assert book.index("eyes the gap") < book.index("Wind howls") < book.index("she jumps")
    assert "/risk" not in book


def test_that_risk_is_taken_by_the_survivor_whom_the_post_is_about(forum):
    play(forum, "ann: /join sneaky Norton", "ann: /as Nadia")
    assert "Norton" in forum.say("ann", "Norton eyes the gap.\n/risk he jumps").text


@pytest.mark.parametrize(
    ("post", "offered"),
    [
        ("Nadia eyes the gap. /risk she jumps", ["/risk she jumps"]),
        ("Nadia eyes the gap (/risk she jumps) and runs.", ["/risk she jumps"]),
        ("She runs.\n/risk jump\n/risk climb", ["/risk jump", "/risk climb"]),
        ("She is done.\n/retire", ["/retire"]),
        ("how does /risk work?", []),
        ("It is all gain/risk to her.", []),
    ],
)
def test_any_other_command_in_a_post_is_at_most_offered(forum, post, offered):
    heard = forum.say("ann", post)
    assert (heard.ok, heard.dice, heard.choices()) == (None, [], offered)
    assert bool(heard.sent) == bool(offered)
    if offered:
        assert forum.press("ann", offered[0]).ok


@pytest.mark.parametrize(
    ("page", "truth"),
    [
        ('He said "<b>keep walking</b>" and <b>they hate cold</b>.', "they hate cold"),
        ("He said <b>«keep walking»</b> and <b>they hate cold</b>.", "they hate cold"),
        ("— <b>Keep walking</b>, — he said. So <b>they hate cold</b>.", "they hate cold"),
        ("<b>Date</b>: 14 March\nI know <b>they can't climb</b>.", "they can't climb"),
        ("<b>That night</b> we learnt that <b>they hate cold</b>.", "they hate cold"),
        ("<b>They hate cold.</b> We learnt that today.", "They hate cold."),
        ('He turned. <b>"Keep walking,"</b> he said.', None),
        ("<b>Date:</b> 14 March\nWe slept.", None),
    ],
)
def test_bold_that_is_there_for_the_layout_is_no_truth(party, page, truth):
    play(party, "zed: /set diary_words 0")
    write(party, "ann", f"/diary {page}")
    assert [each.text for each in party.campaign.truths] == ([truth] if truth else [])


@pytest.mark.parametrize(
    ("code", "talk", "meant"),
    [
        ("en", "Yes, let's go in", "yes"),
        ("en", "((late)) yeah! 👍", "yes"),
        ("en", "No. Rex stays by the truck.", "no"),
        ("de", "Ja, gehen wir rein", "yes"),
        ("es", "¡Sí, entremos!", "yes"),
        ("pt-BR", "Não, fico aqui fora", "no"),
        ("ru", "Да, заходим", "yes"),
        ("en", "Yes, but only if it has a cellar", "ask"),
        ("en", "No, where is the dog?", "ask"),
        ("en", '"No," Rex whispers.', "ask"),
        ("en", "Yeah, no.", "ask"),
        ("en", "ok", "ask"),
        ("en", "No one moves", "talk"),
        ("en", "No-one moves.", "talk"),
        ("es", "Si entramos, morimos", "talk"),
        ("en", "((yes, I'm here))", "talk"),
    ],
)
def test_a_voters_first_clause_may_be_their_answer(forum, code, talk, meant):
    play(forum, "ann: /shelter the farm", f"zed: /language {code}")
    heard = forum.say("bob", talk)
    answers = forum.campaign.slots["forum.vote"].data["vote"]["answers"]
    assert answers.get("3") is {"yes": True, "no": False}.get(meant)
    assert (heard.choices() == ["/yes", "/no"]) == (meant == "ask")
    assert bool(heard.sent) == (meant != "talk")


_PIECES = (
    *[
        "((",
        "))",
        "(",
        ")",
        "[",
        "]",
        "[ooc]",
        "[/ooc]",
        "(ooc:",
        "OOC:",
        "IC:",
        "офф:",
        "//",
        "/",
        ".",
        "?",
        "—",
        '"',
        "'",
        "«",
        "*",
        "<b>a</b>",
        "yes,",
        ":)",
    ],
    *(" ", "\n", "\n\n", "word", "/risk ", "\n/roll ", "truth: ", "\u200b"),
)


def test_no_post_breaks_a_reader_and_no_reader_invents_words(forum):
    rng = Random(0)
    for _ in range(2000):
        post = "".join(rng.choices(_PIECES, k=rng.randrange(12)))
        left = iter(post)
        assert all(each in left for each in plain(story_in((Span(post),), ENGLISH_WORDS)))
    play(forum, "ann: /shelter the farm")
    for _ in range(60):
        post = "".join(rng.choices(_PIECES, k=rng.randrange(1, 20)))
        write(forum, "bob", rng.choice(["", "/diary "]) + post)
