"""The real adapter on the local server, with a desk that only records what it is told."""

import asyncio
from contextlib import asynccontextmanager, suppress

from sd_core.ports import MenuEntry, Parcel, Receipt, Span, plain
from sd_telegram import platform
from sd_telegram.settings import Settings


def id_of(place):
    """The core's id for a chat, a topic or a person."""
    chat = getattr(place, "chat", place)
    return f"telegram:{chat.id}" + ("" if chat is place else f"/{place.id}")


def ref_of(message):
    return f"{message.id}@{message.place.chat.id}"


class RecordingDesk:
    def __init__(self, api, memory):
        self.api, self.memory = api, memory
        self.inputs = []
        self.notices, self.languages = {}, {}
        self.outage = None
        """Empty while connected."""
        self.ready = asyncio.Event()
        self.adapter = None

    async def received(self):
        """The inputs since the last call, once every update is handled."""
        await self.api.confirmed()
        inputs, self.inputs = self.inputs, []
        return inputs

    async def send(self, place, *spans, **fields):
        """Has the adapter send a parcel, and returns the message that people see."""
        await self.adapter.send(Parcel(id="p", to=id_of(place), text=spans, **fields))
        return place.sent[-1]

    async def receive(self, said, remember={}):  # noqa: B006
        self.inputs.append(said)
        await self.remember(remember)
        return Receipt()

    async def remember(self, values):
        self.memory.update(values)

    def recall(self, key):
        return self.memory.get(key)

    def recall_all(self, prefix):
        return {k: value for k, value in self.memory.items() if value and k.startswith(prefix)}

    def typed(self, address, ref):
        return None

    def plays(self, account, said=()):
        return True

    def listening(self):
        self.ready.set()

    def connected(self):
        self.outage = ""

    def disconnected(self, cause, *, refused=False):
        self.outage = cause

    def is_command(self, text):
        return plain(text).startswith("/")

    async def post(self, to, text, *, private=False):
        self.notices[to] = text

    def words(self, key, **values):
        return (Span(platform().wording[key].format(**values)),)

    def words_for(self, address, key, /, **values):
        return self.words(key, **values)

    def language_of(self, address):
        return self.languages.get(address, "")

    def menu(self, *, private, language=""):
        return (MenuEntry("help", f"Help {language}".strip()),)

    def buttons(self, to, ref):
        return ()

    def conceal(self, secret):
        pass


@asynccontextmanager
async def adapter_on(api, memory=None, **settings):
    desk = RecordingDesk(api, {} if memory is None else memory)
    desk.adapter = platform().connect(Settings(**api.settings | settings), desk)
    listening = asyncio.create_task(desk.adapter.listen())
    try:
        await api.until(lambda: desk.ready.is_set() or listening.done())
        yield desk
    finally:
        listening.cancel()
        with suppress(asyncio.CancelledError):
            await listening
