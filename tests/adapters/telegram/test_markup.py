"""What the server shows for the HTML that the adapter writes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sd_core.ports import Span, Style, plain, utf16_length
from sd_telegram.outbound.markup import shorten, to_html
from tests.support.bot_api.entities import covered, parse_html, with_found

FRAGMENTS = ["/", "@", "kill", "ann", " ", "\n", "<b>", "&amp;", "&", "_*[x](y)", "🧟", "é", '"']
SPOILER = frozenset({Style.SPOILER})
AS_TYPED = str.maketrans("／＠", "/@", "\u2060")
SPANS = st.builds(
    Span,
    text=st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join),
    styles=st.frozensets(st.sampled_from(Style)),
    link=st.sampled_from(["", "", 'https://example.org/?a="1"&b=<2>', "tg://user?id=9"]),
    mention=st.sampled_from(["", "", "telegram:7", "matrix:@ann:example.org"]),
)


def shown(*spans):
    text, entities = parse_html(to_html(spans))
    return text, [(entity["type"], covered(text, entity)) for entity in with_found(text, entities)]


@settings(deadline=None, max_examples=60)
@given(st.lists(SPANS, max_size=40).map(tuple))
def test_any_text_shows_as_typed_and_nothing_in_it_comes_alive(text):
    seen, entities = parse_html(to_html(text))
    entities = with_found(seen, entities)
    assert seen.translate(AS_TYPED) == plain(text)
    assert seen == plain(text) or any(
        Style.SPOILER in span.styles or span.link or span.mention for span in text
    )
    hidden = "".join(covered(seen, entity) for entity in entities if entity["type"] == "spoiler")
    letters = iter(hidden.translate(AS_TYPED))
    assert all(
        letter in letters for span in text if Style.SPOILER in span.styles for letter in span.text
    )
    assert not [entity for entity in entities if entity["type"] in ("bot_command", "mention")]
    assert {entity["user"]["id"] for entity in entities if "user" in entity} <= {7}


def test_a_command_or_a_name_in_literal_text_is_set_as_code():
    _, entities = shown(Span("try /kill@referee_bot on @ann, 1/2 of a@b"))
    assert entities == [("code", "/kill@referee_bot"), ("code", "@ann")]


def test_a_name_that_two_spans_spell_together_is_defused():
    assert shown(Span("@"), Span("ann", frozenset({Style.BOLD})))[1] == [("code", "@ann")]


def test_a_web_address_with_an_at_sign_stays_whole():
    address = "https://example.org/@ann/diary"
    assert shown(Span(f"see {address}"))[1] == [("url", address)]


def test_more_names_than_telegram_has_entities_for_are_all_defused():
    crowd = " ".join(f"@name{number}" for number in range(300))
    text, entities = shown(Span(crowd))
    assert text == crowd
    assert {kind for kind, _ in entities} == {"code"}


@pytest.mark.parametrize(
    ("style", "kind"),
    [
        (Style.BOLD, "bold"),
        (Style.ITALIC, "italic"),
        (Style.UNDERLINE, "underline"),
        (Style.STRIKE, "strikethrough"),
        (Style.SPOILER, "spoiler"),
        (Style.CODE, "code"),
        (Style.COMMAND, "code"),
        (Style.PRE, "pre"),
        (Style.QUOTE, "blockquote"),
    ],
)
def test_each_style_has_its_entity(style, kind):
    assert shown(Span("🧟 "), Span("run", frozenset({style})))[1] == [(kind, "run")]


def test_a_quotation_with_a_bold_word_is_one_quotation():
    quote = frozenset({Style.QUOTE})
    _, entities = shown(Span("we ", quote), Span("ran", quote | {Style.BOLD}))
    assert entities == [("blockquote", "we ran"), ("bold", "ran")]


def test_a_long_notice_is_shortened_between_characters():
    notice = shorten("🧟" * 150, 200)
    assert (notice[-2:], utf16_length(notice)) == ("🧟…", 199)


@pytest.mark.parametrize("style", [Style.CODE, Style.PRE, Style.COMMAND])
def test_code_inside_a_spoiler_stays_covered(style):
    assert shown(Span("bitten", SPOILER | {style}))[1] == [("spoiler", "bitten")]


def test_a_full_message_of_names_in_a_spoiler_still_fits():
    text, entities = shown(Span("@ab " * 1024, SPOILER))
    assert (utf16_length(text), entities) == (4096, [("spoiler", text)])


def test_a_crowd_of_names_takes_no_entity_from_a_mention_or_a_spoiler():
    _, entities = shown(Span("@ab " * 300), Span("Ann", mention="telegram:7"), Span("!", SPOILER))
    assert entities == [("text_mention", "Ann"), ("spoiler", "!")]
