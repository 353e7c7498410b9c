"""The ways into the engine: a command, talk, an edited message and a deadline.

Each takes a campaign and returns a `Result`. After a refusal or a fault, the result holds the
campaign as it was before. Whatever a rule raises is a fault, `SystemExit` too.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy

import msgspec
from msgspec import Struct, field

from sd_core.api import Ask, Call, Campaign, Choice, Entry, Outcome, Refusal, Words, joined, phrase
from sd_core.api.events import only
from sd_core.api.model import CLOCK_TIMER, Timer
from sd_core.api.reading.names import Unclear
from sd_core.api.spoilers import covered, spoilers_in
from sd_core.api.words import rule_term
from sd_core.engine.installed.registry import Registry
from sd_core.engine.installed.result_checks import BrokenRule, TooSlow, read_back, require_sound
from sd_core.engine.installed.rulebook import Rulebook
from sd_core.engine.step import calls, recording
from sd_core.engine.step.access import note_who_is_out
from sd_core.engine.step.context import Interrupted, StepContext
from sd_core.engine.step.draft import Draft, NeedsConfirming
from sd_core.engine.step.output import Effects
from sd_core.engine.step.replies import Offer, Option, Replies, Reply, compose
from sd_core.engine.step.undo_points import Corrections, UndoPoint, snapshot
from sd_core.text.spans import Text, masked, plain

MOST_FILES = 3
"""The most files that one step may send."""
_SOONEST_RETRY = 60
"""Seconds before a deadline that was refused is tried again."""


class Result(Struct):
    """All that came of one step, for the runtime to store and send."""

    accepted: bool | None
    """None if the input was not a command for this bot."""
    campaign: Campaign
    replies: Replies = field(default_factory=Replies)
    command: str = ""
    """The name of the command that ran."""
    asked: bool = False
    """It only asked a question."""
    refusal: str = ""
    """The key of the phrase that refused it."""
    entries: list[Entry] = []
    rewritten: list[Entry] = []
    undo_point: UndoPoint | None = None
    corrections: Corrections = field(default_factory=Corrections)
    effects: Effects = field(default_factory=Effects)
    outcome: Outcome | None = None
    error: BaseException | None = None
    """A fault in the rules. The replies apologise for it."""
    rule: str = ""
    """The rule whose fault it is, if that is known."""


class _WithoutHooks(Draft):
    """A step that calls only the hooks of the rules that are always on."""

    @property
    def rules(self) -> Rulebook:
        rules = copy(super().rules)
        rules.hook = self.context.registry.rulebook(()).hook
        return rules


def perform(
    context: StepContext, campaign: Campaign, call: Call, *, addressed: bool, anonymous: bool
) -> Result:
    """If any rule fails or refuses during `/rules off`, it runs again without their hooks."""
    result = _perform(Draft(context, campaign), call, addressed=addressed, anonymous=anonymous)
    if result.accepted is not False:
        return result
    name = _command_name(context, result.campaign, call)
    if name == "rules off":
        draft = _WithoutHooks(context, result.campaign)
        result = _perform(draft, call, addressed=addressed, anonymous=anonymous)
    if result.error:
        result.command = name
    return result


def _perform(draft: Draft, call: Call, *, addressed: bool, anonymous: bool) -> Result:
    context, campaign = draft.context, draft.campaign
    untouched = _copier(campaign)
    try:
        draft.read(call)
        try:
            command = calls.run(draft, call, addressed=addressed, anonymous=anonymous)
            if draft.spoilers:
                _refuse_covered_names(draft, untouched(), call)
            if not command:
                return Result(None, campaign)
            if not draft.took_file:
                _say_that_the_file_is_dropped(draft)
            if draft.reads_until:
                return Result(
                    True, untouched(), compose(draft), command.name, effects=draft.effects
                )
            # No rule may stand in the way of a command that turns a rule off.
            if draft.campaign.id and command.name != "rules off":
                draft.rules.hook.after(step=draft)
            result = _conclude(draft, call)
        except (Refusal, Ask) as stop:
            return _stopped(type(draft)(context, untouched()), stop, call)
        result.command = command.name
        return result
    except BaseException as error:
        result = _failed(context, untouched(), error)
        result.replies.here = Reply(apology(error, result.rule))
        return result


def _say_that_the_file_is_dropped(draft: Draft) -> None:
    if draft.context.attached:
        draft.answer(phrase("attached.unused"))


def _refuse_covered_names(draft: Draft, before: Campaign, call: Call) -> None:
    """A name is shown in buttons and typed in commands, where it could not stay covered."""
    for name in _names_in(draft.campaign) - _names_in(before):
        if name not in masked(call.formatted) and covered(name, draft.spoilers) != name:
            raise Refusal("limit.covered_name")


def _names_in(campaign: Campaign) -> set[str]:
    place = campaign.sanctuary.name if campaign.sanctuary else ""
    return {campaign.title, place, *(survivor.name for survivor in campaign.survivors)}


def _command_name(context: StepContext, campaign: Campaign, call: Call) -> str:
    try:
        found = calls.find(context.registry.rulebook(campaign.rules), call, addressed=False)
    except Refusal:
        return ""
    return found[0].name if found else ""


def hear(context: StepContext, campaign: Campaign, text: Text) -> Result:
    """Lets the rules hear talk. If it changes the game, as a vote does, it counts as a command."""

    def listen(draft: Draft) -> None:
        # A rule that repeats the talk repeats its writer's own words, spoilers and all.
        draft.typed, draft.spoilers = plain(text), spoilers_in(text)
        draft.rules.hook.talk(step=draft, text=text)

    result = run_quietly(context, campaign, listen)
    result.accepted = True if result.undo_point else None
    return result


def revise(context: StepContext, campaign: Campaign, text: Text | None) -> Result:
    """Tells the rules that the message at `context.source` was edited, or with None deleted."""
    return run_quietly(
        context, campaign, lambda draft: draft.rules.hook.edited(step=draft, text=text)
    )


def fire(context: StepContext, campaign: Campaign, timer: str) -> Result:
    """The timer is used up even if a rule fails, or it would fail again at once."""
    waiting, ran_out = snapshot(campaign), _use_up(campaign, timer)
    draft, untouched = Draft(context, campaign), _copier(campaign)
    try:
        try:
            draft.rules.hook.deadline(step=draft, timer=timer)
            draft.rules.hook.after(step=draft)
            result = _conclude(draft, None)
        except (Refusal, Ask) as stop:
            return _postponed(Draft(context, untouched()), stop, timer, ran_out)
    except BaseException as error:
        result = _failed(context, untouched(), error)
        result.replies.table = Reply(apology(error, result.rule))
        return result
    if result.undo_point:
        # Undoing the step brings its timer back.
        result.undo_point.before = waiting
    return result


def skip(campaign: Campaign, timer: str) -> Result:
    """Uses a timer up, and calls no rule."""
    _use_up(campaign, timer)
    return Result(False, campaign, Replies(table=Reply(phrase("fault.deadline_set_aside"))))


def _use_up(campaign: Campaign, timer: str) -> Timer | None:
    if timer == CLOCK_TIMER:
        campaign.countdown.start_afresh()
    return campaign.timers.pop(timer, None)


def _copier(campaign: Campaign) -> Callable[[], Campaign]:
    """The function that it returns makes a copy of the campaign as it is now."""
    saved = msgspec.json.encode(campaign)
    return lambda: msgspec.json.decode(saved, type=Campaign)


def run_quietly(context: StepContext, campaign: Campaign, act: Callable[[Draft], object]) -> Result:
    """Nobody waits for an answer, so a refusal or a fault is not told in the room."""
    draft, untouched = Draft(context, campaign), _copier(campaign)
    try:
        act(draft)
        draft.rules.hook.after(step=draft)
        result = _conclude(draft, None)
    except (Refusal, Ask):
        return Result(None, untouched())
    except BaseException as error:
        result = _failed(context, untouched(), error)
    result.accepted = None
    return result


def _conclude(draft: Draft, call: Call | None) -> Result:
    del draft.effects.files[MOST_FILES:]
    with _blaming_the_plugin(draft):
        require_sound(draft.settle())
    note_who_is_out(draft.campaign, draft.context.number)
    entries = recording.entries(draft)
    outcomes = [getattr(each.event, "outcome", None) for each in draft.emissions]
    result = Result(
        accepted=True,
        campaign=draft.campaign,
        replies=compose(draft),
        entries=entries,
        rewritten=recording.rewritten(draft),
        undo_point=recording.undo_point(draft, call, entries) if draft.undoable else None,
        corrections=draft.corrections,
        effects=draft.effects,
        outcome=next((each for each in reversed(outcomes) if isinstance(each, Outcome)), None),
    )
    with _blaming_the_plugin(draft):
        read_back(result.entries + result.rewritten, list[Entry])
        read_back(result.replies, Replies)
        for event in (each.event for each in draft.emissions if each.event and each.report):
            read_back(event, type(event))
    return result


@contextmanager
def _blaming_the_plugin(draft: Draft) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        # The rule at fault is known only if just one plugin is on.
        before = msgspec.json.decode(draft.before, type=Campaign)
        registry = draft.context.registry
        suspects = [n for n in registry.rulebook(before.rules).names if n in registry.foreign]
        raise BrokenRule(suspects[0] if len(suspects) == 1 else None) from error


def _stopped(draft: Draft, stop: Refusal | Ask, call: Call) -> Result:
    draft.read(call)
    if isinstance(stop, Unclear):
        stop.offering(*_readings(draft, stop, call))
    draft.answer(stop.words, stop.choices)
    # A choice brings no file along, but a yes in private runs the message itself again.
    if isinstance(stop, Ask) and not (isinstance(stop, NeedsConfirming) and draft.context.direct):
        _say_that_the_file_is_dropped(draft)
    sender = draft.player.id if draft.player else 0
    for choice in stop.choices if draft.context.linked else ():
        # A refusal stays in its room, and the person who must decide may be in another.
        if choice.owner and not choice.secret and choice.owner.id != sender:
            draft.answer(stop.words, [choice], to=only(choice.owner))
    replies = compose(draft, refused=isinstance(stop, Refusal))
    assert replies.here
    if isinstance(stop, Ask):
        replies.here.completes = stop.completes
    if isinstance(stop, NeedsConfirming) and draft.sender:
        owner = draft.sender.account
        label, arguments = draft.checked(stop.yes), draft.checked(call.text)
        yes = Option(label, f"/{call.name}", owner, arguments=arguments, danger=True)
        no = Option(phrase("offer.no"), "/status", owner)
        replies.here.offers = [Offer([yes, no], confirms=True)]
    if isinstance(stop, Refusal):
        return Result(False, draft.campaign, replies, refusal=stop.words.key)
    return Result(True, draft.campaign, replies, asked=True)


def _readings(draft: Draft, unclear: Unclear, call: Call) -> Iterator[Choice]:
    """The sender's own line, mended in each way."""
    start = call.text.rfind(unclear.ending) if unclear.ending else 0
    for label, ending in unclear.readings if start >= 0 else ():
        arguments = joined([call.text[:start], ending], "")
        yield Choice(label, f"/{call.name}", draft.player, arguments=arguments)


