"""Works out what a message is: a command, the answer to a choice, or talk."""

from msgspec import structs

from sd_core.api import Call
from sd_core.api.reading import is_out_of_character
from sd_core.engine.dispatch import Result, hear, perform
from sd_core.ports import Message
from sd_core.runtime.bridge.relay import Relay
from sd_core.runtime.inbound import which_campaign
from sd_core.runtime.inbound.presses import take_choice
from sd_core.runtime.outbound.render import language_at
from sd_core.runtime.step.parsing import parse
from sd_core.runtime.step.persist import Loaded
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store, deadlines
from sd_core.runtime.store.messages import Copy, address_of
from sd_core.spelling import read_number
from sd_core.text import Style, Text, plain


def handle_message(store: Store, runner: StepRunner, said: Message) -> Result:
    address, registry = address_of(said), runner.options.registry
    if said.room:
        # Anyone in the room could now use a code that was meant for one person.
        store.codes.void("iam", plain(said.text))
    loaded = runner.load_for(said)
    result = None
    if not said.inert and (call := parse(registry, loaded.campaign.rules, said.text)):
        result = _as_command(store, runner, said, loaded, call)
    elif not (said.inert or said.anonymous) and (choice := _chosen(store, runner, said)):
        store.questions.close(address, said.sender.id)
        result = take_choice(store, runner, said, *choice).result
    store.questions.set_latest_choices(address, None)
    if said.room and loaded.id and (said.attachment or not result):
        talk = structs.replace(said, text=()) if result else said
        Relay(store, registry, loaded.campaign, said.room).talk(talk)
    return result or _as_talk(store, runner, said, loaded)


def run_command(runner: StepRunner, said: Message, loaded: Loaded, call: Call) -> Result | None:
    """None if the command is not for this bot."""
    context = runner.context(loaded, said)
    call = context.language.read(call)
    context.needs_confirmation = said.tappable and not call.text
    addressed = said.addressed or not said.room
    result = perform(context, loaded.campaign, call, addressed=addressed, anonymous=said.anonymous)
    return None if result.accepted is None else runner.finish(context, loaded, result)


def _as_command(
    store: Store, runner: StepRunner, said: Message, loaded: Loaded, call: Call
) -> Result | None:
    call = language_at(store, runner.options.registry, address_of(said), loaded.id).read(call)
    if call.name != "game":
        store.questions.close(address_of(said), said.sender.id)
    asked = which_campaign.ask(store, runner, said, loaded, call)
    return asked or run_command(runner, said, loaded, call)


def _chosen(store: Store, runner: StepRunner, said: Message) -> tuple[str, Text] | None:
    """The token of the choice that the message takes, and the words that it gives for it."""
    address, questions = address_of(said), store.questions
    answered = store.messages.at(address, said.reply_to) if said.reply_to else None
    if answered and _is_open_to(store, said, answered.prompt):
        return answered.prompt, said.text
    if not said.reply_to and runner.limits_at(address).numbered:
        latest = questions.latest_choices(address)
        answered = store.messages.at(address, latest) if latest else None
    if answered and (token := _by_number(answered, said.text)):
        return token, ()
    token = questions.awaited_words(address, said.sender.id, store.clock.now())
    words = plain(said.text).strip()
    if token and words and not is_out_of_character(words) and _is_open_to(store, said, token):
        return token, said.text
    return None


def _by_number(message: Copy, text: Text) -> str | None:
    if any(Style.QUOTE in span.styles for span in text):
        return None
    number = read_number(plain(text)[:20].replace("\ufe0f\u20e3", "")) or 0
    return message.buttons[number - 1].token if 1 <= number <= len(message.buttons) else None


def _is_open_to(store: Store, said: Message, token: str) -> bool:
    if not (found := store.offers.find(token)):
        return False
    offer, index = found
    return offer.stands(index) and offer.options[index].owner == store.people.home_of(
        said.sender.id
    )


def _as_talk(store: Store, runner: StepRunner, said: Message, loaded: Loaded) -> Result:
    campaign = loaded.campaign
    if not loaded.id or store.rooms.campaign_at(address_of(said)) != loaded.id:
        return Result(None, campaign)
    player = campaign.player_with(store.people.home_of(said.sender.id))
    is_command = parse(runner.options.registry, campaign.rules, said.text) is not None
    if player and not (player.kicked or said.inert or said.anonymous or is_command):
        context = runner.context(loaded, said)
        return runner.finish(context, loaded, hear(context, campaign, said.text))
    campaign.countdown.silent_ticks = 0
    deadlines.save(store, runner.options.registry, loaded.stored)
    return Result(None, campaign)
