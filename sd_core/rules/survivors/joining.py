"""Making survivors: `/join` and `/npc`."""

from difflib import get_close_matches
from itertools import count, groupby

from msgspec import structs

from sd_core.api import (
    HELPLESS,
    TABLE,
    Ask,
    Choice,
    Joined,
    Phase,
    Player,
    Reader,
    Refusal,
    Report,
    Step,
    Survivor,
    SurvivorType,
    Use,
    Who,
    Words,
    command,
    joined,
    lines,
    make_room_in_play,
    named,
    phrase,
    term,
    tidy_name,
)
from sd_core.api.moves.survival import latest_living
from sd_core.api.reading.gender import is_feminine, type_of
from sd_core.api.reading.names import Unclear
from sd_core.api.reading.reader import LONGEST_NAME, Word, name_key
from sd_core.api.settings import SURVIVORS_EACH
from sd_core.api.words import type_name
from sd_core.rules.survivors.sheet_form import Sheet, read_sheets, refuse_commands
from sd_core.rules.survivors.sheets import take_portrait
from sd_core.rules.survivors.veterans import background_of
from sd_core.text.spelling import fold

_LONGEST_LINE = 500
"""A type and a name never need more, and reading a long text word by word is slow."""
_MOST_NAMES = 3
TYPES = (
    SurvivorType("clever", phrase("types.clever"), aliases=("smart",)),
    SurvivorType("dangerous", phrase("types.dangerous")),
    SurvivorType("fast", phrase("types.fast")),
    SurvivorType("sneaky", phrase("types.sneaky")),
    SurvivorType("strong", phrase("types.strong")),
    SurvivorType(HELPLESS, phrase("types.helpless"), dice=0),
)


@command(
    "join",
    "TYPE [NAME]",
    who=Who.ANYONE,
    prose=True,
    acts=False,
    examples=["/join fast Dot Reyes", "/join Wes, clever"],
)
def join(step: Step, text: str) -> None:
    assert step.sender
    player = step.campaign.enrol(step.sender)
    if sheets := read_sheets(step, text):
        for sheet in sheets:
            survivor = _join_by_sheet(step, player, sheet)
        if not sheets[1:]:
            take_portrait(step, survivor.id, named(survivor))
        return
    for line in text.splitlines():
        refuse_commands(step, line)
    kind, name = _type_and_name(step, text, "/join")
    survivor = _make(step, player, kind, name or _free_name(step, player.name), typed=text)
    take_portrait(step, survivor.id, named(survivor))
    if not name:
        rename = Choice(phrase("join.rename"), "/fix name", player, arguments=survivor)
        step.answer("", [rename])


def is_a_new_sheet(step: Step, text: str) -> bool:
    """Whether talk lacks only its `/join`. The ZM's sheets are examples, or those of NPCs."""
    try:
        sheets = [] if step.is_zm or step.campaign.phase is Phase.OVER else read_sheets(step, text)
    except Refusal:
        return False
    return any(_type_on(step, each) and not _holder(step, each.name) for each in sheets)


def _type_on(step: Step, sheet: Sheet) -> SurvivorType | None:
    kinds = [kind for word in Reader(sheet.archetype).words if (kind := _type(step, word.key))]
    return kinds[0] if len(kinds) == 1 else read_type(step, sheet.archetype)


def _join_by_sheet(step: Step, player: Player, sheet: Sheet) -> Survivor:
    if not (kind := _type_on(step, sheet)):
        if guess := guess_type(step, sheet.archetype):
            raise Refusal("sheet.near_type", line=sheet.archetype_line, type=type_name(guess))
        raise Refusal("sheet.bad_type", line=sheet.archetype_line, types=type_names(step))
    survivor = _make(step, player, kind, sheet.name, sheet.background, typed=sheet.archetype)
    if sheet.fear not in (None, survivor.fear):
        step.answer(phrase("sheet.fear_starts", name=survivor, fear=survivor.fear))
    return survivor


