"""Turns what people say and do in a room into the core's inputs."""

import re

from msgspec import convert

from sd_core.ports import (
    Account,
    Attachment,
    Deletion,
    Desk,
    Edit,
    Input,
    Message,
    Press,
    Span,
    Style,
    Text,
    plain,
)
from sd_matrix import ids, media
from sd_matrix.choices import chosen
from sd_matrix.client.events import Event, parse_as
from sd_matrix.client.http import Client, Outage, Refused
from sd_matrix.inbound.body import Body, is_quoted, without_address
from sd_matrix.inbound.membership import place
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.state import RoomState

_POLLS = ("m.poll.start", "org.matrix.msc3381.poll.start")
# Wider than the core's parser, which forgives invisible marks and full-width prefixes.
_COMMAND = re.compile(r"\W*[/!／！]")


class Reader:
    def __init__(self, client: Client, desk: Desk, chats: DirectChats) -> None:
        self._client = client
        self._desk = desk
        self._chats = chats

    async def read(self, room: RoomState, event: Event) -> Input | None:
        """For a decrypted event of someone else's."""
        direct = self._chats.partner(room) is not None
        said: Input | None = None
        if event.type == "m.reaction":
            said = await self._press(room, event, direct)
        elif event.redacted:
            ref = ids.ref(room.id, event.redacted)
            return None if direct else Deletion(id=event.event_id, ref=ref, room=place(room))
        elif event.relation.rel_type == "m.replace":
            return None if direct else _edit(room, event)
        elif event.type in ("m.room.message", "m.sticker", *_POLLS) and event.content:
            said = await self._message(room, event, direct)
        if said and direct:
            await self._chats.heard_in(room, event.sender)
        return said

    async def _message(self, room: RoomState, event: Event, direct: bool) -> Message | None:
        body, relation = parse_as(event.content, Body), event.relation
        attachment = _attachment(event, body)
        text: Text = ()
        if not attachment or body.filename not in (None, body.body):
            text = body.text(room.members, is_reply=bool(relation.in_reply_to.event_id))
        if not (attachment or plain(text).strip()) or body.msgtype.startswith("m.key."):
            return None
        if body.msgtype == "m.emote":
            text = (Span("* ", frozenset({Style.ITALIC})), *text)
        rest = without_address(text, room.bot)
        text = rest or text
        may_be_command = _COMMAND.match(plain(text))
        return Message(
            id=event.event_id,
            ref=ids.ref(room.id, event.event_id),
            sender=room.account(event.sender),
            room=None if direct else place(room),
            text=text,
            admin=not direct and room.is_admin(event.sender),
            addressed=rest is not None,
            inert=body.msgtype == "m.notice" or is_quoted(text),
            reply_to=ids.ref(room.id, relation.reply_to),
            reply_to_sender=await self._author(room, relation.reply_to) if may_be_command else None,
            thread=ids.ref(room.id, relation.thread),
            attachment=attachment,
            sent_at=event.origin_server_ts / 1000,
        )

    async def _press(self, room: RoomState, event: Event, direct: bool) -> Press | None:
        relation = event.relation
        ref = ids.ref(room.id, relation.event_id)
        buttons = self._desk.buttons(ids.to_core(event.sender if direct else room.id), ref)
        if not (button := chosen(buttons, relation.key)):
            return None
        offer = await self._fetch(room, relation.event_id)
        return Press(
            id=event.event_id,
            ref=ref,
            sender=room.account(event.sender),
            room=None if direct else place(room),
            token=button.token,
            admin=not direct and room.is_admin(event.sender),
            thread=ids.ref(room.id, offer.relation.thread if offer else ""),
            sent_at=event.origin_server_ts / 1000,
        )

    async def _author(self, room: RoomState, event_id: str) -> Account | None:
        event = await self._fetch(room, event_id) if event_id else None
        return room.account(event.sender) if event and event.sender != room.bot else None

    async def _fetch(self, room: RoomState, event_id: str) -> Event | None:
        try:
            return convert(
                await self._client.call("GET", "rooms", room.id, "event", event_id), Event
            )
        except (Outage, Refused):
            return None


def _edit(room: RoomState, event: Event) -> Edit | None:
    body = parse_as(event.content.get("m.new_content"), Body)
    if not body.body:
        return None
    return Edit(
        id=event.event_id,
        ref=ids.ref(room.id, event.relation.event_id),
        sender=room.account(event.sender),
        room=place(room),
        text=body.text(room.members),
    )


def _attachment(event: Event, body: Body) -> Attachment | None:
    name = body.filename or body.body
    if event.type in _POLLS:
        question = event.content.get("org.matrix.msc1767.text")
        return Attachment("poll", str(question or name).partition("\n")[0])
    if body.msgtype == "m.location":
        return Attachment("location", name)
    msgtype = event.type if event.type == "m.sticker" else body.msgtype
    return media.attachment(msgtype, name, event.content) if msgtype in media.KINDS else None
