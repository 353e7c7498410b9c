"""The step itself: it works on a campaign, and collects what is to be told and kept."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar, cast

import msgspec
from msgspec import Struct, structs

from sd_core.api import Ask, Audience, Campaign, Choice, Entry, Event, Report, Setting, Slot, Step
from sd_core.api.events import Notice, kind_of
from sd_core.api.model import Countdown, StoredSlot, Tally
from sd_core.api.reading import Names
from sd_core.api.words import Words
from sd_core.engine.rulebook import Rulebook
from sd_core.engine.scene import Amendment, Moment, Scene
from sd_core.text import Text

DEEPEST_REACTION = 5

S = TypeVar("S", bound=Scene, covariant=True)
T = TypeVar("T")
V = TypeVar("V", bound=int | None)


def snapshot(campaign: Campaign) -> bytes:
    """All that `/undo` restores, which is all but the countdown."""
    return msgspec.json.encode(structs.replace(campaign, countdown=Countdown()))


def restore(saved: bytes, countdown: Countdown) -> Campaign:
    campaign = msgspec.json.decode(saved, type=Campaign)
    campaign.countdown = countdown
    return campaign


class Worded(Struct, frozen=True):
    """A report as text, made once however many replies and entries hold it."""

    result: Text
    detail: Text = ()
    next: Text = ()
    elsewhere: Text = ()


class Told(Struct):
    audience: Audience | None
    """None for an answer, which goes where the command came from."""
    report: Worded | None
    choices: list[Choice]
    event: Event | None = None
    dice: tuple[int, ...] = ()
    tally: Tally | None = None


class Corrections(Struct):
    """What `/undo` and `/amend` do to earlier steps, which are given by number."""

    voided: list[int] = []
    restored: list[int] = []
    forgotten: list[int] = []
    rewritten: list[Moment] = []
    amendment: Amendment | None = None


class NeedsConfirming(Ask):
    def __init__(self, question: Words, yes: Words) -> None:
        super().__init__(question)
        self.yes = yes


class Draft(Step, Generic[S]):
    def __init__(self, scene: S, campaign: Campaign) -> None:
        self.scene = scene
        self.now, self.sender, self.private = scene.now, scene.sender, scene.private
        self.mentions, self.emphasis = scene.mentions, ""
        self.events = []
        self.told: list[Told] = []
        self.faces: list[int] = []
        self.named: dict[str, int] = {}
        self.withdrawn: list[str] = []
        self.corrections = Corrections()
        self.undoable = True
        self._untold_dice: list[int] = []
        self._depth = 0
        self._rules = scene.library.rulebook(campaign.rules)
        self.turn_to(campaign)

    def turn_to(self, campaign: Campaign) -> None:
        """Goes on with this campaign, as if the step had started from it."""
        self.before, self.opening = snapshot(campaign), campaign.tally
        self.rewind(campaign)

    def rewind(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self._slots: dict[str, tuple[Slot[Any], Any, Any]] = {}

    def settle(self) -> Campaign:
        """Writes the slots that changed into the campaign."""
        for name, (slot, value, was) in self._slots.items():
            if (data := msgspec.to_builtins(value, str_keys=True)) != was:
                # By way of JSON, so that it reads the same before a restart as after one.
                data = msgspec.json.decode(msgspec.json.encode(data))
                self.campaign.slots[name] = StoredSlot(slot.version, data)
        return self.campaign

    @property
    def rules(self) -> Rulebook:
        if self._rules.chosen != self.campaign.rules:
            self._rules = self.scene.library.rulebook(self.campaign.rules)
        return self._rules

    @property
    def names(self) -> Names:
        campaign = self.campaign
        known = {
            text: player.active
            for text, person in self.mentions.items()
            if (player := campaign.player_with(person.account)) and player.active
        }
        meant = {text: campaign.survivor(number) for text, number in (known | self.named).items()}
        return Names(campaign.survivors, meant, self.named)

    def roll(self, dice: int, sides: int = 6) -> list[int]:
        faces = self.scene.dice.roll(dice, sides) if dice > 0 else []
        self.faces += faces
        self._untold_dice += faces if sides == 6 else []
        return faces

    def history(self, *kinds: type[Event], rolled: bool = False) -> Iterator[Entry]:
        reader = self.player if self.private else None
        names = [kind_of(kind) for kind in kinds]
        entries = self.scene.past.entries(self.campaign.id, names, rolled=rolled)
        return (entry for entry in entries if entry.audience.admits(reader, self.campaign))

    def setting(self, setting: Setting[V]) -> V:
        return cast(V, self.rules.value(setting, self.campaign.settings))

    def slot(self, slot: Slot[T]) -> T:
        if slot.name not in self._slots:
            value = _open(slot, self.campaign.slots.get(slot.name))
            self._slots[slot.name] = slot, value, msgspec.to_builtins(value, str_keys=True)
        return cast(T, self._slots[slot.name][1])

    def emit(
        self, event: Event, report: Report | None, *, to: Audience, choices: Iterable[Choice] = ()
    ) -> None:
        told = Told(to, None, list(choices), event, tally=self.campaign.tally)
        self.told.append(told)
        if report:
            told.report = Worded(*map(self.scene.library.present, structs.astuple(report)))
            told.dice, self._untold_dice = tuple(self._untold_dice), []
        if to.public:
            self.events.append(event)
        if isinstance(event, Notice) or self._depth >= DEEPEST_REACTION:
            return
        hook = self.rules.hook
        offered = reversed(hook.offers(step=self, event=event))
        told.choices += [choice for each in offered for choice in each]
        self._depth += 1
        hook.react(step=self, event=event)
        self._depth -= 1

    def answer(
        self, words: Words, choices: Iterable[Choice] = (), *, to: Audience | None = None
    ) -> None:
        self.told.append(Told(to, Worded(self.scene.library.present(words)), list(choices)))

    def withdraw(self, topic: str) -> None:
        self.withdrawn.append(topic)
        for told in self.told:
            told.choices = [choice for choice in told.choices if choice.topic != topic]

    def confirm(self, question: Words, yes: Words) -> None:
        if self.scene.hasty:
            raise NeedsConfirming(question, yes)

    def wording(self, key: str) -> str:
        return self.scene.library.template(key, self.campaign.rules)


def _open(slot: Slot[T], stored: StoredSlot | None) -> T:
    if not stored:
        return slot.shape()
    if stored.version > slot.version:
        raise ValueError(f"the slot {slot.name} was written by a newer version of its plugin")
    # Migrations get a copy: reading a slot must not change the campaign.
    data = msgspec.to_builtins(stored.data)
    for migrate in slot.migrations[stored.version - 1 :]:
        data = migrate(data)
    return msgspec.convert(data, slot.shape, str_keys=True)
