"""`/timezone`: where a person's night is. It is theirs alone, and is shown only in private."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from sd_core.api import Ask, Refusal, When, Who, Words, command, lines, phrase
from sd_core.api.commands import Which
from sd_core.engine.step.guessing import line_choice
from sd_core.runtime.step.context import RequestStep, write_later
from sd_core.text.time_zones import is_offset, local_time, place_key, read_offset, zones_by_name

_LONGEST = 80


@command(
    "timezone",
    "[CITY | TIME | off]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    which=Which.NONE,
    aliases=["tz"],
    examples=["/timezone Europe/Berlin", "/timezone 14:30"],
)
def time_zone(step: RequestStep, text: str) -> None:
    assert step.sender
    context, home = step.context, step.sender.account
    step.skip_undo()
    if not (context.direct or step.player):
        raise Refusal("timezone.not_a_player")
    if not text:
        if not (context.direct and (known := context.zone_of(home))):
            raise Ask(phrase("timezone.which"), completes="/timezone")
        step.answer(_described(step, known))
        return
    zone = "" if step.vocabulary.means(text, "off") else _read(step, text[:_LONGEST])
    write_later(step, lambda store: store.people.set_zone(home, zone, hidden=context.direct))
    hidden = phrase("timezone.hidden") if context.direct else ""
    step.answer(lines(_described(step, zone), hidden) if zone else phrase("timezone.off"))


def _described(step: RequestStep, zone: str) -> Words:
    now = phrase("timezone.now", zone=zone, time=f"{local_time(step.now, zone):%H:%M}")
    return lines(now, phrase("timezone.fixed") if is_offset(zone) else "")


def _read(step: RequestStep, text: str) -> str:
    registry = step.context.registry
    english = registry.languages["en"].template("timezone.places", ())
    places = _places(step.context.language.code, english, step.wording("timezone.places"))
    words = place_key(text).split()
    # The longest run of words that names a place, as in `I live in New York`.
    runs = (" ".join(words[at : at + n]) for n in (5, 4, 3, 2, 1) for at in range(len(words)))
    named = (places[run] for run in runs if run in places and (len(run) > 3 or len(words) == 1))
    if zone := read_offset(text, step.now) or (not any(map(str.isdigit, text)) and next(named, "")):
        return zone
    alike = get_close_matches(" ".join(words), places, n=3, cutoff=0.75)
    choices = (
        line_choice(step, "timezone", z) for z in dict.fromkeys(map(places.__getitem__, alike))
    )
    raise Refusal("timezone.unknown", typed=text[:40]).offering(*choices)


@cache
def _places(code: str, *listings: str) -> Mapping[str, str]:
    """CLDR's cities and its countries with one zone, and the rows `ZONE: PLACE, PLACE` listed."""
    zones, names = zones_by_name(), dict[str, str]()
    for tag in ("en", code):
        try:
            locale = Locale.parse(tag, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
        for country, own in get_global("territory_zones").items():
            if len(own) == 1 and country in locale.territories:
                names[locale.territories[country]] = own[0]
        names |= {each["city"]: zone for zone, each in locale.time_zones.items() if "city" in each}
    for row in ";".join(listings).split(";"):
        zone, _, listed = row.partition(":")
        names |= dict.fromkeys(listed.split(","), zone.strip())
    return {place_key(k): zone for k, zone in names.items() if place_key(zone) in zones} | {**zones}
