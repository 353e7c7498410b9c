import json
import re
import sqlite3
from contextlib import closing, contextmanager

import pytest

import sd_matrix
from sd_matrix.settings import Settings
from tests.support.bot import Bot
from tests.support.synapse import Proxy


class Referee:
    """The whole bot on a Matrix account of its own, and the moves that many tests make with it."""

    def __init__(self, home, user):
        # Without an avatar, which Synapse is slow to store.
        self.user, self.settings = user, user.settings | {"avatar": ""}
        self._bot = Bot(home, "")
        self.folder = self._bot.data_dir / "matrix"
        self.dice, self.wait, self.stop = self._bot.dice, self._bot.wait, self._bot.stop

    async def start(self, *, ready=True, **changes):
        self.settings |= changes
        lines = (
            f"{key} = {json.dumps(value)}"
            for key, value in self.settings.items()
            if value is not None
        )
        self._bot.config_path.write_text("\n".join(['data_dir = "data"', "[matrix]", *lines]))
        await self._bot.start(ready=ready)

    async def restart(self, **changes):
        await self.stop()
        await self.start(**changes)

    async def faults(self, **changes):
        """Those that `check` finds."""
        settings = Settings(**self.settings | changes)
        findings = await sd_matrix.platform().check(settings, self.folder, operators=[])
        return [finding.text for finding in findings if not finding.ok]

    @contextmanager
    def database(self):
        """For while the bot is stopped."""
        with closing(sqlite3.connect(self.folder.parent / "games.sqlite3")) as sql, sql:
            yield sql

    def as_release_2_left_it(self):
        """That release stored neither which rooms are encrypted, nor their last events."""
        with self.database() as sql:
            sql.execute(
                "DELETE FROM adapter_state WHERE key LIKE 'encrypted:%' OR key LIKE 'handled:%'"
            )

    @property
    def device(self):
        return json.loads((self.folder / "login.json").read_text())["device"]

    async def begin(self, room, zm, player):
        await zm.ask(room, "!new", "new campaign")
        await player.ask(room, "!join fast Nadia", "Nadia joins")
        await zm.ask(room, "!begin", "Session 1 begins")
        await player.hear(room, "Session 1 begins")

    async def rolls(self, player, room):
        """The sides of every `!roll` answered here, once all that was said so far is answered."""
        await player.ask(room, "!roll d1000", "1d1000")
        said = "\n".join(
            heard.body for heard in player.messages(room) if heard.sender == self.user.id
        )
        return [int(sides) for sides in re.findall(r"on 1d(\d+)", said) if sides != "1000"]

    async def catches_up(self, player):
        """Returns once the bot has synced past this moment, as its welcome to a new room shows."""
        await player.hear(await player.create_room(self.user, encrypted=False))

    async def leaves(self, player, room):
        def left(heard):
            return heard.sender == self.user.id and heard.content.get("membership") == "leave"

        return await player.notice(room, left)

    def claim_key(self, synapse, player):
        """Whether one of the bot's one-time keys was left for this player to take."""
        wanted = {"one_time_keys": {self.user.id: {self.device: "signed_curve25519"}}}
        path, token = "/_matrix/client/v3/keys/claim", player.client.access_token
        claimed = json.dumps(synapse.call("POST", path, wanted, token=token)["one_time_keys"])
        return "signatures" in claimed and '"fallback"' not in claimed

    @staticmethod
    def number(offer, label):
        return int(re.search(rf"^(\d+)\. {label}", offer.body, re.MULTILINE)[1])

    def keycap(self, offer, label):
        return f"{self.number(offer, label)}\ufe0f\u20e3"


@pytest.fixture
async def make_referee(synapse, tmp_path):
    """The default rate limit binds it if `limited`. Other keywords change its settings."""
    made = []

    async def make(*, limited=False, start=True, user=None, **settings):
        made.append(Referee(tmp_path, user or synapse.register("Bot", limited=limited)))
        if start:
            await made[-1].start(**settings)
        return made[-1]

    yield make
    for referee in made:
        await referee.stop()


@pytest.fixture
async def referee(make_referee):
    return await make_referee()


@pytest.fixture
async def proxy(synapse):
    async with Proxy(synapse.url) as proxy:
        yield proxy


@pytest.fixture
async def zed(matrix_player):
    return await matrix_player("Zed")


@pytest.fixture
async def ann(matrix_player):
    return await matrix_player("Ann")
