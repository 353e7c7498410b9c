"""Asks someone with several campaigns which one a private command is for.

The message waits in the store until they pick one with `/game`.
"""

from sd_core.api import Call, phrase
from sd_core.engine.step.dispatch import Result
from sd_core.engine.step.replies import MOST_CHOICES, Offer, Option, Replies, Reply
from sd_core.ports import Message
from sd_core.runtime.bridge.identity import game_label
from sd_core.runtime.step.persist import Loaded
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.store import Store


def ask(
    store: Store, runner: StepRunner, said: Message, loaded: Loaded, call: Call
) -> Result | None:
    """None if there is no need to ask."""
    command = runner.options.registry.rulebook(loaded.campaign.rules).commands.get(call.name)
    if said.room or not (command and command.asks_which):
        return None
    theirs = store.people.unfinished_campaigns_of(store.people.home_of(said.sender.id))
    if len(theirs) < 2:
        return None
    context = runner.context(loaded, said)
    campaigns = filter(None, map(context.directory.campaign, theirs[:MOST_CHOICES]))
    options = [
        Option(game_label(context.directory, each), "/game", arguments=each.id)
        for each in campaigns
    ]
    store.questions.ask_which_campaign(said, context.now)
    replies = Replies(Reply(phrase("game.which"), [Offer(options)]))
    return runner.finish(
        context, loaded, Result(True, loaded.campaign, replies, "game", asked=True)
    )


def waiting_for(store: Store, account: str, result: Result) -> Message | None:
    """The message that was waiting, if this step picked its campaign."""
    if result.command != "game" or result.asked or not result.effects.writes:
        return None
    waiting = store.questions.waiting_message(account, store.clock.now())
    store.questions.close(account, account)
    return waiting
