"""What someone wrote, in the form that the history keeps."""

from sd_core.api import Text, plain
from sd_core.text.spans import Span, Style, excerpt, merged


def tidy(text: Text) -> Text:
    """Only the words and their styles. A link could be fetched, and a mention would ping again."""
    whole = plain(text)
    inner = excerpt(text, len(whole) - len(whole.lstrip()), len(whole.rstrip()))
    return merged(Span(span.text, span.styles - {Style.COMMAND}) for span in inner)


def if_styled(text: Text) -> Text:
    """For an event's `formatted`, which plain words do not need."""
    return text if any(span.styles for span in text) else ()


def is_covered(text: Text) -> bool:
    """Whether any of it is under a spoiler."""
    return any(Style.SPOILER in span.styles for span in text)