def _postponed(draft: Draft, stop: Refusal | Ask, name: str, timer: Timer | None) -> Result:
    """A refused deadline comes again after the same time. The table is told why, but only once."""
    result = Result(False, draft.campaign)
    if timer:
        length = max(timer.length, _SOONEST_RETRY)
        draft.campaign.timers[name] = Timer(draft.now + length, length, timer.lasting, refused=True)
    if not (timer and timer.refused):
        result.replies.table = Reply(draft.checked(stop.words))
    return result


def _failed(context: StepContext, untouched: Campaign, error: BaseException) -> Result:
    if isinstance(error, KeyboardInterrupt | Interrupted):
        raise error
    rule = culprit(context.registry, error, untouched.rules)
    return Result(False, untouched, error=error, rule=rule)


def culprit(registry: Registry, error: BaseException, rules: Sequence[str]) -> str:
    """The rule to blame, or else the empty string."""
    return (error.rule if isinstance(error, BrokenRule) else registry.culprit(error, rules)) or ""


def apology(error: BaseException, rule: str) -> Words:
    """It calls no hook, since a hook may be what failed."""
    if not rule:
        return phrase("fault.bot")
    was_slow = isinstance(error, TooSlow) or isinstance(error.__cause__, TooSlow)
    return phrase("fault.too_slow" if was_slow else "fault.rule", rule=rule_term(rule))
