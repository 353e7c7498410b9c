"""Made-up languages, in the `languages` folder of the working directory."""

import re
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import tomli_w

from sd_core.languages.originals import EXAMPLES, ways_in, word_of
from sd_core.runtime.app.config import make_config
from sd_core.runtime.app.plugins import CORE_LANGUAGES
from sd_core.runtime.app.translating import review
from sd_core.text.templates import VALUE

SHIPPED = sorted(path.parent.name for path in CORE_LANGUAGES.glob("*/language.toml"))
PSEUDO = "el"
"""English in another alphabet. It borrows Greek's grammar, whose plurals are those of English."""
_LETTERS = "абцдефгхижклмнопщрстувшчыз"
_DISGUISE = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), _LETTERS + _LETTERS.upper())


def add_language(code, name, texts="", header="", folder=Path("languages")):
    (folder / code).mkdir(parents=True, exist_ok=True)
    if name:
        (folder / code / "language.toml").write_text(f'name = "{name}"\n{header}', "utf-8")
    (folder / code / "texts.toml").write_text(texts, "utf-8")


def disguised(text):
    return text.translate(_DISGUISE)


def add_pseudo_language():
    add_language(PSEUDO, disguised("Pseudo"))
    add_language(PSEUDO, "", _pseudo_texts())


@cache
def _pseudo_texts():
    parts = review(make_config({}, None).registry, PSEUDO, Path("languages")).parts
    english = {key: text for part in parts for key, text in part.missing.items()}
    keywords = {word.rpartition(" ")[2] for _, word in filter(None, map(word_of, english))}
    keywords -= {"the", "to", "and", "survivor", "no"}
    return tomli_w.dumps({key: _pseudo(key, text, keywords) for key, text in english.items()})


def _pseudo(key, text, keywords):
    if word_of(key):
        return ", ".join(map(disguised, ways_in(text)))
    if key.startswith(EXAMPLES):
        return _line(text, keywords)
    pieces = text.split("`")
    return "`".join(_line(p, keywords) if i % 2 else _prose(p) for i, p in enumerate(pieces))


def _prose(text):
    def keep_names(found):
        value = VALUE.fullmatch(found[0])
        return found[0] if value and not value["joint"] else _forms(value) or disguised(found[0])

    return re.sub(rf"{VALUE.pattern}|[^{{]+", keep_names, text)


def _forms(value):
    return value and f"{{{value['name']}{value['joint']}{disguised(value['forms'])}}}"


def _line(line, keywords):
    """As the manual asks: the command and the key words after it stay in English."""
    kept, in_prose = [], not line.startswith(("/", "{"))
    for piece in re.split(r"(/[\w{}]+|\{\w+\}|[\w-]+)", line):
        is_key = piece[:1] in "/{" or (piece in keywords and not in_prose)
        in_prose |= ":" in piece or (not is_key and piece[:1].islower())
        kept.append(piece if is_key else disguised(piece))
    return "".join(kept)
