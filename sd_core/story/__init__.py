"""The campaign as a book: `layout` arranges it, and `page` and `markdown` write it down.

It is made only of the campaign's public state and the entries that it is given. It shows no slot,
step number or time of day, because any of those could give a secret away.
"""

import re
from collections.abc import Iterable
from io import BytesIO

from sd_core.api import (
    Chronicle,
    Document,
    Reader,
    Refusal,
    Setting,
    Step,
    Variant,
    When,
    Who,
    command,
    load_wording,
    phrase,
    plain,
    term,
)
from sd_core.story.in_chat import read_out, to_read
from sd_core.story.layout import Layout
from sd_core.story.markdown import as_markdown
from sd_core.story.page import as_page
from sd_core.text.spelling import read_number, visible

CHAPTERS = Setting[str]("chapters", "session", "word", words=("session", "day"))
_FORMATS = {"md": "md", "markdown": "md", "html": "html"}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
"""A terminal would obey these."""
_RETURNS = re.compile(r"\r\n?")
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|%;]')
_LONGEST_FILE_NAME = 60


@command(
    "story",
    "[prose] [md] | read",
    who=Who.ANYONE,
    when=When.CAMPAIGN,
    only_reads=lambda *_: True,
    examples=["/story", "/story prose", "/story md", "/story read"],
)
def story(step: Step, text: str) -> None:
    reader = Reader(text[:100])
    if step.vocabulary.means(reader.take().key, "read"):
        read_out(step, read_number(reader.rest()) or 1, by_day=step.setting(CHAPTERS) == "day")
        return
    options = {_option(step, word.key) for word in reader.words}
    if "" in options:
        raise Refusal("story.format")
    caption = phrase("story.markdown" if "md" in options else "story.caption")
    step.send_file("story", caption, sorted(options))
    if not options:
        step.answer(phrase("story.or_here"), [to_read(1)])


def _option(step: Step, word: str) -> str:
    return "prose" if step.vocabulary.means(word, "prose") else _FORMATS.get(word.lstrip("."), "")


def write_story(chronicle: Chronicle) -> Document:
    book, name = Layout(chronicle).book(), _file_name(chronicle)
    if "md" in chronicle.options:
        return Document(f"{name}.md", "text/markdown", _as_bytes(as_markdown(book)))
    return Document(f"{name}.html", "text/html", _as_bytes(as_page(book)))


def _file_name(chronicle: Chronicle) -> str:
    campaign = chronicle.campaign
    title = visible(_NOT_IN_A_FILE_NAME.sub(" ", campaign.title or chronicle.room))
    name = title[:_LONGEST_FILE_NAME].strip(". -") or f"shotgun-diaries-{campaign.id}"
    prose = _NOT_IN_A_FILE_NAME.sub(" ", plain(chronicle.present(term("value", "prose"))))
    return f"{name} ({prose})" if "prose" in chronicle.options else name


def _as_bytes(pieces: Iterable[str]) -> bytes:
    """Piece by piece, since one emoji makes Python keep a whole text at four bytes a letter."""
    content = BytesIO()
    for piece in pieces:
        # Taking a character out could join its neighbours into markup, so it is replaced.
        content.write(_CONTROLS.sub("\ufffd", _RETURNS.sub("\n", piece)).encode())
    return content.getvalue()


STORY = Variant(
    name="story",
    about="",
    commands=[story],
    settings=[CHAPTERS],
    files={"story": write_story},
    wording=load_wording(__file__),
)
