"""Splitting the party, and bringing it together."""

from msgspec import Struct

from sd_core.api import (
    TABLE,
    Reader,
    Refusal,
    Report,
    Slot,
    Step,
    Survivor,
    command,
    hookimpl,
    listed,
    phrase,
    tidy_name,
)
from sd_core.api.events import Regrouped
from sd_core.api.model import MAIN_GROUP
from sd_core.api.moves.survival import require_alive
from sd_core.api.reading.reader import key_of, name_key
from sd_core.rules.writing.prose import is_covered


class GroupNames(Struct):
    by_group: dict[int, str] = {}


_NAMES = Slot("table.groups", GroupNames)
_MOST_WORDS = 12


def name_of_group(step: Step, group: int) -> str:
    return step.slot(_NAMES).by_group.get(group, "")


def take_group(step: Step, reader: Reader) -> list[Survivor]:
    """Reads `all`, or a group's name with or without its article. A survivor's name wins."""
    campaign, means = step.campaign, step.vocabulary.means

    def essence(key: tuple[str, ...]) -> list[str]:
        return [word for word in key if not means(word, "the")]

    for length in range(min(len(reader.words), _MOST_WORDS), 0, -1):
        match = step.names.find(reader)
        if match and match.following >= length:
            break
        typed = essence(key_of(reader.words[:length]))
        for group, name in step.slot(_NAMES).by_group.items():
            if typed and typed == essence(name_key(name)):
                reader.at = length
                return campaign.living(group)
        if means(" ".join(typed), "all"):
            reader.at = length
            return campaign.living()
    return []


@command(
    "split",
    "[NAMES] [: name of the group]",
    examples=["/split", "/split Nadia and Rex: the pharmacy"],
)
def split(step: Step, text: str) -> None:
    campaign = step.campaign
    leaving, prose = _living(step, text)
    if not leaving:
        own = step.player and step.player.active
        leaving = [step.active() if own else step.survivor("", "/split", campaign.living())[0]]
        require_alive(leaving[0])
    if not (step.is_zm or any(step.owns(survivor) for survivor in leaving)):
        raise Refusal("groups.split_not_yours")
    if is_covered(step.as_typed(prose)):
        raise Refusal("limit.covered_name")
    names, group, title = listed(leaving), leaving[0].group, tidy_name(prose)
    is_whole = {each.id for each in campaign.living(group)} == {each.id for each in leaving}
    if group != MAIN_GROUP and is_whole and title in ("", name_of_group(step, group)):
        step.answer(phrase("groups.already_split", names=names))
        return
    were_inside = any(campaign.is_inside(survivor) for survivor in leaving)
    group = campaign.new_group()
    for survivor in leaving:
        survivor.group = group
    if title:
        step.slot(_NAMES).by_group[group] = title
        key = "groups.left_as" if were_inside else "groups.split_as"
    else:
        key = "groups.left" if were_inside else "groups.split"
    step.announce(phrase(key, names=names, group=title), to=TABLE)


@command("regroup", "[NAMES]", examples=["/regroup", "/regroup Rex"])
def regroup(step: Step, text: str) -> None:
    campaign = step.campaign
    named = take_group(step, Reader(text)) or _living(step, text)[0]
    if step.is_zm:
        named = named or campaign.living()
    else:
        if not named:
            require_alive(step.active())
            named = campaign.living(step.active().group)
        own_groups = {survivor.group for survivor in campaign.living() if step.owns(survivor)}
        for survivor in named:
            if survivor.group not in (*own_groups, MAIN_GROUP):
                raise Refusal("groups.regroup_not_yours", name=survivor)
    returning = [survivor for survivor in named if survivor.group != MAIN_GROUP]
    if not returning:
        step.answer(phrase("groups.already_together"))
        return
    title, *others = {name_of_group(step, survivor.group) for survivor in returning}
    for survivor in returning:
        survivor.group = MAIN_GROUP
    key = "groups.back_inside" if campaign.sanctuary else "groups.back"
    names = listed(returning)
    if title and not others:
        names = phrase("groups.members", names=names, group=title)
    event = Regrouped(tuple(survivor.id for survivor in returning))
    step.emit(event, Report(phrase(key, names=names)), to=TABLE)


@hookimpl
def after(step: Step) -> None:
    """A group's number is used again once it is empty, and its name must not be."""
    if _NAMES.name in step.campaign.slots:
        names = step.slot(_NAMES)
        names.by_group = {n: name for n, name in names.by_group.items() if step.campaign.living(n)}


def _living(step: Step, text: str) -> tuple[list[Survivor], str]:
    named, prose = step.survivors(text)
    for survivor in named:
        require_alive(survivor)
    return named, prose
