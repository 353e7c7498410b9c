"""What people type in their own language, and how replies show it."""

import pytest

from sd_core.api import Gear, Variant, duration, listed, phrase
from sd_core.runtime.app.config import make_config
from sd_core.text.spans import plain
from tests.support.languages import add_language

FRENCH = """
[words.command]
risk = "risquer"
join = "rejoindre"
diary = "écrire"
fear = "peur"
fix = "corriger"
"fix supplies" = "vivres"
kill = "tuer"
set = "régler"
rules = "règles"
"rules on" = "activer"
begin = "начать"
[words.type]
fast = "rapide, véloce"
[words.gear]
gun = "arme à feu"
melee = "tool"
tool = "outil"
[words.modifier]
with = "avec"
as = "comme"
supplies = "vivres"
anyway = "quand même"
[words.setting]
clock_every = "durée_du_jour"
footer = "pied"
[words.rule]
gunfire = "fusillade"
[words.label]
name = "nom"
archetype = "archétype"
[words.unit]
ten = "dix"
half = "demi"
one = "une"
[words.value]
and = "et"
all = "tous"
on = "oui"
off = "non"
truth = "vérité"
[texts]
"The noise draws more of them." = "Le bruit en attire **d'autres."
"""


@pytest.fixture
def make_party(make_table):
    add_language("fr", "Français", FRENCH, 'ordinary = ["as", "plain"]')

    def make(**more):
        table = make_table('[games]\nlanguage = "fr"', **more)
        table.begin(supplies=5, ann="rapide Nadia", bob="strong Rex", cat="VELOCE June")
        return table

    return make


@pytest.fixture
def party(make_party):
    return make_party()


def pool(table, line, who="ann"):
    heard = table.say(who, line, dice=[1] * 20)
    assert heard.ok, heard.text
    return len(heard.dice), heard.text


def test_modifiers_of_several_words_are_read_with_or_without_accents(party):
    party.say("zed", "/rules on forum")
    for line in [
        "/risquer arme à feu, avec Rex et June vivres 1 courir",
        "/RISQUER Arme a feu avec rex ET june, 1 vivres: courir",
    ]:
        dice, text = pool(party, line)
        assert dice == pool(party, "/risk gun with Rex and June supplies 1 courir")[0] == 7
        assert "hits on 4+" in text
        assert "arme à feu" in text
        party.say("zed", "/fix supplies 5")


def test_an_english_word_that_is_an_ordinary_one_starts_the_description(party):
    assert "“as Rex”" in pool(party, "/risk as Rex")[1]
    assert party.say("ann", "/risk comme Rex").ok is False


def test_the_rooms_word_wins_when_typed_and_the_english_in_a_choice(party):
    party.say("zed", "/rules on forum")
    party.say("ann", "/risk tool courir", dice=[1] * 9)
    assert party.state["survivors"]["Nadia"]["gear"] == ["melee"]
    party.say("bob", "/risk")
    party.press("bob", "/odds tool")
    party.press("bob", "/risk tool", dice=[1] * 9)
    assert party.state["survivors"]["Rex"]["gear"] == ["tool"]


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("dix minutes", 600), ("1,5 heure", 5400), ("2 j et 3 h", 183_600),
     ("une demi heure", 1800), ("10m", 600), ("non", None)],
)  # fmt: skip
def test_a_setting_takes_the_languages_durations(party, typed, seconds):
    assert party.say("zed", f"/regler duree du jour {typed}").ok
    assert party.campaign.settings["clock_every"] == seconds


def test_second_words_rules_switches_and_small_words(party):
    for line in ["/corriger vivres 2", "/règles activer fusillade", "/régler pied oui"]:
        assert party.say("zed", line).ok, line
    assert (party.state["supplies"], "gunfire" in party.state["rules"]) == (2, True)
    assert len(party.say("zed", "/peur tous").dice) == 3
    assert "fusillade: Le bruit en attire **d'autres." in pool(party, "/risk gun")[1]


def test_a_sheet_and_a_truth_have_labels_in_both_languages(party):
    assert party.say("dan", "/rejoindre Nom : Zoé\nArchetype: rapide").ok
    assert party.state["survivors"]["Zoé"]["type"] == "fast"
    party.say("zed", "/set diary_words 0")
    party.say("ann", "/ecrire Rien.\nVerite : il pleut")
    party.say("bob", "/diary Rien.\ntruth: il neige")
    assert party.state["truths"] == ["il pleut", "il neige"]


def test_a_secret_step_is_replayed_in_the_language_that_it_was_typed_in(party):
    party.say("zed", "/tick")
    assert party.say("zed", "/infect Rex", room="dm").ok
    party.say("zed", "/language en", room="dm")
    assert party.say("zed", "/undo").ok
    assert party.state["survivors"]["Rex"]["infected"]


def test_replies_show_the_rooms_words_and_choices_stay_english(party):
    assert "/risquer vivres 5" in party.say("ann", "/risk supplies 9").text
    assert "/risquer?" in party.say("ann", "/risqeur").text
    assert "/risquer arme à feu, avec Rex: hold" in party.say("ann", "/help risquer").text
    assert "/fear all" in party.say("zed", "/peur").choices()
    [sent] = party.say("zed", "/peur").sent
    assert sent.parcel.buttons[0].translated == "/peur tous"
    assert party.say("zed", "/link").choices()[0].startswith("/link ")


def test_a_command_alone_is_shown_in_ascii_where_it_must_be_tapped(party):
    french = make_config({}, None).registry.languages["fr"]
    words = phrase("help.intro")
    assert all(each in plain(french.present(words)) for each in ("/écrire", "/начать"))
    assert all(each in plain(french.present_in_ascii(words)) for each in ("/ecrire", "/begin"))


def test_an_english_word_with_no_translation_keeps_its_meaning(make_party):
    rule = Variant(name="larder", about="A larder.", gear=[Gear("vivres", hits_on=2)])
    party = make_party(rules=[rule])
    party.say("zed", "/rules on larder")
    assert "hits on 2+" in pool(party, "/risquer vivres")[1]
    assert "/risquer supplies 5" in party.say("ann", "/risk supplies 9").text


def test_plurals_lists_numbers_and_durations_follow_cldr():
    add_language(
        "uk", "Українська", 'pool.supplies = "{dice?є|є|нема} {dice:кубик|кубики|кубиків}"'
    )
    present = make_config({}, None).registry.languages["uk"].present
    counts = [plain(present(phrase("pool.supplies", dice=n))) for n in (1, 2, 5, 21, 111, 20_001)]
    assert counts == [
        *("є 1 кубик", "є 2 кубики", "нема 5 кубиків", "є 21 кубик", "нема 111 кубиків"),
        "є 20\N{NO-BREAK SPACE}001 кубик",
    ]
    assert plain(present(listed("АБВ"))) == "А, Б і В"
    assert plain(present(duration(5400))) == "1 год 30 хв"
    # A phrase that falls back keeps English's plurals.
    assert plain(present(phrase("pool.companions", dice=21))) == "21 companions"
