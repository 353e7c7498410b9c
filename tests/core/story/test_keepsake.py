"""What makes the book more than a log of dice."""

import re
from base64 import b64encode

from sd_core.api import Section, Variant, hookimpl
from tests.support.lines import play
from tests.support.story import chapters, story, write


def in_order(text, *passages):
    return re.search(".*".join(map(re.escape, passages)), text, re.DOTALL)


def test_a_plan_leads_and_odds_and_bookkeeping_are_out_of_the_way(party):
    play(party, "zed: /split Rex: the pharmacy", "zed: /call Rex gun: hold the door")
    party.say("bob", "/risk gun: hold the door", dice=[1, 6, 1, 1])
    play(party, "zed: /regroup", "zed: /fix sanctuary 4 the mall")
    chapters = story(party, "md").partition("## How the days went")[0]
    assert in_order(chapters, "**Rex:** hold the door", "Rex makes it", "6✓", "the mall")
    assert not re.search("%|hits on|Splitting|Back with|calls for|Clock|ecurity", chapters)
    assert 'class="die f6 hit"' in story(party)


def test_a_page_waits_for_the_narration_of_the_roll_before_it(party):
    party.say("bob", "/risk hold the door", dice=[1] * 6)
    play(party, "ann: /diary We heard it give.", "zed: /narrate The hinges go.")
    assert in_order(story(party), "Rex fails", "The hinges go.", "We heard it give.")


def test_a_page_follows_the_directors_scene_that_was_open(table):
    table.seed(1)
    play(table, "ann: /new", "ann: /join fast Mara", "ann: /begin", room="dm")
    play(table, "ann: /scenario salt-line", "ann: /diary Dear nobody.", room="dm")
    aims = table.say("ann", "/risk I vault the luggage", room="dm").choices("ann")
    table.press("ann", aims[0], room="dm", dice=[6] * 20)
    assert in_order(story(table, who="ann", room="dm"), "I vault", "makes it", "Dear nobody.")


def test_chapters_have_their_titles_and_the_cast_a_page(party):
    play(party, "zed: /end", "zed: /begin The <Bridge>")
    assert "The &lt;Bridge&gt;" in story(party)
    play(party, "zed: /say as Radio: Stay off it.")
    assert in_order(story(party), "Session 2</span> <bdi>The &lt;Bridge&gt;", "Those they met")
    assert in_order(story(party, "md"), "## Session 2 · The", "## Those they met", "**Radio**")


def test_an_end_says_what_they_did(party):
    party.say("bob", "/risk alone: hold the door", dice=[1, 6, 1, 1])
    party.say("bob", "/risk lift the car", dice=[1] * 6)
    play(party, "bob: /say Go on without me.", "zed: /tick", "zed: /kill Rex: under the car")
    play(party, "ann: /fix background Once a bike courier.")
    cast, _, ends = story(party, "md").partition("## Where they are now")
    assert "bike courier" in cast
    assert in_order(
        ends, "Rex", "under the car", "2 days", "2 risks, and came through 1", "hold the", "Go on"
    )


def test_one_choice_reads_the_latest_chapter_a_page_at_a_time(party):
    play(party, "zed: /narrate The first chapter.", "zed: /end", "zed: /begin The Bridge")
    play(party, *(f"zed: /narrate Span {n}. " + "Rust. " * 150 for n in range(6)))
    play(party, "ann: /diary " + "Rain. " * 700 + "Dry at last.")
    play(party, "zed: /whisper Rex: quokka", "bob: /diary quokka", room="dm")
    heard, pages = party.say("bob", "/story", room="dm"), []
    assert heard.sent[-1].parcel.file
    while choices := heard.choices("bob"):
        heard = party.press("bob", *choices, room="dm")
        assert len(heard.sent) == 1
        pages.append(heard.to("bob"))
    assert len(pages) > 3
    assert in_order("".join(pages), "The Bridge", *(f"Span {n}." for n in range(6)), "Dry at last")
    assert not re.search("first chapter|quokka", "".join(pages))


def test_a_rule_adds_a_section_while_it_is_on(make_table):
    svg = '<svg xmlns="http://www.w3.org/2000/svg"/>'

    class Route:
        @hookimpl
        def book_section(self, chronicle):
            return Section("The <route>", f"{chronicle.campaign.day} day on foot", svg)

    table = make_table(rules=[Variant(name="route", about="A route.", hooks=[Route()])])
    table.begin("route", ann="fast Nadia")
    assert in_order(story(table), "The &lt;route&gt;", b64encode(svg.encode()).decode(), "on foot")
    assert "1 day on foot" in story(table, "md")
    table.say("zed", "/rules off route")
    assert "on foot" not in story(table)


