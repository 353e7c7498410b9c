"""`/fix`: corrections, each of them announced."""

import re
from collections.abc import Iterator

from sd_core.api import (
    HELPLESS,
    MOST_FEAR,
    TABLE,
    Ask,
    Choice,
    Counter,
    CounterChanged,
    Form,
    Reader,
    Refusal,
    Step,
    Survivor,
    Who,
    Words,
    command,
    joined,
    lines,
    named,
    phrase,
    term,
    try_the_walls,
)
from sd_core.api.model import MOST_RANKS
from sd_core.api.moves.survival import latest_living
from sd_core.api.moves.truths import shown
from sd_core.api.reading.gender import is_feminine, type_of
from sd_core.api.reading.names import Unclear
from sd_core.api.words import to_type
from sd_core.rules.counters.showing import counters_in
from sd_core.rules.survivors.joining import claim_name, read_type, type_choices, type_names
from sd_core.rules.writing.prose import is_covered
from sd_core.text.spelling import bare, fold, read_number

# The number is read from the end, since a name may end in one too: "Ann 2".
_NAME_AND_NUMBER = re.compile(r"(.*?)(?:^|[\s:=,]|(?=\+))((?:[+-] ?)?\d[^\s:=]*)[\s.!]*")
_LONGEST_FIX = 200
_LAST_DAY = 9999


@command("fix", "WHAT VALUE", examples=["/fix"])
def fix(step: Step, text: str) -> None:
    kinds = [each for name, each in step.rules.commands.items() if name.startswith("fix ")]
    counters = {counter.name: counter for counter in counters_in(step)}
    usage = lines(
        *(to_type(f"/{each.name} {each.usage}") for each in kinds),
        *(to_type(f"/fix {c.name} {'NAME N' if c.each else 'N'}") for c in counters.values()),
    )
    if reader := Reader(text):
        word = reader.peek()
        if counter := counters.get(Form.word(step.vocabulary.english("counter", word.key))):
            _fix_counter(step, counter, text[word.start + len(word.typed) :].lstrip(" ,:"))
            return
        if readings := list(_name_first(step, reader)):
            usage = lines(*(joined([to_type("/fix"), line], " ") for _, line in readings))
        raise Unclear("fix.unknown", typed=word.typed[:30], usage=usage).reading("", readings)
    campaign = step.campaign
    subjects = {
        "fix security": campaign.sanctuary,
        "fix truth": campaign.truths,
        "fix background": step.player and step.player.active,
    }
    choices = [
        Choice(term("fix", each.name[4:], capital=True), f"/{each.name}", step.player)
        for each in kinds
        if subjects.get(each.name, True) and (step.is_zm or each.who is not Who.ZM)
    ]
    for counter in counters.values() if step.is_zm else ():
        choices.append(Choice(counter.label, f"/fix {counter.name}", step.player))
    raise Ask(lines(phrase("fix.what"), usage), choices)


def _fix_counter(step: Step, counter: Counter, text: str) -> None:
    campaign, what, label = step.campaign, counter.name, counter.label
    if not step.is_zm:
        key = "who.zm" if campaign.has_zm else "who.no_zm"
        raise Refusal(key, command=f"fix {what}", zm=campaign.zombie_master)
    survivor = None
    if counter.each:
        survivor, text = _name_and_number(step, text, f"/fix {what}")
        what, label = f"{what} {survivor.name}", joined([named(survivor), label], ": ")
    old = counter.value(campaign, survivor)
    new = new_value(step, text, what, old, counter.least, counter.most)
    if _tell_of_fix(step, label, old, new):
        counter.put(campaign, survivor, new)
        step.emit(CounterChanged(counter.name, survivor.id if survivor else None), None, to=TABLE)


