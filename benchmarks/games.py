"""A game in progress on a real store, played straight at the referee, and stores full of them."""

import tomllib
from itertools import cycle, islice

from msgspec.structs import replace

from benchmarks.figures import timed
from sd_core.ports import Account, Message, Room, Span
from sd_core.runtime.app.config import make_config
from sd_core.runtime.inbound.pipeline import Referee
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.system.dice import FairDice
from sd_core.runtime.system.keys import new_key

RISK = "/risk climb the fence"
SURVIVORS = ("fast Nadia", "strong Rex", "clever June", "sneaky Mo", "dangerous Vic")


def _message(sender, line):
    ref, room = new_key(), Room("bench:#table", "The table")
    return Message(id=ref, ref=ref, sender=sender, room=room, text=(Span(line),))


class Game:
    """The first account is the ZM's, and each other has a survivor."""

    def __init__(self, data_dir, *rules, config="", accounts=None):
        data_dir.mkdir(parents=True)
        self.store = Store(data_dir, create=True)
        settings = make_config(tomllib.loads(config), None)
        self.referee = Referee(self.store, StepRunner(self.store, settings.games, FairDice()))
        accounts = accounts or [f"bench:{number}" for number in range(6)]
        self.zm, *self.players = (Account(each, "Someone") for each in accounts)
        self.id = self.say(self.zm, "/new").campaign
        for rule in rules:
            self.say(self.zm, f"/rules {rule}")
        for player, survivor in zip(self.players, SURVIVORS, strict=False):
            self.say(player, f"/join {survivor}")
        self.say(self.zm, "/begin")
        self.forget_replies()
        self._supplies = 0

    def say(self, sender, line):
        return self._hear(_message(sender, line))

    def _hear(self, said):
        handled = self.referee.receive(said)
        assert handled.receipt.accepted, f"{said.text} was refused"
        return handled

    def risk(self, line=RISK):
        """The seconds from the message to the end of its durable commit."""
        said = _message(self.players[0], line)
        seconds = timed(lambda: self._hear(said))
        self.forget_replies()
        return seconds

    def costly_risk(self):
        """It spends a supply, where a plain one adds to the history alone."""
        if not self._supplies:
            self._supplies = 900
            self.say(self.zm, f"/fix supplies {self._supplies}")
        self._supplies -= 1
        return self.risk("/risk supplies 1 climb the fence")

    def forget_replies(self):
        with self.store.transaction(durable=False):
            self.store.sql("DELETE FROM outbox")

    def copy_to(self, rooms, *, due=None):
        """The same game in each of these rooms, with its next tick at `due` if that is given."""
        store, now = self.store, self.store.clock.now()
        stored = store.campaigns.load(self.id)
        campaign = stored.campaign
        campaign.countdown.due = due = due or campaign.countdown.due
        with store.transaction():
            for room in rooms:
                copy = replace(campaign, id=new_key()[:10])
                store.campaigns.save(StoredCampaign(copy, stored.steps), due=due, now=now)
                store.rooms.attach(Room(room, "A table"), copy.id)

    def lengthen(self, events):
        """Repeats a stretch of play in the log, until it has this many more public events."""
        for player in self.players:
            self.say(player, RISK)
            self.say(player, "/say We have to keep moving before the light goes.")
        self.say(self.zm, "/narrate Something drags a trolley down the street.")
        self.say(self.zm, "/tick")
        store = self.store
        stored = store.campaigns.load(self.id)
        played = [entry for _, entry in store.history.everything(self.id) if entry.audience.public]
        with store.transaction():
            for entry in islice(cycle(played[-12:]), events):
                stored.steps += 1
                store.history.add(self.id, stored.steps, [entry])
            store.campaigns.save(stored, due=stored.due, now=self.store.clock.now(), stepped=True)
        self.forget_replies()
