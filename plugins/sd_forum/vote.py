"""A shelter is proposed, and only the willing go in. Silence is no."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from sd_core.api import (
    TABLE,
    CampaignEnded,
    Choice,
    Event,
    Outcome,
    Player,
    Refusal,
    Report,
    RuleSwitched,
    Search,
    Setting,
    Slot,
    Step,
    Text,
    Undone,
    Use,
    When,
    Who,
    Words,
    command,
    duration,
    end_wait,
    hookimpl,
    listed,
    mention,
    phrase,
    place_in,
    seeking_group,
    small_print,
)
from sd_forum.answers import Answer, read_answer

CONSENT_WINDOW = Setting[int]("consent_window", 48 * 3600, "duration", 60, 30 * 86_400)
REMINDER, DEADLINE = "forum.reminder", "forum.deadline"
_TOPIC = "forum.vote"
_YES_OR_NO = [
    Choice(phrase(f"vote.{word}"), f"/{word}", use=Use.EACH, topic=_TOPIC, main=word == "yes")
    for word in ("yes", "no")
]


@dataclass
class Vote:
    place: str
    group: int
    answers: dict[int, bool]
    """By player."""
    reminded: list[int] = field(default_factory=list)


@dataclass
class Ballot:
    vote: Vote | None = None


BALLOT = Slot("forum.vote", Ballot)


class ShelterProposed(Event, frozen=True):
    place: str
    outcome: Outcome = Outcome.VOTE


@hookimpl
def take_over(step: Step, command: str, text: str) -> bool | None:
    if command != "shelter":
        return None
    assert step.player
    group, ballot = seeking_group(step), step.slot(BALLOT)
    if vote := _open_vote(step):
        raise Refusal("vote.already", place=_place(vote)).offering(*panel(step) or ())
    if any("spoiler" in span.styles for span in step.as_typed(text)):
        raise Refusal("limit.covered_name")
    ballot.vote = vote = Vote(place_in(step, text), group, {step.player.id: True})
    end_wait(step, step.player.id)
    if not _awaited(step, vote):
        _close(step, vote)
        return True
    window = step.setting(CONSENT_WINDOW)
    step.set_timer(REMINDER, window / 2)
    step.set_timer(DEADLINE, window)
    report = Report(
        phrase("vote.proposed", player=step.player, place=_place(vote)),
        small_print(phrase("vote.if_all", terms=Search(step, step.campaign.present(group)).terms)),
        _call_for_answers(step, _awaited(step, vote)),
    )
    question = phrase("vote.question", place=_place(vote))
    answers = [replace(choice, vote=question) for choice in _YES_OR_NO]
    step.emit(ShelterProposed(vote.place), report, to=TABLE, choices=answers)
    return True


@command("yes")
def yes(step: Step, text: str) -> None:
    _answer(step, willing=True)


@command("no")
def no(step: Step, text: str) -> None:
    _answer(step, willing=False)


@command("shelter now", who=Who.ZM, when=When.SESSION)
def close_now(step: Step, text: str) -> None:
    _close(step, _require_vote(step))


@hookimpl
def deadline(step: Step, timer: str) -> None:
    if not (vote := step.slot(BALLOT).vote) or step.campaign.sanctuary:
        return
    if timer == DEADLINE:
        _close(step, vote)
    elif timer == REMINDER and _time_left(step) > 0:
        _remind(step, vote)


def _remind(step: Step, vote: Vote) -> None:
    """Each voter once. Those for whom it is night are reminded in their morning."""
    silent = [each for each in _awaited(step, vote) if each.id not in vote.reminded]
    waits = {each.id: (step.waking_time(each, step.now) or step.now) - step.now for each in silent}
    awake = [each for each in silent if not waits[each.id]]
    vote.reminded += [each.id for each in awake]
    for to in dict.fromkeys(map(step.nudge_audience, awake)):
        call = _call_for_answers(step, [each for each in awake if step.nudge_audience(each) == to])
        step.answer(phrase("vote.reminder", place=_place(vote), call=call), _YES_OR_NO, to=to)
    if any(waits.values()):
        step.set_timer(REMINDER, min(filter(None, waits.values())))


@hookimpl
def react(step: Step, event: Event) -> None:
    """A vote can also end without being closed."""
    is_undone = isinstance(event, Undone) and event in step.events and not _open_vote(step)
    if is_undone or isinstance(event, CampaignEnded) or event == RuleSwitched("forum", on=False):
        step.withdraw(_TOPIC)


@hookimpl(trylast=True)
def talk(step: Step, text: Text) -> None:
    """Last, so that the story has the answer before the roll that it may lead to."""
    if not (vote := _open_vote(step)) or step.player not in _awaited(step, vote):
        return
    assert step.player
    answer = read_answer(step, text)
    if answer is Answer.UNCLEAR:
        call = _call_for_answers(step, [step.player])
        step.answer(phrase("vote.reminder", place=_place(vote), call=call), _YES_OR_NO)
    elif answer:
        _answer(step, willing=answer is Answer.YES)


@hookimpl
def awaited(step: Step) -> list[Player] | None:
    return _awaited(step, vote) if (vote := _open_vote(step)) else None


@hookimpl
def status_lines(step: Step) -> Words | None:
    if not (vote := _open_vote(step)):
        return None
    silent = _awaited(step, vote)
    return phrase("vote.status", place=_place(vote), players=listed(silent) or phrase("vote.zm"))


@hookimpl
def panel(step: Step) -> list[Choice] | None:
    if not (vote := _open_vote(step)):
        return None
    choices = list(_YES_OR_NO) if step.player in _awaited(step, vote) else []
    if step.is_zm:
        choices.append(Choice(phrase("vote.close"), "/shelter now", step.player, topic=_TOPIC))
    return choices


def _open_vote(step: Step) -> Vote | None:
    """A sanctuary that was found while other rules were on has settled the matter."""
    is_open = DEADLINE in step.campaign.timers and not step.campaign.sanctuary
    return step.slot(BALLOT).vote if is_open else None


def _time_left(step: Step) -> float:
    return step.campaign.timers[DEADLINE].due - step.now


def _require_vote(step: Step) -> Vote:
    if not (vote := _open_vote(step)):
        raise Refusal("vote.none")
    return vote


def _answer(step: Step, *, willing: bool) -> None:
    vote, player = _require_vote(step), step.player
    assert player
    words = phrase("vote.willing" if willing else "vote.unwilling", player=player)
    if vote.answers.get(player.id) is willing:
        step.answer(words)
        return
    if player not in _voters(step, vote):
        raise Refusal("vote.not_a_voter")
    vote.answers[player.id] = willing
    if silent := _awaited(step, vote):
        waiting = phrase("vote.waiting", players=listed(silent))
        step.announce(Report(words, next=waiting), to=TABLE, aside=True)
    else:
        step.announce(words, to=TABLE, aside=True)
        _close(step, vote)


def _voters(step: Step, vote: Vote) -> list[Player]:
    ids = {survivor.player for survivor in step.campaign.present(vote.group)}
    return [player for player in step.campaign.players if player.id in ids]


def _awaited(step: Step, vote: Vote) -> list[Player]:
    return [player for player in _voters(step, vote) if player.id not in vote.answers]


def _call_for_answers(step: Step, voters: list[Player]) -> Words:
    return phrase(
        "vote.call",
        players=listed(map(mention, voters)),
        time=duration(_time_left(step), at=step.now + _time_left(step)),
    )


def _close(step: Step, vote: Vote) -> None:
    step.slot(BALLOT).vote = None
    step.cancel_timer(REMINDER)
    step.cancel_timer(DEADLINE)
    step.withdraw(_TOPIC)
    present = step.campaign.present(vote.group)
    willing = [s for s in present if s.player is None or vote.answers.get(s.player)]
    if not willing:
        step.announce(phrase("vote.nobody", place=_place(vote)), to=TABLE)
        return
    Search(step, willing).roll(vote.place, failure="vote.trapped")
    if step.campaign.sanctuary and (outside := [s for s in present if s not in willing]):
        step.announce(phrase("vote.left_outside", names=listed(outside)), to=TABLE)


def _place(vote: Vote) -> Words:
    return vote.place or phrase("shelter.somewhere")
