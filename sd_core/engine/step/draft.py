"""The step itself: it works on a campaign, and collects what is to be told and kept."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import TypeVar, cast

from sd_core.api import (
    TABLE,
    Ask,
    AttackBegan,
    AttackEnded,
    Audience,
    Breached,
    Call,
    Campaign,
    Choice,
    Died,
    Entry,
    Event,
    Player,
    Refusal,
    Report,
    RiskTaken,
    Setting,
    Slot,
    Survivor,
    Who,
    Words,
)
from sd_core.api.events import Notice, kind_of, only
from sd_core.api.model import Person, Truth
from sd_core.api.moves.waits import WAITS
from sd_core.api.pictures import Picture
from sd_core.api.reading.names import Names
from sd_core.api.risk import RollCounts
from sd_core.api.spoilers import spoilers_in
from sd_core.api.telling import SECRET
from sd_core.api.words import duration
from sd_core.engine.installed.rulebook import Rulebook
from sd_core.engine.step import calls
from sd_core.engine.step.access import as_last_seen
from sd_core.engine.step.attachments import StepWithFiles
from sd_core.engine.step.checkpoint import Checkpoint
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.output import Checker, Effects, Emission, FileOrder
from sd_core.engine.step.slots import OpenSlots
from sd_core.engine.step.undo_points import Corrections, snapshot
from sd_core.text.spans import Span, Text, excerpt, plain
from sd_core.text.time_zones import morning_after

DEEPEST_REACTION = 5
_PLAIN_TO_SEE = (Died, Breached, AttackBegan, AttackEnded)
"""The table learns of these even when a secret risk caused them."""

T = TypeVar("T")
V = TypeVar("V", bound=int | str | None)


class NeedsConfirming(Ask):
    """Ends a step with a question whose yes runs the same command again."""

    def __init__(self, question: Words, yes: Words) -> None:
        super().__init__(question)
        self.yes = yes


class Draft(StepWithFiles):
    """A step in progress. Nothing is stored or sent until it has ended well."""

    def __init__(self, context: StepContext, campaign: Campaign) -> None:
        self.context = context
        self.now, self.sender, self.private = context.now, context.sender, context.private
        self.mentions, self.source, self.replied = context.mentions, context.source, context.replied
        self.costly_buttons, self.hears_talk = context.costly_buttons, context.hears_talk
        self.by_rule, self.performing = context.sender is None, False
        self.emphasis, self.vocabulary = "", context.language.vocabulary()
        self.spoilers: tuple[str, ...] = ()
        self.events, self.given = [], ()
        self.emissions: list[Emission] = []
        self.faces: list[int] = []
        self.draws: list[float] = []
        self.named: dict[str, int] = {}
        self.effects, self.corrections = Effects(), Corrections()
        self.fired = self.effects.fired
        self.undoable = True
        self.typed = ""
        """The command's text."""
        self.confidants: Audience | None = None
        """Who knows of the secret risk that this step took or read again."""
        self._styled: Text = ()
        self.untold_dice: list[int] = []
        self._depth, self._as_zm = 0, False
        self.turn_to(campaign)

    def read(self, call: Call) -> None:
        """Takes note of the language and the styles of the command's text."""
        language = self.context.registry.languages[call.language]
        self.vocabulary = language.vocabulary(offered=call.offered)
        self.typed, self.emphasis, self._styled = call.text, call.emphasis, call.formatted
        self.spoilers = spoilers_in(call.formatted)

    def turn_to(self, campaign: Campaign) -> None:
        """Switches to this campaign, as if the step had started from it."""
        self.before, self.opening = snapshot(campaign), campaign.tally
        self.rewind(campaign)

    def look_back(self, reader: Player) -> None:
        history = self.context.past.entries(self.campaign.id, (), rolled=False)
        self.turn_to(as_last_seen(self.campaign, reader, history))
        self.reads_until = reader.reads_until

    def rewind(self, campaign: Campaign) -> None:
        self.campaign, self._slots = campaign, OpenSlots()
        self.open_rulebook()

    def open_rulebook(self) -> None:
        self.context.turn_to(self.campaign)
        self._rules: Rulebook = self.context.registry.rulebook(self.campaign.rules)

    def settle(self) -> Campaign:
        """The campaign, with the slots that changed written into it."""
        waits = self.campaign.slots.get(WAITS.name)
        self._slots.write_to(self.campaign)
        if self.confidants:
            _keep_secret(self.emissions, self.confidants)
            self.events = [each for each in self.events if isinstance(each, _PLAIN_TO_SEE)]
            # A button that vanished from the room would give the secret away.
            self.effects.withdrawn = [t for t in self.effects.withdrawn if t.startswith(SECRET)]
        # Talk gets no reply, and yet it changes who the board says is awaited.
        self.effects.board_changed |= self.campaign.tally != self.opening
        self.effects.board_changed |= self.campaign.slots.get(WAITS.name) is not waits
        return self.campaign

    @property
    def rules(self) -> Rulebook:
        if self._rules.chosen != self.campaign.rules:
            self.open_rulebook()
        return self._rules

    @property
    def player(self) -> Player | None:
        return self.campaign.zombie_master if self._as_zm else super().player

    @property
    def names(self) -> Names:
        campaign = self.campaign
        known = {
            text: player.active
            for text, person in self.mentions.items()
            if (player := campaign.player_with(person.account)) and player.active
        }
        meant = {text: campaign.survivor(number) for text, number in (known | self.named).items()}
        return Names(campaign.survivors, meant, self.named, self.vocabulary)

    def roll(self, dice: int, sides: int = 6) -> list[int]:
        faces = self.context.dice.roll(dice, sides) if dice > 0 else []
        self.faces += faces
        self.untold_dice += faces if sides == 6 else []
        return faces

    def draw(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        bounds = list(accumulate(weights or [1] * len(options)))
        self.draws.append(self.context.dice.random())
        return options[bisect(bounds, self.draws[-1] * bounds[-1])]

    def perform(
        self,
        command: str,
        text: str = "",
        *,
        on: Sequence[Survivor] = (),
        private: bool = False,
        as_zm: bool = True,
    ) -> None:
        checkpoint = Checkpoint(vars(self))
        zm = self.campaign.zombie_master
        inner: dict[str, object] = {
            "sender": Person(zm.account, zm.name, zm.handle) if as_zm else self.context.sender,
            "private": private,
            "by_rule": True,
            "performing": True,
            "_as_zm": as_zm,
            "given": on,
            "acting": None,
            "mentions": {},
            "replied": None,
            "emphasis": "",
            "vocabulary": self.context.language.vocabulary(offered=True),
        }
        outer = {name: getattr(self, name) for name in inner}
        vars(self).update(inner)
        try:
            name, _, more = command.removeprefix("/").partition(" ")
            calls.run(self, Call(name, f"{more} {text}".strip()), addressed=True)
        except (Refusal, Ask) as stop:
            checkpoint.roll_back()
            # A rule cannot answer a question, so a question counts as a refusal.
            if isinstance(stop, Ask):
                raise Refusal("command.incomplete", command=name) from None
            raise
        finally:
            vars(self).update(outer)

    def run(self, command: str, text: str = "", *, on: Sequence[Survivor] = ()) -> None:
        found = calls.find(self.rules, Call(command), addressed=True)
        assert found
        outer, self.given = self.given, on
        try:
            calls.execute(self, found[0], text)
        finally:
            self.given = outer

    def history(self, *kinds: type[Event], rolled: bool = False) -> Iterator[Entry]:
        reader = self.player if self.private else None
        names = [kind_of(kind) for kind in kinds]
        entries = self.context.past.entries(self.campaign.id, names, rolled=rolled)
        if self.reads_until:
            entries = (entry for entry in entries if entry.step <= self.reads_until)
        return (entry for entry in entries if entry.audience.admits(reader, self.campaign))

    def own_words(self) -> Iterator[Entry]:
        player = self.player
        return self.context.past.entries_by(self.campaign.id, player.id) if player else iter(())

    def entries_from(self, source: str) -> list[Entry]:
        return self.context.past.entries_from(self.campaign.id, source) if source else []

    def rewrite(self, entry: Entry, event: Event, report: Report) -> None:
        self.effects.rewritten.append((entry, event, self.checked.report(report)))
        if isinstance(event, RiskTaken) and not entry.audience.admits(None, self.campaign):
            self.confidants = entry.audience

    def erase(self, entry: Entry) -> None:
        self.effects.erased.append(entry)

    def erase_truth(self, truth: Truth) -> None:
        self.campaign.truths.remove(truth)
        self.effects.erased_truths.append(truth)
        self.effects.board_changed = True

    def unsend(self, source: str) -> None:
        self.effects.unsent.append(source)

    def roll_counts(self) -> RollCounts:
        return self.context.past.roll_counts(self.campaign.id)

    def setting(self, setting: Setting[V]) -> V:
        return cast(V, self.rules.value(setting, self.campaign))

    def slot(self, slot: Slot[T]) -> T:
        return self._slots.open(slot, self.campaign)

    def emit(
        self,
        event: Event,
        report: Report | None,
        *,
        to: Audience,
        choices: Iterable[Choice] = (),
        lasting: bool = False,
    ) -> None:
        self._emit(event, Emission(to, report, self.checked.choices(choices), lasting=lasting))

    def keep(self, event: Event, report: Report, *, to: Audience, lasting: bool = True) -> None:
        self._emit(event, Emission(to, report, [], lasting=lasting, silent=True))

    def answer(
        self,
        words: Words,
        choices: Iterable[Choice] = (),
        *,
        to: Audience | None = None,
        picture: Picture | None = None,
    ) -> None:
        if to or not self.performing:
            audience = to or (None if self.sender else TABLE)
            report = Report(self.checked(words), picture=picture)
            self.emissions.append(Emission(audience, report, self.checked.choices(choices)))

    def acknowledge(self) -> None:
        self.effects.acknowledged = True

    def send_file(self, name: str, caption: Words, options: Sequence[str] = ()) -> None:
        if name not in self.context.registry.files:
            raise ValueError(f"the file {name} is in no Variant's files")
        reader = player.id if (player := self.player) and player.is_out and not self.by_rule else 0
        order = FileOrder(name, self.checked(caption), tuple(options), self.by_rule, reader)
        self.effects.files.append(order)

    def as_typed(self, text: str) -> Text:
        start = plain(self._styled).rfind(text)
        return excerpt(self._styled, start, start + len(text)) if start >= 0 else (Span(text),)

    def withdraw(self, topic: str) -> None:
        self.effects.withdrawn.append(topic)
        for emission in self.emissions:
            emission.choices = [choice for choice in emission.choices if choice.topic != topic]

    def confirm(self, question: Words, yes: Words, *, always: bool = False) -> None:
        context = self.context
        if (always or context.stray_tap) and not (context.confirmed or self.performing):
            raise NeedsConfirming(question, yes)

    def limit(self, name: str, most: int, seconds: float) -> None:
        sender, usage = self.context.sender, self.context.usage
        if (
            sender
            and usage
            and (wait := usage.claim(sender.account, name, most, seconds, self.now))
        ):
            raise Refusal("limit.often", time=duration(wait))

    def waking_time(self, player: Player, when: float) -> float | None:
        zone = self.context.zone_of(player.account)
        return morning_after(when, zone) if zone else None

    def nudge_audience(self, player: Player) -> Audience:
        return only(player) if self.context.hides_zone(player.account) else TABLE

    def skip_undo(self) -> None:
        self.undoable = False

    def wording(self, key: str) -> str:
        return self.context.language.template(key, self.rules.names)

    @property
    def checked(self) -> Checker:
        return Checker(self.context.registry.present, self.spoilers)

    def is_for_zm(self, choice: Choice) -> bool:
        name = choice.command.removeprefix("/").partition(" ")[0]
        command = self.rules.commands.get(name)
        is_zms_own = command is not None and command.who is Who.ZM and not command.host
        return choice.for_zm or choice.secret or is_zms_own

    def _emit(self, event: Event, emission: Emission) -> None:
        emission.event, emission.tally = event, self.campaign.tally
        if isinstance(event, RiskTaken) and emission.audience != TABLE:
            self.confidants = emission.audience
        if self.confidants:
            _keep_secret([emission], self.confidants)
        self.emissions.append(emission)
        if emission.report:
            emission.report = self.checked.report(emission.report)
            emission.dice, self.untold_dice = tuple(self.untold_dice), []
        if emission.audience and emission.audience.public:
            self.events.append(event)
        if isinstance(event, Notice) or self._depth >= DEEPEST_REACTION:
            return
        # The survivors that a command was given are not for the rules that react to it.
        hook, given, self.given = self.rules.hook, self.given, ()
        if not emission.silent:
            offered = reversed(hook.offers(step=self, event=event))
            emission.choices += self.checked.choices(chain.from_iterable(offered))
        self._depth += 1
        hook.react(step=self, event=event)
        self._put_to_zm(event, emission)
        self._depth -= 1
        self.given = given

    def _put_to_zm(self, event: Event, emission: Emission) -> None:
        """The one place where the ZM is asked to decide. A rule may decide in their place."""
        choices = [choice for choice in emission.choices if self.is_for_zm(choice)]
        if choices and self.rules.hook.decide(step=self, event=event, choices=choices):
            emission.choices = [choice for choice in emission.choices if choice not in choices]


def _keep_secret(emissions: Iterable[Emission], confidants: Audience) -> None:
    """Rules tell the table what follows from a risk. Of a secret one, it must hear nothing."""
    for each in emissions:
        if each.audience == TABLE and not isinstance(each.event, _PLAIN_TO_SEE):
            each.audience = confidants