def _name_first(step: Step, reader: Reader) -> Iterator[tuple[Words, Words]]:
    """`/fix Rex's fear to 3` is `/fix fear Rex to 3`."""
    for word in reader.words[1:4]:
        name = step.vocabulary.english("command", f"fix {word.key}")
        if name in step.rules.commands:
            value = reader.text[word.start + len(word.typed) :]
            for each in step.names.anywhere_in(reader.text[: word.start]):
                label = joined([term("fix", name[4:], capital=True), named(each)], ": ")
                yield label, joined([name[4:], " ", named(each), value], "")


@command("fix clock", "N", who=Who.ZM, examples=["/fix clock 3", "/fix clock +1"])
def fix_clock(step: Step, text: str) -> None:
    old = step.campaign.clock
    step.campaign.clock = new_value(step, text, "clock", old)
    if _tell_of_fix(step, phrase("fix.clock"), old, step.campaign.clock):
        try_the_walls(step)


@command("fix supplies", "N", who=Who.ZM, examples=["/fix supplies -1"])
def fix_supplies(step: Step, text: str) -> None:
    old = step.campaign.supplies
    step.campaign.supplies = new_value(step, text, "supplies", old)
    _tell_of_fix(step, phrase("fix.supplies"), old, step.campaign.supplies)


@command("fix security", "N", who=Who.ZM, examples=["/fix security 5"])
def fix_security(step: Step, text: str) -> None:
    if not (sanctuary := step.campaign.sanctuary):
        raise Refusal("shelter.none")
    old = sanctuary.security
    sanctuary.security = new_value(step, text, "security", old)
    if _tell_of_fix(step, phrase("fix.security"), old, sanctuary.security):
        try_the_walls(step)


@command("fix day", "N", who=Who.ZM, examples=["/fix day 92"])
def fix_day(step: Step, text: str) -> None:
    old = step.campaign.day
    step.campaign.day = new_value(step, text, "day", old, 1, _LAST_DAY)
    _tell_of_fix(step, phrase("numbers.day"), old, step.campaign.day)


@command("fix fear", "NAME N", who=Who.ZM, examples=["/fix fear Nadia 2"])
def fix_fear(step: Step, text: str) -> None:
    survivor, number = _name_and_number(step, text, "/fix fear")
    old = survivor.fear
    survivor.fear = new_value(step, number, f"fear {survivor.name}", old, 1, MOST_FEAR)
    _tell_of_fix(step, phrase("fix.fear", name=survivor), old, survivor.fear)


@command("fix name", "NAME NEW NAME", examples=["/fix name Rex: Rex Calloway"])
def fix_name(step: Step, text: str) -> None:
    survivor, value = _name_and_value(step, text, "/fix name")
    if not value:
        raise Ask(phrase("fix.new_name", name=survivor), completes=f"/fix name {survivor.name}:")
    old, survivor.name = survivor.name, claim_name(step, value, survivor)
    if old != survivor.name:
        survivor.first_name = survivor.first_name or old
    _tell_of_fix(step, phrase("fix.name"), old, survivor.name)


@command("fix type", "NAME TYPE", examples=["/fix type Rex sneaky"])
def fix_type(step: Step, text: str) -> None:
    survivor, value = _name_and_value(step, text, "/fix type")
    if not value:
        choices = type_choices(step, f"/fix type {survivor.name}:")
        raise Ask(phrase("fix.new_type", name=survivor), choices)
    if not (kind := read_type(step, value)):
        raise Refusal("fix.no_type", typed=value[:30], types=type_names(step))
    before = type_of(survivor, labelled=True)
    old, survivor.type = survivor.type, kind.name
    survivor.feminine = is_feminine(step.vocabulary, value, kind.name)
    owner = step.campaign.owner(survivor)
    playing = step.campaign.find_survivor(owner.active)
    if HELPLESS in (old, kind.name) and playing and playing.alive and playing.type == HELPLESS:
        owner.active = latest_living(step.campaign, owner)
    _tell_of_fix(step, phrase("fix.type", name=survivor), before, type_of(survivor, labelled=True))


