"""Plural forms, lists, numbers and durations, from the Unicode CLDR as Babel has it.

Babel keeps some 6 MiB for the first locale that it loads. So a language's folder can hold the few
facts that are needed, in `cldr.json`.
"""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct, field

from sd_core.languages.presenter import SMALLEST_GROUPED
from sd_core.text.durations import UNITS, largest_units

FILE_NAME = "cldr.json"
_CATEGORIES = ("zero", "one", "two", "few", "many", "other")


class Grammar(Struct, dict=True):
    """The defaults are for a language that CLDR does not know."""

    plurals: dict[str, str] = field(default_factory=lambda: {"one": "1"})
    """The numbers below 200 in each category but `other`, with spaces between them."""
    lists: dict[str, str] = {}
    thousands: str = ""
    units: dict[str, dict[str, str]] = {}
    """How each unit of time is shown, by plural category."""
    unit_words: dict[str, list[str]] = {}
    """Every way to write each unit."""

    @cached_property
    def _categories(self) -> dict[int, str]:
        return {
            int(count): each for each, counts in self.plurals.items() for count in counts.split()
        }

    def category(self, count: int) -> str:
        """From 200 on, whole numbers repeat the categories of those from 100."""
        count = abs(count)
        return self._categories.get(count if count < 200 else 100 + count % 100, "other")

    @cached_property
    def forms(self) -> dict[str, int]:
        """The categories that whole numbers have, in a template's order, each with an example."""
        examples = {self.category(count): count for count in (0, *range(199, 0, -1))}
        return {each: examples[each] for each in _CATEGORIES if each in examples}

    def form(self, count: int) -> int:
        """Which of a template's plural forms goes with this number."""
        return list(self.forms).index(self.category(count))

    def number(self, number: int) -> str:
        if abs(number) < SMALLEST_GROUPED:
            return str(number)
        return f"{number:,}".replace(",", self.thousands)

    def list_patterns(self, length: int) -> Sequence[str]:
        """The pattern that joins each item of a list to the rest. Empty if there are none."""
        if not self.lists:
            return []
        if length == 2:
            return [self.lists["2"]]
        return [self.lists["start"], *[self.lists["middle"]] * (length - 3), self.lists["end"]]

    def duration(self, seconds: float) -> str:
        """In short units, because long ones would need the grammatical case of each phrase."""
        parts = []
        for count, unit in largest_units(seconds):
            patterns = self.units.get(unit, {"other": "{0}" + unit[0]})
            pattern = patterns.get(self.category(count), patterns["other"])
            parts.append(pattern.replace("{0}", str(count)))
        return " ".join(parts)


def from_babel(code: str) -> Grammar:
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(code, sep="-")
    except (UnknownLocaleError, ValueError):
        return Grammar()
    # Babel formats units, but has no public way to list their names.
    units = {unit: locale._data["unit_patterns"][f"duration-{unit}"] for unit in UNITS}
    return Grammar(
        plurals={
            each: " ".join(str(count) for count in range(200) if locale.plural_form(count) == each)
            for each in sorted(locale.plural_form.rules)
        },
        lists={
            key: locale.list_patterns["standard"][key] for key in ("2", "start", "middle", "end")
        },
        thousands=locale.number_symbols["latn"]["group"],
        units={
            unit: {each: widths["short"][each] for each in _CATEGORIES if each in widths["short"]}
            for unit, widths in units.items()
        },
        unit_words={
            unit: sorted(
                {
                    pattern.replace("{0}", "").strip().rstrip(".")
                    for patterns in widths.values()
                    for category, pattern in patterns.items()
                    if category in _CATEGORIES
                }
            )
            for unit, widths in units.items()
        },
    )
