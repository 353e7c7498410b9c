"""A campaign's sessions, from the first `/begin` to the rescue."""

from sd_core.api import (
    TABLE,
    Ask,
    Campaign,
    CampaignEnded,
    Choice,
    Paused,
    Phase,
    Reader,
    Refusal,
    Report,
    Resumed,
    SessionBegan,
    SessionEnded,
    Status,
    Step,
    Use,
    Who,
    Words,
    command,
    joined,
    lines,
    listed,
    phrase,
    small_print,
    tidy_name,
)
from sd_core.api.moves.survival import begin_choice
from sd_core.api.settings import CLOCK_EVERY, RESCUE_AFTER
from sd_core.rules.survivors.joining import type_choices
from sd_core.rules.time.previously import previously
from sd_core.rules.writing.prose import is_covered

RESUME = Choice(phrase("session.resume"), "/resume", use=Use.EACH)
BEFORE_A_SESSION = "session.before"
"""The topic of the choices that `/begin` ends."""


@command("begin", "[title]", who=Who.ZM, host=True, examples=["/begin", "/begin The Bridge"])
def begin(step: Step, text: str) -> None:
    campaign, title = step.campaign, tidy_name(text)
    if title.isdecimal() and len(title) < 3:
        raise Refusal("command.no_number", command="begin")
    if is_covered(step.as_typed(text)):
        raise Refusal("limit.covered_name")
    if campaign.in_session:
        choices = [RESUME] if campaign.phase is Phase.PAUSED else []
        step.answer(phrase("session.already", session=campaign.session), choices)
        return
    if campaign.phase is Phase.SETUP and not campaign.living():
        raise Refusal("session.no_survivor").offering(*type_choices(step))
    if campaign.session:
        news = lines(previously(step), still_open(campaign))
        step.answer(lines(phrase("session.previously"), news) if news else "", to=TABLE)
    if not campaign.has_zm:
        step.withdraw(BEFORE_A_SESSION)
    campaign.phase = Phase.PLAYING
    campaign.session += 1
    last = is_last_session(step)
    every = step.setting(CLOCK_EVERY)
    key = "session.pace" if every else "session.no_pace"
    pace = small_print(phrase(key, every=CLOCK_EVERY.in_words(every)))
    began = phrase("session.began", session=campaign.session)
    report = Report(
        joined([began, phrase("session.title", title=title) if title else ""], " "),
        phrase("session.last") if last else "",
        next=step.for_zm("session.first_next", pace=pace) if campaign.session == 1 else "",
    )
    step.emit(SessionBegan(campaign.session, last, title), report, to=TABLE)


def is_last_session(step: Step) -> bool:
    """Whether the current session ends in rescue."""
    rescue_after = step.setting(RESCUE_AFTER)
    return rescue_after is not None and step.campaign.session >= rescue_after


def still_open(campaign: Campaign) -> Words:
    return lines(
        phrase("overview.attack", zombies=campaign.attack.zombies) if campaign.attack else "",
        phrase("overview.complication") if campaign.complication else "",
    )


@command("end", who=Who.ZM, host=True)
def end(step: Step, text: str) -> None:
    campaign = step.campaign
    if not campaign.in_session:
        step.answer(phrase("session.none"))
        return
    step.emit(SessionEnded(campaign.session), None, to=TABLE)
    if not is_last_session(step):
        campaign.phase = Phase.BETWEEN
        words = phrase("session.ended", session=campaign.session)
        again = begin_choice(campaign, Use.EACH)
        writers = [each for each in campaign.living() if each.player and each.credits]
        pages = phrase("session.may_write", names=listed(writers)) if writers else ""
        report = Report(words, next=lines(pages, phrase("session.ended_next")))
        step.announce(report, to=TABLE, choices=[again])
        return
    step.confirm(phrase("session.rescue_question"), phrase("session.rescue_yes"))
    _rescue(step)


def _rescue(step: Step) -> None:
    rescued = step.campaign.living()
    for survivor in rescued:
        survivor.status = Status.RESCUED
    key = "session.rescued" if rescued else "session.too_late"
    step.announce(phrase(key, names=listed(rescued)), to=TABLE)
    _close(step)


@command("pause")
def pause(step: Step, text: str) -> None:
    if step.campaign.phase is not Phase.PLAYING:
        step.answer(phrase("session.already_paused"))
        return
    step.campaign.phase = Phase.PAUSED
    step.announce(phrase("session.paused"), to=TABLE, aside=True, choices=[RESUME])
    step.emit(Paused(), None, to=TABLE)


@command("resume")
def resume(step: Step, text: str) -> None:
    if not step.campaign.in_session:
        step.answer(phrase("session.none"))
        return
    if step.campaign.phase is Phase.PLAYING:
        step.answer(phrase("session.already_running"))
        return
    step.campaign.phase = Phase.PLAYING
    step.announce(phrase("session.resumed"), to=TABLE, aside=True)
    step.emit(Resumed(), None, to=TABLE)


@command("finish", "[rescue]", who=Who.ZM_OR_ADMIN, examples=["/finish", "/finish rescue"])
def finish(step: Step, text: str) -> None:
    if step.vocabulary.means(text, "rescue"):
        step.confirm(phrase("session.rescue_now"), phrase("session.rescue_yes"))
        _rescue(step)
    elif Reader(text):
        # A mistyped `rescue` must not end the campaign without one.
        raise Ask(
            phrase("session.finish_how"),
            [
                Choice(phrase("session.finish_rescue"), "/finish rescue", step.player),
                Choice(phrase("session.finish_plain"), "/finish", step.player),
            ],
        )
    else:
        step.confirm(phrase("session.finish_question"), phrase("session.finish_yes"))
        _close(step)


def _close(step: Step) -> None:
    step.campaign.phase = Phase.OVER
    story = Choice(phrase("session.story"), "/story", use=Use.EACH)
    report = Report(
        phrase("session.over"), next=lines(phrase("session.last_page"), phrase("session.over_next"))
    )
    step.emit(CampaignEnded(), report, to=TABLE, choices=[story])
