import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import structs

from sd_core.api import TABLE, Chronicle, Event, Report, Variant, command
from sd_core.api.model import Tally
from sd_core.runtime.app.config import load_config
from sd_core.runtime.store import Store
from sd_core.story import write_story
from sd_core.story.chart import draw_chart
from sd_core.testing import Table
from tests.support.bot import running_bot
from tests.support.bot_api import BotApi
from tests.support.lines import play
from tests.support.story import message, play_the_ferry, story, write
from tests.support.telegram import telegram_section, welcomed

both_forms = pytest.mark.parametrize("form", ["html", "md"])
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Read(HTMLParser):
    """A story as a reader sees it."""

    def __init__(self, source, form):
        super().__init__()
        self.tags, self._text = [], []
        self.html = source if form == "html" else MARKDOWN.render(source)
        self.feed(re.sub(r"(?s)<style>.*?</style>", "", self.html, count=1))
        self.close()
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self._text.append(data)


def read(table, form):
    return Read(story(table, form), form)


@pytest.fixture(scope="module")
def ferry_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ferry")


@pytest.fixture(scope="module")
def ferry(ferry_folder):
    table = Table(ferry_folder)
    play_the_ferry(table)
    yield table
    table.close()


@both_forms
def test_sessions_are_chapters_and_days_are_marks_within_them(ferry, form):
    in_order = [
        "The Last Ferry", "Session 1 Day 1", "The radio said", "Nadia Voss makes it.",
        "I ring my bell", "I have carried a Steinway", "Day 2", "They find a sanctuary",
        "From the diary of June Okafor", "Sealed at the time It got my ankle", "Session 2 Day 3",
        "Day 4", "Rex turns", "June Okafor beats Rex", "Session 3 Day 6", "Rescue comes",
        "Afterwards", "a tuning fork", "The end",
    ]  # fmt: skip
    text = read(ferry, form).text
    assert re.search(".*".join(r"\W+".join(map(re.escape, s.split())) for s in in_order), text)
    assert not re.search("Day 5|pizza|the cat|Session 1 (begins|ends)|seals it|/", text)


@both_forms
def test_the_cast_comes_first_and_their_ends_come_last(ferry, form):
    cast, _, ends = read(ferry, form).text.partition("What became of them")
    assert "Rex Strong · played by Bob Moved pianos" in cast
    assert not re.search("Rescued|Died on", cast)
    assert re.search(r"Rex\W+Died on day 4\W+turned by the infection", ends)
    assert ends.count("Rescued") == 3


@both_forms
def test_the_prose_version_has_every_word_and_no_dice_or_bookkeeping(ferry, form):
    prose = Read(story(ferry, f"{form} Prose"), form)
    assert not re.search(r"hits on|✓|Clock|Supplies|[Ss]ecurity|rolled|makes it", prose.text)
    assert 'class="die' not in prose.html
    for words in ("I ring my bell", "a courier's jacket", "the lifeboat station", "Rex turns"):
        assert words in prose.text


def test_in_prose_a_risk_that_nobody_narrated_keeps_its_line(table):
    table.begin(ann="fast Nadia")
    table.say("ann", "/risk climb the fence", dice=[1, 6, 1, 1])
    assert "**Nadia:** climb the fence  \nNadia makes it.\n" in story(table, "prose md")


def test_in_a_game_by_post_a_chapter_is_a_day(table):
    table.begin("forum", ann="fast Nadia")
    for line in ("Snow.", "/tick", "/tick", "Thaw."):
        table.say("zed", line)
    assert re.findall("^#+ ((?:Day|Session).*)", story(table, "md"), re.M) == ["Day 1", "Day 3"]


@both_forms
def test_no_quotation_marks_are_doubled_and_no_die_is_shown_twice(table, form):
    table.begin(ann="fast Nadia")
    play(table, 'ann: /say "Run!"', "ann: /say «Lauf», she says", 'ann: /risk shout "run"')
    table.say("zed", "/fear Nadia", dice=[5])
    book = read(table, form)
    assert not re.search('["“”«»]{2}', book.text)
    assert re.search(r"\(rolled 5\)\. How the days went", book.text)
    assert "f5" not in book.html.partition("<body>")[2]


