"""Changes or erases kept words: by `/strike`, or when their message is edited or deleted.

None of this touches the game. What a page earned stays, and `/undo` brings no words back.
"""

from msgspec import structs

from sd_core.api import (
    TABLE,
    Call,
    DiaryWritten,
    Entry,
    Narrated,
    Refusal,
    Report,
    Said,
    Step,
    Text,
    When,
    Who,
    command,
    hookimpl,
    phrase,
    plain,
)
from sd_core.api.reading import is_out_of_character
from sd_core.api.words import Phrase, formatted
from sd_core.rules.writing.prose import if_styled, tidy
from sd_core.rules.writing.sealed import SealedPage
from sd_core.spelling import visible
from sd_core.text import LONGEST_MESSAGE, Span, excerpt

_WRITINGS: dict[str, type[Narrated | Said | DiaryWritten | SealedPage]] = {
    kind.__name__: kind for kind in (Narrated, Said, DiaryWritten, SealedPage)
}
_WRITING_COMMANDS = ("say", "narrate", "diary")


@command("strike", who=Who.ANYONE, when=When.CAMPAIGN)
def strike(step: Step, text: str) -> None:
    if text and not step.replied:
        # Words cannot be brought back, so never guess which ones are meant.
        raise Refusal("strike.needs_reply")
    entries = writings_from(step, step.replied.source) if step.replied else _latest_own(step)
    if not entries:
        raise Refusal("strike.not_kept" if step.replied else "strike.nothing")
    entry = entries[-1]
    what = "page" if entry.kind == DiaryWritten.__name__ else "words"
    if _is_senders(step, entry):
        step.answer(phrase(f"strike.{what}", day=entry.tally.day))
    elif step.is_zm or step.is_host:
        step.answer(phrase("strike.theirs", day=entry.tally.day), to=TABLE)
    else:
        raise Refusal("strike.not_yours")
    _erase(step, entries)


@hookimpl
def edited(step: Step, text: Text | None) -> None:
    if not (entries := writings_from(step, step.source)):
        return
    if text is None:
        _erase(step, entries)
        return
    if not step.player or step.player.kicked or not _is_senders(step, entries[0]):
        return
    if call := command_in(step, text):
        if step.rules.commands[call.name].name not in _WRITING_COMMANDS:
            return
        text = call.formatted or (Span(call.text),)
    text = tidy(excerpt(text, 0, LONGEST_MESSAGE))
    if not visible(plain(text)) or (not call and is_out_of_character(plain(text))):
        _erase(step, entries)
    else:
        # A sealed page comes before the public entry, which must stay without words.
        _rewrite(step, entries[0], text)


def writings_from(step: Step, source: str) -> list[Entry]:
    """The entries that hold what a person wrote in that message."""
    return [
        entry for entry in step.entries_from(source) if entry.kind in _WRITINGS and _author(entry)
    ]


def command_in(step: Step, text: Text) -> Call | None:
    call: Call | None = step.rules.hook.parse(text=text)
    if call:
        call = structs.replace(call, name=step.vocabulary.english("command", call.name))
    return call if call and call.name in step.rules.commands else None


def _author(entry: Entry) -> int | None:
    """The player who wrote it. Only release 1 did not record that for a narration."""
    if entry.kind == Narrated.__name__ and entry.words:
        return entry.event(Narrated).player
    return entry.actor


def _is_senders(step: Step, entry: Entry) -> bool:
    return step.player is not None and _author(entry) == step.player.id


def _latest_own(step: Step) -> list[Entry]:
    for entry in step.history(Narrated, Said, DiaryWritten):
        if _is_senders(step, entry):
            return writings_from(step, entry.source) or [entry]
    return []


def _erase(step: Step, entries: list[Entry]) -> None:
    for entry in entries:
        step.erase(entry)
    if source := entries[0].source:
        step.unsend(source)


def _rewrite(step: Step, entry: Entry, text: Text) -> None:
    event = entry.event(_WRITINGS[entry.kind])
    result, detail = entry.words or ("", "")
    if isinstance(event, Narrated | Said) and isinstance(result, Phrase):
        result = Phrase(result.key, {**result.values, "text": formatted(text)})
    event = structs.replace(event, text=plain(text), formatted=if_styled(text))
    step.rewrite(entry, event, Report(result, detail))
