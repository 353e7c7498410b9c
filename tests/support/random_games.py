"""Seeded games in which the players try everything, sensible or not."""

from dataclasses import dataclass
from itertools import product
from random import Random

from tests.support.lines import play

RULE_SETS = [
    [base, *filter(None, add_ons)]
    for base, *add_ons in product(["booklet", "forum"], ["", "infection"], ["", "survivor-zombies"])
]
PLAYERS = ["ann", "bob", "cat", "zed"]
_TYPES = ["clever", "dangerous", "fast", "sneaky", "strong", "helpless"]
_RULES = ["booklet", "forum", "infection", "survivor-zombies", "gunfire", "last-stand"]
_SETTINGS = [
    "erosion 1",
    "gear_lasts off",
    "off_type_bonus off",
    "clock_every 1d",
    "erosion default",
]
_MODIFIERS = [
    "alone", "off-type", "with {name}", "gun", "melee", "tool", "supplies {n}", "truth {n}",
    "protect {name}", "vs {zombie}", "anyway",
]  # fmt: skip
_PLAYER_LINES = [
    *["/risk {modifiers}: try"] * 8, *["/shelter", "/yes", "/rise", "/power", "/bite {name}"] * 2,
    "/join {type} Extra{serial}", "/join {type}", "/as {name}", "/split", "/split {name}",
    "/regroup", "/no", "/away", "/back", "/back", "/pause", "/resume", "/abandon", "/fear {name}",
    "/diary Still here.\ntruth: number {serial}", "/diary", "/say Hush.", "/roll", "/risk",
    "/odds {modifiers}", "/odds shelter", "/status", "/sheet {name}", "/recap", "/stats", "/panel",
    "/fix type {name} {type}", "still here", "/stand",
]  # fmt: skip
_ZM_LINES = [
    *["/undo", "/amend plain {modifiers}", "/begin"] * 3, "/end", "/npc {type} Extra{serial}",
    "/attack", "/clear", "/twist", "/tick", "/fear all", "/shelter now", "/regroup",
    "/narrate Rain.", "/kill {name}", "/retire {name}", "/infect {name}", "/cure {name}",
    "/turn {name}", "/infect", "/turn", "/cure", "/fix clock {n}", "/fix clock -{n}",
    "/fix supplies +{n}", "/fix security {n}", "/fix fear {name} +{n}", "/fix gear {name} none",
    "/fix truth {n} none", "/set {setting}", "/fix name {name}: Renamed{serial}",
    "/rules on {rule}", "/rules off {rule}", "/zm @ann", "/zm @zed", "/kick @bob", "/unkick @bob",
    "/unkick @bob", "/panel", "/status", "/recap", "/amend {name} plain {modifiers}",
]  # fmt: skip


@dataclass(frozen=True)
class Move:
    """A line that is said or pressed, or with nobody behind it a time to wait."""

    who: str
    text: str
    dice: list[int]
    room: str = "table"
    pressed: bool = False

    def make(self, table):
        if not self.who:
            return table.wait(self.text, dice=self.dice)
        act = table.press if self.pressed else table.say
        return act(self.who, self.text, room=self.room, dice=self.dice)


def start(table, rules, seed):
    base, *add_ons = rules
    play(table, f"zed: /new {base}")
    play(table, "zed: /rules off infection", "zed: /rules off survivor-zombies")
    for rule in add_ons:
        play(table, f"zed: /rules on {rule}")
    types = Random(seed).choices(_TYPES, k=4)
    for who, kind, name in zip(PLAYERS, types, ["Nadia", "Rex", "June", "Dot"], strict=True):
        play(table, f"{who}: /join {kind} {name}")
    play(table, "zed: /set diary_words 0", "zed: /begin", "zed: /fix supplies 5")


def next_move(rng, table, offered=()):
    """Reads nothing secret from the table. `offered` are choices that the room has seen."""
    campaign = table.campaign
    dice = rng.choices(range(1, 7), weights=[2, 1, 1, 1, 1, 3], k=300)
    luck = rng.random()
    if luck < 0.06:
        return Move("", rng.choice(["4m", "10m", "70m", "25h", "1w"]), dice)
    if luck < 0.2 and offered:
        return Move(rng.choice(PLAYERS), rng.choice(offered), dice, pressed=True)
    names = [survivor.name for survivor in campaign.survivors]
    living = [survivor.name for survivor in campaign.living()]
    zombies = [survivor.name for survivor in campaign.survivors if survivor.status == "zombie"]
    values = {
        "name": rng.choice(living * 2 + names or ["Nobody"]),
        "zombie": rng.choice(zombies or ["Nobody"]),
        "type": rng.choice(_TYPES),
        "rule": rng.choice(_RULES),
        "setting": rng.choice(_SETTINGS),
        "n": rng.randint(1, 3),
        "serial": rng.randrange(1000),
    }
    values["modifiers"] = " ".join(rng.sample(_MODIFIERS, rng.randint(0, 2))).format(**values)
    by_zm = luck > 0.6
    who = campaign.zombie_master.name if by_zm else rng.choice(PLAYERS)
    text = rng.choice(_ZM_LINES if by_zm else _PLAYER_LINES).format(**values)
    return Move(who, text, dice, "dm" if rng.random() < 0.15 else "table")


def noticed(heard, places=("#table", "cat")):
    """All that was sent to these rooms and people."""
    parcels = [sent.parcel for sent in heard.sent if sent.parcel.to.partition(":")[2] in places]
    return [
        (p.to, p.text, [(b.label, b.command) for b in p.buttons], p.file and p.file.content)
        for p in parcels
    ]
