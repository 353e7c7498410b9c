"""Who acts: the one reader of `as NAME`, `NAME:` and a sentence that starts with a name."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from sd_core.api.model import Player, Survivor
from sd_core.api.reading.names import Match, Unclear, the_one
from sd_core.api.reading.reader import LONGEST_NAME, Reader
from sd_core.api.step import Step
from sd_core.api.telling import Refusal
from sd_core.api.words import Words, joined, named, phrase

_OPENING = 3 * LONGEST_NAME
"""No label is longer, so a long post costs no more than a short one."""
_COLON = re.compile(r"\s{0,3}[:：](?![)(/]|\d)[*_]*\s*")
_AFTER_AS = re.compile(r"[ \t]*(?P<mark>[,:，：—–\n]|-+(?=\s)|$)?\s*")
_SUBJECT = re.compile(r"[*_]*[\w@].*(?<![!?])", re.DOTALL)
_RUNS_ON = re.compile(r" +\w")
_CALLED = re.compile(r"\s{0,3}[,，]\s*\S")
_BRACKET = re.compile(rf"[(\[](?P<name>[^()\[\]:]{{1,{_OPENING}}})[)\]]:?\s*")
_UNQUOTED = re.compile(r"\s*[^\s\"'“”„«»(]")
_SENTENCE = re.compile(r"[^.!?\n]*")


class Opening(Struct, frozen=True):
    """The start of a text, where it names someone who may be the one who acts."""

    match: Match
    words: int
    """Where the words start. A label is not part of them, and the subject of a sentence is."""
    is_sure: bool = True
    """False where it may be ordinary prose, as in `as Norton slept, I kept watch`."""


def take_label(step: Step, text: str, *, by_as: bool = True, by_colon: bool = True) -> str:
    """A command's text without its label. From here on, `step.active()` is whom that names."""
    if not (player := step.player) or step.given:
        return text
    if by_as and (label := as_label(step, text)):
        own = among(label, step.campaign.survivors_of(player))
        if not own and label.is_sure and text[:1].islower():
            raise Refusal("who.not_yours", name=label.match.fitting[0])
    else:
        own = among(colon_label(step, text), playable(step, player)) if by_colon else None
    if not own:
        return text
    survivor, words = the_one(text, own.match), text[own.words :]
    if not own.is_sure:
        raise Unclear("who.label_or_words", typed=text[: own.match.end]).reading(
            text,
            [
                (phrase("who.as", name=survivor), labelled(survivor, words)),
                (phrase("who.just_words"), labelled(step.active(), text)),
            ],
        )
    step.acting = survivor.id
    return words


def who_acts(step: Step, player: Player, text: str) -> tuple[Survivor | None, int]:
    """Which of the player's survivors a post names as its own, and where its words start.

    Nobody is asked about talk, so where it is unclear, it names none and keeps all its words.
    """
    own = playable(step, player)
    label = as_label(step, text)
    if label and _RUNS_ON.match(text, label.match.end) and text[label.words].islower():
        label = None
    opening = among(label or colon_label(step, text), own) or among(subject(step, text), own)
    if not (opening and opening.is_sure and len(opening.match.fitting) == 1):
        return None, 0
    return opening.match.fitting[0], opening.words if text[opening.words :].strip() else 0


def named_actor(step: Step, text: str) -> Survivor | None:
    """The sender's survivor whom the command's label names, or with whom the text starts."""
    if step.acting:
        return step.active()
    return who_acts(step, step.player, text)[0] if step.player else None


def labelled(survivor: Survivor, words: Words = "") -> Words:
    """The arguments of a choice in which that survivor acts."""
    return joined(["as ", named(survivor), ": ", words], "")


def playable(step: Step, player: Player) -> list[Survivor]:
    """To the others, such as the dead, a page may well be addressed."""
    return [s for s in step.campaign.survivors_of(player) if s.in_play or s.id == player.active]


def among(opening: Opening | None, survivors: Sequence[Survivor]) -> Opening | None:
    """The same opening, if it names any of these, and with nobody else fitting it."""
    if opening and (fitting := [each for each in opening.match.fitting if each in survivors]):
        return replace(opening, match=replace(opening.match, fitting=fitting))
    return None


def as_label(step: Step, text: str) -> Opening | None:
    """`as NAME`. With a capital and nothing to set it off, `As` only starts a sentence."""
    reader, names, vocabulary = Reader(text[:_OPENING]), step.names, step.vocabulary
    first = reader.peek().typed
    if not first.isalpha() or vocabulary.take("modifier", reader) != "as" or reader.peek().gap:
        return None
    if not (match := names.find(reader, subject=True) or names.find(reader)):
        return None
    after = _AFTER_AS.match(text, match.end)
    assert after
    words = text[after.end() : after.end() + _OPENING]
    if after["mark"] is not None or not words[:1].islower():
        return Opening(match, after.end())
    if not first.islower():
        return None
    sentence = _SENTENCE.findall(words)[0]
    return Opening(match, after.end(), match.is_plain and "," not in sentence)


def colon_label(step: Step, text: str) -> Opening | None:
    """`NAME:`, or `[NAME]` or `(as NAME)`. Inside a quotation, a name is part of the words."""
    if bracket := _BRACKET.match(text):
        inner = f" {bracket['name']}:"
        label = as_label(step, inner) or colon_label(step, inner)
        return Opening(label.match, bracket.end()) if label and label.words == len(inner) else None
    reader = Reader(text[:_OPENING])
    match = step.names.find(reader, subject=True)
    # Portuguese `a Maria:` may mean "to Maria".
    is_bare = match and match.start == reader.peek().start and _UNQUOTED.match(text)
    colon = match and is_bare and _COLON.match(text, match.end)
    return Opening(match, colon.end()) if match and colon else None


def loose_label(step: Step, text: str) -> Opening | None:
    """`for Norton:`, where he may act or only be meant."""
    match = step.names.find(Reader(text[:_OPENING]))
    colon = match and _COLON.match(text, match.end)
    return Opening(match, colon.end(), is_sure=False) if match and colon else None


def subject(step: Step, text: str) -> Opening | None:
    """`Norton runs`. In `Norton, run` and `Norton! Run`, he is only spoken to."""
    if not (match := step.names.find(Reader(text[:_OPENING]), subject=True)):
        return None
    is_called = _CALLED.match(text, match.end)
    if is_called or not _SUBJECT.fullmatch(text[: match.end].lstrip()):
        return None
    return Opening(match, 0, match.is_plain)
