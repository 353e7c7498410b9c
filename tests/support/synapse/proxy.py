"""A reverse proxy before the test homeserver, which fails on cue."""

import json
from dataclasses import dataclass

import aiohttp
from aiohttp import web
from yarl import URL


@dataclass
class Fault:
    path: str
    status: int
    times: int
    delivered: bool


class Proxy:
    """Give the bot `url` as its homeserver."""

    def __init__(self, homeserver: str) -> None:
        self._homeserver = homeserver
        self._faults: list[Fault] = []
        self.requests: list[str] = []
        self.rewrite_sync = None
        """A function that changes each sync's answer in place, as another server might write it."""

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

    def fail(self, path: str, status: int, *, times: int = 1, delivered: bool = False) -> Fault:
        """Answers requests whose path contains `path` with an error, and counts `times` down.

        If `delivered`, the homeserver acts on them first, and only its answer is lost.
        """
        self._faults.append(Fault(path, status, times, delivered))
        return self._faults[-1]

    async def _pass_on(self, request: web.Request) -> web.Response:
        self.requests.append(request.path)
        fault = next((f for f in self._faults if f.times and f.path in request.path), None)
        if not fault:
            return await self._forward(request)
        fault.times -= 1
        if fault.delivered:
            await self._forward(request)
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
        if self.rewrite_sync and got.ok and request.path.endswith("/sync"):
            self.rewrite_sync(batch := json.loads(answer))
            answer = json.dumps(batch).encode()
        return web.Response(status=got.status, body=answer, content_type=got.content_type)
