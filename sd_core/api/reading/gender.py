"""In some languages a type is an adjective. It is feminine only where its player typed it so."""

from sd_core.api.model import Survivor
from sd_core.api.reading.reader import Reader
from sd_core.api.reading.vocabulary import Vocabulary
from sd_core.api.words import Words, phrase, term


def is_feminine(vocabulary: Vocabulary, typed: str, kind: str) -> bool:
    """Whether the text has that type in its feminine form.

    The masculine tells nothing, since it is the form that the bot lists.
    """
    forms = vocabulary.meanings.get("feminine", {})
    return bool(forms) and any(forms.get(word.key) == kind for word in Reader(typed).words)


def type_of(survivor: Survivor, *, labelled: bool = False) -> Words:
    """Beside a name, a language may need "type Fast". A `labelled` phrase says "type" itself."""
    name = term("feminine" if survivor.feminine else "type", survivor.type, capital=True)
    return name if labelled or survivor.feminine else phrase("types.of_anyone", type=name)
