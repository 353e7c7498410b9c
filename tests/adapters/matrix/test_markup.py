import json
import random
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sd_core.ports import LONGEST_MESSAGE, Part, Span, Style, plain
from sd_matrix.adapter import MatrixAdapter
from sd_matrix.inbound.body import Body, is_quoted, split_quotation
from sd_matrix.inbound.markup import MOST_TAGS, read_html
from sd_matrix.outbound import render


def styled(text, *styles):
    return Span(text, frozenset(styles))


@pytest.mark.parametrize(
    ("html", "typed"),
    [
        ("!join<br />\nName: <b>Nadia</b><br>Fear: 1", "!join\nName: Nadia\nFear: 1"),
        (
            "<p>!diary Rain.</p>\n<p>truth: June  can swim</p>\n",
            "!diary Rain.\n\ntruth: June  can swim",
        ),
        ("one<br><br>two", "one\n\ntwo"),
        ("<ol start='3'>\n<li>run</li>\n<li><p>hide</p></li></ol>", "3. run\n\n4. hide"),
        ("<ul><li>rope</li><li>tape</li></ul>", "- rope\n- tape"),
        ("<pre><code>  a\n  b\n</code></pre>after", "  a\n  b\nafter"),
        ("!roll 1d6 &lt; 3 &amp; <img alt=':zombie:' src='mxc://x/y'>", "!roll 1d6 < 3 & :zombie:"),
        ("<mx-reply><blockquote>!finish<br>now</blockquote></mx-reply>!status", "!status"),
        ("<a title='1 > 0' href=x>a</a><!-- b --> < c <i d", "a < c"),
        ("<b>never closed</i> <![odd", "never closed <![odd"),
    ],
)
def test_html_keeps_the_lines_and_words_that_were_typed(html, typed):
    assert plain(read_html(html)) == typed


@pytest.mark.parametrize(
    "href",
    [
        "https://matrix.to/#/@ann:x.org",
        "https://matrix.to/#/%40ann%3Ax.org",
        "matrix:u/ann:x.org?action=chat",
    ],
)
def test_a_pill_is_a_mention(href):
    assert read_html(f'<a href="{href}">Ann</a>') == (Span("Ann", mention="matrix:@ann:x.org"),)


def test_a_members_full_id_is_a_mention_and_a_strangers_is_not():
    assert Body(body="@ann:x.org, @eve:x.org.").text({"@ann:x.org"}) == (
        Span("@ann:x.org", mention="matrix:@ann:x.org"),
        Span(", @eve:x.org."),
    )


def test_only_a_reply_loses_its_quoted_fallback():
    body = Body(body="> <@ann:x.org> !finish\n> now\n\n!status")
    assert plain(body.text((), is_reply=True)) == "!status"
    assert plain(body.text(())) == body.body


PIECES = [
    *"<>/&#;![- \n='\"a1@:.\u0f73",
    *("<li>", "<ol start=", "</p>", "<pre>", "<a href=", "<!--", "<b>", "<br>", "&#", "&amp"),
    *("<a href='https://matrix.to/#/@a:b'>", "</a>", "<img alt=", "@a:b", "> <@a:b>", "<mx-reply>"),
]


def html_body(html):
    return Body(body="x", format="org.matrix.custom.html", formatted_body=html)


@settings(derandomize=True)
@given(st.lists(st.sampled_from(PIECES)))
def test_no_html_is_too_broken_to_read(pieces):
    assert all(span.text for span in read_html("".join(pieces)))