@command("npc", "TYPE NAME", who=Who.ZM, examples=["/npc helpless Old Tom"])
def npc(step: Step, text: str) -> None:
    kind, name = _type_and_name(step, text, "/npc")
    if not name:
        raise Ask(phrase("join.npc_name", type=type_name(kind.name)), completes=f"/npc {kind.name}")
    survivor = _make(step, None, kind, name, typed=text)
    take_portrait(step, survivor.id, named(survivor))


def type_choices(step: Step, line: str = "/join") -> list[Choice]:
    return [
        Choice(type_name(kind.name), f"{line} {kind.name}", use=Use.EACH) for kind in _types(step)
    ]


def type_names(step: Step) -> Words:
    return joined((term("type", kind.name) for kind in _types(step)), ", ")


def read_type(step: Step, text: str) -> SurvivorType | None:
    """`Fast`, `fast survivor` or `The Fast Survivor`."""
    means, keys = step.vocabulary.means, (word.key for word in Reader(text).words)
    return _type(step, " ".join(k for k in keys if not (means(k, "the") or means(k, "survivor"))))


def _type(step: Step, word: str) -> SurvivorType | None:
    return step.rules.types.get(step.vocabulary.english("type", word))


def guess_type(step: Step, text: str) -> str | None:
    """The type that these words misspell."""
    known = [*step.vocabulary.meanings.get("type", ()), *step.rules.types]
    guesses = (
        guess
        for word in Reader(text[:100]).words
        for guess in get_close_matches(word.key, known, n=1, cutoff=0.72)
    )
    return next((kind.name for guess in guesses if (kind := _type(step, guess))), None)


def claim_name(step: Step, text: str, holder: Survivor | None = None) -> str:
    """A name that nobody but `holder` has had in this campaign."""
    name = tidy_name(text)
    if not name_key(name):
        raise Refusal("join.no_name")
    if (taken := _holder(step, name)) and taken is not holder:
        raise Refusal("join.name_taken", name=taken)
    return name


def _types(step: Step) -> list[SurvivorType]:
    return [kind for word, kind in step.rules.types.items() if word == kind.name]


def _type_and_name(step: Step, text: str, line: str) -> tuple[SurvivorType, str]:
    if len(text) > _LONGEST_LINE:
        raise Refusal("limit.name", most=LONGEST_NAME, length=len(text))
    words = Reader(text).words
    if not words:
        about = (phrase("join.type", type=type_name(t.name), about=t.about) for t in _types(step))
        raise Ask(lines(phrase("join.which_type", line=line), *about), type_choices(step, line))
    told = (word.typed for word in words if not step.vocabulary.means(word.key, "introducing"))
    is_bare = not any(word.typed.istitle() and len(word.key) > 1 for word in words)
    if kind := read_type(step, " ".join(told) if is_bare else text):
        return kind, ""
    if '"' not in fold(text):
        _ask_about_a_sentence(step, text, line)
    means = step.vocabulary.means
    head = 2 if words[1:] and means(words[1].key, "survivor") else 1
    tail = len(words) - (2 if words[1:] and means(words[-1].key, "survivor") else 1)
    first, last = _type(step, words[0].key), _type(step, words[tail].key)
    if first and last and not words[tail].gap:
        if words[0].typed.istitle() and words[tail].typed.islower():
            one, other = term("type", first.name), term("type", last.name)
            raise Refusal("join.two_types", line=line, first=one, last=other)
        last = None
    if last:
        while tail > 1 and means(words[tail - 1].key, "the"):
            tail -= 1
        return last, tidy_name(text[: words[tail].start])
    if first:
        return first, tidy_name(text[words[head - 1].start + len(words[head - 1].typed) :])
    raise _no_type(step, text, line)


