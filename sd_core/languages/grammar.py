"""Plural forms, lists, numbers and durations, from the Unicode CLDR as Babel has it."""

import re
from collections.abc import Sequence
from typing import Literal

from babel import Locale, UnknownLocaleError
from babel.numbers import get_group_symbol
from babel.units import format_unit

from sd_core.languages.presenter import SMALLEST_GROUPED
from sd_core.text.durations import largest_units, show_duration

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_LENGTHS: tuple[Literal["long", "short", "narrow"], ...] = ("long", "short", "narrow")
_NUMBER = re.compile(r"[0-9]+(?:\D[0-9])?")


class Grammar:
    """A language that CLDR does not know has English plurals, lists and durations."""

    def __init__(self, code: str) -> None:
        try:
            self._locale: Locale | None = Locale.parse(code, sep="-")
        except (UnknownLocaleError, ValueError):
            self._locale = None
        self._category = (self._locale or Locale("en")).plural_form
        examples = {self._category(count): count for count in (0, *range(199, 0, -1))}
        self.forms = {each: examples[each] for each in _CATEGORIES if each in examples}
        """The categories of everyday whole numbers, in a template's order, each with an example."""

    def form(self, count: int) -> int:
        """Which of a template's forms goes with this number. A form for millions is the last."""
        category = self._category(count)
        return list(self.forms).index(category) if category in self.forms else -1

    def number(self, number: int) -> str:
        if abs(number) < SMALLEST_GROUPED or not self._locale:
            return str(number)
        return f"{number:,}".replace(",", get_group_symbol(self._locale))

    def list_patterns(self, length: int) -> Sequence[str]:
        """The pattern that joins each item of a list to the rest. Empty if there are none."""
        if not self._locale:
            return []
        patterns = self._locale.list_patterns["standard"]
        if length == 2:
            return [patterns["2"]]
        return [patterns["start"], *[patterns["middle"]] * (length - 3), patterns["end"]]

    def duration(self, seconds: float) -> str:
        """In short units, because long ones would need the grammatical case of each phrase."""
        if not self._locale:
            return show_duration(seconds)
        return " ".join(
            format_unit(count, f"duration-{unit}", "short", "0", self._locale)
            for count, unit in largest_units(seconds)
        )

    def names_of(self, unit: str) -> list[str]:
        """Every way that CLDR writes a unit of time, after any whole number or fraction."""
        # Babel takes a text for a singular, even where the language has no rule for one.
        counts: list[float | str] = [*self.forms.values(), "1", 0.1, 1.5, 1_000_000]
        shown = (
            format_unit(count, f"duration-{unit}", length, "0.#", self._locale)
            for count in counts
            for length in _LENGTHS
            if self._locale
        )
        return sorted({_NUMBER.sub("", each).strip().rstrip(".") for each in shown})
