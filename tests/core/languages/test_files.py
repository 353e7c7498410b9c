"""Language files as admins and plugins write them, and the commands that check them."""

import re
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from sd_core.runtime.app import plugins
from sd_core.runtime.app.config import make_config
from sd_core.runtime.app.translating import findings
from sd_core.testing import Table
from tests.support.languages import add_language
from tests.support.plugins import files_in

RISK = "/risk run"


@pytest.fixture(autouse=True)
def _config(_own_folder, monkeypatch, request):
    """The shipped languages have tests of their own, and here would only make `check` slow."""
    if "shipped" not in request.node.name:
        folders = plugins.language_folders
        monkeypatch.setattr(
            plugins, "language_folders", lambda at: [f for f in folders(at) if not f.shipped]
        )
    Path("config.toml").write_text("")


def a_success(table, language="fr"):
    table.begin(ann="fast Nadia", bob="strong Rex")
    assert table.say("zed", f"/language {language}").ok
    return table.say("ann", RISK, dice=[1, 6, 1, 1, 1, 1]).text


def test_the_manuals_fifth_language(admin):
    assert "Français (fr)" in admin.ok("translate", "fr", "--start", "Français")
    for name, text in files_in("languages.md").items():
        Path(name).write_text(text, "utf-8")
    with closing(Table(Path("data"))) as table:
        table.say("zed", "/language français")
        table.say("zed", "/new")
        table.say("ann", "/rejoindre rapide Zoé")
        table.say("bob", "/join strong Rex")
        table.say("zed", "/begin")
        text = table.say("ann", "/tenter courir", dice=[1, 6, 1, 1, 1, 1]).text
        campaign = table.campaign.id
    assert "Zoé réussit." in text
    assert "4 Rapide + 1 compagnon" in text
    assert "Zoé réussit" in admin.ok("story", campaign, "--format", "md", "--language", "fr")
    assert "Zoé makes it" in admin.ok("story", campaign, "--format", "md")
    assert "en, fr" in admin.fails("story", campaign, "--language", "xx")
    assert "All is well" in admin.ok("check")


def test_what_is_printed_as_missing_completes_the_language(admin):
    admin.ok("translate", "fr", "--start", "Français")
    assert admin.run("translate", "fr").status == 1
    _, *pieces = re.split(r"(?m)^# (.*)\n", admin.ok("translate", "fr", "--missing"))
    for path, text in zip(pieces[::2], pieces[1::2], strict=True):
        Path(path).write_text(text, "utf-8")
    assert (
        "scenes"
        in tomllib.loads(Path("languages/fr/salt-line.toml").read_text("utf-8"))["deck"][
            "salt-line"
        ]
    )
    assert "Nothing is missing, but some texts are still in English" in admin.ok("translate", "fr")


def test_a_shipped_language_is_all_translated(admin):
    assert "All is translated" in admin.ok("translate", "de", "words", "booklet")


def test_the_rest_of_a_half_translated_file_goes_into_a_new_one(admin):
    admin.ok("translate", "fr", "--start", "Français")
    Path("languages/fr/risk.toml").write_text('[risk]\nsuccess = "{name} gagne"')
    rest = admin.ok("translate", "fr", "--missing", "risk")
    Path(rest.splitlines()[0].removeprefix("# ")).write_text(rest, "utf-8")
    assert "gagne" in Path("languages/fr/risk.toml").read_text()
    assert admin.ok("translate", "fr", "risk")


def test_one_file_may_hold_the_phrases_of_many_features(admin):
    admin.ok("translate", "fr", "--start", "Français")
    texts = admin.ok("translate", "fr", "--missing", "outbound", "bridge")
    Path("languages/fr/phrases.toml").write_text(texts, "utf-8")
    assert admin.ok("translate", "fr", "outbound", "bridge")


