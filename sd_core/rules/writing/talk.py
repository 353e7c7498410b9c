"""Keeps talk for the story: by the setting `keep`, or one message at a time with `/keep`."""

from msgspec import Struct

from sd_core.api import (
    TABLE,
    CampaignStarted,
    Event,
    Narrated,
    NarratorNamed,
    Phase,
    Player,
    Refusal,
    Report,
    RiskTaken,
    RuleSwitched,
    Said,
    Setting,
    ShelterSought,
    Slot,
    Step,
    Text,
    Undone,
    When,
    command,
    hookimpl,
    is_in_character,
    joined,
    phrase,
    plain,
)
from sd_core.api.events import SettingChanged
from sd_core.api.pictures import Picture
from sd_core.api.reading.acting import who_acts
from sd_core.api.reading.asides import story_in
from sd_core.api.words import formatted
from sd_core.rules.risk.called import called
from sd_core.rules.stage.cast import introduce
from sd_core.rules.stage.speaking import speaker_in_talk
from sd_core.rules.writing.commands_in_talk import command_in, offer_commands, story_of
from sd_core.rules.writing.narrating import Subject, subject_of
from sd_core.rules.writing.prose import if_styled
from sd_core.rules.writing.striking import writings_from
from sd_core.text.spans import excerpt, is_action
from sd_core.text.spelling import visible

KEEP = Setting[str](
    "keep", "narration", "word", words=("replies", "narration", "all"), in_release_1="replies"
)
_TIME_TO_NARRATE = 600


class Keeping(Struct, omit_defaults=True):
    """Whose next message is a narration, and what the table believes is kept."""

    narrators: list[tuple[int, float]] = []
    """Each player who was named, with the time at which their turn ends."""
    announced: str = ""
    """The value of `keep` that the table was last told of."""
    keeps_zm: bool = False
    """`narration` takes in all of the ZM's talk. The table of an older campaign was not told so."""


_KEEPING = Slot("writing.keeping", Keeping, lasting=True)


@hookimpl
def talk(step: Step, text: Text) -> None:
    campaign, player = step.campaign, step.player
    is_only_a_picture = step.has_picture and not visible(plain(text))
    is_a_post = is_only_a_picture or is_in_character(text, step.vocabulary)
    if not player or campaign.phase is Phase.OVER or not is_a_post:
        return
    if not (step.is_zm or campaign.survivors_of(player)):
        return
    offer_commands(step, text)
    acts = is_action(text)
    if not (text := story_of(step, text)) and not is_only_a_picture:
        return
    level = step.setting(KEEP) if campaign.in_session else "replies"
    is_named = any(
        narrator == player.id and step.now < until
        for narrator, until in step.slot(_KEEPING).narrators
    )
    narrates = (step.replied and step.replied.is_roll) or (is_named and level != "replies")
    if not (narrates or level == "all" or (step.is_zm and _is_zm_kept(step, level))):
        return
    try:
        picture = step.picture(alone=not text)
    except Refusal as refusal:
        step.answer(phrase("keep.no_picture", cause=refusal.words))
        return
    subject = subject_of(step, is_named=is_named) if narrates else Subject()
    # A reaction shows that the words were not only kept, but taken as a narration or a voice's.
    if _keep(step, player, text, picture, subject, acts=acts) or narrates:
        step.acknowledge()


def _is_zm_kept(step: Step, level: str) -> bool:
    return level == "narration" and step.slot(_KEEPING).keeps_zm and step.campaign.has_zm


