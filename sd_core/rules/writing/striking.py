"""Changes or erases kept words: by `/strike`, or when their message is edited or deleted.

Rolls stand, and so does the Fear that a page eased. A truth goes with its words. `/undo` brings no
words back.
"""

import re
from zlib import crc32

from msgspec import structs

from sd_core.api import (
    TABLE,
    Ask,
    Call,
    Choice,
    DiaryWritten,
    Entry,
    Narrated,
    Reader,
    Refusal,
    Report,
    Said,
    Step,
    Text,
    When,
    Who,
    Words,
    brief,
    command,
    covered,
    hookimpl,
    phrase,
    plain,
)
from sd_core.api.commands import Which
from sd_core.api.events import Whispered
from sd_core.api.model import Truth
from sd_core.api.moves.truths import truth_of
from sd_core.api.reading.acting import who_acts
from sd_core.api.reading.asides import story_in
from sd_core.api.words import Phrase, formatted
from sd_core.rules.stage import cast
from sd_core.rules.stage.speaking import read_label
from sd_core.rules.table.whispers import without_recipient
from sd_core.rules.writing.commands_in_talk import command_in, story_of
from sd_core.rules.writing.diary import finish_draft
from sd_core.rules.writing.prose import if_styled, tidy
from sd_core.rules.writing.sealed import SealedPage
from sd_core.rules.writing.truths import TruthRecorded
from sd_core.text.spans import LONGEST_MESSAGE, Span, excerpt
from sd_core.text.spelling import read_number, visible

_WRITINGS: dict[str, type[Narrated | Said | DiaryWritten | SealedPage | Whispered]] = {
    kind.__name__: kind for kind in (Narrated, Said, DiaryWritten, SealedPage, Whispered)
}
_WRITING_COMMANDS = ("say", "narrate", "diary", "whisper")
_LONGEST_QUOTE = 60
_TAG = re.compile(r"#[0-9a-f]{8}")


@command(
    "strike",
    "[truth N]",
    who=Who.ANYONE,
    when=When.CAMPAIGN,
    which=Which.WRITTEN,
    examples=["/strike", "/strike truth 1"],
)
def strike(step: Step, text: str) -> None:
    step.skip_undo()
    reader = Reader(text[:100])
    if step.vocabulary.means(reader.take().key, "truth"):
        _strike_truth(step, reader.rest().lstrip("#"))
        return
    if not step.replied:
        entries = _own_words(step, text)
    elif not (entries := writings_from(step, step.replied.source)):
        raise Refusal("strike.not_kept")
    entry = next((each for each in entries if each.audience.public), entries[0])
    if _is_senders(step, entry):
        what = "page" if entry.kind == DiaryWritten.__name__ else "words"
        step.answer(phrase(f"strike.{what}", day=entry.tally.day))
    elif _is_in_charge(step):
        # The table must not learn that there was a whisper.
        step.answer(phrase("strike.theirs", day=entry.tally.day), to=entry.audience)
    else:
        raise Refusal("strike.not_yours")
    _erase(step, entries)


def _is_in_charge(step: Step) -> bool:
    return (step.is_zm or step.is_host) and not (step.player and step.player.is_out)


def _strike_truth(step: Step, typed: str) -> None:
    campaign, number = step.campaign, read_number(typed)
    if not (truth := next((each for each in campaign.truths if each.number == number), None)):
        raise Refusal("risk.no_truth", number=typed[:20] or "N")
    if not (step.owns(campaign.survivor(truth.author)) or _is_in_charge(step)):
        raise Refusal("strike.not_yours")
    _erase_truth(step, truth)


def _erase_truth(step: Step, truth: Truth) -> None:
    step.erase_truth(truth)
    step.answer(phrase("fix.truth_erased", number=truth.number), to=TABLE)


def _own_words(step: Step, tag: str) -> list[Entry]:
    """The sender's latest, or those with that tag. It asks first if they may mean others."""
    own = (e for e in step.own_words() if is_writing(e) and (step.private or e.audience.public))
    may_be_found = not tag or _TAG.fullmatch(tag)
    if not (
        entry := next((e for e in own if tag in ("", _tag(e))), None) if may_be_found else None
    ):
        # Words cannot be brought back, so never guess which ones are meant.
        raise Refusal("strike.needs_reply" if tag else "strike.nothing")
    entries = writings_from(step, entry.source) or [entry]
    if not tag and (step.private or _chat(entry.source) != _chat(step.source)):
        # In a room, a sealed page is shown only by its public entry.
        quoted = next(each for each in entries if step.private or each.audience.public)
        yes = Choice(phrase("strike.yes"), "/strike", step.player, arguments=_tag(entry))
        raise Ask(phrase("strike.question", text=_opening(quoted)), [yes])
    return entries


