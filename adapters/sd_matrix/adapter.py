"""What the core calls."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from msgspec import structs

from sd_core.ports import (
    Adapter,
    Attachment,
    Board,
    Button,
    Desk,
    Limits,
    Parcel,
    Problem,
    RateLimited,
    RetryLater,
    Standing,
    Undeliverable,
    Unreachable,
)
from sd_matrix import ids, media
from sd_matrix.choices import KEYCAPS
from sd_matrix.client.discovery import find_homeserver
from sd_matrix.client.errors import LoggedOut, Refused, RequestError, Throttled
from sd_matrix.client.health import Health
from sd_matrix.client.http import Client
from sd_matrix.client.login import log_in
from sd_matrix.client.profile import avatar_fault
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.encryption.late_keys import LateKeys
from sd_matrix.inbound.sync import TokenRejected
from sd_matrix.outbound import render
from sd_matrix.rooms.direct import without_person
from sd_matrix.session import Session
from sd_matrix.settings import RELOADABLE, Settings


class MatrixAdapter(Adapter):
    """Keeps the bot logged in, and turns the homeserver's errors into the core's."""

    limits = Limits(
        size=render.SIZE,
        marks=300,
        buttons=len(KEYCAPS),
        caption=render.SIZE,
        shuffle_private=True,
        choices=len(KEYCAPS),
        numbered=True,
        pings=True,
        screen=24,
        costly_buttons=True,
        reactions=True,
        board_every=60,
    )

    def __init__(self, settings: Settings, desk: Desk) -> None:
        self._settings = settings
        self._desk = desk
        self._rate_limit = RateLimit(lifted=settings.rate_limit_lifted)
        self._health = Health(desk)
        self._session: Session | None = None
        self._is_ready = False
        """The session has caught up, so it knows enough to send."""

    async def listen(self) -> None:
        try:
            while True:
                with suppress(LoggedOut):
                    await self._serve()
        except Refused as refusal:
            raise Problem(
                f"The Matrix homeserver refuses the bot ({refusal}). Try: shotgun-diaries check"
            ) from None

    async def _serve(self) -> None:
        settings, desk = self._settings, self._desk
        async with Client(settings, desk.folder) as client:
            await self._health.until_answered(client, lambda: self._connect(client))
            desk.conceal(client.access_token)
            session = Session(client, self._settings, desk, self._rate_limit, self._health)
            self._session = session
            try:
                await session.start()
                self._is_ready = True
                desk.listening()
                # The next session starts from what is stored, and syncs afresh.
                with suppress(TokenRejected):
                    await session.listener.run()
            finally:
                self._session, self._is_ready = None, False
                await session.background.stop()

    async def _connect(self, client: Client) -> None:
        client.access_token = ""
        await find_homeserver(client, self._settings)
        await log_in(client, self._settings, self._desk.folder)

    def reconfigure(self, settings: Settings) -> None:
        if settings.rate_limit_lifted != self._settings.rate_limit_lifted:
            self._rate_limit.lifted = settings.rate_limit_lifted
        changes = {key: getattr(settings, key) for key in RELOADABLE}
        self._settings = structs.replace(self._settings, **changes)
        if self._session:
            self._session.reconfigure(self._settings)
        if fault := avatar_fault(settings, self._desk.folder):
            raise Problem(fault)

    def shared_delay(self, *, spare: bool) -> float:
        return self._rate_limit.delay(spare=spare)

    async def send(self, parcel: Parcel) -> str:
        with self._online() as session:
            return await session.sender.send(parcel)

    async def edit(self, ref: str, parcel: Parcel) -> None:
        with self._online() as session:
            await session.sender.edit(ref, parcel)

    async def delete(self, to: str, ref: str) -> None:
        with self._online(forbidden=Undeliverable) as session:
            await session.sender.delete(to, ref)

    async def keep_buttons(self, to: str, ref: str, buttons: Sequence[Button]) -> None:
        with self._online(forbidden=Undeliverable) as session:
            await session.sender.keep_buttons(to, ref, buttons)

    async def mark(self, to: str, ref: str) -> None:
        with self._online(forbidden=Undeliverable) as session:
            await session.reactions.mark(*await session.sender.event(to, ref))

    async def show_reactions(self, to: str, ref: str, emojis: Sequence[str]) -> None:
        with self._online(forbidden=Undeliverable) as session:
            await session.reactions.show(*await session.sender.event(to, ref), emojis)

    async def leave(self, room: str) -> None:
        with self._online(forbidden=Undeliverable) as session:
            if (room_id := ids.to_matrix(room)) not in session.rooms:
                raise Undeliverable("the bot is not in this room")
            await session.invites.leave(room_id)

    async def standing(self, room: str, account: str) -> Standing | None:
        if self._session and (user := ids.to_matrix(account)):
            with suppress(RequestError):
                state = await self._session.rooms.find(ids.to_matrix(room))
                return state.standing(user) if state else None
        return None

    async def forget(self, account: str) -> None:
        """It needs no login, so it works in an outage too."""
        late = self._session.late if self._session else LateKeys(self._desk)
        late.forget(user := ids.to_matrix(account))
        await self._desk.remember(late.changes() | without_person(self._desk, self._settings, user))

    async def show_board(self, to: str, board: Board) -> None:
        with self._online(forbidden=Undeliverable) as session:
            await session.boards.show(await session.sender.room(to), board.text)

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        with self._online(forbidden=Undeliverable) as session:
            return await media.download(session.client, attachment, limit)

    @contextmanager
    def _online(self, forbidden: type[Exception] = Unreachable) -> Iterator[Session]:
        """`forbidden` is what a 403 means: for a message, that the bot was muted or kicked."""
        if not (self._session and self._is_ready):
            raise RetryLater("the bot is logging in again")
        try:
            yield self._session
        except Refused as refusal:
            # After a 401 messages wait: the sync meets it too, and tells the admin.
            kinds: dict[int, type[Exception]] = {401: RetryLater, 403: forbidden}
            raise kinds.get(refusal.status, Undeliverable)(str(refusal)) from None
        except RequestError as fault:
            if isinstance(fault, Throttled) and self._rate_limit.delay(spare=False):
                raise RateLimited(str(fault)) from None
            raise RetryLater(str(fault)) from None
