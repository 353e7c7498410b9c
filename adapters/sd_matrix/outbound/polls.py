"""Shows a vote as a poll (MSC3381), below the message that has its choices.

An answer's id is its number in that message, so no token leaves the bot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sd_core.ports import Button, Desk, Parcel, plain
from sd_matrix.choices import vote_in
from sd_matrix.client.events import POLL, POLL_TEXT, Json
from sd_matrix.companions import companion_of, pair
from sd_matrix.outbound.writer import Writer
from sd_matrix.rooms.state import RoomState

_END = "org.matrix.msc3381.poll.end"


@dataclass
class Polls:
    """Starts and ends the bot's polls, and remembers those that are open."""

    writer: Writer
    desk: Desk

    async def start(self, room: RoomState, message: str, parcel: Parcel, relation: Json) -> None:
        if not (answers := vote_in(parcel.buttons, private=parcel.private)):
            return
        question = next(iter(answers.values())).vote
        listed = (f"{number}. {button.label}" for number, button in answers.items())
        content = {
            POLL_TEXT: "\n".join([question, *listed]),
            "m.mentions": {},
            POLL: {
                "kind": "org.matrix.msc3381.poll.disclosed",
                "max_selections": 1,
                "question": {POLL_TEXT: question},
                "answers": [{"id": str(n), POLL_TEXT: each.label} for n, each in answers.items()],
            },
        }
        poll = await self.writer.say(room, content | relation, f"{parcel.id}-poll", kind=POLL)
        await self.desk.remember(pair("poll", room.id, message, poll))

    async def end(self, room: RoomState, message: str, standing: Sequence[Button]) -> None:
        """Unless the vote is among the message's choices that still stand."""
        poll = companion_of(self.desk, "poll", room.id, message)
        if not poll or any(each.vote for each in standing):
            return
        text = plain(self.desk.words_for(room.place.id, "matrix.vote_over"))
        content = {
            _END: {},
            POLL_TEXT: text,
            "m.mentions": {},
            "m.relates_to": {"rel_type": "m.reference", "event_id": poll},
        }
        await self.writer.say(room, content, f"end-{poll}", kind=_END)
        await self.desk.remember(dict.fromkeys(pair("poll", room.id, message, poll)))
