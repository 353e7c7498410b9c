"""One step, from start to end: load the campaign, run the engine, store, and queue the replies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sd_core.api import Campaign, Step
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.context import Dice
from sd_core.engine.step.dispatch import Result, run_quietly
from sd_core.ports import Limits, Message, Press, Room
from sd_core.runtime.outbound.enqueue import Enqueuer
from sd_core.runtime.outbound.render import language_at
from sd_core.runtime.step.attached import Fetched
from sd_core.runtime.step.context import Loaded, RequestContext, add_sender
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.step.persist import persist
from sd_core.runtime.step.usage import RecentUsage
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.system.keys import new_key
from sd_core.runtime.system.watchdog import work_limit


class StepRunner:
    """Connects the pure engine to the store. Its caller holds the transaction."""

    def __init__(self, store: Store, options: GameOptions, dice: Dice) -> None:
        self.store, self.options, self._dice = store, options, dice
        self._usage = RecentUsage()
        self.limits: dict[str, Limits] = {}
        """Each running platform's."""
        self._fetched: Fetched = {}

    @property
    def registry(self) -> Registry:
        return self.options.registry

    @contextmanager
    def given(self, fetched: Fetched) -> Iterator[None]:
        """The steps in this block find these files."""
        self._fetched = fetched
        try:
            yield
        finally:
            self._fetched = {}

    def load(self, campaign: str | None, room: str = "") -> Loaded:
        """Where there is no campaign, a placeholder with the rules that `/new` would start with."""
        if campaign and (stored := self.store.campaigns.load(campaign)):
            return Loaded(stored)
        rules = self.store.rooms.last_rules(room) or self.options.default_rules
        return Loaded(StoredCampaign(Campaign(id="", rules=rules)))

    def registry_of(self, campaign: Campaign) -> Registry:
        return self.registry.of(campaign, self.store.own_rules.text)

    def load_in(self, room: Room) -> Loaded:
        return self.load(self.store.rooms.campaign_in(room), room.id)

    def limits_at(self, address: str) -> Limits:
        return self.limits.get(platform_of(address), Limits())

    def context(self, loaded: Loaded, said: Message | Press | None = None) -> RequestContext:
        """With no input, it is for a deadline or a look at the game."""
        store = self.store
        context = RequestContext(
            registry=self.registry_of(loaded.campaign),
            stored_text=store.own_rules.text,
            work_limit=work_limit,
            own_rules_for=self.options.own_rules,
            past=store.history,
            dice=self._dice,
            usage=self._usage,
            now=store.clock.now(),
            number=loaded.stored.steps + 1,
            new_id=lambda: new_key()[:10],
            zone_of=store.people.zone_of,
            hides_zone=store.people.hides_zone,
            options=self.options,
            store=store,
            loaded=loaded,
            fetched=self._fetched,
        )
        if said:
            add_sender(context, said, self.limits_at(said.sender.id))
        place = context.address or next(iter(store.rooms.addresses_of(loaded.id)), "")
        context.language_code = language_at(store, context.registry, place, loaded.id).code
        return context

    def finish(self, context: RequestContext, result: Result) -> Result:
        """Stores the step, and queues its replies."""
        persist(context, result)
        enqueuer = Enqueuer(self.store, context.registry, self.limits, context.said, result)
        has_sanctuary = result.campaign.sanctuary is not None
        enqueuer.enqueue(board_is_urgent=has_sanctuary != context.loaded.had_sanctuary)
        return result

    def act(self, campaign: str, act: Callable[[Step], object]) -> None:
        """Takes a step that nobody has sent, as when a platform says that someone has left."""
        loaded = self.load(campaign)
        context = self.context(loaded)
        self.finish(context, run_quietly(context, loaded.campaign, act))
