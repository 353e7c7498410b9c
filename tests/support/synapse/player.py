"""A person on Matrix: a stock nio client with encryption, which shares no code with the bot."""

import asyncio
import contextlib
import io
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import TypeVar
from uuid import uuid4

import nio
from nio.crypto import decrypt_attachment
from nio.store import SqliteMemoryStore

from tests.support.synapse.server import User

T = TypeVar("T")
PATIENCE = 60
GROUP_NAME = "The table"
ENCRYPTION = {"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


async def until(condition: Callable[[], T], otherwise: Callable[[], object] = str) -> T:
    """Waits for a true value and returns it, or fails with what `otherwise` has to say."""
    deadline = asyncio.get_running_loop().time() + PATIENCE
    while not (value := condition()):
        assert asyncio.get_running_loop().time() < deadline, f"Waited in vain. {otherwise()}"
        await asyncio.sleep(0.02)
    return value


@dataclass(frozen=True)
class Heard:
    """Someone else's event, decrypted if that was possible."""

    id: str
    sender: str
    type: str
    content: dict
    encrypted: bool
    key: str | None
    """The id of the room key that it was encrypted with."""

    @property
    def body(self) -> str:
        return self.content.get("body", "")

    @property
    def html(self) -> str:
        return self.content.get("formatted_body", "")

    @property
    def relation(self) -> dict:
        return self.content.get("m.relates_to", {})

    @property
    def pings(self) -> list[str]:
        return self.content["m.mentions"].get("user_ids", [])

    @property
    def msgtype(self) -> str:
        return self.content.get("msgtype", "")

    def says(self, words: str) -> bool:
        """Whether it is a message with these words, and not an edit."""
        is_new = self.type == "m.room.message" and "m.new_content" not in self.content
        return is_new and words in self.body


class Player:
    """One device, online inside `async with`. A second `Player` of a user is a second device."""

    def __init__(self, user: User) -> None:
        self.user, self.id = user, user.id
        config = nio.AsyncClientConfig(store=SqliteMemoryStore, max_timeout_retry_wait_time=0.5)
        self.client = nio.AsyncClient(user.homeserver, user.id, config=config)
        self.client.add_event_callback(self._note, (nio.Event, nio.BadEvent))
        self.events: dict[str, list[Heard]] = defaultdict(list)
        """By room: all that others sent, reactions and state included."""
        self._taken: set[str] = set()
        self._news = asyncio.Event()

    async def __aenter__(self) -> "Player":
        _ok(await self.client.login(self.user.password))
        _ok(await self.client.keys_upload())
        roomy = _ok(
            await self.client.upload_filter(
                presence={"types": []}, room={"timeline": {"limit": 100}}
            )
        )
        _ok(await self.client.sync(sync_filter=roomy.filter_id))
        self._syncing = asyncio.create_task(self.client.sync_forever(30_000, roomy.filter_id))
        return self

    async def __aexit__(self, *_) -> None:
        await self.log_off()

    async def log_off(self) -> None:
        self._syncing.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self._syncing
        await self.client.close()

    async def create_room(
        self,
        *guests: "User | Player",
        encrypted: bool = True,
        direct: bool = False,
        wait: bool = True,
        **options,
    ) -> str:
        """Invites the guests. Players join at once; unless told not to `wait`, so must a bot."""
        created = await self.client.room_create(
            name=None if direct else GROUP_NAME,
            invite=[guest.id for guest in guests],
            is_direct=direct,
            initial_state=[ENCRYPTION] if encrypted else [],
            **options,
        )
        room = _ok(created).room_id
        await self.sees(room, self)
        for guest in guests:
            if isinstance(guest, Player):
                await guest.join(room)
            if wait:
                await self.sees(room, guest)
        return room

    async def join(self, room: str) -> None:
        _ok(await self.client.join(room))
        await self.sees(room, self)

    async def invite(self, room: str, guest: "User | Player") -> None:
        """Returns once the guest has joined."""
        _ok(await self.client.room_invite(room, guest.id))
        if isinstance(guest, Player):
            await guest.join(room)
        await self.sees(room, guest)

    async def accept_invitation(self) -> str:
        room = await until(lambda: next(iter(self.client.invited_rooms), None))
        await self.join(room)
        return room

    async def sees(self, room: str, member: "User | Player") -> None:
        await until(lambda: member.id in self.members(room), lambda: f"{member.id} did not join.")

    async def meets(self, user: User, device: str) -> None:
        """Waits until this client knows of the device, and so would encrypt for it."""
        await until(lambda: device in self.client.device_store[user.id])

    @contextlib.asynccontextmanager
    async def keys_withheld(self, room: str) -> AsyncIterator[None]:
        """What is said inside has a new key, which is sent only on the way out."""
        olm, users = self.client.olm, list(self.client.rooms[room].users)
        await self.say(room, "One moment.")
        olm.create_outbound_group_session(room)
        parts = list(olm.share_group_session_parallel(room, users, ignore_unverified_devices=True))
        olm.outbound_group_sessions[room].mark_as_shared()
        yield
        for recipients, body in parts:
            for user, device in recipients:
                key = body["messages"][user][device]
                _ok(
                    await self.client.to_device(
                        nio.ToDeviceMessage("m.room.encrypted", user, device, key)
                    )
                )

    def members(self, room: str) -> set[str]:
        known = self.client.rooms.get(room)
        return set(known.users) - set(known.invited_users) if known else set()

    async def set_power(self, room: str, member: "User | Player", level: int | None) -> None:
        """None takes the member off the list."""
        levels = _ok(await self.client.room_get_state_event(room, "m.room.power_levels")).content
        users = {**levels["users"], member.id: level}
        levels["users"] = {user: power for user, power in users.items() if power is not None}
        _ok(await self.client.room_put_state(room, "m.room.power_levels", levels))

    async def say(
        self, room: str, text: str, *, html: str = "", reply_to: str = "", thread: str = ""
    ) -> str:
        content: dict = {"msgtype": "m.text", "body": text}
        if html:
            content |= {"format": "org.matrix.custom.html", "formatted_body": html}
        if reply_to or thread:
            content["m.relates_to"] = {"m.in_reply_to": {"event_id": reply_to or thread}}
        if thread:
            threaded = {"rel_type": "m.thread", "event_id": thread, "is_falling_back": not reply_to}
            content["m.relates_to"] |= threaded
        return await self.send(room, content)

    async def ask(self, room: str, text: str, expecting: str = "", **options) -> Heard:
        """Says something, and returns the bot's first reply after it with the expected words."""
        self._taken.update(heard.id for heard in self.events[room])
        await self.say(room, text, **options)
        return await self.notice(
            room, lambda heard: heard.says(expecting) and self._is_reply(room, heard)
        )

    def _is_reply(self, room: str, heard: Heard) -> bool:
        """In a group, an `m.text` is talk or a ping, unless it is the bot's own storytelling."""
        is_direct = self.client.rooms[room].name != GROUP_NAME
        pings = heard.content.get("m.mentions")
        is_story = heard.html.startswith("<p>") and not heard.html.startswith("<p><span data-mx")
        return heard.msgtype == "m.notice" or ((is_direct or is_story) and pings is not None)

    async def react(self, room: str, target: str, key: str) -> str:
        relation = {"rel_type": "m.annotation", "event_id": target, "key": key}
        return await self.send(room, {"m.relates_to": relation}, "m.reaction")

    async def edit(self, room: str, target: str, text: str) -> str:
        change = {
            "m.new_content": {"msgtype": "m.text", "body": text},
            "m.relates_to": {"rel_type": "m.replace", "event_id": target},
        }
        return await self.send(room, {"msgtype": "m.text", "body": f"* {text}", **change})

    async def redact(self, room: str, target: str) -> None:
        _ok(await self.client.room_redact(room, target))

    async def send_file(
        self, room: str, name: str, data: bytes, media_type: str, msgtype: str = "m.file", **extra
    ) -> str:
        encrypt = self.client.rooms[room].encrypted
        uploaded, keys = await self.client.upload(
            io.BytesIO(data), media_type, encrypt=encrypt, filesize=len(data)
        )
        url = {"url": _ok(uploaded).content_uri}
        info = {"mimetype": media_type, "size": len(data)}
        content = {"msgtype": msgtype, "body": name, "filename": name, "info": info}
        return await self.send(room, content | ({"file": keys | url} if keys else url) | extra)

    async def download(self, heard: Heard) -> bytes:
        file = heard.content.get("file")
        data = _ok(await self.client.download((file or heard.content)["url"])).body
        if not file:
            return data
        return decrypt_attachment(data, file["key"]["k"], file["hashes"]["sha256"], file["iv"])

    async def send(self, room: str, content: dict, kind: str = "m.room.message") -> str:
        if self.client.should_query_keys:
            await self.client.keys_query()
        sent = await self.client.room_send(room, kind, content, ignore_unverified_devices=True)
        return _ok(sent).event_id

    async def send_as_is(self, room: str, kind: str, content: dict) -> None:
        """With no encryption added."""
        method, path, body = nio.Api.room_send("", room, kind, content, uuid4())
        token = {"Authorization": f"Bearer {self.client.access_token}"}
        async with await self.client.send(method, path.partition("?")[0], body, token) as response:
            assert response.ok

    async def reads_later(self, room: str, event_id: str) -> str:
        """The body of an encrypted message, once its key has come. Real clients retry like this."""
        async with asyncio.timeout(PATIENCE):
            while True:
                event = _ok(await self.client.room_get_event(room, event_id)).event
                if body := event.source["content"].get("body"):
                    return body
                await asyncio.sleep(0.2)

    def messages(self, room: str) -> list[Heard]:
        """What others said, with their edits and whatever could not be decrypted."""
        return [e for e in self.events[room] if e.type in ("m.room.message", "m.room.encrypted")]

    async def hear(self, room: str, containing: str = "", *, msgtype: str = "") -> Heard:
        """The first message with these words that no earlier call returned. Edits are skipped."""
        return await self.notice(
            room, lambda heard: heard.says(containing) and msgtype in ("", heard.msgtype)
        )

    async def notice(self, room: str, fits: Callable[[Heard], object]) -> Heard:
        """The first event that fits and that no earlier call returned, the moment it arrives."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while True:
                    for heard in self.events[room]:
                        if heard.id not in self._taken and fits(heard):
                            self._taken.add(heard.id)
                            return heard
                    self._news.clear()
                    await self._news.wait()
        said = [heard.body or heard.type for heard in self.messages(room)]
        raise AssertionError(f"{self.user.name} waited in vain, and heard only {said}")

    def _note(self, room: nio.MatrixRoom, event: nio.Event) -> None:
        known = self.events[room.room_id]
        if event.sender != self.id and all(heard.id != event.event_id for heard in known):
            kind, content = event.source["type"], event.source["content"]
            known.append(
                Heard(
                    event.event_id, event.sender, kind, content, event.decrypted, event.session_id
                )
            )
            self._news.set()


def _ok(response: T) -> T:
    assert not isinstance(response, nio.ErrorResponse), response
    return response
