"""A game on a real store, played straight at the referee, and stores full of its copies."""

import tomllib

from benchmarks.figures import timed
from sd_core.api import Phase
from sd_core.ports import Account, Message, Press, Room, Span
from sd_core.runtime.app.config import make_config
from sd_core.runtime.app.local import LocalReferee
from sd_core.runtime.system.keys import new_key

RISK = "/risk climb the fence"
SURVIVORS = ("fast Nadia", "strong Rex", "clever June", "sneaky Mo", "dangerous Vic")
TABLE = "bench:#table"
_KEPT_BY_SQLITE = ("roll_counts", "sqlite_sequence")


class PlayedStore:
    """Every reply is delivered, so the store holds all that a running bot's would."""

    def __init__(self, data_dir, config=""):
        data_dir.mkdir(parents=True, exist_ok=True)
        settings = make_config(tomllib.loads(config), None)
        self.local = LocalReferee(settings, data_dir, ["bench", "telegram"])
        self.referee, self.store = self.local.referee, self.local.referee.store
        self.local.seed(0)

    def close(self):
        self.local.close()

    def hear(self, said):
        """Notes the `seconds` until the end of its durable commit, and what was `sent`."""
        handled = []
        self.seconds = timed(lambda: handled.append(self.referee.receive(said)))
        self.sent = self.local.wait(0).sent
        assert not handled[0].error, handled[0].error
        return handled[0]

    def bytes_in_use(self):
        query = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, {}"
        return self.store.sql.one(query.format("pragma_freelist_count, pragma_page_size"))


def message(sender, line, room=None):
    ref = new_key()
    return Message(id=ref, ref=ref, sender=sender, room=room, text=(Span(line),))


class Game:
    """The first account is the ZM's, and each other has a survivor."""

    def __init__(self, played, *rules, accounts=None, room=TABLE):
        self.played, self.store, self.room = played, played.store, Room(room, "A table")
        accounts = accounts or [f"bench:{number}" for number in range(6)]
        self.zm, *self.players = (Account(each, "Someone") for each in accounts)
        self.id = self.say(self.zm, "/new").campaign
        for rule in rules:
            self.say(self.zm, f"/rules {rule}")
        for player, survivor in zip(self.players, SURVIVORS, strict=False):
            self.say(player, f"/join {survivor}")
        self.say(self.zm, "/begin")

    def say(self, sender, line, *, refused=False):
        handled = self.played.hear(message(sender, line, self.room))
        assert (handled.receipt.accepted is False) == refused, f"{line}: {self.played.sent}"
        return handled

    def time(self, line=RISK):
        """The seconds from a player's message to the end of its durable commit."""
        self.say(self.players[0], line)
        return self.played.seconds

    def play(self, steps):
        """Rounds of a risk and a speech from each player, a narration, and a tick."""
        turns = [
            *((player, RISK) for player in self.players),
            *((player, "/say We must be gone before the light is.") for player in self.players),
            (self.zm, "/narrate Something drags a trolley down the street."),
            (self.zm, "/tick"),
            (self.zm, "/fix clock 0"),
        ]
        for number in range(steps):
            self.say(*turns[number % len(turns)])

    def finish(self):
        self.say(self.zm, "/finish")
        if self.store.campaigns.load(self.id).campaign.phase is not Phase.OVER:
            self.say(self.zm, "1")


class Original:
    """All the rows of a game as they stand now. It must be the only game in its store."""

    def __init__(self, game):
        self._game, self._rows = game, dict(_rows_of(game.store.sql))

    def copy_to(self, rooms, *, due=None):
        """The same people play in every copy. `due` is the time of their next tick."""
        game, store = self._game, self._game.store
        with store.transaction():
            for room in rooms:
                copy = new_key()[: len(game.id)]
                for insert, rows in self._rows.items():
                    # An undo point is msgpack, in which no text may change its length.
                    names = {game.id: copy} | ({} if "undo" in insert else {game.room.id: room})
                    for row in rows:
                        store.sql(insert, *(_renamed(value, names) for value in row))
                if due:
                    stored = store.campaigns.load(copy)
                    stored.campaign.countdown.due = due
                    store.campaigns.save(stored, due=due, now=store.clock.now())


def _rows_of(sql):
    """For each table, the statement that adds a row, and its rows without their numbers."""
    for table in sql.column("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in _KEPT_BY_SQLITE:
            info = sql("SELECT name, type, pk FROM pragma_table_info(?)", table).fetchall()
            keys = [(name, kind) for name, kind, pk in info if pk]
            columns = [f'"{name}"' for name, *_ in info if keys != [(name, "INTEGER")]]
            listed, marks = ", ".join(columns), ", ".join("?" * len(columns))
            rows = sql(f"SELECT {listed} FROM {table}").fetchall()
            yield f"INSERT OR IGNORE INTO {table} ({listed}) VALUES ({marks})", rows


def _renamed(value, names):
    for old, new in names.items():
        if isinstance(value, str):
            value = value.replace(old, new)
        elif isinstance(value, bytes):
            value = value.replace(old.encode(), new.encode())
    return value


def solo_steps(played, name):
    """Plays a solo game to its end by each first choice, and yields each one's seconds."""
    player = Account(f"bench:{name}", "Someone")
    campaign = played.hear(message(player, "/new")).campaign
    while played.store.campaigns.load(campaign).campaign.phase is not Phase.OVER:
        offered = ((sent, button) for sent in played.sent for button in sent.parcel.buttons)
        sent, button = min(offered, key=lambda each: not each[1].command.startswith("/take"))
        played.hear(Press(id=new_key(), ref=sent.ref, sender=player, room=None, token=button.token))
        yield played.seconds
