"""Input as people type it comes to what the clean input does, or to a refusal that says why."""

import pytest

from tests.support.lines import MISSES, game_of, play, refused

CAST = [
    "Sean O'Neil", "Zoë", "Ann", "Anna", "Lee", "Mary Ann Lee", "Mary-Jane Poe", "Ирина", "李明",
    'Dot "Sparks" Reyes', "The Kid", "Fast Eddie", "Wes🔥", "Dr. No",
]  # fmt: skip

# For each kind, the clean line and the ways in which it may arrive.
KINDS = {
    "letter case": {
        "/risk as Ann gun alone": ["!RISK As ANN Gun ALONE", "/R as ann GUN alone"],
        "/rules off survivor-zombies": ["/Rules OFF Survivor Zombies"],
        "/fix fear Ирина 2": ["/FIX Fear ИРИНА 2"],
    },
    "quotes and dashes": {
        "/kill Sean O'Neil": ["/kill O’Neil", "/kill “Sean O‘Neil”", "/kill Sean — eaten"],
        "/fix supplies -1": ["/fix supplies –1", "/fix supplies —1", "/fix supplies −1"],
        "/risk as Ann off-type": ["/risk as Ann off–type", "/risk as Ann off—type"],
        "/split Mary-Jane, Zoë": ["/split Mary–Jane Poe, Zoë", "/split Mary—Jane and Zoë"],
    },
    "spaces and invisible marks": {
        "/fix fear Mary Ann Lee 3": [
            "  /fix   fear  Mary\u00a0Ann\u202fLee\t3 ",
            "\u200e/fix\u200b fear \u2068Mary Ann Lee\u2069 3\ufeff",
            "/fix\ufe0f fear Ma\u00adry Ann Lee\n3 \u3164",
        ],
    },
    "accents, widths and scripts": {
        "/fix fear Zoë 3": ["/fix fear Zoe\u0308 ３", "／ｆｉｘ　ｆｅａｒ　ＺＯＥ　٣"],
        "/split 李明, Ирина": ["/split 李明、ирина", "/split 李明，Ирина。"],
        "/risk as Ann supplies 2": ["/risk as Ann ２ supplies", "/risk as Ann supplies २"],
    },
    "trailing punctuation": {
        "/tick": ["/tick.", "/tick!!", "/tick…", "/tick ?"],
        "/kill Zoë": ["/kill Zoë.", "/kill: Zoë!", "/kill ¡Zoë!"],
        "/fix clock 3": ["/fix clock 3.", "/fix clock: 3!", "/fix clock to 3"],
        "/fix fear Zoë 2": ["/fix fear Zoë, 2.", "/fix fear Zoë to 2", "/fix fear Zoë+1"],
        "/set erosion 2": ["/set erosion 2.", "/set erosion = 2", "/set erosion: 2"],
        "/rules on barricades": ["/rules on barricades!"],
    },
    "a name inside another": {
        "/split Ann, Lee": ["/split Ann Lee", "/split ann and lee", "/split Lee & Ann"],
        "/split Anna, Mary Ann Lee": ["/split Anna Mary Ann Lee", "/split Mary Lee, and Anna"],
    },
    "names that hold more": {
        '/kill Dot "Sparks" Reyes': ["/kill Sparks", "/kill Dot “Sparks” Reyes", "/kill Dot Reyes"],
        "/kill The Kid": ["/kill kid"],
        "/kill Wes🔥": ["/kill Wes"],
        "/kill Dr. No": ["/kill dr no"],
        "/fix type Fast Eddie: fast": ["/fix type Eddie fast", "/fix type Fast Eddie to fast"],
    },
    "durations": {
        "/set clock_every 90m": [
            "/set clock every 1h30m",
            "/set Clock-Every 1 Hour and 30 Minutes",
            "/set clock_every ninety minutes.",
            "/set clock_every 1.5h",
            "/set clock_every an hour and a half",
        ],
    },
}


@pytest.fixture
def crowd(table):
    table.begin(ann="fast Nadia", supplies=3)
    play(table, *(f"zed: /npc strong {name}" for name in CAST))
    return table


def effect(table, line):
    dice = play(table, f"zed: {line}").dice
    game = game_of(table)
    play(table, "zed: /undo")
    assert game != game_of(table)
    return game, dice


@pytest.mark.parametrize("kind", KINDS)
def test_a_line_does_what_its_clean_form_does(crowd, kind):
    for clean, typed in KINDS[kind].items():
        expected = effect(crowd, clean)
        for line in typed:
            assert effect(crowd, line) == expected, line


def test_a_word_that_fits_several_is_refused_with_their_names(crowd):
    assert "Mary Ann Lee and Mary-Jane Poe" in refused(crowd, "zed: /kill Mary")


