"""Ways to say a line at a `Table`, each of which checks what must come of it."""

from msgspec import structs

from sd_core.api.model import Countdown

MISSES = [1] * 1100


def game_of(table):
    """The campaign without its countdown and whose turn it is, which talk alone can change.

    Nor does it say which ids are used up, since `/undo` never gives those back.
    """
    campaign = table.campaign
    for slot in ("writing.keeping", "table.waits", "table.presence", "forum.round"):
        campaign.slots.pop(slot, None)
    campaign.timers.pop("table.nudge", None)
    return structs.replace(campaign, countdown=Countdown(), last_survivor=0)


def play(table, *lines, room="table"):
    """Each line is `who: text`, and must be accepted. Every die misses."""
    for line in lines:
        who, text = line.split(": ", 1)
        heard = table.say(who, text, room=room, dice=MISSES)
        assert heard.ok, f"{line}: {heard.text or heard.to(who)}"
    return heard


def refused(table, line, *, room="table"):
    """The refusal's words. It must change nothing and roll nothing."""
    return _without_effect(table, line, room, ok=False)


def answered(table, line, *, room="table"):
    """The words of a line that is accepted, but changes nothing and rolls nothing."""
    return _without_effect(table, line, room, ok=True)


def pool(table, line):
    """How many dice the line rolls."""
    return len(play(table, line).dice)


def _without_effect(table, line, room, *, ok):
    who, text = line.split(": ", 1)
    before = game_of(table)
    heard = table.say(who, text, room=room)
    words = heard.to(who if room == "dm" else f"#{room}")
    assert (heard.ok, heard.dice) == (ok, []), f"{line}: {words}"
    assert game_of(table) == before, f"{line} changed the game"
    assert words
    return words
