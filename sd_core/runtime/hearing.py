"""What a message is: a command, the answer to a choice, or talk."""

from msgspec import Struct, structs, to_builtins

from sd_core.api import TABLE, Entry, Narrated, Phase, phrase
from sd_core.engine.dispatch import Result, perform
from sd_core.ports import Message
from sd_core.runtime import steps
from sd_core.runtime.bridge.relay import Relay
from sd_core.runtime.choosing import Choosing
from sd_core.runtime.parsing import parse
from sd_core.runtime.seating import Seating
from sd_core.runtime.steps import LoadedCampaign
from sd_core.runtime.store.messages import Copy
from sd_core.runtime.visit import address_of
from sd_core.spelling import read_number
from sd_core.text import plain


class Hearing(Struct):
    seating: Seating
    said: Message

    def hear(self) -> Result:
        said, store = self.said, self.seating.store
        if said.room:
            store.codes.void("iam", plain(said.text))
        loaded = self.seating.load_for(said)
        answered = store.messages.at(address_of(said), said.reply_to) if said.reply_to else None
        result = None if said.inert else self._as_command(loaded) or self._as_answer(answered)
        if not result:
            self._as_talk(loaded, answered)
        elif said.attachment and said.room and loaded.id:
            self._relay(loaded, structs.replace(said, text=()))
        return result or Result(None, loaded.campaign)

    def _as_command(self, loaded: LoadedCampaign) -> Result | None:
        said, library = self.said, self.seating.config.library
        if not (call := parse(library, loaded.campaign.rules, said.text)):
            return None
        visit = self.seating.visit(said, loaded)
        visit.hasty = said.tappable and not call.text
        addressed = said.addressed or not said.room
        result = perform(
            visit, loaded.campaign, call, addressed=addressed, anonymous=said.anonymous
        )
        if result.accepted is None:
            return None
        steps.record(visit, loaded, result)
        steps.post(visit, result)
        return result

    def _as_answer(self, answered: Copy | None) -> Result | None:
        said, store = self.said, self.seating.store
        if not answered or said.anonymous:
            return None
        if found := store.offers.find(answered.prompt):
            offer, index = found
            home = store.people.home_of(said.sender.id)
            if offer.stands(index) and offer.options[index].owner == home:
                return Choosing(self.seating, said).take(answered.prompt, said.text)
        number = read_number(plain(said.text)[:20].replace("\ufe0f\u20e3", ""))
        if number and 1 <= number <= len(answered.buttons):
            return Choosing(self.seating, said).take(answered.buttons[number - 1].token)
        return None

    def _as_talk(self, loaded: LoadedCampaign, answered: Copy | None) -> None:
        if not (self.said.room and loaded.id):
            return
        seating = self.seating
        loaded.campaign.countdown.silent_ticks = 0
        narrates = bool(answered and answered.roll_in == loaded.id) and self._keep_narration(loaded)
        loaded.save(seating.store, seating.config.library, seating.clock.now(), stepped=narrates)
        self._relay(loaded, self.said)

    def _keep_narration(self, loaded: LoadedCampaign) -> bool:
        """A player's reply to a roll is the story of that roll."""
        said, store, campaign = self.said, self.seating.store, loaded.campaign
        player = campaign.player_with(store.people.home_of(said.sender.id))
        text = plain(said.text).strip()
        if not player or player.kicked or said.inert or not text or campaign.phase is Phase.OVER:
            return False
        entry = Entry(
            kind=Narrated.__name__,
            fields=to_builtins(Narrated(player.name, text)),
            audience=TABLE,
            result=self.seating.config.library.present(
                phrase("voice.said", name=player, text=text)
            ),
            detail=(),
            dice=(),
            actor=player.id,
            at=self.seating.clock.now(),
            tally=campaign.tally,
        )
        store.history.add(campaign.id, loaded.steps + 1, [entry])
        return True

    def _relay(self, loaded: LoadedCampaign, said: Message) -> None:
        assert said.room
        seating = self.seating
        Relay(seating.store, seating.config.library, loaded.campaign, said.room).talk(
            said, seating.clock.now()
        )