def is_writing(entry: Entry) -> bool:
    """Whether a bare `/strike` may mean it. A name that the game uses needs a reply."""
    is_a_name = entry.kind in ("CampaignStarted", "ShelterSought") or entry.fields.get("aside")
    return not is_a_name and entry.kind not in ("Noted", "Prepared", "Introduced")


def _tag(entry: Entry) -> str:
    """Names the words in a choice, so that taking it later cannot erase newer ones."""
    origin = entry.source or str(entry.id)
    return f"#{crc32(origin.encode()):08x}"


def _chat(source: str) -> str:
    return source.partition(" ")[0]


def _opening(entry: Entry) -> Words:
    if entry.typed:
        return brief(covered(entry.typed[0], entry.spoilers), _LONGEST_QUOTE)
    if entry.kind not in _WRITINGS or not (text := entry.fields.get("text")):
        return entry.marked(brief(entry.retold, _LONGEST_QUOTE))
    styled = entry.event(_WRITINGS[entry.kind])
    words = formatted(getattr(styled, "formatted", ())) or covered(text, entry.spoilers)
    return brief(words, _LONGEST_QUOTE)


@hookimpl
def edited(step: Step, text: Text | None) -> None:
    if not (entries := writings_from(step, step.source)):
        return
    if text is None:
        _erase(step, entries)
        return
    if not step.player or step.player.is_out or not _is_senders(step, entries[0]):
        return
    if entries[0].kind not in _WRITINGS:
        return
    call = command_in(step, text)
    if call and step.rules.commands[call.name].name not in _WRITING_COMMANDS:
        return
    text = tidy(excerpt(_words_now(step, entries[0], call, text), 0, LONGEST_MESSAGE))
    text = _without_label(step, entries[0], call, text)
    if not (visible(plain(text)) or (call and entries[0].picture)):
        _erase(step, entries)
    elif not finish_draft(step, text):
        # A sealed page comes before the public entry, which must stay without words.
        _rewrite(step, entries[0], text)


def _without_label(step: Step, entry: Entry, call: Call | None, text: Text) -> Text:
    """An edit does not change who acted. A ZM's command has no label."""
    if entry.fields.get("voice") and (label := read_label(step, plain(text))):
        return excerpt(text, label.words)
    author = step.campaign.player(entry.author or 0)
    has_none = call and step.rules.commands[call.name].who is not Who.PLAYER
    return text if has_none else excerpt(text, who_acts(step, author, plain(text))[1])


def _words_now(step: Step, entry: Entry, call: Call | None, text: Text) -> Text:
    """What the story would keep of an edited message."""
    if not call:
        return (
            story_of(step, text)
            if entry.kind == Narrated.__name__
            else story_in(text, step.vocabulary)
        )
    text = call.formatted or (Span(call.text),)
    if entry.kind == Whispered.__name__:
        return without_recipient(step, entry, text)
    return story_in(text, step.vocabulary) or text


def writings_from(step: Step, source: str) -> list[Entry]:
    """The entries that hold what a person wrote in that message."""
    return [e for e in step.entries_from(source) if e.author and e.kind != "Introduced"]


def _is_senders(step: Step, entry: Entry) -> bool:
    return step.player is not None and entry.author == step.player.id


def _erase(step: Step, entries: list[Entry]) -> None:
    for entry in entries:
        step.erase(entry)
        is_standing_truth = entry.kind == TruthRecorded.__name__ and not entry.void
        if is_standing_truth and (truth := truth_of(entry, step.campaign)):
            _erase_truth(step, truth)
    cast.forget_the_silenced(step, entries)
    if source := entries[0].source:
        step.unsend(source)


def _rewrite(step: Step, entry: Entry, text: Text) -> None:
    event = entry.event(_WRITINGS[entry.kind])
    result, detail = entry.words or ("", "")
    if isinstance(event, Narrated | Said | Whispered) and isinstance(result, Phrase):
        result = Phrase(result.key, {**result.values, "text": formatted(text)})
    if not isinstance(event, Whispered):
        event = structs.replace(event, text=plain(text), formatted=if_styled(text))
    step.rewrite(entry, event, Report(result, detail))
