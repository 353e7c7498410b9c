"""Works out which campaign an input concerns, who sent it, and whom it mentions."""

import re
from dataclasses import dataclass, field
from itertools import islice

from sd_core.api import Campaign, Phase
from sd_core.api.model import Person
from sd_core.engine.scene import Dice
from sd_core.ports import Message, Press, Room
from sd_core.runtime.bridge.guesses import Guesses
from sd_core.runtime.chance import Clock
from sd_core.runtime.config import Config
from sd_core.runtime.keys import new_key
from sd_core.runtime.steps import LoadedCampaign
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.visit import Visit
from sd_core.text import plain

_HANDLE = re.compile(r"@(?<!\w@)[\w.=+/-]*\w(?::[\w.-]*\w(?::\d+)?)?")
_MOST_MENTIONS = 50


@dataclass
class Seating:
    store: Store
    config: Config
    dice: Dice
    clock: Clock
    guesses: Guesses = field(default_factory=Guesses)

    def load(self, campaign: str | None, room: str = "") -> LoadedCampaign:
        """Where there is no campaign, a stand-in with the rules that `/new` would start with."""
        if campaign and (stored := self.store.campaigns.load(campaign)):
            return LoadedCampaign(stored)
        rules = self.store.rooms.last_rules(room) or self.config.default_rules
        return LoadedCampaign(StoredCampaign(Campaign(id="", rules=rules)))

    def load_in(self, room: Room) -> LoadedCampaign:
        return self.load(self.store.rooms.campaign_in(room), room.id)

    def load_for(self, said: Message | Press) -> LoadedCampaign:
        if said.room:
            return self.load_in(said.room)
        people = self.store.people
        return self.load(next(iter(people.campaigns_of(people.home_of(said.sender.id))), None))

    def scene(self, loaded: LoadedCampaign) -> Visit:
        """For a deadline or a look, with nobody behind it."""
        return Visit(
            library=self.config.library,
            past=self.store.history,
            dice=self.dice,
            now=self.clock.now(),
            number=loaded.steps + 1,
            new_id=_campaign_id,
            store=self.store,
            guesses=self.guesses,
        )

    def visit(self, said: Message | Press, loaded: LoadedCampaign) -> Visit:
        visit, campaign = self.scene(loaded), loaded.campaign
        visit.said, visit.private = said, said.room is None
        visit.sender = sender = self.store.people.meet(said.sender)
        if (player := campaign.player_with(sender.account)) and sender.account == said.sender.id:
            player.name, player.handle = sender.name, sender.handle
        if said.room and said.admin:
            # An admin's rights over a campaign hold only in the room where it began.
            unfinished, rooms = campaign.id and campaign.phase is not Phase.OVER, self.store.rooms
            visit.admin = not unfinished or rooms.addresses_of(campaign.id)[0] == said.room.id
        visit.may_start = self.config.anyone_may_start or said.admin
        if isinstance(said, Message):
            visit.mentions = self._mentions(said)
        return visit

    def _mentions(self, said: Message) -> dict[str, Person]:
        """Only accounts that have sent the bot a command are known."""
        people, found = self.store.people, {}
        for handle in islice(_HANDLE.finditer(plain(said.text)), _MOST_MENTIONS):
            if person := people.with_handle(handle[0], platform_of(said.sender.id)):
                found[handle[0]] = person
        for span in [span for span in said.text if span.mention][:_MOST_MENTIONS]:
            if person := people.known(span.mention):
                found[span.text] = person
        if said.reply_to_sender and (person := people.known(said.reply_to_sender.id)):
            found[""] = person
        return found


def _campaign_id() -> str:
    return new_key()[:10]
