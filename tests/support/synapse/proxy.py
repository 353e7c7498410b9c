"""A reverse proxy before the test homeserver, which fails on cue."""

import asyncio
import json
from dataclasses import dataclass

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

    def __init__(self, homeserver: str) -> None:
        self._homeserver = homeserver
        self._faults: list[Fault] = []
        self.requests: list[str] = []
        self.rewrite = {}
        """By the end of a path: a function that changes the answer in place."""

    async def __aenter__(self) -> "Proxy":
        self._session = aiohttp.ClientSession()
        app = web.Application(client_max_size=2**26)
        app.router.add_route("*", "/{path:.*}", self._pass_on)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_) -> None:
        await self._session.close()
        await self._runner.cleanup()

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
        headers = {
            k: v for k, v in request.headers.items() if k in ("Authorization", "Content-Type")
        }
        body = await request.read()
        try:
            async with self._session.request(
                request.method, url, headers=headers, data=body
            ) as got:
                answer = await got.read()
        except (aiohttp.ClientError, RuntimeError):
            return web.Response(status=502)
        for path, change in self.rewrite.items():
            if got.ok and request.path.endswith(path):
                change(parsed := json.loads(answer))
                answer = json.dumps(parsed).encode()
        return web.Response(status=got.status, body=answer, content_type=got.content_type)
