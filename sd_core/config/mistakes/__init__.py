"""What can be wrong in a rule or a deck. Each is a phrase, so a room is told it in its language."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from sd_core.config.problem import Problem

_ENGLISH = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))["mistake"]


class Mistake(Problem):
    """A problem that is a phrase. A plugin's subclass has the plugin's `wording`."""

    wording: ClassVar[Mapping[str, str]] = {f"mistake.{k}": text for k, text in _ENGLISH.items()}
    others: Sequence["Mistake"] = ()
    """To be told with it."""

    def __init__(self, key: str, where: str = "", /, **values: str | int) -> None:
        """`key` is that of its phrase, and `where` the dotted key that it concerns."""
        self.key, self.where = key, where.lstrip(".")
        self.values: dict[str, Any] = values
        text = self.wording[key].format(**values)
        super().__init__(f"{self.where}: {text}" if self.where else text)
