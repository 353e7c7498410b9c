import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sd_core.ports import Span, Style, plain
from sd_matrix.adapter import MatrixAdapter
from sd_matrix.inbound.body import Body
from sd_matrix.inbound.markup import read_html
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
        Span(", "),
        Span("@eve:x.org"),
        Span("."),
    )


def test_only_a_reply_loses_its_quoted_fallback():
    body = Body(body="> <@ann:x.org> !finish\n> now\n\n!status")
    assert plain(body.text((), is_reply=True)) == "!status"
    assert plain(body.text(())) == body.body


@given(
    st.lists(
        st.sampled_from([*"<>/&#;![- \n='a1", "<li>", "<ol start=", "</p>", "<pre>", "<a href="])
    )
)
def test_no_html_is_too_broken_to_read(pieces):
    assert all(span.text for span in read_html("".join(pieces)))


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
