"""Sheets, titles, dice and lengths of time, as people write them."""

import pytest

from tests.support.lines import play, refused


@pytest.mark.parametrize(
    "sheet",
    [
        "✦ Name: Ida Kim\n✦ Age: 30\n✦ Archetype: Clever",
        "━━━━━━\n🧍 Name ✦: Ida Kim\n»Archetype«: Clever\n✦✦✦",
        "Name:\nIda Kim\nAge:\n30\nArchetype:\nClever",
        "**Name**\nIda Kim\n\n**Archetype**\nClever",
        "✦ Name\n➤ Ida Kim\n✦ Archetype\n➤ Clever",
        "【Name】 Ida Kim\n【Archetype】 Clever",
    ],
)
def test_a_decorated_sheet_is_read_as_a_plain_one(table, sheet):
    play(table, "zed: /new", f"ann: /join\n{sheet}")
    assert [(s.name, s.type) for s in table.campaign.survivors] == [("Ida Kim", "clever")]


@pytest.mark.parametrize(
    ("text", "title", "has_zm"),
    [
        ("director Night One", "Night One", False),
        ("forum director: Night One", "Night One", False),
        ("director forum Night One", "Night One", False),
        ("Director's Cut", "Director's Cut", True),
        ("Director of the Dead", "Director of the Dead", True),
        ("Ideas of March", "Ideas of March", True),
    ],
)
def test_only_the_director_is_read_from_a_title(table, text, title, has_zm):
    play(table, f"zed: /new {text}")
    assert (table.campaign.title, table.campaign.has_zm) == (title, has_zm)
    assert "ideas" not in table.campaign.rules


@pytest.mark.parametrize(
    "dice", ["4d6 k3", "4d6 kh3", "4d6 dl1", "2d20 kl", "4d6 keep 3", "4d6 drop lowest", "d20 adv"]
)
def test_dice_to_keep_or_drop_are_refused_and_not_summed(table, dice):
    refused(table, f"ann: /roll {dice}")


@pytest.mark.parametrize(
    "label", ["keep watch", "drop the rope", "AK47", "take the M16", "advance"]
)
def test_a_label_may_look_a_little_like_that(table, label):
    assert label in play(table, f"ann: /roll 2d6 {label}").text


@pytest.mark.parametrize(
    ("code", "typed", "minutes"),
    [
        ("ru", "полчаса", 30),
        ("ru", "полтора часа", 90),
        ("ru", "четверть часа", 15),
        ("ru", "сутки", 1440),
        ("de", "anderthalb Stunden", 90),
        ("de", "eine Viertelstunde", 15),
        ("de", "eine halbe Stunde", 30),
        ("de", "1.000 Minuten", None),
        ("de", "1,000 Minuten", None),
        ("es", "hora y media", 90),
        ("es", "un cuarto de hora", 15),
        ("pt-BR", "uma hora e meia", 90),
        ("en", "a quarter of an hour", 15),
        ("en", "two and a half hours", 150),
        ("en", "1.000 minutes", None),
    ],
)
def test_a_length_of_time_is_read_or_else_refused(table, code, typed, minutes):
    play(table, "zed: /new", f"zed: /language {code}")
    heard = table.say("zed", f"/set clock_every {typed}")
    assert heard.ok is bool(minutes)
    assert table.campaign.settings.get("clock_every") == (minutes and minutes * 60)
