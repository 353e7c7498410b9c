"""The diary. Every entry is kept; one that is earned lowers Fear and makes something true."""

import re
from itertools import islice

from sd_core.api import (
    TABLE,
    Choice,
    DiaryWritten,
    Phase,
    Refusal,
    Report,
    Step,
    Survivor,
    When,
    Words,
    command,
    joined,
    lines,
    phrase,
)
from sd_core.api.model import Truth
from sd_core.api.settings import DIARY_WORDS
from sd_core.api.words import clipped
from sd_core.spelling import bare

MOST_TRUTHS = 200
_PAGES_SHOWN = 5
_LABEL = re.compile(r"(?P<label>[^:：]{5,20})[:：][*_]*(?P<text>.*)")
# Chinese and Japanese put no spaces between words, so each of their characters counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}][^\s{_UNSPACED}]*"
"""Its ranges are slow to compile, so start-up leaves that to the first entry."""


@command(
    "diary",
    "[TEXT]",
    when=When.CAMPAIGN,
    aliases=["journal"],
    examples=["/diary", "/diary We found a pharmacy today.\ntruth: June can set a bone"],
)
def diary(step: Step, text: str) -> None:
    if not text:
        _show_pages(step)
        return
    campaign, survivor = step.campaign, step.active()
    if campaign.phase is Phase.OVER:
        raise Refusal("when.over")
    survivor.entries += 1
    missing = _missing(step, survivor, text)
    truth = None if missing else _truth_in(text) or step.emphasis or None
    if missing:
        detail = phrase("diary.earns_nothing", missing=joined(missing, "; "))
    else:
        survivor.credits -= 1
        eased = phrase("diary.eased" if survivor.fear > 1 else "diary.calm", fear=survivor.fear - 1)
        survivor.fear = max(survivor.fear - 1, 1)
        detail = phrase("diary.earns", fear=eased, truth=_record(step, survivor, truth))
    report = Report(phrase("diary.written", name=survivor), detail, elsewhere=text)
    step.emit(DiaryWritten(survivor.id, text, truth), report, to=TABLE)


def _missing(step: Step, survivor: Survivor, text: str) -> list[Words]:
    if not survivor.alive:
        return [phrase("diary.not_alive", name=survivor)]
    missing: list[Words] = []
    if not survivor.credits:
        missing += [phrase("diary.no_credit", name=survivor)]
    if (words := len(re.findall(_WORD, text))) < (needed := step.setting(DIARY_WORDS)):
        missing += [phrase("diary.too_short", words=words, needed=needed)]
    return missing


def _truth_in(text: str) -> str:
    labelled = filter(None, (_LABEL.match(line.strip()) for line in text.splitlines()))
    return next(
        (found["text"].strip() for found in labelled if bare(found["label"]) == "truth"), ""
    )


def _record(step: Step, author: Survivor, truth: str | None) -> Words:
    campaign = step.campaign
    if not truth:
        return phrase("diary.no_truth")
    if len(campaign.truths) >= MOST_TRUTHS:
        raise Refusal("limit.truths", most=MOST_TRUTHS)
    campaign.truths_written += 1
    campaign.truths.append(Truth(campaign.truths_written, truth, author.id))
    return phrase("diary.truth", number=campaign.truths_written, text=truth)


def _show_pages(step: Step) -> None:
    campaign = step.campaign
    pages: Words = ""
    choices = []
    if step.player and step.player.active:
        survivor = step.active()
        entries = ((entry, entry.event(DiaryWritten)) for entry in step.history(DiaryWritten))
        own = (
            phrase("diary.page", day=entry.tally.day, text=clipped(page.text, 600))
            for entry, page in entries
            if page.survivor == survivor.id
        )
        pages = lines(
            phrase("diary.pages", name=survivor, count=survivor.entries),
            *reversed(list(islice(own, _PAGES_SHOWN))),
            phrase("diary.more") if survivor.entries > _PAGES_SHOWN else "",
        )
        if campaign.phase is not Phase.OVER:
            how = phrase("diary.how", needed=step.setting(DIARY_WORDS))
            choices = [Choice(phrase("diary.write"), "/diary", step.player, asks=how)]
    truths = [
        phrase("diary.listed", number=t.number, text=t.text, name=campaign.survivor(t.author))
        for t in campaign.truths
    ]
    step.answer(
        lines(pages, phrase("diary.truths" if truths else "diary.no_truths"), *truths), choices
    )
