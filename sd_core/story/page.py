"""The book as one HTML page, which loads nothing and runs nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from sd_core.story.book import Book, Roll
from sd_core.story.chart import draw_chart
from sd_core.text import Style, Text

_TAGS = {Style.BOLD: "b", Style.ITALIC: "i", Style.UNDERLINE: "u", Style.COMMAND: "code"}


def _rich(text: Text) -> Markup:
    pieces = []
    for span in text:
        piece = str(escape(span.text))
        for style, tag in _TAGS.items():
            if style in span.styles:
                piece = f"<{tag}>{piece}</{tag}>"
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


def as_page(book: Book) -> str:
    template = _TEMPLATES.get_template("page.html")
    return template.render(book=book, word=book.word, chart=draw_chart(book.tallies)) + "\n"
