"""The HTTP side: routes, the token, form decoding, a record of calls, and faults on demand."""

import asyncio
import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Self, TypeVar

from aiohttp import web

from tests.support.bot_api.chats import Chat
from tests.support.bot_api.limits import RateLimits
from tests.support.bot_api.methods import Methods, Upload
from tests.support.bot_api.people import User
from tests.support.bot_api.refusal import Refusal, bad_request, too_many_requests
from tests.support.bot_api.updates import Updates

T = TypeVar("T")

TIMEOUT = 20
# The parameters that are strings. The form spells every other as JSON.
STRINGS = {"text", "caption", "parse_mode", "callback_query_id", "file_id"}
STRINGS |= {"description", "short_description"}
METHODS = {name.replace("_", ""): name for name in vars(Methods) if not name.startswith("_")}


@dataclass
class Call:
    method: str
    """As `Methods` spells it: `send_message`."""
    parameters: dict
    refusal: str = ""


@dataclass
class Fault:
    how: int | str | Refusal
    method: str | None
    chat: Chat | None
    times: float


class BotApi:
    """`pace` multiplies the periods of the rate limits: 1 is real, 0.1 ten times as fast, 0 off."""

    def __init__(self, *, pace: float = 0, privacy: bool = True) -> None:
        self.token = "123456:TEST-token_for_the_local_server"
        self.privacy = privacy
        self.joins_groups = True
        self.tells_sizes = True
        self.webhook = ""
        self.limits = RateLimits(pace)
        self.updates = Updates()
        self.ids = count(5_000_000_001)
        self.bot = User(self, 123456, "Referee", "referee_bot", is_bot=True)
        self.users = {self.bot.id: self.bot}
        self.chats: dict[int, Chat] = {}
        self.files: dict[str, bytes] = {}
        self.answers: dict[str, str | None] = {}
        self.alerts: set[str] = set()
        """The presses whose answer was shown as an alert."""
        self.profile = {"description": "", "short_description": ""}
        self.suggested_rights: set[str] = set()
        self.menus: dict[str | int, dict[str, str]] = {}
        """By the scope's type, or by chat id."""
        self.calls: list[Call] = []
        self.peers: set[int] = set()
        """The ports that requests came from."""
        self.faults: list[Fault] = []
        self._methods = Methods(self)
        self._changed = asyncio.Event()
        self._port = 0

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=60 * 2**20)
        app.router.add_route("*", "/bot{token}/{method}", self._call)
        app.router.add_get("/file/bot{token}/documents/{file}", self._download)
        self._runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}"

    @property
    def settings(self) -> dict:
        """The `[telegram]` section of a bot that talks to this server, at its pace."""
        return {"token": self.token, "api_url": self.url, "pace": self.limits.pace}

    def user(self, name: str, username: str = "", *, is_bot: bool = False) -> User:
        user = User(self, next(self.ids), name, username, is_bot=is_bot)
        self.users[user.id] = user
        return user

    def group(
        self, title: str, *, owner: User, bot: str = "administrator", type: str = "supergroup"
    ) -> Chat:
        """A new group, with the bot added as `administrator` or `member`, or `left` out."""
        number = next(self.ids) + (10**12 if type == "supergroup" else 0)
        chat = Chat(self, -number, type, title, owner)
        if bot != "left":
            chat.set_status(self.bot, bot)
        return chat

    def fail(
        self,
        how: int | str | Refusal,
        method: str | None = None,
        *,
        chat: Chat | None = None,
        times: float = 1,
    ) -> Fault:
        """The next calls that match meet a status (429 asks for 1 s), `"drop"` or `"hang"`.

        With `times=math.inf` the fault lasts until its `times` is set to 0.
        """
        self.faults.append(fault := Fault(how, method, chat, times))
        return fault

    def called(self, method: str) -> list[Call]:
        return [call for call in self.calls if call.method == method]

    async def until(self, condition: Callable[[], T], what: str = "a condition") -> T:
        """Waits for a true value. It looks after every call, and now and then between them."""
        deadline = asyncio.get_running_loop().time() + TIMEOUT
        while not (value := condition()):
            if asyncio.get_running_loop().time() > deadline:
                latest = "\n".join(f"{call!r:.600}" for call in self.calls[-8:])
                raise AssertionError(f"Waited in vain for {what}. The latest calls:\n{latest}")
            with suppress(TimeoutError):
                async with asyncio.timeout(0.02):
                    await self._changed.wait()
        return value

    async def answer_to(self, query: str) -> str:
        await self.until(lambda: self.answers[query] is not None, "the answer to a press")
        return self.answers[query]

    async def confirmed(self) -> None:
        """Waits until the bot has confirmed every update."""
        await self.until(lambda: not self.updates.pending, "every update to be confirmed")

    async def _call(self, request: web.Request) -> web.Response:
        name = request.match_info["method"]
        call = Call(METHODS.get(name.lower(), name), await _parameters(request))
        self.calls.append(call)
        asyncio.get_running_loop().call_soon(self._notify_waiters)
        try:
            await self._inject_fault(request, call)
            if request.match_info["token"] != self.token:
                raise Refusal(401, "Unauthorized")
            return web.json_response({"ok": True, "result": await self._run(call)})
        except Refusal as refusal:
            call.refusal = str(refusal)
            return web.json_response(refusal.body, status=refusal.status)

    async def _run(self, call: Call) -> object:
        if call.method not in METHODS.values():
            raise Refusal(404, "Not Found")
        try:
            result = getattr(self._methods, call.method)(**call.parameters)
        except TypeError as error:
            raise bad_request(f"wrong parameters: {error}") from error
        return await result if inspect.isawaitable(result) else result

    async def _download(self, request: web.Request) -> web.Response:
        self.calls.append(call := Call("download", {"file_id": request.match_info["file"]}))
        try:
            await self._inject_fault(request, call)
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        content = self.files.get(request.match_info["file"])
        if content is None or request.match_info["token"] != self.token:
            raise web.HTTPNotFound
        return web.Response(body=content)

    async def _inject_fault(self, request: web.Request, call: Call) -> None:
        self.peers.add(request.transport.get_extra_info("peername")[1])
        for fault in self.faults:
            in_chat = fault.chat is None or fault.chat.id == call.parameters.get("chat_id")
            if fault.times > 0 and fault.method in (None, call.method) and in_chat:
                fault.times -= 1
                match fault.how:
                    case "hang":
                        await asyncio.Event().wait()
                    case "drop":
                        request.transport.abort()
                        raise Refusal(500, "Dropped")
                    case 429:
                        raise too_many_requests(1)
                    case int(status):
                        raise Refusal(status, f"Fault {status}")
                raise fault.how

    def _notify_waiters(self) -> None:
        self._changed.set()
        self._changed.clear()


async def _parameters(request: web.Request) -> dict:
    def decode(name: str, value: str | web.FileField) -> object:
        if isinstance(value, web.FileField):
            with value.file as file:
                return Upload(value.filename, value.content_type, file.read())
        return value if name in STRINGS else json.loads(value)

    form = {**request.query, **await request.post()}
    return {name: decode(name, value) for name, value in form.items()}
