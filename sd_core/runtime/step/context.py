"""Builds a step's context: who sent the input, where, and whom it mentions or replies to."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from sd_core.api import Campaign, Phase, Player, Refusal, duration
from sd_core.api.model import Person
from sd_core.api.step import Replied
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.draft import Draft
from sd_core.ports import Limits, Message, Press
from sd_core.runtime.erasure.requests import keyed_hash
from sd_core.runtime.step.attached import AttachedFile, Fetched
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.step.usage import RecentUsage
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import StoredCampaign
from sd_core.runtime.store.codes import LIFETIME, Kind
from sd_core.runtime.store.messages import Form, address_of, source_at, source_of
from sd_core.runtime.store.rooms import platform_of
from sd_core.text.spans import Style, Text, excerpt, plain

_HANDLE = re.compile(r"@(?<!\w@)[\w.=+/-]*\w(?::[\w.-]*\w(?::\d+)?)?")
_MOST_MENTIONS, _MOST_EARLIER_NAMES = 50, 100
_MOST_WRONG_CODES = 5


class Loaded:
    """A stored campaign, with what is needed to tell how a step changed it."""

    def __init__(self, stored: StoredCampaign) -> None:
        campaign = stored.campaign
        self.stored, self.campaign, self.id = stored, campaign, campaign.id
        self.accounts = {player.account for player in campaign.players}
        self.had_sanctuary = campaign.sanctuary is not None
        self.was_over = campaign.phase is Phase.OVER


class RequestContext(StepContext, kw_only=True):
    """A step's context, with what only the runtime's own commands need."""

    options: GameOptions
    store: Store
    """To read. A command changes it only through `write_later`."""
    loaded: Loaded
    usage: RecentUsage
    said: Message | Press | None = None
    """None at a deadline."""
    fetched: Fetched

    @property
    def address(self) -> str:
        return address_of(self.said) if self.said else ""

    def redeem(self, kind: Kind, typed: str, account: str) -> str:
        """The code's subject. A wrong, used and expired code are refused alike, and counted."""
        if wait := self.usage.wait(account, "wrong code", _MOST_WRONG_CODES, self.now):
            raise Refusal("code.too_many", time=duration(wait))
        if not (subject := self.store.codes.subject(kind, typed, self.now)):
            self.usage.claim(account, "wrong code", _MOST_WRONG_CODES, LIFETIME, self.now)
            raise Refusal("code.wrong", command=kind)
        return subject

    def campaigns_of(self, home: str) -> Iterator[Campaign]:
        """Those that are running come first, and then the latest."""
        found = self.store.campaigns.readable(self.store.people.campaigns_of(home))
        return (each.campaign for each in found)


class RequestStep(Draft):
    """A step as the runtime's own commands see it."""

    context: RequestContext


def write_later(step: RequestStep, write: Callable[[Store], object]) -> None:
    """Changes the store when the step is stored. A refusal or a fault drops the change."""
    step.effects.writes.append(write)


def add_sender(context: RequestContext, said: Message | Press, limits: Limits) -> None:
    """Fills in all that depends on the input."""
    store, options, campaign = context.store, context.options, context.loaded.campaign
    rooms = store.rooms.addresses_of(campaign.id)
    context.said, context.source, context.direct = said, source_of(said), said.room is None
    context.private = context.direct and context.address not in rooms
    context.linked = len(rooms) > 1
    context.sender = sender = note_sender(store, said, campaign)
    # A new name from a private chat would show who has just sent an anonymous command.
    if not context.private and (player := campaign.player_with(said.sender.id)):
        _rename(player, sender)
    if said.room and said.admin:
        # An admin's rights over a campaign hold only in the room where it began.
        context.admin = campaign.phase is Phase.OVER or rooms[:1] in ([], [said.room.id])
    context.may_start = options.anyone_may_start or said.admin
    context.costly_buttons = limits.costly_buttons
    if said.room:
        context.hears_talk = said.room.hears_talk
    else:
        context.may_play_solo = options.solo and options.registry.zm_rule is not None
        context.solo_rules = options.default_rules
        running = store.people.running_campaigns_of(sender.account)
        context.has_solo_game = store.rooms.campaign_at(context.address) in running
    if isinstance(said, Message):
        mentions = _mentions(store, said, sender)
        context.mentions = {k: _as_known_in(store, campaign, v) for k, v in mentions.items()}
        context.replied = replied_to(store, said, campaign.id) if said.reply_to else None
        context.reactions = limits.reactions
        context.attached, context.replied_attached = (
            AttachedFile(file, context.fetched, store.pictures, campaign.id) if file else None
            for file in (said.attachment, said.replied_attachment)
        )