def test_a_shipped_unit_keeps_its_dot_and_ends_a_sentence_with_no_second_one(make_table):
    texts = 'session.pace = "Alle {every}: ja, alle {every}. Gut."'
    add_language("de", "", texts)
    table = make_table()
    table.say("zed", "/language de")
    table.say("zed", "/new")
    table.say("ann", "/join fast Nadia")
    assert "Alle 10 Min.: ja, alle 10 Min. Gut." in table.say("zed", "/begin").text


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('risk.success = "{nom} réussit"', "risk.success: it must have the values"),
        ('risk.success = "Réussi"', "{name}"),
        ('risk.success = "{name} {réussit"', "brace"),
        ('risk.success = "**{name} réussit"', "never closed"),
        ("risk.success = 5", "quotation marks"),
        ('risk.success = ["{name}"]', "quotation marks"),
        ('risk.success = ""', "quotation marks"),
        ('risk.sucess = "{name}"', "Did you mean risk.success?"),
        ('pool.companions = "{dice:ami|amis|amies}"', "needs 2 plural forms, for 1, 2"),
        ('when.no_campaign = "Tape `/nouveau`"', "`/new`"),
        ('words.command.risk = "prendre risque"', "one word"),
        ('words.command.kill = "risk"', "English /risk"),
        ('words.command.kill = "fin"\nwords.command.end = "FIN"', '"FIN" already means kill'),
        ('words.gear.gun = "seul"\nwords.modifier.alone = "seul"', "already means gun"),
        ("risk.success = “{name}”", "not valid TOML"),
        ('risk.success =\u00a0"{name}"', "no-break space"),
        ('```toml\nrisk.success = "{name}"\n```', "Markdown fence"),
        ("[risk]\n[risk]", "only once in a file"),
    ],
)
def test_a_fault_is_named_and_english_stands_in(make_table, line, named):
    add_language("fr", "Français", line)
    text = a_success(make_table())
    assert "Nadia makes it" in text
    assert "1 companion" in text
    [fault] = [each.text for each in findings(make_config({}, None).registry) if not each.ok]
    assert "texts.toml" in fault
    assert named in fault


@pytest.mark.parametrize(
    ("name", "content"),
    [("language.toml", b"nam = 1"), ("more.toml", b"\xff")],
)
def test_a_damaged_file_is_named_and_breaks_no_step(admin, make_table, caplog, name, content):
    add_language("fr", "Français")
    Path("languages/fr", name).write_bytes(content)
    table = make_table()
    table.say("zed", "/language fr")
    assert table.say("zed", "/new").ok
    assert name in caplog.text
    assert re.search(f"FAULT .*{name}", admin.run("check").out)


def test_a_file_that_is_not_toml_is_left_alone(admin):
    add_language("fr", "Français")
    Path("languages/fr/cldr.json").write_text("{")
    assert "All is well" in admin.ok("check")


def test_a_file_may_have_a_byte_order_mark_and_windows_line_ends(make_table):
    add_language("fr", "Français", '\ufeff[risk]\r\nsuccess = "{name} réussit"\r\n')
    assert "Nadia réussit" in a_success(make_table())


def test_a_language_that_cldr_does_not_know_has_english_grammar(make_table):
    add_language("qaa", "Elvish", 'pool.companions = "{dice:mellon|mellyn}"')
    assert "1 mellon" in a_success(make_table(), "elvish")


def test_an_admins_phrase_wins_over_a_shipped_one(make_table):
    add_language("de", "", 'risk.success = "{name} rockt"')
    assert "Nadia rockt" in a_success(make_table(), "de")


def test_a_plugin_carries_its_own_and_a_package_adds_a_language(plugin, make_table, admin):
    site = plugin("french", "", plugins.LANGUAGES)
    source = """
from sd_core.api import Variant, command, hookimpl, phrase
@command("pray")
def pray(step, text):
    step.answer(phrase("pray.amen"))
@hookimpl
def variants():
    wording = {"pray.amen": "So be it.", "commands.pray": "Pray"}
    return [Variant(name="faith", about="Faith.", commands=[pray], wording=wording)]
"""
    plugin("faith", source)
    texts = 'pray.amen = "Ainsi soit-il."\nwords.command.pray = "prier"\nwords.command.say = "pray"'
    add_language("fr", "Français", texts, folder=site / "languages")
    table = make_table('[games]\nlanguage = "fr"')
    table.begin("faith", ann="fast Nadia")
    assert "Ainsi soit-il." in table.say("ann", "/prier").text
    assert "Ainsi soit-il." in table.say("ann", "/pray").text
    assert 'say: "pray" is the English /pray of the rule "faith"' in admin.run("check").out


def test_a_house_rule_that_takes_a_shipped_word_is_a_note_with_both_sides(admin):
    Path("config.toml").write_text('[house_rules.lone]\nabout = "Alone."\ngear.allein.hits_on = 4')
    assert 'alone: "allein" is the English modifier allein of the rule "lone"' in admin.ok("check")


def test_check_passes_an_unknown_key_of_the_wording_file_and_names_it(admin):
    Path("config.toml").write_text('wording = "words.toml"')
    Path("words.toml").write_text('risk.sucess = "Good"')
    assert '"risk.sucess" is ignored' in admin.ok("check")
