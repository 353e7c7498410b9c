"""The adapter: keeps a session going, and tells the core of faults in the core's own terms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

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
    Undeliverable,
    Unreachable,
)
from sd_matrix import media
from sd_matrix.client.http import (
    Client,
    LoggedOut,
    Refused,
    RequestError,
    Throttled,
    until_answered,
)
from sd_matrix.client.login import log_in
from sd_matrix.client.rate_limit import RateLimit
from sd_matrix.session import Session
from sd_matrix.settings import Settings


class MatrixAdapter(Adapter):
    # Escaped for JSON, a unit takes up to six of an encrypted event's 45,000 bytes.
    limits = Limits(size=5000, marks=300, buttons=10, caption=5000, shuffle_private=True)

    def __init__(self, settings: Settings, desk: Desk) -> None:
        self._settings = settings
        self._desk = desk
        self._rate_limit = RateLimit(lifted=settings.rate_limit_lifted)
        self._session: Session | None = None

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
        async with Client(settings.homeserver, settings.user, desk.folder) as client:
            await until_answered(lambda: log_in(client, settings, desk.folder))
            desk.conceal(client.access_token)
            session = Session(client, settings, desk, self._rate_limit)
            await session.start()
            self._session = session
            try:
                desk.listening()
                await session.run()
            finally:
                self._session = None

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
        """The numbers stay in the text, since an edit would cost a reply its turn."""
        if self._session and not buttons:
            self._session.reactions.drop(ref)

    async def show_board(self, to: str, board: Board) -> None:
        with self._online(forbidden=Undeliverable) as session:
            await session.boards.show(await session.sender.room(to), board.text)

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        with self._online(forbidden=Undeliverable) as session:
            return await media.download(session.client, attachment, limit)

    @contextmanager
    def _online(self, forbidden: type[Exception] = Unreachable) -> Iterator[Session]:
        """`forbidden` is what a 403 means: for a message, that the bot was muted or kicked."""
        if not self._session:
            raise RetryLater("the bot is logging in again")
        try:
            yield self._session
        except Refused as refusal:
            # A locked account's messages wait: the sync meets the same 401, and tells the admin.
            kinds: dict[int, type[Exception]] = {401: RetryLater, 403: forbidden}
            raise kinds.get(refusal.status, Undeliverable)(str(refusal)) from None
        except RequestError as fault:
            if isinstance(fault, Throttled) and self._rate_limit.delay(spare=False):
                raise RateLimited(str(fault)) from None
            raise RetryLater(str(fault)) from None
