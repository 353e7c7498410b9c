"""Turns what people say and do in a room into the core's inputs."""

from dataclasses import dataclass

from msgspec import Struct, convert, structs

from sd_core.ports import Deletion, Desk, Edit, Input, Message, Part, Press, Reaction, Text, plain
from sd_matrix import ids
from sd_matrix.choices import chosen
from sd_matrix.client.errors import Outage, Refused
from sd_matrix.client.events import ENCRYPTED, POLL, POLL_RESPONSE, Event, parse_as
from sd_matrix.client.health import Health
from sd_matrix.client.http import Client
from sd_matrix.companions import message_of
from sd_matrix.encryption.keyring import Keyring
from sd_matrix.inbound.attachments import attachment, poll_answer, poll_text
from sd_matrix.inbound.body import Body, as_command, is_quoted, split_quotation, without_address
from sd_matrix.rooms.direct import DirectChats
from sd_matrix.rooms.state import RoomState

_MESSAGES = ("m.room.message", "m.sticker", POLL)
# Only some clients mark a forward (MSC2723). From the others it looks like any message.
_FORWARDED = ("m.forwarded", "com.famedly.app.forwarded")


class _Forward(Struct):
    sender: str = ""


@dataclass
class Reader:
    """Reads other people's messages, edits, deletions and reactions."""

    client: Client
    health: Health
    desk: Desk
    keyring: Keyring
    chats: DirectChats

    async def read(self, room: RoomState, event: Event) -> Input | None:
        """The event must be decrypted already."""
        partner = self.chats.partner(room)
        direct = partner is not None
        said: Input | None = None
        if event.type == "m.reaction":
            said = await self._press(room, event, direct, event.relation.key)
            if not (said or direct):
                return self._reaction(room, event)
        elif event.type == POLL_RESPONSE:
            said = await self._press(room, event, direct, poll_answer(event))
        elif event.redacted:
            place = room.account(partner) if partner else room.place
            return Deletion(id=event.event_id, ref=ids.ref(room.id, event.redacted), room=place)
        elif event.relation.rel_type == "m.replace":
            return _edit(room, event, direct)
        elif event.type in _MESSAGES and event.content:
            said = await self._message(room, event, direct)
        if said and direct:
            await self.chats.heard_in(room, event.sender)
        return said

    async def _message(self, room: RoomState, event: Event, direct: bool) -> Message | None:
        body, relation = parse_as(event.content, Body), event.relation
        attached, text = attachment(event, body), _text(room, event)
        if not (attached or plain(text).strip()) or body.msgtype.startswith("m.key."):
            return None
        quotation, text = split_quotation(text) if relation.reply_to else ((), text)
        rest = without_address(text, room.bot)
        text = text if rest is None else as_command(rest)
        author = _forwarded_from(room, event)
        message = Message(
            id=event.event_id,
            ref=ids.ref(room.id, event.event_id),
            sender=room.account(event.sender),
            room=None if direct else room.place,
            text=text,
            admin=not direct and room.is_admin(event.sender),
            addressed=rest is not None,
            inert=body.msgtype == "m.notice" or is_quoted(text) or bool(author),
            reply_to=ids.ref(room.id, message_of(self.desk, room.id, relation.reply_to)),
            quotation=quotation,
            forwarded_from=author,
            thread=ids.ref(room.id, relation.thread),
            attachment=attached,
            sent_at=event.origin_server_ts / 1000,
        )
        # Only a command needs the message that it replies to, and fetching that costs a request.
        is_needed = relation.reply_to and not message.inert and self.desk.is_command(text)
        if is_needed and (replied := await self._fetch(room, relation.reply_to)):
            sender = None if replied.sender == room.bot else room.account(replied.sender)
            original = self._decrypted(room, replied)
            return structs.replace(
                message,
                reply_to_sender=sender,
                replied_text=self._latest_text(room, replied, original),
                replied_attachment=original
                and attachment(original, parse_as(original.content, Body)),
            )
        return message

    async def _press(
        self, room: RoomState, event: Event, direct: bool, number: str
    ) -> Press | None:
        target = message_of(self.desk, room.id, event.relation.event_id)
        ref = ids.ref(room.id, target)
        buttons = self.desk.buttons(ids.to_core(event.sender if direct else room.id), ref)
        if not (button := chosen(buttons, number)):
            return None
        offer = await self._fetch(room, target)
        return Press(
            id=event.event_id,
            ref=ref,
            sender=room.account(event.sender),
            room=None if direct else room.place,
            token=button.token,
            admin=not direct and room.is_admin(event.sender),
            thread=ids.ref(room.id, offer.relation.thread if offer else ""),
            sent_at=event.origin_server_ts / 1000,
        )

    def _reaction(self, room: RoomState, event: Event) -> Reaction:
        return Reaction(
            id=event.event_id,
            ref=ids.ref(room.id, message_of(self.desk, room.id, event.relation.event_id)),
            own_ref=ids.ref(room.id, event.event_id),
            sender=room.account(event.sender),
            room=ids.to_core(room.id),
            emoji=event.relation.key[: ids.LONGEST],
        )

    def _latest_text(self, room: RoomState, event: Event, original: Event | None) -> Text:
        """Its text after its author's last edit. Empty if it cannot be decrypted."""
        edit = event.latest_edit
        if edit and (edit := self._decrypted(room, edit)) and (text := _edited_text(room, edit)):
            return text
        return _text(room, original) if original and original.type in _MESSAGES else ()

    def _decrypted(self, room: RoomState, event: Event) -> Event | None:
        return self.keyring.decrypt(room.id, event) if event.type == ENCRYPTED else event

    async def _fetch(self, room: RoomState, event_id: str) -> Event | None:
        request = self.client.call("GET", "rooms", room.id, "event", event_id)
        try:
            return convert(await self.health.once(request), Event)
        except (Outage, Refused):
            return None


def _text(room: RoomState, event: Event) -> Text:
    if event.type == POLL:
        return poll_text(event)
    body = parse_as(event.content, Body)
    # A file's `body` is its name, unless `filename` holds a different one.
    if body.filename in (None, body.body) and attachment(event, body):
        return ()
    text = body.text(room.members, is_reply=bool(event.relation.in_reply_to.event_id))
    if body.msgtype == "m.emote":
        return tuple(structs.replace(span, part=Part.ACTION) for span in text)
    return text


def _edited_text(room: RoomState, edit: Event) -> Text:
    content = edit.content.get("m.new_content")
    if not isinstance(content, dict):
        return ()
    return _text(room, Event("m.room.message", edit.sender, content))


def _edit(room: RoomState, event: Event, direct: bool) -> Edit | None:
    if not (text := _edited_text(room, event)):
        return None
    return Edit(
        id=event.event_id,
        ref=ids.ref(room.id, event.relation.event_id),
        sender=room.account(event.sender),
        room=None if direct else room.place,
        text=as_command(rest) if (rest := without_address(text, room.bot)) else text,
    )


def _forwarded_from(room: RoomState, event: Event) -> str:
    marks = (parse_as(event.content[key], _Forward) for key in _FORWARDED if key in event.content)
    author = next(marks, _Forward()).sender[: ids.LONGEST]
    return room.account(author).name if author else ""
