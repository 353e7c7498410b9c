"""Guesses what was meant by a name that is no command's. It only offers, and runs nothing."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches

from sd_core.api import (
    Call,
    Choice,
    Phase,
    Player,
    Reader,
    Refusal,
    Step,
    Who,
    Words,
    brief,
    joined,
)
from sd_core.api.reading.vocabulary import Vocabulary
from sd_core.api.words import formatted, to_type
from sd_core.engine.installed.rulebook import Rulebook
from sd_core.text.dice_notation import is_dice_roll
from sd_core.text.spelling import fold, nearest

_QWERTY = "qwertyuiop[]asdfghjkl;'zxcvbnm,."
"""The keys that a language's `keyboard` lists, in the same order."""
_LONGEST_NAME, _LONGEST_SHOWN = 40, 40


def refuse_if_mistyped(
    step: Step, rules: Rulebook, call: Call, keyboards: Iterable[str], *, addressed: bool
) -> None:
    """The refusal has a choice for each line that may have been meant."""
    meant = (
        _as_a_fix(step, rules, call)
        or list(_from_other_bots(step, rules, call, addressed=addressed))
        or as_a_deed(step, call)
        or _as_dice(step, call)
        or list(_on_another_layout(rules, step.vocabulary, call, keyboards))
        or [(name, _text(call)) for name in [near_miss(rules, step.vocabulary, call.name)] if name]
    )
    if meant:
        refusal = Refusal("command.near_miss", typed=call.name[:30], guess=meant[0][0])
        raise refusal.offering(*(line_choice(step, name, text) for name, text in meant))


def as_a_deed(step: Step, call: Call) -> list[tuple[str, Words]]:
    """`/shoot the lock` from a player is a risk."""
    is_playing = step.player and step.campaign.in_session and not step.is_zm
    if is_playing and step.vocabulary.means(call.word or call.name, "like_risk"):
        return [("risk", _text(call))]
    if not (is_playing and step.vocabulary.means(call.name, "deed")):
        return []
    return [("risk", joined([call.word or call.name, _text(call)], " "))]


def _as_a_fix(step: Step, rules: Rulebook, call: Call) -> list[tuple[str, Words]]:
    """`/clock 3` is `/fix clock 3`, for someone who may send that."""
    fix = rules.commands.get(step.vocabulary.english("command", f"fix {call.name}"))
    may = fix and step.player and (step.is_zm or fix.who is not Who.ZM)
    return [(fix.name, _text(call))] if fix and may and call.text else []


def _as_dice(step: Step, call: Call) -> list[tuple[str, Words]]:
    line = f"{call.name} {call.text}".strip()
    return [("roll", line)] if step.player and is_dice_roll(line) else []


def line_choice(step: Step, name: str, text: Words) -> Choice:
    """Runs that line, for the sender alone, who may not have joined."""
    assert step.sender
    owner = step.player or Player(id=0, account=step.sender.account, name=step.sender.name)
    label = joined([to_type(f"/{name}"), text and brief(text, _LONGEST_SHOWN)], " ")
    return Choice(label, f"/{name}", owner, arguments=text)


def near_miss(rules: Rulebook, vocabulary: Vocabulary, name: str) -> str | None:
    known = [*vocabulary.meanings.get("command", ()), *rules.commands, *rules.disabled_commands]
    alike = [word for word in known if abs(len(word) - len(name)) <= 1 and len(word) > 2]
    alike = [word for word in alike if " " not in word]
    swapped = [word for word in alike if sorted(word) == sorted(name)]
    guesses = swapped or get_close_matches(name[:_LONGEST_NAME], alike, n=1, cutoff=0.75)
    return vocabulary.english("command", guesses[0]) if guesses else None


def nearest_term(step: Step, kind: str, typed: str, known: Collection[str]) -> str | None:
    """In English, though it may be a word of the room's language that came nearest."""
    own = {k: word for k, word in step.vocabulary.meanings.get(kind, {}).items() if word in known}
    guess = nearest(typed, [*own, *known])
    return guess and own.get(guess, guess)


def _text(call: Call) -> Words:
    return formatted(call.formatted) if call.formatted and call.text else call.text


def _from_other_bots(
    step: Step, rules: Rulebook, call: Call, *, addressed: bool
) -> Iterator[tuple[str, Words]]:
    """`words.value.like_NAME` lists them. From a bystander, one may really be for another bot."""
    is_ours = addressed or step.player is not None
    typed = (step.vocabulary.english("type", word.key) for word in Reader(call.text[:100]).words)
    may_join = bool(step.campaign.id) and (
        step.campaign.phase is Phase.SETUP or any(each in rules.types for each in typed)
    )
    lists = (word for word in step.vocabulary.values if word.startswith("like_"))
    names = [w.removeprefix("like_") for w in lists if step.vocabulary.means(call.name, w)]
    fitting = [
        rules.commands[name]
        for name in names
        if name in rules.commands and (is_ours or (name == "join" and may_join))
    ]
    # `/me waves` is something to say, and `/me` alone asks for a sheet.
    for command in sorted(fitting, key=lambda each: (each.prose != bool(call.text), each.name)):
        takes_it = command.usage and (command.prose or not any(each.prose for each in fitting))
        yield command.name, _text(call) if takes_it else ""


def _on_another_layout(
    rules: Rulebook, vocabulary: Vocabulary, call: Call, keyboards: Iterable[str]
) -> Iterator[tuple[str, Words]]:
    """The rest of the line may be on either layout, so both readings are offered."""
    # Some letters sit on the keys of punctuation, where the parser has ended the name.
    word = (call.word or call.name).lower()
    text = call.text if fold(word) == call.name else "".join(call.text.split(None, 1)[1:])
    for keys in keyboards:
        for typed, meant in ((_QWERTY, keys), (keys, _QWERTY)):
            table = str.maketrans(typed + _capitals(typed), meant + _capitals(meant))
            if (name := vocabulary.english("command", word.translate(table))) in rules.commands:
                yield name, _text(call) if text == call.text else text
                is_mistyped_too = not any(c.isalpha() and c in meant for c in text.lower())
                if is_mistyped_too and not call.formatted and text.translate(table) != text:
                    yield name, text.translate(table)
                return


def _capitals(keys: str) -> str:
    return keys.upper().translate(str.maketrans("[];',.", '{}:"<>'))
