"""Shows a line to type in a room's words: `/risk gun run` as `/risiko Schusswaffe run`.

Code and translations both write such lines in English. So a line always shows the words that are
in force, even if a translation lacks one or a plugin has taken it.
"""

import re
from collections.abc import Mapping, Sequence

from sd_core.languages.originals import USAGE
from sd_core.text.spelling import fold

_TAPPABLE = re.compile(r"[a-z0-9_]{1,32}")
_ONLY_COMMANDS = re.compile(r"/\w+(?: [a-z]+)?(?: /\w+(?: [a-z]+)?)+")
_PIECE = re.compile(r"[\w-]+|[:\n]")
_KINDS = ("modifier", "gear", "type", "setting", "rule", "value")
# Their codes are typed in another room, which may have another language.
_WITH_CODES = ("link", "iam")
_FALLS_BACK_TO = {"modifier": "gear", "feminine": "type"}
_KEY_AFTER_COLON = ("fix type", "fix gear")
# Articles and the like start descriptions, which must stay as they are.
_PROSE = ("the", "to", "and", "survivor")


class TypedLines:
    def __init__(
        self, ways: Mapping[tuple[str, str], Sequence[str]], texts: Mapping[str, str]
    ) -> None:
        self._ways, self._texts = ways, texts

    def word(self, kind: str, word: str) -> str:
        return self._ways.get(
            (kind, word), [word.rpartition(" ")[2] if kind == "command" else word]
        )[0]

    def term(self, kind: str, word: str) -> str:
        """Rules say `modifier` for gear too, and `fix` for the second word of `/fix clock`."""
        if kind == "modifiers":
            return self._arguments(word)
        readings = (
            (kind, word),
            (_FALLS_BACK_TO.get(kind, ""), word),
            ("command", f"{kind} {word}"),
        )
        return next((self._ways[each][0] for each in readings if each in self._ways), word)

    def tappable(self, command: str) -> str:
        """Its name in ASCII: the language's own if it has one, and else the English."""
        names = map(fold, self._ways.get(("command", command), ()))
        return next(filter(_TAPPABLE.fullmatch, names), command)

    def line(self, line: str, *, ascii_commands: bool = False) -> str:
        """With `ascii_commands`, a command with nothing after it is one that can be tapped."""
        if not line.startswith("/"):
            return line
        if _ONLY_COMMANDS.fullmatch(line):
            return " ".join(self.line(f"/{each}") for each in line[1:].split(" /"))
        name, _, rest = line[1:].partition(" ")
        if not rest:
            return "/" + (self.tappable(name) if ascii_commands else self.word("command", name))
        if ("command", name) not in self._ways:
            # A plugin with no translation may read only English.
            return line
        if name in _WITH_CODES and not (
            ("value", rest) in self._ways or USAGE + rest in self._texts
        ):
            return line
        shown = [self.word("command", name)]
        second, _, after = rest.partition(" ")
        if ("command", f"{name} {second}") in self._ways:
            shown, rest = [*shown, self.word("command", f"{name} {second}")], after
        if name == "help":
            rest = self.line(f"/{rest}")[1:] if USAGE + rest not in self._texts else rest
        rest = self._texts.get(USAGE + rest, rest)
        parts = rest.split(":", 1) if f"{name} {second}" in _KEY_AFTER_COLON else [rest]
        return "/" + " ".join(filter(None, [*shown, ":".join(map(self._arguments, parts))]))

    def _arguments(self, text: str) -> str:
        """Translates key words, and passes over names and numbers, until prose begins."""
        shown: list[str] = []
        end = 0
        for found in _PIECE.finditer(text):
            word = found[0]
            kind = next((each for each in _KINDS if (each, word) in self._ways), None)
            if kind and word not in _PROSE:
                shown += text[end : found.start()], self.word(kind, word)
                end = found.end()
            elif not (word[0].isupper() or word[0].isdigit()):
                break
        return "".join([*shown, text[end:]])