@both_forms
def test_a_survivor_has_their_latest_name_throughout(table, form):
    table.begin(ann="fast Nadia")
    play(table, "ann: /say Hello.", "ann: /diary Rain.", "zed: /fear Nadia")
    table.say("ann", "/risk run", dice=[1, 6, 1, 1])
    table.say("ann", "I run.")
    play(table, "zed: /kill Nadia", "zed: /fix name Nadia Ottilie")
    text = read(table, form).text
    assert ("Nadia" in text, text.count("Ottilie")) == (False, 9)


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("html", '<b>A</b> <i>b</i>\n\n<span class="spoiler" tabindex="0">cellar</span>'),
        ("md", "**A** *b*"),
        ("md", "||cellar||"),
    ],
)
@pytest.mark.parametrize("command", ["", "/narrate ", "/diary "])
def test_styles_and_paragraphs_survive(table, command, form, shown):
    table.begin("forum", zed="fast Nadia")
    write(table, "zed", command + "<b>A</b> <i>b</i>\n\n<spoiler>cellar</spoiler>")
    assert shown in story(table, form)


def test_a_spoiler_stays_covered_where_a_rule_repeats_it(table):
    table.begin(ann="fast Nadia")
    table.receive(message("ann", "/risk open the <spoiler>cellar</spoiler>"), dice=[6] * 4)
    write(table, "zed", "/kill Nadia: in the <spoiler>cellar</spoiler>")
    book = story(table, "md")
    assert book.count("cellar") == len(re.findall(r"\|\|\*?cellar\*?\|\|", book)) == 4


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Salt Road", "Salt Road.md"),
        ("../Соль: 2?", "Соль 2.md"),
        ("?", "shotgun-diaries-"),
        ("", "table.md"),
    ],
)
def test_the_file_is_named_after_the_title(table, title, name):
    table.say("zed", f"/new {title}")
    assert table.say("zed", "/story md").sent[0].parcel.file.name.startswith(name)


def test_a_directors_book_is_named_after_its_story(table):
    for line in ("/new", "/join fast Nadia", "/begin", "/scenario high-water"):
        table.say("ann", line, room="dm")
    assert table.say("ann", "/story", room="dm").sent[-1].parcel.file.name == "High Water.html"


def test_a_solo_games_book_has_its_scenes_and_names_no_zm(table):
    table.seed(3)
    for line in ("/new Alone", "/join fast Nadia", "/begin"):
        heard = table.say("ann", line, room="dm")
    heard = table.press("ann", heard.choices("ann")[0], room="dm")
    table.press("ann", heard.choices("ann")[0], room="dm")
    book = story(table, "prose md", who="ann", room="dm")
    scene = max(heard.to("ann").splitlines(), key=len)
    assert scene in Read(book, "md").text
    assert "*1 day so far*" in book


@pytest.mark.parametrize(("form", "tag"), [("html", "u"), ("md", "ins")])
def test_a_truth_is_underlined_on_its_page(ferry, form, tag):
    html = read(ferry, form).html
    assert f"<{tag}>the flare gun still works</{tag}>" in html
    assert "truth:" not in html


def test_a_roll_shows_its_fear_dice_and_hits(table):
    table.begin(ann="fast Nadia")
    table.say("ann", "/risk gun cover the door", dice=[5, 3, 4, 1])
    roll = story(table).partition("Nadia makes it")[2].partition("</p>")[0]
    assert re.findall(r'class="die (.*?)"', roll) == ["f5 fear hit", "f3", "f4 hit", "f1"]
    assert "`[5✓] 3 4✓ 1`\n" in story(table, "md")


@both_forms
def test_table_talk_bookkeeping_and_what_was_undone_leave_no_trace(table, form):
    table.begin(ann="fast Nadia")
    before = story(table, form)
    table.say("ann", "pizza is here")
    for line in ("/pause", "/resume", "/set erosion 1", "/status", "/kill Nadia", "/undo"):
        assert table.say("zed", line).ok
    table.say("zed", "/tick")
    table.say("zed", "/undo")
    assert story(table, form) == before


@both_forms
def test_what_a_survivor_said_stays_theirs_when_their_arrival_is_undone(party, form):
    play(party, "zed: /kill Rex", "bob: /rise", "dan: /join fast Dot", "dan: /say Wait for me!")
    play(party, "dan: /risk off-type alone vs Rex", "zed: /undo")
    assert re.search(r"Dot\W*Wait for me!", read(party, form).text)
    play(party, "eve: /join clever Eve")
    assert re.search(r"Dot\W*Wait for me!", read(party, form).text)


