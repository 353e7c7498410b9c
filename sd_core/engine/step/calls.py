"""Finds the command that a call means, checks that its sender may use it now, and runs it."""

from abc import abstractmethod
from functools import partial

from msgspec import structs
from msgspec.structs import replace

from sd_core.api import (
    Ask,
    Call,
    Choice,
    Command,
    Phase,
    Player,
    Reader,
    Refusal,
    Step,
    Survivor,
    Use,
    When,
    Who,
    phrase,
)
from sd_core.api.commands import Which
from sd_core.api.moves.survival import begin_choice
from sd_core.api.reading.acting import as_label, colon_label, labelled, take_label
from sd_core.api.reading.asides import story_in
from sd_core.api.reading.vocabulary import ENGLISH_WORDS, Vocabulary
from sd_core.api.words import as_words, clipped, rule_term
from sd_core.engine.installed.rulebook import Rulebook
from sd_core.engine.step.access import shut_out
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.guessing import as_a_deed, line_choice, near_miss, refuse_if_mistyped
from sd_core.text.dice_notation import is_dice_roll
from sd_core.text.spans import LONGEST_MESSAGE, Span, plain
from sd_core.text.spelling import fold, read_number


class EngineStep(Step):
    """A step, with what the engine sees and a plugin does not."""

    context: StepContext
    reads_until = 0
    """After `look_back`, the last step that the sender may read of."""

    @property
    @abstractmethod
    def rules(self) -> Rulebook: ...

    @abstractmethod
    def read(self, call: Call) -> None: ...

    @abstractmethod
    def look_back(self, reader: Player) -> None:
        """From here on the step sees the game as that player last did, and is not stored."""


def run(
    step: EngineStep, call: Call, *, addressed: bool, anonymous: bool = False
) -> Command | None:
    """Returns the command that ran, or None if the call is to be ignored."""
    out = player if (player := step.player) and player.is_out and not step.by_rule else None
    is_ignored = out and not step.private and step.campaign.phase is not Phase.OVER
    if step.sender and not (out or step.by_rule):
        _check_the_name(step, call, addressed=addressed)
    try:
        found = find(step.rules, call, step.vocabulary, addressed=addressed)
    except Refusal:
        if is_ignored:
            return None
        raise
    if not found:
        return None
    command, text = found
    if out and not _is_open_to_outsiders(step, command):
        if is_ignored:
            return None
        if not (command.only_reads and command.only_reads(step, text)):
            raise shut_out(out)
        step.look_back(out)
    if anonymous:
        raise Refusal("who.anonymous")
    if story := _without_asides(step, call, command):
        step.read(call := story)
        command, text = find(step.rules, call, step.vocabulary, addressed=addressed) or found
    _check_reading(step, call, command, text)
    execute(step, command, text)
    return command


def execute(step: EngineStep, command: Command, text: str) -> None:
    authorise(step, command)
    text = without_label(step, command, text)
    try:
        _run_or_hand_over(step, command, text)
    except Ask as question:
        if step.acting and not command.modifiers:
            _keep_the_label(question, f"/{command.name}", step.active())
        raise


def without_label(step: EngineStep, command: Command, text: str) -> str:
    """Reads who acts. Among a risk's modifiers, `as NAME` may stand anywhere, so it stays."""
    is_a_players = command.who in (Who.PLAYER, Who.ANYONE) and command.when is not When.ALWAYS
    if not (text and command.acts and is_a_players):
        return text
    names_someone = command.usage.lstrip("[").startswith(("NAME", "PLAYER"))
    if command.usage == "NAME" and (label := colon_label(step, text)):
        # In `/bite Wes: Nadia` there are two names, and the command takes one.
        names_someone = not step.names.find(Reader(text[label.words :]))
    words = take_label(step, text, by_as=not command.modifiers, by_colon=not names_someone)
    if words != text and not as_label(step, text):
        step.with_label = {words: text}
    return words


def _keep_the_label(question: Ask, line: str, actor: Survivor) -> None:
    """The answer is a command of its own, in which the same survivor must act."""
    if question.completes == line:
        question.completes = f"{line} as {actor.name}:"
    question.choices = tuple(
        replace(each, arguments=labelled(actor, as_words(each.arguments)))
        if each.command == line
        else each
        for each in question.choices
    )


def _run_or_hand_over(step: EngineStep, command: Command, text: str) -> None:
    # No rule may take over the command that turns it off.
    take_over = step.rules.hook.take_over
    if command.name == "rules off" or not take_over(step=step, command=command.name, text=text):
        command.run(step, text)


def _check_the_name(step: EngineStep, call: Call, *, addressed: bool) -> None:
    if (command := step.rules.commands.get(call.name)) and (deed := as_a_deed(step, call)):
        try:
            check_who(step, command.who, command.name, host=command.host)
        except Refusal as refusal:
            raise refusal.offering(line_choice(step, *deed[0])) from None
    if command or call.name in step.rules.disabled_commands:
        return
    if step.player and step.vocabulary.means(call.name, "leave"):
        ways_out = (line_choice(step, name, "") for name in ("away", "retire"))
        raise Refusal("command.leave").offering(*ways_out)
    keyboards = filter(None, (h.keyboard for h in step.context.registry.languages.headers.values()))
    refuse_if_mistyped(step, step.rules, call, keyboards, addressed=addressed)


