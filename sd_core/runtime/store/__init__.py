"""All that is kept, in one SQLite file, so that one step is one transaction."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sd_core.runtime.store.campaigns import Campaigns
from sd_core.runtime.store.codes import Codes
from sd_core.runtime.store.database import Database
from sd_core.runtime.store.erasures import Erasures
from sd_core.runtime.store.held import Held
from sd_core.runtime.store.history import History
from sd_core.runtime.store.languages import Languages
from sd_core.runtime.store.messages import Messages
from sd_core.runtime.store.offers import Offers
from sd_core.runtime.store.outbox import Outbox
from sd_core.runtime.store.outbox_items import Item
from sd_core.runtime.store.own_rules import OwnRules
from sd_core.runtime.store.people import People
from sd_core.runtime.store.pictures import Pictures
from sd_core.runtime.store.presence import Presence
from sd_core.runtime.store.questions import Questions
from sd_core.runtime.store.rooms import Rooms
from sd_core.runtime.store.waiting import WaitingCommands
from sd_core.runtime.system.clock import Clock, SteadyClock
from sd_core.runtime.system.crashes import Crashes
from sd_core.runtime.system.retry import until_written

RESTORED = "restored"
"""The key, under no platform, of the time when a backup was last restored."""
BACKED_UP = "backed up"
"""In a backup, the key of the time when it was made."""
GONE_BACK_TO = "gone back to"
"""The key of the same time after a restore, until the rooms have been told."""
ROOMS_IN_PLAY = "rooms in play"
"""Until then too, the key of the rooms that had a game before the restore."""
INPUTS_REMEMBERED = 100_000
_PRUNE_EVERY_INPUTS = 1000
_PRUNE_EVERY_SECONDS = 3600


class Store:
    """All the tables, on one connection."""

    def __init__(
        self,
        folder: Path,
        *,
        create: bool = False,
        migrate: bool = False,
        clock: Clock | None = None,
    ) -> None:
        """`migrate` is only for the process that holds the folder's lock. See `Database`."""
        self.folder, self.clock = folder, clock or SteadyClock()
        self.sql = sql = Database(folder, create=create, migrate=migrate)
        self.transaction = sql.transaction
        self.crashes = Crashes()
        self.campaigns = Campaigns(sql)
        self.history = History(sql)
        self.pictures = Pictures(sql)
        self.own_rules = OwnRules(sql)
        self.rooms = Rooms(sql)
        self.people = People(sql)
        self.languages = Languages(sql)
        self.offers = Offers(sql)
        self.codes = Codes(sql)
        self.outbox = Outbox(sql, self.clock)
        self.questions = Questions(sql)
        self.waiting = WaitingCommands(sql)
        self.presence = Presence(sql)
        self.erasures = Erasures(sql)
        self.held = Held(sql)
        self.messages = Messages(sql)
        self._inputs, self._pruned = 0, 0.0

    def close(self) -> None:
        self.crashes.close()
        self.sql.close()

    async def write(self, change: Callable[[], None]) -> None:
        """Makes a change in a transaction of its own. It waits while the disk is full."""
        await until_written(self.transaction()(change))

    def note_seen(self, input_id: str) -> bool:
        """False if it had been seen before."""
        return bool(self.sql("INSERT OR IGNORE INTO seen VALUES (NULL, ?)", input_id).rowcount)

    def recall(self, platform: str, key: str) -> str | None:
        return self.sql.text(
            "SELECT value FROM adapter_state WHERE platform = ? AND key = ?", platform, key
        )

    def recall_all(self, platform: str, prefix: str) -> dict[str, str]:
        query = "SELECT key, value FROM adapter_state WHERE platform = ? AND instr(key, ?) = 1"
        return dict(self.sql(query, platform, prefix))

    def remember(self, platform: str, values: Mapping[str, str | None]) -> None:
        for key, value in values.items():
            if value is None:
                self.sql("DELETE FROM adapter_state WHERE platform = ? AND key = ?", platform, key)
            else:
                self.sql("REPLACE INTO adapter_state VALUES (?, ?, ?)", platform, key, value)

    def is_time_to_prune(self, now: float) -> bool:
        """Asked for each input, so that an idle bot needs no timer for it."""
        self._inputs += 1
        return self._inputs >= _PRUNE_EVERY_INPUTS or now - self._pruned >= _PRUNE_EVERY_SECONDS

    def prune(self, now: float) -> list[tuple[str, Item]]:
        """Returns what has waited in the outbox for too long, each with its address."""
        self._inputs, self._pruned = 0, now
        self.sql(
            "DELETE FROM seen WHERE number <= (SELECT max(number) FROM seen) - ?", INPUTS_REMEMBERED
        )
        expired = self.outbox.prune(now)
        self.offers.prune(now)
        self.questions.prune(now)
        self.waiting.prune(now)
        self.messages.prune(now)
        self.history.prune(now)
        self.people.prune()
        return expired
