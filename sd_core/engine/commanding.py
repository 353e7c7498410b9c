"""Finds the command that a call means, and decides whether its sender may use it now."""

from difflib import get_close_matches

from sd_core.api import Call, Choice, Command, Phase, Reader, Refusal, Use, When, Who, phrase
from sd_core.engine.draft import Draft
from sd_core.engine.rulebook import Rulebook
from sd_core.engine.scene import Scene
from sd_core.spelling import read_number
from sd_core.text import LONGEST_MESSAGE


def find(rules: Rulebook, call: Call, *, addressed: bool) -> tuple[Command, str] | None:
    """The command and its text. None if it is some other bot's, as far as one can tell."""
    command, rule = rules.resting_commands.get(call.name, (rules.commands.get(call.name), ""))
    if not command:
        guess = _near_miss(rules, call.name)
        if guess or addressed:
            key = "command.near_miss" if guess else "command.unknown"
            raise Refusal(key, typed=call.name[:30], guess=guess or "")
        return None
    if len(call.name) + len(call.text) + 2 > LONGEST_MESSAGE:
        raise Refusal("limit.message", most=f"{LONGEST_MESSAGE:,}")
    text = call.text
    if command.name in rules.extended and (extension := _extension(rules, command, text)):
        command, rule, text = extension
    elif call.colon and "MODIFIERS" in command.usage:
        text = f": {text}"
    if rule:
        switch = Choice(phrase("rules.turn_on", rule=rule), f"/rules on {rule}")
        raise Refusal("rules.command_is_off", command=command.name, rule=rule).offering(switch)
    if not command.usage and read_number(text) is not None:
        raise Refusal("command.no_number", command=command.name)
    return command, text


def _extension(rules: Rulebook, command: Command, text: str) -> tuple[Command, str, str] | None:
    """The command that the text's first word makes of this one, its rule if off, and its text."""
    reader = Reader(text[:100])
    word = reader.take()
    longer = f"{command.name} {word.key}"
    extension, rule = rules.resting_commands.get(longer, (rules.commands.get(longer), ""))
    if not extension or (reader and not extension.usage):
        return None
    return extension, rule, text[word.start + len(word.typed) :].lstrip(" ,:").strip()


def _near_miss(rules: Rulebook, name: str) -> str | None:
    known = [word for word in (*rules.commands, *rules.resting_commands) if " " not in word]
    alike = [word for word in known if abs(len(word) - len(name)) <= 1 and len(word) > 2]
    swapped = [word for word in alike if sorted(word) == sorted(name)]
    return next(iter(swapped or get_close_matches(name[:40], alike, n=1, cutoff=0.75)), None)


def authorise(step: Draft[Scene], command: Command) -> None:
    if command.private not in (None, step.private):
        raise Refusal("where.room" if step.private else "where.private", command=command.name)
    _check_when(step, command.when)
    check_who(step, command.who, command.name)
    if command.when is When.SESSION and not step.campaign.in_session:
        begin = Choice(phrase("panel.begin"), "/begin")
        raise Refusal("when.no_session").offering(begin)


def check_who(step: Draft[Scene], who: Who, name: str) -> None:
    if who is Who.ANYONE or step.is_zm or (who is Who.ZM_OR_ADMIN and step.scene.admin):
        return
    if who is not Who.PLAYER:
        raise Refusal(f"who.{who}", command=name, zm=step.campaign.zombie_master)
    if not step.player:
        join = Choice(phrase("panel.join"), "/join", use=Use.EACH)
        raise Refusal("who.no_survivor").offering(join)


def require_unfinished(step: Draft[Scene]) -> None:
    _check_when(step, When.UNFINISHED)


def _check_when(step: Draft[Scene], when: When) -> None:
    if when is When.ALWAYS:
        return
    if not step.campaign.id:
        raise _start_anew(step, "when.no_campaign_dm" if step.private else "when.no_campaign")
    if when is not When.CAMPAIGN and step.campaign.phase is Phase.OVER:
        raise _start_anew(step, "when.over")


def _start_anew(step: Draft[Scene], why: str) -> Refusal:
    refusal = Refusal(why)
    return refusal if step.private else refusal.offering(Choice(phrase("new.offer"), "/new"))
