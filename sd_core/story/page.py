"""The book as one HTML page, which loads nothing and runs nothing."""

from collections.abc import Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from sd_core.story.book import Book, Roll
from sd_core.story.chart import draw_chart
from sd_core.text.spans import Style, Text

_TAGS = {
    Style.BOLD: ("<b>", "</b>"),
    Style.ITALIC: ("<i>", "</i>"),
    Style.UNDERLINE: ("<u>", "</u>"),
    Style.STRIKE: ("<s>", "</s>"),
    Style.CODE: ("<code>", "</code>"),
    Style.PRE: ("<code>", "</code>"),
    Style.QUOTE: ("<i>", "</i>"),
    # A tap gives it the focus, which uncovers it with no script.
    Style.SPOILER: ('<span class="spoiler" tabindex="0">', "</span>"),
}


def _rich(text: Text) -> Markup:
    pieces = []
    for span in text:
        piece = str(escape(span.text))
        for style, (opening, closing) in _TAGS.items():
            if style in span.styles:
                piece = f"{opening}{piece}{closing}"
        pieces.append(piece)
    return Markup("".join(pieces))


def _dice(roll: Roll) -> Markup:
    looks = (
        f"die f{face}{' fear' * (index < roll.fear)}{' hit' * (face >= roll.hits_on)}"
        for index, face in enumerate(roll.faces)
    )
    return Markup("".join(f'<span class="{look}"></span>' for look in looks))


_TEMPLATES = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(rich=_rich, dice=_dice)


def as_page(book: Book) -> Iterator[str]:
    template = _TEMPLATES.get_template("page.html")
    chart = draw_chart(book.tallies) if book.tallies else None
    yield from template.generate(book=book, word=book.word, chart=chart)
    yield "\n"