def _ask_about_a_sentence(step: Step, text: str, line: str) -> None:
    """In `I am Nina and I am fast`, any run of other words may be the name, if none is quoted."""
    words, means = Reader(text).words, step.vocabulary.means
    types = [word for word in words if _type(step, word.key)]
    cues = [w for w in words if means(w.key, "introducing") and (w.typed.islower() or not w.start)]
    if len(types) != 1 or (not cues and types[0] in (words[0], words[-1])):
        return
    if not cues and any(means(word.key, "survivor") for word in words):
        return

    def is_name(word: Word) -> bool:
        is_small = any(means(word.key, each) for each in ("introducing", "the", "and", "survivor"))
        return not (is_small or word in types)

    runs = [" ".join(w.typed for w in run) for named, run in groupby(words, is_name) if named]
    whole = [" ".join(word.typed for word in words if word not in types)]
    names = sorted(runs, key=str.islower)[:_MOST_NAMES] + whole * (len(whole[0]) <= LONGEST_NAME)
    # The type stays as it was typed, since it may be feminine.
    readings = ((name, f'{types[0].typed} "{name}"') for name in dict.fromkeys(names))
    raise Unclear("join.which_name").reading("", readings)


def _no_type(step: Step, text: str, line: str) -> Refusal:
    words = Reader(text).words
    for word in (words[0], words[-1]):
        if guess := guess_type(step, word.typed):
            name = tidy_name(text[: word.start] + text[word.start + len(word.typed) :])
            meant = joined([term("type", guess), name], " ")
            choice = Choice(type_name(guess), f"{line} {guess}", arguments=name)
            refusal = Refusal("join.near_type", typed=word.typed[:30], line=line, meant=meant)
            return refusal.offering(choice)
    # In `medic Doc`, the word with no capital was meant as a type.
    is_trade = words[1:] and words[0].typed.islower() and words[1].typed.istitle()
    name = tidy_name(text[words[1].start if is_trade else 0 :][:LONGEST_NAME])
    assert step.sender
    owner = step.campaign.enrol(step.sender)
    choices = (structs.replace(c, owner=owner, arguments=name) for c in type_choices(step, line))
    refusal = Refusal("join.no_type", name=name, types=type_names(step), line=line)
    return refusal.offering(*choices)


def _holder(step: Step, name: str) -> Survivor | None:
    key = name_key(name)
    return next((s for s in step.campaign.survivors if name_key(s.name) == key), None)


def _free_name(step: Step, display_name: str) -> str:
    name = tidy_name(display_name[: LONGEST_NAME - 5])
    name = name if name_key(name) else step.wording("join.nameless")
    numbered = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(each for each in numbered if not _holder(step, each))


def _make(
    step: Step,
    player: Player | None,
    kind: SurvivorType,
    name: str,
    journal: str = "",
    *,
    typed: str,
) -> Survivor:
    campaign = step.campaign
    if player:
        own = [survivor for survivor in campaign.living() if survivor.player == player.id]
        if len(own) >= (most := step.setting(SURVIVORS_EACH)):
            names = joined(map(named, own), ", ")
            rename = (
                Choice(phrase("join.rename"), "/fix name", player, arguments=f"{s.name}: {name}")
                for s in own
                if s.type == kind.name and not s.has_rolled
            )
            raise Refusal("join.enough", most=most, names=names).offering(*rename)
    make_room_in_play(campaign)
    survivor = Survivor(
        id=campaign.next_survivor_id(),
        name=claim_name(step, name),
        type=kind.name,
        player=player.id if player else None,
        feminine=is_feminine(step.vocabulary, typed, kind.name),
    )
    campaign.survivors.append(survivor)
    owner = campaign.owner(survivor)
    playing = campaign.survivor(owner.active) if owner.active else None
    # A new NPC does not take the place of the ZM's own survivor.
    if player or not (playing and playing.player and playing.in_play):
        is_able = playing and playing.alive and playing.type != HELPLESS
        if not (is_able and kind.name == HELPLESS):
            owner.active = latest_living(campaign, owner)
    result = phrase(
        "join.joined" if player else "join.npc",
        name=survivor,
        type=type_of(survivor, labelled=True),
        player=owner,
    )
    report = Report(
        result,
        kind.about,
        "" if campaign.in_session else step.for_zm("join.next"),
    )
    if player and not journal:
        journal = background_of(step, player, survivor.name)
    step.emit(Joined(survivor.id, journal), report, to=TABLE)
    return survivor