@both_forms
def test_an_amended_risk_is_told_once_as_amended(table, form):
    table.begin(ann="fast Nadia")
    table.say("ann", "/risk cover the door", dice=[1, 4, 1, 1])
    table.say("zed", "/amend gun")
    text = read(table, form).text
    assert (
        text.partition("Where they are")[0].count("cover the door"),
        "Nadia makes it." in text,
    ) == (1, True)


@both_forms
@pytest.mark.parametrize("out", ["/turn Nadia", "/finish"])
def test_a_secret_changes_nothing_until_it_is_out(table, form, out):
    table.begin(ann="fast Nadia")
    before = story(table, form)
    assert table.say("zed", "/infect Nadia", room="dm").ok
    assert story(table, form) == story(table, form, room="dm") == before
    table.say("zed", out)
    assert re.search("A secret at the time:? Nadia is secretly infected", read(table, form).text)


@both_forms
def test_a_whisper_opens_at_the_end_and_a_note_never_does(table, form):
    table.begin(ann="fast Nadia")
    before = story(table, form)
    play(table, "zed: /whisper Nadia: the cellar", "ann: /note the attic", room="dm")
    assert story(table, form) == before
    play(table, "zed: /finish")
    text = read(table, form).text
    assert re.search("A secret at the time.{,40}the cellar", text)
    assert "attic" not in text


@both_forms
def test_the_event_of_an_unknown_plugin_is_told_in_its_own_words(make_table, form):
    class Died(Event, frozen=True):
        battery: str

    @command("listen")
    def listen(step, text):
        step.emit(Died("AA"), Report("The radio dies.", "Its battery was flat."), to=TABLE)

    table = make_table(rules=[Variant(name="radio", about="A radio.", commands=[listen])])
    table.begin("radio", ann="fast Nadia")
    table.say("ann", "/listen")
    assert "The radio dies. Its battery was flat." in read(table, form).text


@both_forms
def test_a_campaign_with_nothing_in_it_still_makes_a_book(table, form):
    table.say("zed", "/new")
    assert "1 day so far, as told by zed" in read(table, form).text


@pytest.fixture(scope="module")
def book_of(ferry, ferry_folder):
    """The ferry's story, with this text wherever a person could have typed one."""
    store, present = Store(ferry_folder), load_config(None).registry.present
    entries = {entry.kind: entry for entry in store.history.everything(ferry.campaign.id)}
    store.close()

    def book(text, form):
        campaign = ferry.campaign
        campaign.title = campaign.survivors[0].name = campaign.truths[0].text = text
        campaign.zombie_master.name = text
        typed = {"text": text, "truth": text, "journal": text, "how": text, "narrator": text}
        retold = [
            structs.replace(
                entry,
                fields=entry.fields | typed | {"formatted": ()},
                words=None,
                result=tuple(structs.replace(span, text=text) for span in entry.result[:1]),
            )
            for entry in entries.values()
        ]
        chronicle = Chronicle(campaign, retold, lambda words: present(words, campaign), [form])
        return Read(write_story(chronicle).content.decode(), form)

    return book


MARKUP = [*"<>&*_`[]()!#|~\\-+=:.\"' \t\n\r", "1", "x", "    ", "<b>", "&lt;", "{{ 7 }}", "\n\n"]


@both_forms
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(MARKUP), max_size=12).map("".join))
@example("\n1. one\n- two\n\n    three\n===\n```\n")
@example("<script>alert(1)</script> ![x](y) [a]: b\n")
def test_players_text_stays_text(book_of, form, typed):
    text = f"Q{typed}Z"
    book, tame = book_of(text, form), book_of("QZ", form)
    # The last page quotes only a line of what was written.
    whole, tame_whole = (each.text.partition("What became of")[0] for each in (book, tame))
    assert whole.count(" ".join(text.split())) == tame_whole.count("QZ") > 10
    assert set(book.tags) - {"br"} == set(tame.tags) - {"br"}


@both_forms
def test_a_terminal_finds_no_escape_code_to_obey(book_of, form):
    assert not re.search("[\x1b\x07\x9b\r]", book_of("Q\x1b[2J\x07\x9b31m\rZ", form).html)


def test_the_page_has_no_script_and_names_no_other_file(ferry):
    page = read(ferry, "html")
    assert not {"script", "img", "iframe", "object"} & set(page.tags)
    targets = re.findall(r'(?:href=|src=|url\()"(.*?)"', page.html)
    assert {target[:5] for target in targets} == {"data:", "#chap"}


