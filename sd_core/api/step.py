"""A step is one command, message or deadline, and all that follows from it.

It works on its own copy of the campaign, with dice and time handed in. If anything raises, the
copy is thrown away, so a rule may change things first and refuse later.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Protocol, TypeVar

import pluggy
from msgspec import Struct

from sd_core.api.commands import Command
from sd_core.api.events import Audience, Event, Notice
from sd_core.api.files import Document
from sd_core.api.history import Entry
from sd_core.api.model import Campaign, Person, Player, Survivor, Tally, Timer, Truth
from sd_core.api.numbers import Counter
from sd_core.api.pictures import Picture
from sd_core.api.reading.names import Names
from sd_core.api.reading.reader import Reader
from sd_core.api.reading.vocabulary import Vocabulary
from sd_core.api.risk import Gear, Modifier, Pool, Risk, RollCounts
from sd_core.api.settings import Setting
from sd_core.api.telling import Ask, Choice, Refusal, Report
from sd_core.api.variant import Slot, SurvivorType
from sd_core.api.words import Value, Words, mention, named, phrase
from sd_core.text.spans import Text

T = TypeVar("T")
V = TypeVar("V", bound=int | str | None)


MOST_WORK = 50_000
"""For the conditions and effects of one step. Testing a clause once counts as 1."""


class Overworked(Refusal):
    """The rules have set off too much in one step. Never catch it."""


class Rules(Protocol):
    """What the rules in force declare, each by its word and its aliases."""

    commands: Mapping[str, Command]
    types: Mapping[str, SurvivorType]
    gear: Mapping[str, Gear]
    modifiers: Mapping[str, Modifier]
    disabled_modifiers: Mapping[str, tuple[Modifier, str]]
    """Those of rules that are off, with the rule's name."""
    timers: Set[str]
    counters: Sequence[Counter]
    explode: bool

    @property
    def hook(self) -> pluggy.HookRelay: ...

    def would_set(self, setting: Setting[int]) -> Mapping[str, int]:
        """The add-ons that are off and would change it, each with its value."""


class Replied(Struct, frozen=True, kw_only=True):
    """The message that the sender replied to."""

    source: str
    """As in `Entry.source`. For a relayed copy or the bot's answer, it is that of the original."""
    author: Person | None = None
    """None for a message of the bot's own."""
    text: Text = ()
    is_roll: bool = False
    roller: int | None = None
    """The survivor whose risk it tells."""
    place: tuple[int, int] | None = None
    """For a player's talk, when it was said. See `Narrated.place`."""


