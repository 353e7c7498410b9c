"""What the bot says when it is added to a room, greeted, or finds that a room has changed."""

from sd_core.api import Campaign, Phase, Use, Words, listed, phrase
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.replies import Offer, Option
from sd_core.ports import Account, Opened, Room
from sd_core.runtime.outbound.render import Renderer, notify
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox_items import QueuedReply
from sd_core.runtime.system.keys import new_key
from sd_core.text.spans import Span


def welcome(runner: StepRunner, opened: Opened) -> None:
    store, place = runner.store, opened.place
    if isinstance(place, Room):
        words, options = _in_a_room(runner.load_in(place).campaign)
    else:
        if place.language:
            store.languages.note_client(place.id, place.language)
        words, options = _in_private(store, runner.options, place)
    key = new_key()
    offer = store.offers.make(Offer(options), campaign="", message=key, now=store.clock.now())
    renderer = Renderer(store, runner.registry, place.id)
    notes = (Span("\n\n"), *opened.notes) if opened.notes else ()
    item = QueuedReply(
        key=key,
        text=renderer.text(words) + notes,
        private=isinstance(place, Account),
        buttons=renderer.buttons(offer),
    )
    store.outbox.add(place.id, item)


def warn_of_new_encryption(store: Store, registry: Registry, room: Room) -> None:
    """A linked room that turns on encryption is told that its talk still leaves it."""
    if not room.encrypted or store.rooms.is_encrypted(room.id):
        return
    campaign = store.rooms.campaign_in(room)
    if campaign and len(store.rooms.addresses_of(campaign)) > 1:
        words = phrase("link.leaves_encryption", rooms=listed([room.name]))
        notify(store, registry, room.id, words)


def _in_a_room(campaign: Campaign) -> tuple[Words, list[Option]]:
    if campaign.id and campaign.phase is not Phase.OVER:
        return phrase("welcome.back"), [Option(phrase("panel.status"), "/status", use=Use.EACH)]
    return phrase("welcome.room"), [Option(phrase("new.offer"), "/new")]


def _in_private(store: Store, options: GameOptions, account: Account) -> tuple[Words, list[Option]]:
    home = store.people.home_of(account.id)
    has_solo_game = store.rooms.campaign_at(account.id) in store.people.running_campaigns_of(home)
    may_start = options.solo and options.registry.zm_rule and not has_solo_game
    solo = [Option(phrase("new.offer_solo"), "/new")] if may_start else []
    if store.people.campaigns_of(home, most=1):
        return phrase("welcome.player"), [
            Option(phrase("help.panel"), "/panel", use=Use.EACH),
            *solo,
        ]
    return phrase("welcome.solo" if solo else "welcome.stranger"), solo