def test_no_repeated_pattern_makes_reading_slow_or_the_text_long():
    """The bound is loose, so that only work that grows faster than the text breaks it."""
    chance = random.Random(16)
    units = ["<a ", "<a b='", "&#9", "9", "<b>x<i>y", "<!--"]
    units += ["".join(chance.choices(PIECES, k=chance.randint(1, 4))) for _ in range(60)]
    for unit in units:
        source = chance.choice(PIECES) + unit * (63_000 // len(unit))
        for body in html_body(source), Body(body=source):
            start = time.process_time()
            text = body.text({"@a:b"}, is_reply=True)
            assert time.process_time() - start < 1, unit
            assert len(plain(text)) <= LONGEST_MESSAGE + 1


@pytest.mark.parametrize("body", [Body(body="x" * 60_000), html_body("<b>" + "x" * 60_000)])
def test_a_text_past_the_limit_stays_just_long_enough_to_be_refused(body):
    assert plain(body.text(())) == "x" * (LONGEST_MESSAGE + 1)


def test_a_long_link_is_not_repeated_for_every_span():
    text = read_html(f"<a href='https://x.org/{'a' * 1900}'>" + "a<b>b</b>" * 900)
    assert sum(len(span.link) for span in text) <= LONGEST_MESSAGE


@pytest.mark.parametrize(
    "html",
    [
        "<span data-mx-spoiler>June</span>",
        '<SPAN DATA-MX-SPOILER="who > what">June</SPAN>',
        "<b>" * 500 + "<span data-mx-spoiler>June",
        "<b></b>" * MOST_TAGS + "<span data-mx-spoiler>June</span>",
        "<span data-mx-spoiler>" + "<b></b>" * MOST_TAGS + "June</span>",
        "<span data-mx-spoiler><pre><code>June</code></pre></span>",
        "<img data-mx-spoiler alt='June'>",
    ],
    ids=range(7),
)
def test_a_spoiler_is_read_as_one_wherever_it_stands(html):
    assert [Style.SPOILER in span.styles for span in read_html(html) if "June" in span.text] == [
        True
    ]


@pytest.mark.parametrize(
    "secret",
    [
        *(styled("June", Style.SPOILER, style) for style in Style),
        Span("June", frozenset({Style.SPOILER}), link="https://x.org/June/bit"),
        Span("June", frozenset({Style.SPOILER}), mention="matrix:@june:x.org"),
    ],
)
@pytest.mark.parametrize("length", [5, 4990])
def test_a_spoiler_is_only_in_the_html_and_only_under_its_cover(secret, length):
    content = render.message((secret, Span("語" * length)), "m.text", cover="(spoiler)")
    edit = render.replacement("$event", content)
    assert content["body"].startswith("(spoiler)語")
    assert "June" not in content["body"] + edit["body"]
    assert not content["m.mentions"]
    covered = [span for span in read_html(content["formatted_body"]) if "June" in span.text]
    assert covered
    assert all(Style.SPOILER in span.styles for span in covered)
    assert len(json.dumps(edit)) < 48_000


@pytest.mark.parametrize(
    "html",
    [
        "<blockquote>!roll</blockquote>",
        "\u200b<blockquote>!roll</blockquote>",
        "!<code>roll</code>",
        "<blockquote><p>!roll</p></blockquote><p>he said</p>",
    ],
)
def test_a_command_in_a_quotation_is_quoted(html):
    assert is_quoted(read_html(html))


def test_a_quotation_is_split_from_the_reply_and_keeps_its_spoiler():
    html = "<blockquote>\n<p>It is <span data-mx-spoiler>June</span></p></blockquote>\n<p>No!</p>"
    quotation, rest = split_quotation(read_html(html))
    assert (quotation, rest) == ((Span("It is "), styled("June", Style.SPOILER)), (Span("No!"),))


@pytest.mark.parametrize("letter", ["語", "\N{ZOMBIE}", "&"])
def test_a_board_of_any_length_fits_an_event(letter):
    content = render.message(render.clipped((styled(letter * 50_000, Style.BOLD),)), "m.notice")
    assert content["body"].endswith(f"{letter}…")
    assert len(json.dumps(render.replacement("$event", content))) < 48_000


def test_links_are_dropped_from_a_message_that_they_would_make_too_large():
    text = tuple(Span("map ", link=f"https://x.org/{n}/{'a' * 1000}") for n in range(100))
    assert render.message(text, "m.text")["body"] == "map " * 100


@pytest.mark.parametrize("style", sorted(set(Style) - {Style.COMMAND}))
def test_every_style_survives_being_written_and_read(style):
    text = (styled("a <b> & c", style),)
    assert read_html(render.message(text, "m.notice")["formatted_body"]) == text


def test_a_command_is_shown_with_the_prefix_that_clients_let_through():
    content = render.message((Span("1/2: "), styled("/risk a/b", Style.COMMAND)), "m.notice")
    assert content["body"] == "1/2: !risk a/b"
    assert content["formatted_body"] == "1/2: <code>!risk a/b</code>"


def test_only_mentions_of_matrix_accounts_ping():
    text = (
        Span("@room "),
        Span("Ann", mention="matrix:@ann:x.org"),
        Span("Bob", mention="other:7"),
    )
    content = render.message(text, "m.notice")
    assert content["m.mentions"] == {"user_ids": ["@ann:x.org"]}
    assert content["formatted_body"] == '@room <a href="https://matrix.to/#/@ann:x.org">Ann</a>Bob'


def test_a_link_is_spelled_out_in_the_plain_body_and_a_script_is_no_link():
    text = (Span("map", link='https://x.org/?a="b"'), Span("!", link="javascript:alert(1)"))
    content = render.message(text, "m.text")
    assert content["body"].startswith('map (https://x.org/?a="b")')
    assert content["formatted_body"] == '<a href="https://x.org/?a=&quot;b&quot;">map</a>!'


def test_the_longest_message_sheds_its_formatting_to_fit_an_event():
    content = render.message((styled("語" * MatrixAdapter.limits.size, Style.BOLD),), "m.notice")
    assert len(content["body"]) == MatrixAdapter.limits.size
    assert len(json.dumps(render.replacement("$event", content))) < 48_000


def test_a_replys_parts_are_drawn_and_its_plain_body_loses_nothing():
    text = (
        Span("<b>Nadia</b> makes it.", frozenset({Style.BOLD}), part=Part.RESULT),
        Span("\n["),
        Span("2", part=Part.FEAR_MISS),
        Span("] "),
        Span("6✓", part=Part.HIT),
        Span("\n"),
        Span("2 <Fast>", part=Part.WORKING),
        Span("\n\n"),
        Span("</p>Rain.", part=Part.STORY),
        Span("\n\n"),
        Span("1. ", part=Part.CHOICE),
        Span("</li>Run"),
        Span(" · ", part=Part.CHOICE),
        Span("67%", part=Part.WORKING),
    )
    content = render.message(text, "m.notice")
    assert content["body"] == plain(text)
    html = content["formatted_body"]
    assert html.count("data-mx-bg-color") == 2
    assert html.startswith("<p><strong>&lt;b&gt;Nadia&lt;/b&gt; makes it.</strong><br>[<span")
    assert html.endswith(
        "<sup>2 &lt;Fast&gt;</sup></p><p>&lt;/p&gt;Rain.</p>"
        "<ol><li>&lt;/li&gt;Run<br><sup>67%</sup></li></ol>"
    )


@pytest.mark.parametrize("part", Part)
def test_a_spoiler_stays_covered_in_every_part(part):
    secret = Span("the\n\nmayor", frozenset({Style.SPOILER}), part=part)
    content = render.message((Span("It was ", part=Part.STORY), secret), "m.notice")
    shown = [span for span in read_html(content["formatted_body"]) if not span.styles]
    assert "mayor" not in content["body"] + plain(tuple(shown))