def note_sender(store: Store, said: Message | Press, campaign: Campaign) -> Person:
    account, room = said.sender, said.room
    sender = store.people.meet(account, keep=not room or bool(campaign.player_with(account.id)))
    if account.language and store.people.is_account(account.id):
        store.languages.note_client(account.id, account.language)
    if room and campaign.player_with(sender.account) and store.rooms.addresses_of(campaign.id)[1:]:
        store.languages.note_room(sender.account, room.id)
    return sender


def barred_player(store: Store, campaign: Campaign, account: str) -> Player | None:
    """The kicked player that this account was, before it asked to be forgotten."""
    barred = (player for player in campaign.players if player.barred)
    return next((each for each in barred if keyed_hash(store, account) in each.barred), None)


def _as_known_in(store: Store, campaign: Campaign, person: Person) -> Person:
    player = barred_player(store, campaign, person.account)
    return Person(player.account, person.name) if player else person


def _rename(player: Player, person: Person) -> None:
    earlier = dict.fromkeys([*player.earlier_names, player.name, player.handle])
    if (player.name, player.handle) != (person.name, person.handle):
        player.name, player.handle = person.name, person.handle
        player.earlier_names = tuple(filter(None, earlier))[-_MOST_EARLIER_NAMES:]


def _mentions(store: Store, said: Message, sender: Person) -> dict[str, Person]:
    """A typed handle is known only if it is a player's, or the sender's own."""
    people, found = store.people, {}
    for handle in islice(_HANDLE.finditer(plain(said.text)), _MOST_MENTIONS):
        if handle[0].casefold() == sender.handle.casefold():
            found[handle[0]] = sender
        elif person := people.with_handle(handle[0], platform_of(said.sender.id)):
            found[handle[0]] = person
    for span in [span for span in said.text if span.mention][:_MOST_MENTIONS]:
        found[span.text] = people.known(span.mention) or Person(span.mention, span.text)
    if author := said.reply_to_sender:
        found[""] = people.known(author.id) or Person(author.id, author.name)
    return found


def replied_to(store: Store, said: Message, campaign: str) -> Replied:
    address = address_of(said)
    source = source_at(address, said.reply_to)
    if account := said.reply_to_sender:
        author = store.people.known(account.id) or Person(account.id, account.name)
        place = store.messages.place_of(source, campaign)
        return Replied(source=source, author=author, text=said.replied_text, place=place)
    if not (copy := store.messages.at(address, said.reply_to)):
        return Replied(source=source)
    for original in store.messages.copies(copy.key) if copy.form is not Form.MERGED else ():
        if original.form is Form.ORIGINAL:
            author = Person(store.people.home_of(original.author), original.author_name)
            text = said.replied_text if copy.form is Form.ORIGINAL else _relayed(said.replied_text)
            source = source_at(original.address, original.ref)
            place = store.messages.place_of(source, campaign)
            return Replied(source=source, author=author, text=text, place=place)
    is_roll = copy.is_roll and copy.campaign == campaign
    return Replied(
        source=copy.source or source, is_roll=is_roll, roller=copy.roller if is_roll else None
    )


def _relayed(line: Text) -> Text:
    """A relayed line without the bold name of its author."""
    if not line or Style.BOLD not in line[0].styles:
        return line
    # The words may be bold too, and then nothing but the colon sets the name off.
    name, colon, _ = line[0].text.partition(": ")
    return excerpt(line, len(name + colon))
