"""Settings: the numbers and switches in which games differ."""

from typing import Any, Generic, Literal, TypeVar, cast

from msgspec import Struct

from sd_core.api.reading.vocabulary import ENGLISH_WORDS, Vocabulary
from sd_core.api.telling import Refusal
from sd_core.api.words import Words, duration, joined, phrase, term
from sd_core.text.durations import show_duration
from sd_core.text.spelling import bare, read_number

T = TypeVar("T", bound=int | str | None)
_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}


class Setting(Struct, Generic[T], frozen=True):
    """Its help is the phrase `settings.KEY`. Durations are in seconds."""

    key: str
    default: T
    kind: Literal["switch", "number", "duration", "word"] = "switch"
    least: int = 0
    most: int = 0
    can_be_off: bool = False
    """Whether a number or duration may be None."""
    words: tuple[str, ...] = ()
    """The values that a setting of the kind `word` can have."""
    in_release_1: T | None = None
    """If given, a campaign from release 1 has this value until someone sets another."""
    under: tuple[tuple[str, T], ...] = ()
    """Rules under which it has another default, each with that default."""

    def is_of_its_kind(self, value: object) -> bool:
        if value is None or isinstance(value, str):
            return self.can_be_off if value is None else value in self.words
        return self.kind != "word" and isinstance(value, bool) == (self.kind == "switch")

    def read(self, text: str, vocabulary: Vocabulary = ENGLISH_WORDS) -> T:
        meant = (word for word in (*self.words, "on", "off") if vocabulary.means(text, word))
        word = next(meant, bare(text))
        switch = _SWITCH.get(word)
        if self.kind == "switch" and switch is not None:
            return cast(T, switch)
        if self.can_be_off and switch is False:
            return cast(T, None)
        if word in self.words:
            return cast(T, word)
        value = vocabulary.duration(text) if self.kind == "duration" else read_number(text)
        if self.kind in ("switch", "word") or value is None or not self.least <= value <= self.most:
            raise Refusal(
                "set.out_of_range",
                setting=term("setting", self.key),
                range=self.range,
                example=self.in_words(self.least if self.default is None else self.default),
            )
        return cast(T, value)

    def show(self, value: int | str | None) -> str:
        if value is None or self.kind == "switch":
            return "on" if value else "off"
        return show_duration(int(value)) if self.kind == "duration" else str(value)

    def in_words(self, value: int | str | None) -> Words:
        if value is None or self.kind in ("switch", "word"):
            return term("value", self.show(value))
        return duration(int(value)) if self.kind == "duration" else str(value)

    @property
    def range(self) -> Words:
        if self.kind == "word":
            return phrase("set.word", words=joined(map(self.in_words, self.words), ", "))
        least, most = self.in_words(self.least), self.in_words(self.most)
        words = phrase(f"set.{self.kind}", least=least, most=most)
        return phrase("set.or_off", range=words) if self.can_be_off else words


CLOCK_EVERY = Setting[int | None]("clock_every", 600, "duration", 30, 365 * 86_400, can_be_off=True)
EROSION = Setting[int]("erosion", 0, "number", 0, 10)
RESET_AFTER_ATTACK = Setting[bool]("reset_after_attack", True)
SURVIVORS_EACH = Setting[int]("survivors_each", 1, "number", 1, 50)
OFF_TYPE_BONUS = Setting[bool]("off_type_bonus", True)
SHELTER_TARGET = Setting[int]("shelter_target", 6, "number", 2, 6)
COUNT_HELPLESS = Setting[bool]("count_helpless", True)
DIARY_WORDS = Setting[int]("diary_words", 50, "number", 0, 2000)
RESCUE_AFTER = Setting[int | None]("rescue_after", None, "number", 1, 999, can_be_off=True)
RELAY = Setting[bool]("relay", True)
FOOTER = Setting[bool]("footer", False)

SHARED_SETTINGS: tuple[Setting[Any], ...] = (
    CLOCK_EVERY, EROSION, RESET_AFTER_ATTACK, SURVIVORS_EACH, OFF_TYPE_BONUS, SHELTER_TARGET,
    COUNT_HELPLESS, DIARY_WORDS, RESCUE_AFTER, RELAY, FOOTER,
)  # fmt: skip
