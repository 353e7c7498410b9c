"""The referee with no platform: one input at a time, with dice and time in the caller's hands."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sd_core.engine.views import zm_view
from sd_core.ports import Input, Limits, MenuEntry, Played, Sent, Text
from sd_core.runtime import views
from sd_core.runtime.chance import LoadedDice, StillClock
from sd_core.runtime.config import Config
from sd_core.runtime.keys import new_key
from sd_core.runtime.mail.office import PostOffice
from sd_core.runtime.mail.packing import Action
from sd_core.runtime.referee import Handled, Referee
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox import Purpose
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.storybook import story_file

_NO_LIMITS = Limits(size=10**9, marks=10**9)


class LocalReferee:
    """Implements `LocalGame`. Letters for other platforms wait for the bot."""

    def __init__(self, config: Config, folder: Path, platforms: Sequence[str]) -> None:
        """The caller sees to it that no other referee uses the folder."""
        self.config, self._folder, self._platforms = config, folder, platforms
        self.dice, self.clock = LoadedDice(), StillClock(float(int(time.time())))
        self.concerned = ""
        self.errors: list[Exception] = []
        self._start()

    def _start(self) -> None:
        self.referee = Referee(Store(self._folder, create=True), self.config, self.dice, self.clock)
        self.referee.start()

    def close(self) -> None:
        self.referee.store.close()

    def receive(self, said: Input) -> Played:
        self.dice.drawn = []
        handled = self.referee.receive(said)
        self.concerned = handled.campaign
        return self._played(handled, until=self.clock.time)

    def load_dice(self, faces: Sequence[int]) -> None:
        self.dice.load(faces)

    def wait(self, seconds: float) -> Played:
        self.dice.drawn = []
        return self._played(None, until=self.clock.time + seconds)

    def restart(self, seconds: float) -> Played:
        self.close()
        self.clock.time += seconds
        self._start()
        return self.wait(0)

    def state(self) -> dict[str, Any] | None:
        loaded = self.referee.load(self.concerned)
        return zm_view(self.referee.scene(loaded), loaded.campaign) if loaded.id else None

    def next_deadline(self) -> float | None:
        soonest = self.referee.store.campaigns.soonest()
        return soonest[0] - self.clock.time if soonest else None

    def board(self, room: str) -> Text:
        return board.text if (board := views.board(self.referee, room)) else ()

    def menu(self, room: str) -> Sequence[MenuEntry]:
        loaded = self.referee.load(self.referee.store.rooms.campaign_at(room), room)
        return views.menu(self.config.library, loaded.campaign.rules, private=False)

    def vocabulary(self, room: str) -> Sequence[str]:
        campaign = self.referee.load(self.referee.store.rooms.campaign_at(room), room).campaign
        library = self.config.library
        rules = library.rulebook(campaign.rules)
        words = [*rules.gear, *rules.modifiers, *rules.types, *rules.settings, *library.installed]
        return [*(survivor.name for survivor in campaign.survivors), *words]

    def _played(self, first: Handled | None, *, until: float) -> Played:
        """Fires each deadline up to `until` at its own moment, and delivers after every step."""
        steps, sent = [first] if first else [], list(self._deliver())
        while (soonest := self.referee.store.campaigns.soonest()) and soonest[0] <= until:
            self.clock.time = max(self.clock.time, soonest[0])
            steps += filter(None, [self.referee.fire_next()])
            sent += self._deliver()
        self.clock.time = until
        self.errors += [step.error for step in steps if step.error]
        outcome = next((step.outcome for step in reversed(steps) if step.outcome), None)
        return Played(first.receipt.accepted if first else True, outcome, self.dice.drawn, sent)

    def _deliver(self) -> Iterator[Sent]:
        office, outbox = PostOffice(self.referee), self.referee.store.outbox
        for address in outbox.addresses():
            while platform_of(address) in self._platforms and (waiting := office.first(address)):
                letter, file = waiting.letter, None
                if letter.attachment:
                    office.without_file(waiting, "cannot_cross")
                    continue
                if letter.purpose is Purpose.STORY:
                    file = story_file(
                        self._folder, self.config.library, letter.campaign, html=not letter.markdown
                    )
                delivery = office.seal(address, letter.rank, _NO_LIMITS, file)
                ref = delivery.ref or new_key()
                office.delivered(delivery, ref)
                if delivery.action in (Action.SEND, Action.EDIT):
                    yield Sent(ref, delivery.parcel)