def _without_asides(step: EngineStep, call: Call, command: Command) -> Call | None:
    """None if it has none. A private word or a safety signal is out of character as a whole."""
    if step.by_rule or command.private or command.which is Which.RUNNING:
        return None
    # In a rule's text, `((` and `[off]` mean something else.
    if command.name == "rules add":
        return None
    story = story_in(call.formatted or (Span(call.text),), step.vocabulary)
    if (text := plain(story).strip()) in ("", call.text):
        return None
    later = tuple(each for each in call.later if each.text in text)
    return structs.replace(call, text=text, formatted=call.formatted and story, later=later)


def _is_open_to_outsiders(step: EngineStep, command: Command) -> bool:
    if command.which is Which.WRITTEN or (step.context.admin and command.who is Who.ZM_OR_ADMIN):
        return True
    if step.private:
        return command.which is Which.NONE
    return command.when is When.ALWAYS and step.campaign.phase is Phase.OVER


def _check_reading(step: EngineStep, call: Call, command: Command, text: str) -> None:
    """Refuses text that its sender seems to have meant as something else."""
    english = partial(step.vocabulary.english, "command")
    later = [c for c in call.later if not c.spaced or english(c.name) in step.rules.commands]
    if later and (not command.prose or _opens(later[0], text)):
        raise Refusal("command.second", command=later[0].name[:30])
    if command.name == "risk" and is_dice_roll(text):
        refusal = Refusal("roll.not_a_risk", dice=clipped(" ".join(text.split()), 60))
        raise refusal.offering(line_choice(step, "roll", text))


def _opens(call: Call, text: str) -> bool:
    """Whether the text starts with that command, so that no prose has begun."""
    return fold(text[:40]).lstrip("/! ").startswith(call.name) and not text[:1].isalnum()


def find(
    rules: Rulebook, call: Call, vocabulary: Vocabulary = ENGLISH_WORDS, *, addressed: bool
) -> tuple[Command, str] | None:
    """The command and its text. None if the call seems to be for another bot."""
    command, rule = rules.disabled_commands.get(call.name, (rules.commands.get(call.name), ""))
    if not command:
        guess = near_miss(rules, vocabulary, call.name)
        if guess or addressed:
            key = "command.near_miss" if guess else "command.unknown"
            raise Refusal(key, typed=call.name[:30], guess=guess or "")
        return None
    if len(call.name) + len(call.text) + 2 > LONGEST_MESSAGE:
        raise Refusal("limit.message", most=LONGEST_MESSAGE)
    text = call.text
    if command.name in rules.extended and (
        extension := _extension(rules, vocabulary, command, text)
    ):
        command, rule, text = extension
    elif call.colon and command.modifiers:
        text = f": {text}"
    if rule:
        switch = Choice(phrase("rules.turn_on", rule=rule_term(rule)), "/rules on", arguments=rule)
        refusal = Refusal("rules.command_is_off", command=command.name, rule=rule_term(rule))
        raise refusal.offering(switch)
    if not command.usage and read_number(text) is not None:
        raise Refusal("command.no_number", command=command.name)
    return command, text


def _extension(
    rules: Rulebook, vocabulary: Vocabulary, command: Command, text: str
) -> tuple[Command, str, str] | None:
    """A two-word command such as `fix gear`, with its rule if that is off, and its text."""
    # In `/rules add[hunger]`, the bracket ends the word.
    reader = Reader(text[:100].replace("[", " [").replace("`", " `"))
    reader.at += vocabulary.means(reader.peek().key, "the")
    word = reader.take()
    longer = vocabulary.english("command", f"{command.name} {word.key}")
    extension, rule = rules.disabled_commands.get(longer, (rules.commands.get(longer), ""))
    if not extension or (reader and not extension.usage):
        return None
    return extension, rule, text[word.start + len(word.typed) :].lstrip(" ,:").strip()


def authorise(step: EngineStep, command: Command) -> None:
    if command.private and not (step.private or step.context.direct):
        raise Refusal("where.private", command=command.name)
    if command.private is False and step.private:
        raise Refusal("where.room", command=command.name)
    check_when(step, command.when)
    if not (command.host and step.is_host):
        check_who(step, command.who, command.name, host=command.host)
    if command.when is When.SESSION and not step.campaign.in_session:
        raise Refusal("when.no_session").offering(begin_choice(step.campaign))


def check_who(step: EngineStep, who: Who, name: str, *, host: bool = False) -> None:
    campaign = step.campaign
    if who is Who.ANYONE or step.is_zm:
        return
    if who is Who.ZM_OR_ADMIN and (step.context.admin or step.is_host):
        return
    if who is Who.PLAYER:
        if not step.player:
            join = Choice(phrase("panel.join"), "/join", use=Use.EACH)
            raise Refusal("who.no_survivor").offering(join)
    elif campaign.has_zm:
        raise Refusal(f"who.{who}", command=name, zm=campaign.zombie_master)
    elif host or who is Who.ZM_OR_ADMIN:
        raise Refusal("who.host", command=name, host=campaign.player(campaign.host))
    else:
        raise Refusal("who.no_zm", command=name)


def check_when(step: EngineStep, when: When) -> None:
    if when is When.ALWAYS:
        return
    if not step.campaign.id:
        why = "when.no_campaign_dm" if step.private else "when.no_campaign"
        raise Refusal(why).offering(*new_choices(step.context))
    if when is not When.CAMPAIGN and step.campaign.phase is Phase.OVER:
        raise Refusal("when.over").offering(*new_choices(step.context))


def new_choices(context: StepContext) -> list[Choice]:
    """The offer to start a game here, if one can be started."""
    if not context.direct:
        return [Choice(phrase("new.offer"), "/new")]
    can_start = context.may_play_solo and not context.has_solo_game
    return [Choice(phrase("new.offer_solo"), "/new")] if can_start else []
