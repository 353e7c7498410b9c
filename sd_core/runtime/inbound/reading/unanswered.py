"""What the bot says when no rule answers. No message in private meets with silence."""

from msgspec.structs import replace

from sd_core.api import Phase, Reader, Words, joined, named, phrase
from sd_core.api.events import Whispered
from sd_core.api.reading.reader import choice_number
from sd_core.api.words import formatted
from sd_core.engine.commands.help import what_now
from sd_core.engine.step.dispatch import Result
from sd_core.engine.step.guessing import line_choice
from sd_core.engine.step.replies import compose
from sd_core.ports import Message
from sd_core.rules.table.whispers import whisperers
from sd_core.runtime.step.context import Loaded, RequestContext, RequestStep
from sd_core.runtime.step.runner import StepRunner
from sd_core.text.spans import excerpt, plain

_MOST_IN_A_MINUTE = 10
_WHISPER_AWAITS_AN_ANSWER = 24 * 3600


def answer_anyway(runner: StepRunner, said: Message, loaded: Loaded, *, kept: bool) -> Result:
    """A reaction does for words that were `kept`, and for a notice, whose sender may be a bot."""
    context = runner.context(loaded, said)
    step = RequestStep(context, loaded.campaign)
    is_notice = said.inert and not said.forwarded_from
    if is_notice or (kept and context.reactions) or is_too_often(context):
        step.acknowledge()
    elif kept and said.attachment:
        step.answer(phrase("keep.kept"))
    elif runner.store.waiting.of(said.sender.id) or not (
        _offer_the_command(step, said) or _offer_to_whisper(step, said)
    ):
        _say_something(step, said)
        if runner.store.questions.latest_choices(said.sender.id):
            # New choices would take over the numbers of those that are open.
            for emission in step.emissions:
                emission.choices = []
    result = Result(None, step.campaign, compose(step), effects=step.effects)
    return runner.finish(context, result)


def offer_to_join(runner: StepRunner, said: Message, loaded: Loaded) -> Result:
    """For a sheet that was pasted with no `/join` before it."""
    context = runner.context(loaded, said)
    step = RequestStep(context, loaded.campaign)
    if not is_too_often(context):
        join = line_choice(step, "join", formatted(said.text))
        step.answer(phrase("unanswered.sheet"), [replace(join, label=phrase("panel.join"))])
    return runner.finish(context, Result(None, step.campaign, compose(step)))


def is_too_often(context: RequestContext) -> bool:
    """The flood gate counts only commands, so replies to anything else need their own limit."""
    assert context.sender
    return bool(
        context.usage.claim(context.sender.account, "hint", _MOST_IN_A_MINUTE, 60, context.now)
    )


def _say_something(step: RequestStep, said: Message) -> None:
    words = plain(said.text).strip()
    if said.attachment:
        is_spoken = said.attachment.kind in ("voice", "audio")
        step.answer(phrase("unanswered.voice" if is_spoken else "attached.unused"))
        # Where a client has no captions, a picture comes first and its command follows.
        if step.player and not is_spoken:
            return
    elif choice_number(words):
        step.answer(phrase("press.no_such_number"))
    elif not _asks_for_help(step, words):
        step.answer(_reaches_nobody(step))
    what_now(step)


def _asks_for_help(step: RequestStep, words: str) -> bool:
    return step.vocabulary.english("command", words[:40]) in ("help", "start")


def _offer_the_command(step: RequestStep, said: Message) -> bool:
    """For a line that lacks only its slash."""
    if said.inert or said.attachment or "?" in (words := plain(said.text)):
        return False
    reader = Reader(words[:100])
    first = reader.take()
    command = step.rules.commands.get(step.vocabulary.english("command", first.key))
    if (
        not command
        or len(first.key) < 3
        or command.name == "help"
        or (reader and not command.usage)
    ):
        return False
    text = formatted(excerpt(said.text, reader.peek().start)) if reader else ""
    choices = [line_choice(step, command.name, text), line_choice(step, "help", "")]
    step.answer(phrase("unanswered.command", command=command.name), choices)
    return True


def _offer_to_whisper(step: RequestStep, said: Message) -> bool:
    """Words that follow a whisper are likely its answer, and need not be typed again."""
    words, how = plain(said.text).strip(), _reaches_nobody(step)
    if not how or said.attachment or choice_number(words) or _asks_for_help(step, words):
        return False
    latest = next(step.history(Whispered), None)
    if not latest or step.now - latest.at > _WHISPER_AWAITS_AN_ANSWER:
        return False
    whom = joined(map(named, whisperers(step, latest)), ", ") if step.is_zm else ""
    text = joined([whom, formatted(said.text)], ": ")
    step.answer(how, [line_choice(step, "whisper", text), line_choice(step, "help", "")])
    return True


def _reaches_nobody(step: RequestStep) -> Words:
    """Its writer may think that talk in a private chat reaches the ZM."""
    campaign, player = step.campaign, step.player
    if not player or player.is_out or campaign.phase is Phase.OVER or not campaign.has_zm:
        return ""
    return phrase("whisper.how_for_zm" if step.is_zm else "whisper.how")