def test_the_opening_scene_opens_the_book_and_a_fright_comes_before_its_check(party):
    party.say("zed", "Rain for nine days.")
    party.say("zed", "/fear Rex: a face", dice=[6])
    assert in_order(story(party, "md"), "### Day 1\n\nRain for nine days.", "a face", "rolled 6")


def test_an_end_counts_no_successes_where_there_were_none(party):
    party.say("bob", "/risk lift the car", dice=[1] * 6)
    assert "Took 1 risk, with no luck." in story(party, "md")


def test_a_voice_that_joins_the_party_still_speaks_and_has_last_words(party):
    play(party, "zed: /say as Okafor: Who sent you?", "zed: /npc sneaky Okafor")
    party.say("zed", "Okafor: There was a boat.")
    party.say("zed", "Okafor looks away.")
    party.say("ann", "/risk run", dice=[6] * 7)
    party.say("ann", "I get there first.")
    chapters, _, ends = story(party, "md").partition("## Where they are now")
    assert re.findall("“(.*?)”", chapters) == ["Who sent you?", "There was a boat."]
    assert in_order(chapters, "Okafor looks away.", "I get there first.")
    assert in_order(ends, "Okafor", "“There was a boat.”")


def in_chat(table):
    return table.say("zed", "/story read").text


def test_each_narration_of_a_group_call_follows_its_own_roll(party):
    taps = party.say("zed", "/call all").choices()
    party.press("ann", taps[0], dice=[6] * 6)
    failure = party.press("bob", taps[1], dice=[1] * 6)
    party.press("cat", taps[2], dice=[6] * 6)
    party.say("cat", "I pick the lock.")
    party.say("zed", "The beam comes down.", reply_to=failure)
    party.say("ann", "I am over the wall.")
    for text in (story(party), in_chat(party)):
        assert in_order(text, "Voss makes", "the wall", "Rex fails", "beam", "June makes", "lock")


def test_in_prose_the_zms_word_does_not_stand_in_for_a_success(party):
    party.say("bob", "/risk hold the door", dice=[1] * 6)
    party.say("ann", "/risk vault the bar", dice=[6] * 6)
    party.say("zed", "The door gives.")
    assert in_order(chapters(story(party, "prose md")), "hold the", "vault the", "door gives")


def test_kept_words_stand_where_they_were_said(party):
    first, second = (write(party, "ann", words)[0] for words in ("Hear that?", "There again."))
    play(party, "bob: /say Nothing there.", "zed: /tick", "zed: /narrate Dawn.")
    for said in (second, first):
        write(party, "zed", "/keep", to=said)
    order = "Day 1", "Hear that?", "There again.", "Nothing there.", "Day 2", "Dawn."
    assert in_order(book := story(party, "md"), *order)
    assert book.count("### Day") == 2
    assert in_order(in_chat(party), "Hear that?", "There again.", "Nothing there.", "Dawn.")


def test_a_split_and_a_reunion_are_told(party):
    play(party, "zed: /split Rex, June: the pharmacy", "ann: /say Hurry.", "zed: /regroup")
    for text in (story(party, "prose"), in_chat(party)):
        assert in_order(text, "Another way", "Rex and June: the pharmacy", "Hurry", "Together")


def test_a_page_has_its_truth_without_the_label_in_any_language(party):
    play(party, "zed: /set diary_words 0", "ann: /diary Note: rain.\nTruth: they cannot climb")
    assert "Note: rain.\nthey cannot climb" in in_chat(party)
    play(party, "zed: /language de", "bob: /diary Regen. Wahrheit: Rex kocht", "zed: /language en")
    book = story(party)
    assert in_order(book, "Note: rain.\n<u>they cannot climb</u>", "Regen. <u>Rex kocht</u>")
    assert not re.search("Truth:|Wahrheit", book)


def test_each_form_of_the_book_has_a_name_of_its_own(party):
    heard = (party.say("zed", f"/story {form}") for form in ("", "prose", "md", "prose md"))
    names = [sent.parcel.file.name for each in heard for sent in each.sent if sent.parcel.file]
    assert names == ["table.html", "table (prose).html", "table.md", "table (prose).md"]
