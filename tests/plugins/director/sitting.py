"""A game under the director, played through what its messages offer."""

import re
from itertools import count

HIT, MISS = [6] * 12, [1] * 12
THROUGH_FEAR = [6] + [1] * 11
PARTY = {"ann": "fast Nadia", "bob": "strong Rex"}
SCENARIO = """
[scenario]
title = "The Test"
about = "A short walk."
intro = "It begins."
ending = "The bus pulls away."

[opening]
text = "A shutter is stuck. {name}, look."
won = "It opens."
lost = "It falls."
choose.walk = { do = "Walk on", cost = { clock = 1 }, then = "You walk." }
OPENING

[finale]
text = "The bus is here."
turn = "{name}, run."
won = "{name} is aboard."
lost = "{name} trips."
roll.any = { do = "Run for the bus" }
stay = { do = "Hold the gate", then = "{name} holds it." }
"""
ROLLS = """
roll.fast = { do = "Slide under", gain = { supplies = 2 }, stake = "fear" }
roll.any = { do = "Climb over", gain = { gear = "tool" }, stake = "clock" }
roll.strong = { do = "Force it up", gain = { supplies = 1 }, stake = "cut_off" }
"""
OWN_COMMANDS = ("/take ", "/scenario ", "/party ", "/scene end")


QUIET = """
[scenes.porch]
when = "quiet"
urgent = true
place = "the porch"
text = "A dry porch."
choose.rest = { do = "Rest", gain = { dice = 1 } }
choose.look = { do = "Look in the boots", gain = { supplies = 1 } }
"""


def staking(stake):
    return f'roll.any = {{ do = "Climb over", gain = {{ supplies = 1 }}, stake = "{stake}" }}'


class Sitting:
    """`offered` holds the director's latest choices."""

    def __init__(self, table, room="table", player="ann"):
        self.table, self.room, self.offered, self.told = table, room, [], []
        self._votes = count()
        self.place = "#table" if room == "table" else player
        self.player = player

    def say(self, who, line, *, room=None, **more):
        return self.note(self.table.say(who, line, room=room or self.room, **more))

    def wait(self, duration):
        return self.note(self.table.wait(duration))

    def note(self, heard):
        """A crossroads offers its choices in private."""
        for where in (*(self.table.state or {}).get("awaited", [])[:1], self.place):
            here = [sent.parcel for sent in heard.sent if sent.parcel.to == f"test:{where}"]
            buttons = [button for parcel in here for button in parcel.buttons]
            own = [
                b for b in buttons if b.command.startswith(OWN_COMMANDS) and " say" not in b.command
            ]
            self.offered = own or self.offered
        self.told.append(heard.to(self.place))
        return heard

    @property
    def labels(self):
        return [button.label for button in self.offered]

    @property
    def scene(self):
        return self.table.state["scene"]

    @property
    def is_over(self):
        return self.table.state["phase"] == "over"

    def press(self, button, dice=()):
        """As a table would: a companion's offer is accepted, and the awaited vote in turn."""
        state = self.table.state
        who = button.owner.removeprefix("test:") or (state["awaited"] or [self.player])[0]
        if state.get("asking") in ("route", "crossroads") and state["awaited"]:
            who = state["awaited"][next(self._votes) % len(state["awaited"])]
        heard = self.say(who, button.command, dice=dice)
        assert heard.ok or "living survivor" in heard.text, heard.to(self.place)
        if (
            " yes " in self.offered[0].command
            and " yes " not in button.command
            and " offers: " in heard.text
        ):
            return self.press(self.offered[0], dice)
        return heard

    def take(self, words, dice=()):
        return self.press(next(each for each in self.offered if words in each.label), dice)

    def book(self, kind="md"):
        return self.say(self.player, f"/story {kind}").sent[-1].parcel.file.content.decode()

    def play_until(self, done, dice=HIT):
        """Takes the first choice each time."""
        for _ in range(200):
            if done():
                return
            self.press(self.offered[0], dice)
        raise AssertionError(f"it never came to that: {self.told[-2:]}")


def chance_in(text):
    return re.search(r"[<>]?\d+%", text)[0]
