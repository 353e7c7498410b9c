"""Decides which campaign an input is for. In a room, that is the room's own. In private:

1. A choice, or a reply to the bot's message, is for that message's campaign.
2. A safety signal, or words to keep, are for the sender's only running campaign.
3. Anything else is for the one that they chose in that chat.
4. With none chosen, it is for their only running campaign, or with none for their latest.

Where that leaves several, they are asked. What someone does in a room never changes the answer.
"""

from msgspec import Struct

from sd_core.api import Call, Command, Refusal
from sd_core.api.commands import Which
from sd_core.engine.step.calls import find
from sd_core.engine.step.draft import Draft
from sd_core.ports import Message, Press
from sd_core.rules.writing.striking import is_writing
from sd_core.runtime.step.context import Loaded, replied_to
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store
from sd_core.runtime.store.messages import address_of
from sd_core.runtime.store.offers import StoredOffer


class Undecided(Struct):
    """The sender must be asked."""

    among: list[str]
    chooses: bool = False
    """Their answer also holds for what they send later."""


def likeliest(runner: StepRunner, said: Message | Press) -> Loaded:
    """For reading a message before its command is known, and for what nobody is asked about."""
    if said.room:
        return runner.load_in(said.room)
    people, home = runner.store.people, runner.store.people.home_of(said.sender.id)
    campaign = _replied_to(runner.store, said) or people.chosen_at(said.sender.id)
    return runner.load(campaign or next(iter(people.campaigns_of(home, most=1)), None))


def for_a_choice(runner: StepRunner, said: Message | Press, offer: StoredOffer | None) -> Loaded:
    """A room's buttons end with its campaign, but for those that strike words from it."""
    strikes = offer and all(option.command == "/strike" for option in offer.options)
    if offer and (strikes or not said.room) and (offer.campaign or offer.confirms):
        return runner.load(offer.campaign)
    return likeliest(runner, said)


def for_a_command(
    runner: StepRunner, said: Message | Press, likely: Loaded, call: Call
) -> Loaded | Undecided:
    store = runner.store
    command, text = command_in(runner, likely, call)
    if command and command.which is Which.WRITTEN and not text:
        written = _where_written(store, said, likely.id)
        if written and written != likely.id:
            return runner.load(written)
        if written or said.room:
            return likely
    if command and command.which is Which.ALL and not said.room:
        return runner.load(None)
    if said.room or not command or command.which is Which.NONE or _replied_to(store, said):
        return likely
    running = store.people.running_campaigns_of(store.people.home_of(said.sender.id))
    chosen = store.people.chosen_at(said.sender.id)
    writes = command.which is Which.WRITING and _writes(runner, said, likely, command, call)
    if running and (writes or command.which is Which.RUNNING):
        among = running + ([chosen] if writes and chosen and chosen not in running else [])
        return Undecided(among) if among[1:] else runner.load(among[0])
    return Undecided(running, chooses=True) if running[1:] and not chosen else likely


def instead_of(store: Store, said: Message | Press, closed: str) -> Undecided | None:
    """For a command that a campaign cannot take, since it is over or its sender is out of it."""
    running = store.people.running_campaigns_of(store.people.home_of(said.sender.id))
    may_ask = running and not said.room and closed not in running
    return Undecided(running, chooses=True) if may_ask else None


def command_in(runner: StepRunner, loaded: Loaded, call: Call) -> tuple[Command | None, str]:
    """A command that is off in this campaign counts too, since another may have it on."""
    registry = runner.registry_of(loaded.campaign)
    rules = registry.rulebook(loaded.campaign.rules)
    try:
        found = find(rules, call, registry.languages[call.language].vocabulary(), addressed=False)
    except Refusal:
        off = rules.disabled_commands.get(call.name)
        return off[0] if off else rules.commands.get(call.name), call.text
    return found or (None, "")


def _writes(
    runner: StepRunner, said: Message | Press, loaded: Loaded, command: Command, call: Call
) -> bool:
    try:
        step = Draft(runner.context(loaded, said), loaded.campaign)
        return command.writes(step, call.text) or step.has_picture or bool(step.context.attached)
    except Refusal:
        return True


def _replied_to(store: Store, said: Message | Press) -> str | None:
    if not (isinstance(said, Message) and said.reply_to):
        return None
    copy = store.messages.at(said.sender.id, said.reply_to)
    is_theirs = copy and store.people.belongs(store.people.home_of(said.sender.id), copy.campaign)
    return copy.campaign if copy and is_theirs else None


def _where_written(store: Store, said: Message | Press, here: str) -> str | None:
    """The campaign with the words that are replied to, or else with the sender's latest.

    Those of this chat and its campaign come first. Only a private chat reaches any others.
    """
    if isinstance(said, Message) and said.reply_to:
        return store.history.campaign_with(replied_to(store, said, here).source)
    latest = []
    for campaign, player in store.people.seats_of(store.people.home_of(said.sender.id)).items():
        if entry := next(filter(is_writing, store.history.entries_by(campaign, player)), None):
            is_near = campaign == here or entry.source.startswith(f"{address_of(said)} ")
            latest += [(is_near, entry.id, campaign)] if is_near or not said.room else []
    return max(latest)[-1] if latest else None
