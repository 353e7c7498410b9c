"""The diary. Every page is kept; one that is earned lowers Fear and makes something true."""

from msgspec import Struct

from sd_core.api import (
    TABLE,
    Choice,
    DiaryWritten,
    Entry,
    Phase,
    Refusal,
    Report,
    Slot,
    Status,
    Step,
    Survivor,
    Text,
    When,
    Words,
    command,
    joined,
    lines,
    phrase,
    plain,
)
from sd_core.api.commands import Which
from sd_core.api.model import Truth
from sd_core.api.pictures import Picture
from sd_core.api.settings import DIARY_WORDS
from sd_core.api.words import formatted
from sd_core.rules.writing import browsing, truths
from sd_core.rules.writing.drafts import count_words, discard, draft_before, draft_in
from sd_core.rules.writing.marking import emphasised, first_sentence, is_only_a_truth, labelled
from sd_core.rules.writing.prose import if_styled, tidy
from sd_core.rules.writing.sealed import seal, terms_of_the_seal


class LastPages(Struct, omit_defaults=True):
    """The survivors who have written since the campaign ended."""

    survivors: list[int] = []


_LAST_PAGES = Slot("writing.last_pages", LastPages)


class _Reward(Struct):
    """What a page earned, and what only its writer needs to hear about that."""

    earned: Words = ""
    truth: Truth | None = None
    advice: Words = ""
    choices: list[Choice] = []


@command(
    "diary",
    "[TEXT|NAME]",
    when=When.CAMPAIGN,
    aliases=["journal"],
    which=Which.WRITING,
    only_reads=lambda step, text: not text or browsing.asked_for(step, text) is not None,
    prose=True,
    examples=["/diary", "/diary We found a pharmacy today.\ntruth: June can set a bone"],
)
def diary(step: Step, text: str) -> None:
    if text and (wanted := browsing.asked_for(step, text)):
        browsing.show(step, *wanted)
    elif not ((picture := step.picture(alone=not text)) or text):
        browsing.show_overview(step)
    elif step.campaign.phase is Phase.OVER:
        _write_last_page(step, tidy(step.as_typed(text)), picture)
    elif not picture and truths.is_owed(step) and is_only_a_truth(step, step.as_typed(text)):
        truths.add_truth.run(step, text)
    else:
        survivor, page = step.active(), tidy(step.as_typed(text))
        earns = not _missing(step, survivor, plain(page))
        _write(step, survivor, page, picture, draft_before(step, survivor) if earns else [])


def finish_draft(step: Step, page: Text) -> bool:
    """For an edit. Returns whether it has made its writer's latest page long enough to earn."""
    if step.campaign.phase is Phase.OVER or not (draft := draft_in(step, step.source)):
        return False
    survivor = step.campaign.survivor(draft[0].fields["survivor"])
    own = (e for e in step.history(DiaryWritten) if e.fields["survivor"] == survivor.id)
    is_latest = next((each.source for each in own), "") == step.source
    if not (is_latest and step.owns(survivor)) or _missing(step, survivor, plain(page)):
        return False
    _write(step, survivor, page, None, draft)
    return True


def _write(
    step: Step, survivor: Survivor, page: Text, picture: Picture | None, draft: list[Entry]
) -> None:
    survivor.entries += 1
    truths.forget_what_is_owed(step, survivor)
    reward = _reward(step, survivor, page)
    # A page has one picture, so a draft with another stays a page of its own.
    if draft and not (picture and draft[0].picture not in (None, picture)):
        picture = picture or draft[0].picture
        discard(step, draft)
        reward.advice = lines(phrase("diary.replaces"), reward.advice)
    truth = reward.truth.text if reward.truth else None
    if step.private:
        seal(step, survivor, page, truth, picture)
        event = DiaryWritten(survivor.id, "", truth, sealed=True)
        step.emit(event, Report(phrase("sealed.written", name=survivor), reward.earned), to=TABLE)
        terms = terms_of_the_seal(step, survivor)
        step.answer(lines(phrase("sealed.heard"), reward.advice, terms), reward.choices)
    else:
        event = DiaryWritten(survivor.id, plain(page), truth, if_styled(page))
        written = phrase("diary.written", name=survivor)
        report = Report(
            written, lines(reward.earned, reward.advice), elsewhere=formatted(page), picture=picture
        )
        step.emit(event, report, to=TABLE, choices=reward.choices)
    if reward.truth:
        truths.keep_in_history(step, reward.truth)


def _reward(step: Step, survivor: Survivor, page: Text) -> _Reward:
    if missing := _missing(step, survivor, plain(page)):
        return _Reward(advice=phrase("diary.earns_nothing", missing=joined(missing, "; ")))
    survivor.credits -= 1
    eased = phrase("diary.eased" if survivor.fear > 1 else "diary.calm", fear=survivor.fear - 1)
    survivor.fear = max(survivor.fear - 1, 1)
    marked = labelled(step, page)
    # The table hears the truth, so a sealed page gives only the sentence after the label.
    marked = first_sentence(marked) if step.private else marked or emphasised(step, page)
    if not marked:
        return _Reward(eased, advice=phrase("truth.owed"), choices=[truths.owe(step, survivor)])
    truth = truths.record(step, survivor, marked)
    return _Reward(phrase("diary.earns", fear=eased, truth=truths.how_to_call_on(truth)), truth)


def _missing(step: Step, survivor: Survivor, text: str) -> list[Words]:
    if not survivor.alive:
        return [phrase("diary.not_alive", name=survivor)]
    missing: list[Words] = []
    if not survivor.credits:
        missing += [phrase("diary.no_credit", name=survivor)]
    if (words := count_words(text)) < (needed := step.setting(DIARY_WORDS)):
        missing += [phrase("diary.too_short", words=words, needed=needed)]
    return missing


def _write_last_page(step: Step, page: Text, picture: Picture | None) -> None:
    """It earns nothing, and is never sealed, since the end has opened every page."""
    campaign, active, written = step.campaign, step.active(), step.slot(_LAST_PAGES).survivors
    player = campaign.owner(active)
    # `/as` no longer works, so a player's survivors write in turn. The living come first.
    lived = [s for s in campaign.survivors_of(player) if s.status in (Status.ALIVE, Status.RESCUED)]
    writers = (active, *lived) if active in lived else (*lived, active)
    if not (survivor := next((s for s in writers if s.id not in written), None)):
        raise Refusal("diary.last_is_written", name=active)
    if step.private:
        step.confirm(phrase("diary.last_question"), phrase("diary.last_yes"), always=True)
    written.append(survivor.id)
    survivor.entries += 1
    report = Report(
        phrase("diary.last_page", name=survivor), elsewhere=formatted(page), picture=picture
    )
    step.emit(DiaryWritten(survivor.id, plain(page), None, if_styled(page)), report, to=TABLE)
    step.answer(phrase("diary.last_is_open" if step.private else "diary.last_is_kept"))