def test_the_chart_steps_at_each_change_and_breaks_where_there_is_no_sanctuary():
    chart = draw_chart([Tally(1, 1, 0, None), Tally(2, 2, 0, 4), Tally(3, 5, 0, None)])
    assert chart.lines == {
        "clock": "M0.0 125.0H140.0V100.0H280.0V25.0H420",
        "supplies": "M0.0 150.0H420",
        "security": "M140.0 50.0H280.0",
    }


def test_the_chart_of_a_huge_campaign_stays_small():
    chart = draw_chart([Tally(1 + n // 3, n % 999, n % 7, n % 5 or None) for n in range(30_000)])
    assert max(map(len, chart.lines.values())) < 5000
    assert len(chart.days) + len(chart.ranks) < 20


def test_the_books_words_can_be_translated(make_table, tmp_path):
    (tmp_path / "de.toml").write_text('[book]\nlanguage = "de"\nday = "Tag {day}"')
    table = make_table(f"wording = '{tmp_path / 'de.toml'}'")
    table.begin(ann="fast Nadia")
    assert '<html lang="de">' in story(table)
    assert "## Tag 1" in story(table, "md")


def test_an_unknown_format_is_refused_with_the_known_ones(ferry):
    heard = ferry.say("Ann", "/story pdf")
    assert (heard.ok, "/story md" in heard.text) == (False, True)


async def test_the_running_bot_sends_either_form_to_the_chat(tmp_path):
    async with BotApi() as api, running_bot(tmp_path, telegram_section(api)):
        zed = api.user("Zed")
        group = await welcomed(api.group("Bunker", owner=zed))
        await zed.ask(group, "/new Night Shift")
        assert (await zed.ask(group, "/story MD")).content.startswith(b"# Night Shift\n")
        assert b"<title>Night Shift</title>" in (await zed.ask(group, "/story html")).content


def run_story(folder, *arguments):
    program = [sys.executable, "-c", "from sd_core.cli import main; main()"]
    line = [*program, "story", "--data", folder, *arguments]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False)


def test_the_command_writes_what_the_chat_gets(ferry, ferry_folder, tmp_path):
    number = ferry.campaign.id
    assert run_story(ferry_folder, number).stdout == story(ferry)
    assert run_story(ferry_folder, number, "--format", "md").stdout == story(ferry, "md")
    assert run_story(ferry_folder, number, "--prose").stdout == story(ferry, "prose")
    run_story(ferry_folder, number, "--output", tmp_path / "book.md")
    assert (tmp_path / "book.md").read_text("utf-8") == story(ferry, "md")


def test_the_command_names_an_unknown_campaign_or_a_file_that_it_cannot_write(ferry, ferry_folder):
    unknown = run_story(ferry_folder, "nope")
    assert (unknown.returncode, 'no campaign "nope"' in unknown.stderr) == (1, True)
    stuck = run_story(ferry_folder, ferry.campaign.id, "--output", ferry_folder / "no" / "x.html")
    assert (stuck.returncode, stuck.stderr.startswith("Cannot write")) == (1, True)


def test_a_survivor_who_turned_walks_until_destroyed(party):
    play(party, "zed: /infect Rex", "zed: /turn Rex")
    assert "and walks" in story(party, "md")
    play(party, "bob: /rise", "zed: /kill Rex")
    assert "and walks" not in story(party, "md")


def test_with_no_zm_the_prose_keeps_a_players_own_words_and_has_one_last_chapter(table):
    table.seed(1)
    play(table, "ann: /new", "ann: /join fast Mara", "ann: /begin", room="dm")
    play(table, "ann: /scenario salt-line", room="dm")
    aims = table.say("ann", "/risk I vault the luggage", room="dm").choices("ann")
    table.press("ann", aims[0], room="dm", dice=[6] * 20)
    while table.state["phase"] != "over":
        roll = next((each for each in table.say("ann", "/scene", room="dm").choices("ann")), None)
        heard = table.press("ann", roll, room="dm", dice=[6] * 40)
        assert heard.ok
    play(table, "ann: /diary Home.", room="dm")
    book = story(table, "prose md", who="ann", room="dm")
    assert "I vault the luggage" in book
    assert re.findall(r"(?m)^[#* ]*Afterwards.*", book) == ["## Afterwards"]
