"""What the bot says when it is added to a room, or greeted."""

from sd_core.api import Phase, phrase
from sd_core.engine.replies import Offer, Option
from sd_core.ports import Opened, Room
from sd_core.runtime.keys import new_key
from sd_core.runtime.seating import Seating
from sd_core.runtime.store.outbox import Letter
from sd_core.text import Span, plain


def welcome(seating: Seating, opened: Opened) -> None:
    store, present, place = seating.store, seating.config.library.present, opened.place
    if isinstance(place, Room):
        campaign = seating.load_in(place).campaign
        playing = bool(campaign.id) and campaign.phase is not Phase.OVER
        words = "welcome.back" if playing else "welcome.room"
        label, line = ("panel.status", "/status") if playing else ("new.offer", "/new")
        options = [Option(plain(present(phrase(label))), line)]
    elif store.people.campaigns_of(store.people.home_of(place.id)):
        words, options = "welcome.player", [Option(plain(present(phrase("help.panel"))), "/panel")]
    else:
        words, options = "welcome.stranger", []
    key, now = new_key(), seating.clock.now()
    offer = store.offers.make(Offer(options), campaign="", message=key, now=now)
    notes = (Span("\n\n"), *opened.notes) if opened.notes else ()
    text = present(phrase(words)) + notes
    letter = Letter(key=key, text=text, private=not isinstance(place, Room), buttons=offer.buttons)
    store.outbox.add(place.id, letter)