def test_an_article_names_nobody_and_a_misspelt_name_gets_a_guess(crowd):
    refused(crowd, "zed: /kill the")
    assert "Did you mean Nadia?" in refused(crowd, "zed: /kill Nadya")


def test_a_mention_means_the_players_active_survivor(crowd):
    play(crowd, "zed: /kill @ann")
    assert [each.name for each in crowd.campaign.survivors if not each.alive] == ["Nadia"]


def test_a_negative_huge_or_malformed_number_is_refused(party):
    for number in ("-1000", "–1000", "9" * 5000, "1.5", "1,5", "1,000", "1e3"):
        for line in (
            "/undo",
            "/fix clock",
            "/fix fear Rex",
            "/set erosion",
            "/risk as Rex supplies",
        ):
            refused(party, f"zed: {line} {number}")
    for line in ("/set erosion –1", "/set clock_every —5m", "/risk as Rex -1 supplies", "/end 2"):
        refused(party, f"zed: {line}")


def test_a_name_is_kept_as_typed_less_stray_marks(table):
    joins = {
        "fast Zoe\u0308": "Zoe\u0308",
        "FAST  mcCOY\u00a0jr.": "mcCOY jr.",
        "fast \u200bNa\u200ddia!": "Nadia",
        "fast Eddie Strong": "Eddie Strong",
        "Strong Sam, fast": "Strong Sam",
        "Vera the fast": "Vera",
        "fast The Kid": "The Kid",
        "fast “Doc” Ames": "“Doc” Ames",
        "fast “Jude”": "Jude",
        "Bea 👩\u200d🚒 (fast)": "Bea 👩\u200d🚒",
    }
    play(table, "zed: /new", *(f"zed: /npc {typed}" for typed in joins))
    made = [(survivor.type, survivor.name) for survivor in table.campaign.survivors]
    assert made == [("fast", name) for name in joins.values()]


def test_a_join_with_a_type_at_each_end_asks_which_is_meant(party):
    assert "fast or strong" in refused(party, "dan: /join Fast Eddie strong")


@pytest.mark.parametrize(
    "sheet",
    [
        "**Name:** Dot Reyes\n**Archetype**: **Fast**\n**Journal:** Runs.",
        "[b]Name:[/b] Dot Reyes\n[b]Archetype:[/b] Fast\n[b]Journal:[/b] Runs.",
        "*Name: Dot Reyes*\n_Archetype: Fast_\nJournal: Runs.",
        "Name - Dot Reyes\nArchetype = The Fast Survivor\nJournal — Runs.",
        "\n\nNAME：Dot Reyes\r\n\r\n---\r\narchetype:\r\nfast\r\n\r\njournal: Runs.\n\n",
        "• Name: Dot Reyes\n• Type: fast.\n• Journal: Runs.",
        "1. Name: Dot Reyes\n2) Archetype: fast\n3. Journal: Runs.",
        "\u200bName\u00a0: Dot Reyes\n\u200e**Archetype:** fast\nJournal: Runs.",
        "Name: Dot Reyes, Archetype: fast | Journal: Runs.",
    ],
)
def test_a_sheet_is_read_however_it_was_pasted(party, sheet):
    text = play(party, f"dan: /join {sheet}", "dan: /sheet").text
    assert text.startswith("Name: Dot Reyes\nArchetype: Fast\nJournal: Runs.\nFear: 1")


def test_prose_is_stored_as_it_was_typed(party):
    prose = "“Ｚoe\u0308”  said — **no**,\u00a0{name} `twice`…"
    for line in ("/say", "/risk alone:", "/diary"):
        party.say("ann", f"{line} {prose}", dice=MISSES)
    assert prose in play(party, "ann: /diary").text
    assert prose in play(party, f"ann: /risk alone: {prose}").text
    assert prose in play(party, f"zed: /kill Rex: {prose}").text


def test_plain_dice_need_no_campaign_and_no_count(table):
    totals = {"": 4, "D20": 4, "d6.": 4, "2D6 + 10": 19, "２ｄ６−１": 8, "3 d 8-20": -5}
    for dice, total in totals.items():
        assert f"rolls {total} " in table.say("ann", f"/roll {dice}", dice=[4, 5, 6]).text


def test_plain_dice_have_their_limits(party):
    assert len(party.say("ann", "/roll 100d1000").dice) == 100
    for dice in ("101d6", "1d1001", "0d6", "-1d6", "2d0", "9" * 90 + "d6"):
        assert "100 dice of 1 to 1,000 sides" in refused(party, f"ann: /roll {dice}")
    for dice in ("2d", "d6+", "1.5d6", "many", "9" * 9000 + "d6"):
        assert "/roll 2d6" in refused(party, f"ann: /roll {dice}")
