"""Builds a step's context: who sent the input, where, and whom it mentions or replies to."""

import re
from collections.abc import Callable
from itertools import islice

from sd_core.api import Campaign, Phase
from sd_core.api.model import Person
from sd_core.api.step import Replied
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.draft import Draft
from sd_core.ports import Limits, Message, Press
from sd_core.runtime.step.code_attempts import CodeAttempts
from sd_core.runtime.step.directory import Directory
from sd_core.runtime.step.options import GameOptions
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import Form, address_of, source_at, source_of
from sd_core.runtime.store.rooms import platform_of
from sd_core.text.spans import Style, Text, plain

_HANDLE = re.compile(r"@(?<!\w@)[\w.=+/-]*\w(?::[\w.-]*\w(?::\d+)?)?")
_MOST_MENTIONS = 50


class RequestContext(StepContext, kw_only=True):
    """A step's context, with what only the runtime's own commands need."""

    options: GameOptions
    directory: Directory
    code_attempts: CodeAttempts
    said: Message | Press | None = None
    """None at a deadline."""

    @property
    def address(self) -> str:
        return address_of(self.said) if self.said else ""


def write_later(step: Draft[RequestContext], write: Callable[[Store], object]) -> None:
    """Changes the store when the step is stored. A refusal or a fault drops the change."""
    step.effects.writes.append(write)


def add_sender(
    context: RequestContext, store: Store, said: Message | Press, campaign: Campaign, limits: Limits
) -> None:
    """Fills in all that depends on the input."""
    options, rooms = context.options, store.rooms.addresses_of(campaign.id)
    context.said, context.source, context.direct = said, source_of(said), said.room is None
    context.private = context.direct and context.address not in rooms
    context.linked = len(rooms) > 1
    context.sender = sender = store.people.meet(said.sender)
    if said.sender.language:
        store.languages.note_client(said.sender.id, said.sender.language)
    if said.room and len(rooms) > 1:
        store.languages.note_room(sender.account, said.room.id)
    if (player := campaign.player_with(sender.account)) and sender.account == said.sender.id:
        player.name, player.handle = sender.name, sender.handle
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
        unfinished = store.people.unfinished_campaigns_of(sender.account)
        context.has_solo_game = store.rooms.campaign_at(context.address) in unfinished
    if isinstance(said, Message):
        context.mentions = _mentions(store, said)
        context.replied = _replied(store, said, campaign) if said.reply_to else None
        context.reactions = limits.reactions


def _mentions(store: Store, said: Message) -> dict[str, Person]:
    """Only accounts that have sent the bot a command are known."""
    people, found = store.people, {}
    for handle in islice(_HANDLE.finditer(plain(said.text)), _MOST_MENTIONS):
        if person := people.with_handle(handle[0], platform_of(said.sender.id)):
            found[handle[0]] = person
    for span in [span for span in said.text if span.mention][:_MOST_MENTIONS]:
        if person := people.known(span.mention):
            found[span.text] = person
    if said.reply_to_sender and (person := people.known(said.reply_to_sender.id)):
        found[""] = person
    return found


def _replied(store: Store, said: Message, campaign: Campaign) -> Replied:
    address = address_of(said)
    source = source_at(address, said.reply_to)
    if account := said.reply_to_sender:
        author = store.people.known(account.id) or Person(account.id, account.name)
        return Replied(source=source, author=author, text=said.replied_text)
    if not (copy := store.messages.at(address, said.reply_to)):
        return Replied(source=source)
    for original in store.messages.copies(copy.key) if copy.form is not Form.MERGED else ():
        if original.form is Form.ORIGINAL:
            author = Person(store.people.home_of(original.author), original.author_name)
            text = said.replied_text if copy.form is Form.ORIGINAL else _relayed(said.replied_text)
            return Replied(
                source=source_at(original.address, original.ref), author=author, text=text
            )
    is_roll = copy.roll_in == campaign.id
    return Replied(
        source=copy.source or source, is_roll=is_roll, roller=copy.roller if is_roll else None
    )


def _relayed(line: Text) -> Text:
    """A relayed line without the bold name of its author."""
    return line[1:] if line and Style.BOLD in line[0].styles else line