@command(
    "fix truth",
    "N TEXT|none",
    who=Who.ZM,
    examples=["/fix truth 1 June can set a finger", "/fix truth 1 none"],
)
def fix_truth(step: Step, text: str) -> None:
    truths, reader = step.campaign.truths, Reader(text)
    if not reader:
        choices = [
            Choice(f"{t.number}. {t.text}", f"/fix truth {t.number}", step.player) for t in truths
        ]
        raise Ask(phrase("fix.which_truth" if truths else "diary.no_truths"), choices)
    typed = reader.take().typed
    number = read_number(typed.lstrip("#"))
    if not (truth := next((each for each in truths if each.number == number), None)):
        raise Refusal("risk.no_truth", number=typed[:20])
    if not (value := reader.prose()):
        raise Ask(phrase("fix.new_truth", text=truth.text), completes=f"/fix truth {truth.number}")
    if step.vocabulary.means(value, "none"):
        step.skip_undo()
        step.erase_truth(truth)
        step.answer(phrase("fix.truth_erased", number=truth.number), to=TABLE)
    else:
        old, truth.text = shown(truth), value
        truth.spoiler = is_covered(step.as_typed(value))
        _tell_of_fix(step, phrase("fix.truth", number=truth.number), old, shown(truth))


def _name_and_number(step: Step, text: str, line: str) -> tuple[Survivor, str]:
    found = _NAME_AND_NUMBER.fullmatch(fold(text)) if len(text) < _LONGEST_FIX else None
    name, number = found.groups() if found else (text, "")
    if not Reader(name) and not step.replied_to:
        choices = [
            Choice(each.name, f"{line} {each.name}: {number}".strip(), step.player)
            for each in step.campaign.living()
        ]
        raise Ask(phrase("names.which" if choices else "names.nobody", line=line), choices)
    survivor, rest = step.survivor_and_value(name, line, ())
    number = number if not bare(rest) or step.vocabulary.means(rest, "to") else f"{rest} {number}"
    return survivor, number


def _name_and_value(step: Step, text: str, line: str) -> tuple[Survivor, str]:
    """Reads `NAME VALUE`, for the ZM or for an owner whose survivor has yet to roll."""
    own = [s for s in step.campaign.survivors if s.in_play and (step.is_zm or step.owns(s))]
    names_nobody = text and ":" not in text and not step.names.anywhere_in(text)
    if names_nobody and len(own) == 1 and not (step.is_zm or step.given):
        text = f"{own[0].name}: {text}"
    survivor, value = step.survivor_and_value(text, line, own)
    if not step.is_zm and not step.owns(survivor):
        raise Refusal("who.not_yours", name=survivor)
    if not step.is_zm and survivor.has_rolled:
        raise Refusal("fix.has_rolled", name=survivor)
    return survivor, value


def new_value(
    step: Step, text: str, what: str, old: int, least: int = 0, most: int = MOST_RANKS
) -> int:
    """`N` sets, and `+N` and `-N` shift."""
    first, _, rest = fold(text).partition(" ")
    typed = (
        rest if step.vocabulary.means(first, "to") else re.sub(r"^(?:to|[:=]) ?", "", fold(text))
    )
    if not typed:
        choices = [Choice(shift, f"/fix {what} {shift}", step.player) for shift in ("+1", "-1")]
        raise Ask(phrase("fix.to_what", what=what, now=old), choices)
    number = read_number(typed)
    if number is None:
        raise Refusal("fix.not_a_number", typed=typed[:20], what=what, least=least, most=most)
    new = old + number if typed[0] in "+-" else number
    if not least <= new <= most:
        raise Refusal("fix.out_of_range", new=new, what=what, least=least, most=most)
    return new


def _tell_of_fix(step: Step, what: Words, old: int | Words, new: int | Words) -> bool:
    if old == new:
        step.answer(phrase("fix.already", what=what, new=new))
    else:
        step.announce(phrase("fix.fixed", what=what, old=old, new=new), to=TABLE, aside=True)
    return old != new