class Step(ABC):
    """All that a command or a hook may see and do. docs/plugins.md says what is promised."""

    campaign: Campaign
    opening: Tally
    """How things stood before the step."""
    events: list[Event]
    """What the table has heard of in this step so far."""
    now: float
    sender: Person | None
    """None at a deadline."""
    mentions: Mapping[str, Person]
    """The people mentioned, by the text that did it. A reply mentions its target by ""."""
    emphasis: str
    """The command's first underlined or bold passage."""
    vocabulary: Vocabulary
    """The words of the language that the command was typed in."""
    private: bool
    """The command came by direct message. A solo game's chat counts as a room."""
    by_rule: bool
    """A rule is acting: at a deadline, or in `perform`."""
    source: str
    """The message that this step came from, or "" for a button or a deadline."""
    replied: Replied | None
    given: Sequence[Survivor] = ()
    """Those on whom a rule runs this command. The text then has no names."""
    acting: int | None = None
    """The survivor whom the command's label names."""
    with_label: Mapping[str, str] = MappingProxyType({})
    """The text as it was before `NAME:` was taken off, by what was left."""
    costly_buttons: bool
    """Where the command was sent, each button or edit counts as a message."""
    hears_talk: bool
    """False if the platform hides that room's talk from the bot."""
    fired: list[tuple[str, str]]
    """Each time that one of a `Variant`'s `parts` fires, the rule's name and the part."""
    _work = 0

    @property
    @abstractmethod
    def rules(self) -> Rules: ...

    @abstractmethod
    def roll(self, dice: int, sides: int = 6) -> list[int]: ...

    @abstractmethod
    def draw(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        """One of the options, at random. It is not a roll, so nobody sees or counts it."""

    @abstractmethod
    def perform(
        self,
        command: str,
        text: str = "",
        *,
        on: Sequence[Survivor] = (),
        private: bool = False,
        as_zm: bool = True,
    ) -> None:
        """Runs a command as the ZM would, or else as the sender would. Its answers are dropped.

        The survivors that it is `on` take the place of the names at the start of its text.
        After a `Refusal`, all is as it was before the call.
        """

    @abstractmethod
    def run(self, command: str, text: str = "", *, on: Sequence[Survivor] = ()) -> None:
        """Runs a command as part of the sender's own, who gets its answers and its questions.

        Let its `Refusal` end the step: unlike `perform`, this puts nothing back.
        """

    @abstractmethod
    def history(self, *kinds: type[Event], rolled: bool = False) -> Iterator[Entry]:
        """Newest first, the events (of these kinds) that may be shown where the command was sent.

        What was undone is left out. `rolled` asks instead for all that drew dice or was a risk,
        undone or not.
        """

    @abstractmethod
    def roll_counts(self) -> RollCounts: ...

    @abstractmethod
    def setting(self, setting: Setting[V]) -> V: ...

    @abstractmethod
    def slot(self, slot: Slot[T]) -> T:
        """A plugin's data in this campaign. Change it in place."""

    @abstractmethod
    def emit(
        self,
        event: Event,
        report: Report | None,
        *,
        to: Audience,
        choices: Iterable[Choice] = (),
        lasting: bool = False,
    ) -> None:
        """Tells an event, keeps it in the history, and lets the rules offer and react.

        With no report it is neither told nor kept. A `lasting` one stays if the step is undone.
        """

    @abstractmethod
    def keep(self, event: Event, report: Report, *, to: Audience, lasting: bool = True) -> None:
        """Emits an event without telling it, since its audience has already read it."""

    @abstractmethod
    def answer(
        self,
        words: Words,
        choices: Iterable[Choice] = (),
        *,
        to: Audience | None = None,
        picture: Picture | None = None,
    ) -> None:
        """Says something that the history does not keep.

        By default it goes where the command was sent, and at a deadline to the table.
        """

    @abstractmethod
    def acknowledge(self) -> None:
        """Reacts to the sender's message, where the platform has reactions."""

    @abstractmethod
    def send_file(self, name: str, caption: Words, options: Sequence[str] = ()) -> None:
        """Answers with a file from `Variant.files`. If a rule is acting, every room gets it."""

    @abstractmethod
    def attached(self, most: int, read: Callable[[Document], T]) -> T | None:
        """What `read` makes of the message's file, or else of that of the one it replies to.

        `read` runs in another process, so its result must pickle. It may raise a `Refusal`, as does
        a file of over `most` bytes. The step is then run anew, so ask before you roll.
        """

    @property
    @abstractmethod
    def has_picture(self) -> bool:
        """Whether the message seems to have a picture, or replies to one of its sender's."""

    @abstractmethod
    def picture(self, *, alone: bool = False, replied: bool = False) -> Picture | None:
        """That picture, for a `Report`. With `replied`, anyone's that the message replies to.

        If the file cannot be kept, the sender is told why and the step goes on without it, unless
        it came `alone`, with no words: then it refuses. As with `attached`, ask before you roll.
        """

    @abstractmethod
    def as_typed(self, text: str) -> Text:
        """A part of the command's text, with the styles that its sender gave it."""

    @abstractmethod
    def entries_from(self, source: str) -> list[Entry]:
        """All that the history keeps of one message, secret and undone entries too."""

    @abstractmethod
    def own_words(self) -> Iterator[Entry]:
        """Newest first, the entries that hold the sender's words, secret and undone ones too."""

    @abstractmethod
    def rewrite(self, entry: Entry, event: Event, report: Report) -> None:
        """Replaces an entry's event and words. The old words are erased."""

    @abstractmethod
    def erase(self, entry: Entry) -> None:
        """Erases the words that it holds for good, wherever they are stored. A roll stays."""

    @abstractmethod
    def erase_truth(self, truth: Truth) -> None:
        """Takes a truth out of the game and its past, for good."""

    @abstractmethod
    def unsend(self, source: str) -> None:
        """Drops the items that repeat that message and are still waiting to be sent."""

    @abstractmethod
    def waking_time(self, player: Player, when: float) -> float | None:
        """When to nudge them: then, or after their night. None if they have set no time zone."""

    @abstractmethod
    def nudge_audience(self, player: Player) -> Audience:
        """The table, or the player alone if the hour of a nudge would give their zone away."""

    @abstractmethod
    def skip_undo(self) -> None:
        """`/undo` passes over this step, whatever it changes."""

    @abstractmethod
    def limit(self, name: str, most: int, seconds: float) -> None:
        """Refuses a sender who has passed here `most` times in that time. Nothing is stored."""

    @abstractmethod
    def withdraw(self, topic: str) -> None:
        """Ends the choices of this topic that earlier steps offered."""

    @abstractmethod
    def confirm(self, question: Words, yes: Words, *, always: bool = False) -> None:
        """Asks first: `always`, or else only if one stray tap could have sent this command."""

    @abstractmethod
    def wording(self, key: str) -> str:
        """A template as it stands in the catalogue, or "": for lists of words."""

    def announce(
        self,
        report: Report | Words,
        *,
        to: Audience,
        aside: bool = False,
        choices: Iterable[Choice] = (),
    ) -> None:
        """Emits words to which nothing reacts. The story leaves an `aside` out."""
        report = report if isinstance(report, Report) else Report(report)
        self.emit(Notice(aside), report, to=to, choices=choices)

    def spend(self, work: int) -> None:
        """Refuses the step once rules that are written as data have done too much in it."""
        self._work += work
        if self._work > MOST_WORK:
            raise Overworked("then.too_much", rule=self.fired[-1][0] if self.fired else "NAME")

    def reveal(self, secret: str) -> None:
        """Opens the events of that secret to recaps and the story."""
        if secret not in self.campaign.revealed:
            self.campaign.revealed.append(secret)

    def set_timer(self, name: str, seconds: float, *, lasting: bool = False) -> None:
        """`deadline` is called that much later, in session or not. A timer has one deadline."""
        if name not in self.rules.timers:
            raise ValueError(f"the timer {name} is in no Variant's timers, and would never run out")
        self.campaign.timers[name] = Timer(self.now + seconds, seconds, lasting)

    def cancel_timer(self, name: str) -> None:
        self.campaign.timers.pop(name, None)

    @property
    def player(self) -> Player | None:
        """The sender, if they have joined."""
        return self.campaign.player_with(self.sender.account) if self.sender else None

    @property
    def is_zm(self) -> bool:
        return (player := self.player) is not None and player.id == self.campaign.zm

    @property
    def is_host(self) -> bool:
        return (player := self.player) is not None and 0 < player.id == self.campaign.host

    def for_zm(self, key: str, /, **values: Value) -> Words:
        """A phrase that calls on the `{zm}`, or nothing in a campaign that has none."""
        campaign = self.campaign
        return phrase(key, zm=mention(campaign.zombie_master), **values) if campaign.has_zm else ""

    def pool(self, risk: Risk) -> Pool:
        """The dice that this risk would have. It changes nothing."""
        pool: Pool = self.rules.hook.make_pool(step=self, risk=risk)
        pool.explode = self.rules.explode
        return pool

    def traits(self, survivor: Survivor) -> set[str]:
        """What the rules know of a survivor, such as `infected`. Any of it may be a secret."""
        return set().union(*self.rules.hook.traits(step=self, survivor=survivor))

    def owns(self, survivor: Survivor) -> bool:
        return self.campaign.owner(survivor) is self.player

    def active(self) -> Survivor:
        """Who acts: whom the sender named, or else their active survivor, who may be dead."""
        if self.acting:
            return self.campaign.survivor(self.acting)
        if not (player := self.player) or not player.active:
            raise Refusal("who.no_survivor_zm" if self.is_zm else "who.no_survivor")
        return self.campaign.survivor(player.active)

    @property
    @abstractmethod
    def names(self) -> Names: ...

    @property
    def replied_to(self) -> Survivor | None:
        """The active survivor of the player whose message the command replies to."""
        player = (person := self.mentions.get("")) and self.campaign.player_with(person.account)
        return self.campaign.survivor(player.active) if player and player.active else None

    def survivors(self, text: str) -> tuple[list[Survivor], str]:
        """Reads `NAMES [: prose]`. With no name, a reply names its target's survivor."""
        if self.given:
            return list(self.given), text
        reader, names = Reader(self._naming(text)), self.names
        playing = self.player and self.player.active and self.active()
        me = playing if playing and playing.player else None
        found = [] if ":" in reader.peek().gap else names.take_list(reader, me=me)
        if reader and not (names.is_reason(reader) if found else ":" in reader.peek().gap):
            raise names.unread(reader, after=found)
        return found or ([target] if (target := self.replied_to) else []), reader.prose()

    def survivor(self, text: str, command: str, among: Iterable[Survivor]) -> tuple[Survivor, str]:
        """Reads `NAME [: prose]`. With no name, it asks, and offers `command` for each `among`."""
        found, prose = self.survivors(text)
        if len(found) > 1:
            raise Refusal("names.one_at_a_time", line=f"{command} {found[0].name}")
        if not found:
            choices = [Choice(named(each), command, self.player, arguments=each) for each in among]
            raise Ask(phrase("names.which" if choices else "names.nobody", line=command), choices)
        return found[0], prose

    def survivor_and_value(
        self, text: str, command: str, among: Iterable[Survivor]
    ) -> tuple[Survivor, str]:
        """Reads `NAME VALUE`, with or without a colon or `to` between them."""
        reader = Reader(text := self._naming(text))
        if self.given or not reader or ":" in reader.peek().gap:
            return self.survivor(text, command, among)
        if survivor := self.names.take(reader):
            word = reader.peek()
            if self.vocabulary.means(word.key, "to") and not word.gap and reader.peek(1).key:
                reader.take()
            return survivor, reader.prose()
        if target := self.replied_to:
            return target, text
        raise self.names.unknown(reader, 1)

    def _naming(self, text: str) -> str:
        """If a command looks for a name and only its label had one, that was no label."""
        whole = self.with_label.get(text)
        return whole if whole and not self.names.find(Reader(text)) else text
