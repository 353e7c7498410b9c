"""Who reads which language, and who may choose it."""

import pytest

from sd_core.ports import Account, Message, Problem, Room, Span
from tests.support.languages import add_language


@pytest.fixture(autouse=True)
def _languages(_own_folder):
    for code, name, success in [("fr", "Français", "réussit"), ("pl-PL", "Polski", "daje radę")]:
        texts = f'risk.success = "{{name}} {success}."\ncommand.no_number = "{name} `/{{command}}`"'
        add_language(code, name, texts, 'also = ["French"]' if code == "fr" else "")


def language_of(table, who, room="dm", client=""):
    """Asks for a refusal whose translations start with their language's name."""
    message = Message(
        id=(ref := str(next(_REFS))),
        ref=ref,
        sender=Account(f"test:{who}", who, language=client),
        room=None if room == "dm" else Room(f"test:#{room}", room),
        text=(Span("/status 5"),),
    )
    first = table.receive(message).to(who if room == "dm" else f"#{room}").split()[0]
    return first if first in ("Français", "Polski") else "English"


_REFS = iter(range(10**6))


def link(table):
    [line] = table.say("zed", "/link").choices()
    assert table.say("zed", line, room="attic").ok


def test_bare_it_lists_each_in_its_own_name(table):
    heard = table.say("ann", "/language")
    assert all(name in heard.text for name in ("English", "Français", "Polski", "Русский"))
    assert table.press("ann", "/language fr").ok
    assert language_of(table, "ann", "table") == "Français"


@pytest.mark.parametrize("typed", ["fr", "FR", "Français", "francais", " french.", "fr-CA"])
def test_a_language_is_named_by_its_code_or_its_names(table, typed):
    assert table.say("ann", f"/language {typed}").ok
    assert language_of(table, "ann", "table") == "Français"
    assert table.say("ann", "/language English").ok
    assert language_of(table, "ann", "table") == "English"


@pytest.mark.parametrize("typed", ["klingon", "../fr", "?", "x" * 5000])
def test_an_unknown_one_lists_those_there_are(table, typed):
    heard = table.say("ann", f"/language {typed}")
    assert (heard.ok, "Français" in heard.text) == (False, True)


def test_in_a_campaign_only_the_zm_the_host_or_a_room_admin_may_set_it(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    link(table)
    assert table.say("ann", "/language fr").ok is False
    assert table.say("zed", "/language fr").ok
    table.admins.add("bob")
    assert table.say("bob", "/language pl", room="attic").ok
    assert table.say("zed", "/rules on director").ok
    assert table.say("zed", "/language en").ok


def test_undo_and_a_restart_leave_it_as_it_is(table):
    table.begin(ann="fast Nadia")
    table.say("zed", "/language fr")
    table.say("zed", "/undo")
    table.restart()
    assert language_of(table, "ann", "table") == "Français"


def test_linked_rooms_read_one_roll_and_its_history_each_in_their_own(table):
    table.begin(ann="fast Nadia")
    link(table)
    table.say("zed", "/language pl", room="attic")
    heard = table.say("ann", "/risk over the fence", dice=[1, 6, 1, 1, 1])
    assert "Nadia makes it" in heard.text
    assert "Nadia daje radę" in heard.to("#attic")
    assert "over the fence" in heard.to("#attic")
    table.say("zed", "/language fr")
    assert "Nadia réussit" in table.say("cat", "/recap").text
    for room, words in [("table", "Nadia réussit"), ("attic", "Nadia daje radę")]:
        [sent] = table.say("zed", "/story md", room=room).sent
        assert words in sent.parcel.file.content.decode()


def test_in_private_it_is_the_own_choice_then_the_client_then_the_room(table):
    table.begin(ann="fast Nadia")
    link(table)
    table.say("zed", "/language fr", room="attic")
    assert language_of(table, "ann") == "English"
    table.say("ann", "/status", room="attic")
    assert language_of(table, "ann") == "Français"
    assert language_of(table, "ann", client="ja") == "Français"
    assert language_of(table, "ann", client="pl") == "Polski"
    assert table.say("ann", "/language en", room="dm").ok
    assert language_of(table, "ann", client="pl") == "English"
    assert language_of(table, "ann", "attic", client="pl") == "Français"


def test_a_topic_follows_its_group_until_it_chooses(table):
    table.say("ann", "/language fr")
    assert language_of(table, "ann", "table/7") == "Français"
    table.say("ann", "/language pl", room="table/7")
    assert [language_of(table, "ann", room) for room in ("table", "table/7")] == [
        "Français",
        "Polski",
    ]


def test_the_configuration_gives_the_default(make_table):
    table = make_table('[games]\nlanguage = "French"')
    assert [language_of(table, "ann", room) for room in ("table", "dm")] == ["Français"] * 2
    with pytest.raises(Problem, match=r'games\.language: there is no language "xx".*pl-PL'):
        make_table('[games]\nlanguage = "xx"')


@pytest.mark.parametrize(
    ("line", "heading"),
    [("/idioma español", "Idioma"), ("/Sprache Deutsch", "Deutsch"), ("/язык русский", "Русский")],
)
def test_someone_who_reads_no_english_can_leave_it(table, line, heading):
    assert heading in table.say("ann", line).text


def test_a_rule_named_before_on_is_suggested_in_the_rooms_words(table):
    table.say("zed", "/language ru")
    table.say("zed", "/new")
    assert "/правила вкл идеи" in table.say("zed", "/правила идеи вкл").text