@command("keep", when=When.CAMPAIGN, private=False)
def keep(step: Step, text: str) -> None:
    if not (replied := step.replied):
        raise Refusal("keep.needs_reply")
    if not replied.author:
        raise Refusal("keep.bots_own")
    author = step.campaign.player_with(replied.author.account)
    if not author or author.kicked:
        raise Refusal("keep.not_a_player", name=replied.author.name)
    if author is not step.player and not step.is_zm:
        raise Refusal("keep.not_yours", name=author)
    if writings_from(step, replied.source):
        step.answer(phrase("keep.already"))
        return
    story = _story_to_keep(step, replied.text) if visible(plain(replied.text)) else ()
    picture = step.picture(alone=not story, replied=True)
    if not (story or picture):
        raise Refusal("keep.no_words")
    # The entry belongs to the kept message, so that an edit or a `/strike` of that one finds it.
    step.source = replied.source
    _keep(step, author, story, picture, Subject(place=replied.place), acts=is_action(replied.text))
    if author is step.player:
        step.answer(phrase("keep.kept"))
    else:
        step.answer(phrase("keep.kept_theirs", name=author), to=TABLE)


def _story_to_keep(step: Step, text: Text) -> Text:
    if not story_in(text, step.vocabulary):
        raise Refusal("keep.out_of_character")
    if command_in(step, text) or not (story := story_of(step, text)):
        raise Refusal("keep.command")
    return story


def _keep(
    step: Step,
    author: Player,
    text: Text,
    picture: Picture | None,
    subject: Subject,
    *,
    acts: bool,
) -> bool:
    """Returns whether a label said who speaks."""
    campaign = step.campaign
    is_zms_own = step.is_zm and author is step.player
    member, start = speaker_in_talk(step, plain(text)) if is_zms_own else (None, 0)
    actor, start = (None, start) if member else who_acts(step, author, plain(text))
    text, name = excerpt(text, start), member.name if member else ""
    # The ZM tells of their NPCs, and speaks as one only with a label.
    if author.id == campaign.zm and not (start or acts):
        words = phrase("voice.narrated", text=formatted(text))
    else:
        voice = actor or subject.roller or campaign.find_survivor(author.active) or author
        key = "voice.acted" if acts else "voice.said"
        words = phrase(key, name=name or voice, text=formatted(text))
    event = Narrated(author.name, plain(text), if_styled(text), author.id, name, subject.place)
    step.keep(event, Report(words, picture=picture), to=TABLE)
    if member:
        introduce(step, member)
    return start > 0


@hookimpl
def react(step: Step, event: Event) -> None:
    match event:
        case CampaignStarted():
            step.slot(_KEEPING).keeps_zm = True
            if step.campaign.solo:
                # Nobody else reads a solo game, and it says so each time that it keeps words.
                step.slot(_KEEPING).announced = step.setting(KEEP)
        case NarratorNamed(player=player):
            _end_turn(step, player)
            step.slot(_KEEPING).narrators.append((player, step.now + _TIME_TO_NARRATE))
        case Narrated(player=player):
            _end_turn(step, player)
        case Said() if step.player:
            _end_turn(step, step.player.id)
        case RiskTaken(survivor=roller) if any(each.id == roller for each in called(step)):
            # Those who were called together have yet to narrate, though another has rolled.
            pass
        # A secret roll or `/undo` must not change what the table sees.
        case RiskTaken() | ShelterSought() | Undone() if event in step.events:
            step.slot(_KEEPING).narrators.clear()
    if isinstance(event, CampaignStarted | SettingChanged | RuleSwitched | Undone):
        _tell_what_is_kept(step, event)


def _end_turn(step: Step, player: int) -> None:
    keeping = step.slot(_KEEPING)
    keeping.narrators = [each for each in keeping.narrators if each[0] != player]


def _tell_what_is_kept(step: Step, event: Event) -> None:
    keeping, level = step.slot(_KEEPING), step.setting(KEEP)
    known = keeping.announced or (KEEP.in_release_1 if step.campaign.from_release_1 else "")
    if level != known and event in step.events:
        keeping.announced = level
        is_hidden = level != "replies" and not step.hears_talk
        kept = phrase("keep.with_zm" if _is_zm_kept(step, level) else f"keep.{level}")
        words = joined([kept, phrase("keep.hidden") if is_hidden else ""], " ")
        step.answer(words, to=TABLE)
