"""The real referee on a real store, spoken to as people would."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sd_core.api import Campaign, Survivor, Variant
from sd_core.ports import (
    Account,
    Button,
    Input,
    Message,
    Played,
    Press,
    Room,
    Sent,
    Span,
    attachment_at,
    plain,
)
from sd_core.runtime.app.config import make_config
from sd_core.runtime.app.local import LocalReferee
from sd_core.runtime.system.keys import new_key
from sd_core.runtime.system.lock import sole_use_of
from sd_core.text.durations import read_duration

_PLATFORM = "test"


@dataclass(frozen=True)
class Heard:
    """What came of one line. `ok` is None if it was not a command for the bot."""

    ok: bool | None
    outcome: str | None
    dice: list[int]
    sent: list[Sent]

    def to(self, audience: str) -> str:
        """The text sent to `#room`, or to a person in private."""
        return "\n".join(plain(sent.parcel.text) for sent in self._sent_to(audience))

    def choices(self, audience: str = "#table") -> list[str]:
        """The commands offered there."""
        return [
            button.command for sent in self._sent_to(audience) for button in sent.parcel.buttons
        ]

    @property
    def text(self) -> str:
        return self.to("#table")

    def _sent_to(self, audience: str) -> list[Sent]:
        return [sent for sent in self.sent if sent.parcel.to == f"{_PLATFORM}:{audience}"]


class Table:
    """People and rooms go by any name. The room is `table` unless told, and `dm` is in private.

    An exception in a rule is raised in the test, unless `forgiving` is set.
    """

    def __init__(self, folder: Path, config: str = "", *, rules: Sequence[Variant] = ()) -> None:
        settings = make_config(tomllib.loads(config), None, more_rules=rules, strict=True)
        with ExitStack() as stack:
            stack.enter_context(sole_use_of(folder))
            self._game = stack.enter_context(closing(LocalReferee(settings, folder, [_PLATFORM])))
            self._open = stack.pop_all()
        self._offered: list[tuple[Sent, Button]] = []
        self.admins: set[str] = set()
        self.forgiving = False

    def close(self) -> None:
        self._open.close()

    def say(
        self,
        who: str,
        text: str,
        *,
        room: str = "table",
        dice: Sequence[int] = (),
        reply_to: Heard | None = None,
        file: Path | None = None,
    ) -> Heard:
        """`@name` in the text is a mention. Once `dice` are used up, the dice are real."""
        place = "#" + room if room != "dm" else who
        spans = (
            Span(piece, mention=_account(piece[1:]).id if index % 2 else "")
            for index, piece in enumerate(re.split(r"((?<!\w)@\w+)", text))
        )
        ref = new_key()
        message = Message(
            id=ref,
            ref=ref,
            sender=_account(who),
            room=_room(room),
            text=tuple(span for span in spans if span.text),
            reply_to=reply_to._sent_to(place)[0].ref if reply_to else "",
            attachment=attachment_at(file) if file else None,
            admin=who in self.admins and room != "dm",
        )
        return self.receive(message, dice=dice)

    def press(
        self, who: str, command: str, *, room: str = "table", dice: Sequence[int] = ()
    ) -> Heard:
        """Takes the latest choice offered there that stands for this command."""
        place = _room(room) or _account(who)
        for sent, button in reversed(self._offered):
            if sent.parcel.to == place.id and button.command == command:
                press = Press(
                    id=new_key(),
                    ref=sent.ref,
                    sender=_account(who),
                    room=_room(room),
                    token=button.token,
                    admin=who in self.admins and room != "dm",
                )
                return self.receive(press, dice=dice)
        raise LookupError(f"{command} has not been offered in {room}")

    def receive(self, said: Input, *, dice: Sequence[int] = ()) -> Heard:
        """Any input of `sd_core.ports`. People are `test:NAME`, and rooms `test:#NAME`."""
        self._game.load_dice(dice)
        return self._heard(self._game.receive(said))

    def seed(self, seed: int) -> None:
        """From now on, draws and the dice that are not loaded follow from this number."""
        self._game.seed(seed)

    def wait(self, duration: str, *, dice: Sequence[int] = ()) -> Heard:
        self._game.load_dice(dice)
        return self._heard(self._game.wait(_seconds(duration)))

    def restart(self, down: str = "0s", *, dice: Sequence[int] = ()) -> Heard:
        self._game.load_dice(dice)
        return self._heard(self._game.restart(_seconds(down)))

    def begin(self, *rules: str, supplies: int = 0, **survivors: str) -> None:
        """Starts a game with `zed` as ZM: `table.begin("medic", ann="fast Nadia")`.

        The rules are turned on beside the default ones, and a base ruleset replaces its like.
        """
        lines = [
            ("zed", "/new"),
            *(("zed", f"/rules on {rule}") for rule in rules),
            *((who, f"/join {survivor}") for who, survivor in survivors.items()),
            ("zed", "/begin"),
            ("zed", f"/fix supplies {supplies}"),
        ]
        for who, line in lines:
            if not (heard := self.say(who, line, dice=[1] * 200)).ok:
                skipped = self._game.config.faults
                raise AssertionError(" ".join([f"{line} was refused: {heard.text}", *skipped]))

    def shelter(self, security: int) -> None:
        """Gives the main group a sanctuary, by way of the ZM. The supplies stay as they were."""
        supplies = self.campaign.supplies
        if self.say("zed", "/shelter", dice=[6] * 200).outcome == "vote":
            raise AssertionError("this shelter needs a vote: play it out")
        self.say("zed", f"/fix security {security}")
        self.say("zed", f"/fix supplies {supplies}")

    @property
    def campaign(self) -> Campaign:
        """The campaign that the latest line concerned, as it is stored."""
        return self._game.runner.load(self._game.concerned).campaign

    @property
    def state(self) -> dict[str, Any] | None:
        """The same as `play --json` shows it, with what plugins add."""
        return self._game.state()

    def board(self, room: str = "table") -> str:
        """What is pinned in that room."""
        return plain(self._game.board(f"{_PLATFORM}:#{room}"))

    def survivor(self, name: str) -> Survivor:
        """By its whole name, or the first word of that."""
        [found] = (s for s in self.campaign.survivors if name in (s.name, s.name.split()[0]))
        return found

    def _heard(self, played: Played) -> Heard:
        errors, self._game.errors = self._game.errors, []
        if errors and not self.forgiving:
            raise errors[0]
        self._offered += [(sent, button) for sent in played.sent for button in sent.parcel.buttons]
        return Heard(played.accepted, played.outcome, played.dice, played.sent)


def _account(name: str) -> Account:
    return Account(f"{_PLATFORM}:{name}", name, f"@{name}")


def _room(name: str) -> Room | None:
    return None if name == "dm" else Room(f"{_PLATFORM}:#{name}", name)


def _seconds(duration: str) -> int:
    if (seconds := read_duration(duration)) is None:
        raise ValueError(f"{duration} is not a duration")
    return seconds
