"""A page written in private is its writer's and the ZM's, until a death or the end opens it."""

from random import Random

import pytest
from msgspec.structs import replace

from sd_core.api import Phase
from tests.support.lines import play
from tests.support.random_games import RULE_SETS, Move, next_move, start
from tests.support.story import edit, story, write

MOVES = 100
OUTSIDERS = ("test:#table", "test:cat")
LOOKS = ("/status", "/recap", "/stats", "/diary", "/story md", "/story prose")
PAGES = (
    "It <b>broke the skin</b> and nobody must know.",
    "<u>Peaches</u>, all of them.\n\nI blamed the <spoiler>dog</spoiler>, and would do so again.",
)


def timeless(text):
    """The twins' clocks may be a second apart."""
    return [replace(span, time=0) for span in text]


def noticed(heard):
    parcels = [sent.parcel for sent in heard.sent if sent.parcel.to in OUTSIDERS]
    return [
        (
            p.to,
            timeless(p.text),
            [(b.label, b.command) for b in p.buttons],
            p.file and p.file.content,
        )
        for p in parcels
    ]


def look(twins, line):
    for move in (Move("cat", line, []), Move("cat", line, [], "dm")):
        one, other = (noticed(move.make(table)) for table in twins)
        assert one == other != [], move


def write_both(twins, truth):
    """Each twin gets its own page, and the first is edited too."""
    (said, one), (_, other) = (
        write(table, "ann", f"/diary {page}{truth}", room="dm")
        for table, page in zip(twins, PAGES, strict=True)
    )
    assert noticed(one) == noticed(other) != []
    assert noticed(edit(twins[0], said, f"/diary {PAGES[0]} More.{truth}")) == []


def is_open(campaign):
    return campaign.phase is Phase.OVER or any("diary" in each for each in campaign.revealed)


@pytest.mark.long
@pytest.mark.parametrize("rules", RULE_SETS[::2][:4], ids="+".join)
def test_two_games_that_differ_in_sealed_text_look_the_same_until_it_opens(make_table, rules):
    rng, offered = Random(f"sealed {rules}"), []
    one, other = twins = make_table(), make_table()
    for table in twins:
        start(table, rules, 0)
        play(table, f"{table.state['zm']}: /set diary_words 3")
    for number in range(MOVES):
        campaign, zm = one.campaign, one.state["zm"]
        if number % 8 == 0 and (active := campaign.player_with("test:ann").active):
            write_both(twins, rng.choice(["", "\ntruth: the pier is rotten"]))
            look(twins, f"/diary {campaign.survivor(active).name}")
            look(twins, LOOKS[number // 8 % len(LOOKS)])
        move = next_move(rng, one, offered)
        if move.text.startswith("/zm"):
            continue
        heard = [move.make(table) for table in twins]
        if is_open(one.campaign):
            heard = [table.say(zm, "/undo") for table in twins]
        assert noticed(heard[0]) == noticed(heard[1]), move
        assert one.board() == other.board(), move
        offered = heard[0].choices() or offered
    for line in LOOKS:
        look(twins, line)
    for table in twins:
        table.say("zed", "/finish")
    assert "broke the skin" in story(one)
    assert "Peaches" in story(other)


@pytest.fixture
def sealed(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    play(table, "zed: /set diary_words 3")
    _, table.written = write(table, "ann", f"/diary {PAGES[0]}", room="dm")
    return table


def test_the_writer_is_told_who_reads_it_and_when_it_opens_and_bold_is_no_truth(sealed):
    for words in ("sealed", "you and the ZM", "when Nadia dies", "/truth"):
        assert words in sealed.written.to("ann")
    assert sealed.campaign.truths == []


@pytest.mark.parametrize(
    ("who", "room", "reads"),
    [("ann", "dm", True), ("zed", "dm", True), ("bob", "dm", False), ("zed", "table", False)],
)
def test_only_the_writer_and_the_zm_read_it_and_only_in_private(sealed, who, room, reads):
    heard = sealed.say(who, "/diary Nadia", room=room)
    assert ("broke the skin" in heard.to(who) + heard.text) == reads


def test_at_a_death_the_diary_is_found_with_a_choice_that_reads_it(sealed):
    heard = play(sealed, "zed: /kill Nadia")
    assert ("diary is found" in heard.text, "broke the skin" in heard.text) == (True, False)
    assert "broke the skin" in sealed.press("bob", "/diary Nadia").text


@pytest.mark.parametrize("opening", ["/kill Nadia", "/finish"])
def test_undoing_what_opened_it_seals_it_again(sealed, opening):
    before = story(sealed)
    assert "Nadia writes a page, and seals it." in before
    play(sealed, f"zed: {opening}")
    assert "broke the skin" in story(sealed)
    play(sealed, "zed: /undo")
    assert story(sealed) == before
    assert "broke the skin" not in sealed.say("bob", "/diary Nadia").text


def test_a_solo_games_pages_are_not_sealed(table):
    play(table, "ann: /new", "ann: /join fast Nadia", "ann: /diary Nettles.", room="dm")
    assert "Nettles" in story(table, who="ann", room="dm")


def test_after_the_end_each_survivor_writes_one_page_that_earns_nothing(sealed):
    play(sealed, "zed: /fix fear Rex 3", "zed: /finish")
    play(sealed, "bob: /diary We made it. truth: we have a tank")
    assert (sealed.survivor("Rex").fear, sealed.campaign.truths) == (3, [])
    assert not sealed.say("bob", "/diary And one more thing.").ok
    assert "We made it" in story(sealed).partition("Afterwards</h2>")[2]


@pytest.mark.parametrize(
    ("written", "truth"),
    [
        ("they hate bells. I killed his dog.", "they hate bells."),
        ("they hate bells!I killed his dog", "they hate bells!"),
        ("Dr. Lee has 2.5 litres. I killed his dog.", "Dr. Lee has 2.5 litres."),
        ("they shun Main St. I killed his dog.", "they shun Main St."),
        ("they hate bells\nI killed his dog", "they hate bells"),
    ],
)
def test_a_sealed_truth_ends_with_its_sentence(sealed, written, truth):
    heard = play(sealed, f"bob: /diary I left her. Truth: {written}", room="dm")
    assert [each.text for each in sealed.campaign.truths] == [truth]
    assert "dog" not in heard.text + story(sealed)
    assert truth in heard.to("bob").partition("The table has heard only")[0]


@pytest.mark.parametrize("new", ["they hate bells", "none"])
def test_a_fixed_truth_is_never_told_in_its_old_words(sealed, new):
    play(sealed, "bob: /diary Rain. Truth: they hate bells and I killed his dog", room="dm")
    play(sealed, f"zed: /fix truth 1 {new}")
    told = story(sealed) + sealed.say("cat", "/recap").text
    told += play(sealed, "zed: /end", "zed: /begin").text
    assert ("dog" in told, "bells" in told) == (False, new != "none")
    play(sealed, f"zed: /undo {2 if new == 'none' else 3}")
    assert ("dog" in story(sealed)) == (new != "none")


def test_the_living_write_their_last_pages_before_the_dead(sealed):
    play(sealed, "zed: /set survivors_each 2", "bob: /join fast Dot", "zed: /kill Dot")
    play(sealed, "zed: /kill Rex", "bob: /rise Rex", "bob: /join fast Mo", "bob: /as Rex")
    assert "Mo writes" in play(sealed, "zed: /finish", "bob: /diary We made it.").text
