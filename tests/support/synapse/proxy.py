"""A reverse proxy before the test homeserver, which fails on cue or plays another server."""

import asyncio
import json
from dataclasses import dataclass
from ssl import SSLContext

import aiohttp
from aiohttp import web
from yarl import URL

HANG = 0


@dataclass
class Fault:
    path: str
    status: int
    times: int
    delivered: bool
    errcode: str


class Proxy:
    """Give the bot `url` as its homeserver."""

    def __init__(self, homeserver: str, *, port: int = 0, tls: SSLContext | None = None) -> None:
        self._homeserver, self._port, self._tls = homeserver, port, tls
        self._faults: list[Fault] = []
        self.requests: list[str] = []
        self.rewrite = {}
        """By the end of a path: a function that changes the answer in place."""
        self.pages: dict[str, str] = {}
        """By path: a text that it serves itself."""
        self.ignored: set[str] = set()
        """Parameters that it takes out of every query."""
        self.old_token = ""
        """A sync token that it swaps for one that the homeserver cannot read."""
        self.drops_invitations = False
        """A new room is made without its invitations, and no error says so."""
        self._is_quiet_left_out = False

    async def __aenter__(self) -> "Proxy":
        self._session = aiohttp.ClientSession()
        app = web.Application(client_max_size=2**26)
        app.router.add_route("*", "/{path:.*}", self._pass_on)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, ssl_context=self._tls).start()
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_) -> None:
        await self._session.close()
        await self._runner.cleanup()

    def imitate_tuwunel(self) -> None:
        """As Tuwunel's and Continuwuity's source reads. Neither is run by the tests."""
        self._is_quiet_left_out = True
        self.ignored.add("to")

    def fail(
        self, path: str, status: int, *, times: int = 1, delivered: bool = False, errcode: str = ""
    ) -> Fault:
        """Answers requests whose path contains `path` with an error, and counts `times` down.

        If `delivered`, the homeserver acts on them first, and only its answer is lost.
        The status `HANG` is never answered.
        """
        self._faults.append(Fault(path, status, times, delivered, errcode))
        return self._faults[-1]

    async def _pass_on(self, request: web.Request) -> web.Response:
        self.requests.append(request.path)
        if request.path in self.pages:
            return web.Response(text=self.pages[request.path])
        fault = next((f for f in self._faults if f.times and f.path in request.path), None)
        if not fault:
            return await self._forward(request)
        fault.times -= 1
        if fault.delivered:
            await self._forward(request)
        if fault.status == HANG:
            await asyncio.Event().wait()
        if fault.errcode:
            return web.json_response({"errcode": fault.errcode, "error": "No"}, status=fault.status)
        if fault.status == 429:
            refusal = {"errcode": "M_LIMIT_EXCEEDED", "error": "Too many requests"}
            return web.json_response(refusal, status=429, headers={"Retry-After": "1"})
        if fault.status == 401:
            return web.json_response({"errcode": "M_USER_LOCKED", "soft_logout": True}, status=401)
        return web.Response(status=fault.status, text="<h1>Something went wrong</h1>")

    async def _forward(self, request: web.Request) -> web.Response:
        url = URL(self._homeserver + request.raw_path, encoded=True)
        if self.ignored & url.query.keys():
            url = url.without_query_params(*self.ignored)
        if url.query.get("since") == self.old_token:
            url = url.update_query(since="4711")
        headers = {
            k: v for k, v in request.headers.items() if k in ("Authorization", "Content-Type")
        }
        body = await request.read()
        if self.drops_invitations and request.path.endswith("/createRoom"):
            body = json.dumps(json.loads(body) | {"invite": []})
        try:
            async with self._session.request(
                request.method, url, headers=headers, data=body
            ) as got:
                answer = await got.read()
        except (aiohttp.ClientError, RuntimeError):
            return web.Response(status=502)
        rewrite = list(self.rewrite.items())
        if self._is_quiet_left_out and "since" in url.query:
            rewrite.insert(0, ("/sync", _leave_out_quiet_rooms))
        for path, change in rewrite:
            if got.ok and request.path.endswith(path):
                change(parsed := json.loads(answer))
                answer = json.dumps(parsed).encode()
        return web.Response(status=got.status, body=answer, content_type=got.content_type)


def _leave_out_quiet_rooms(batch: dict) -> None:
    joined = batch.get("rooms", {}).get("join", {})
    for room in [room for room, news in joined.items() if not news["timeline"]["events"]]:
        del joined[room]
