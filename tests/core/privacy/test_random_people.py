"""Several people in several rooms and solo games join, leave, are kicked and finish at random.

The test keeps its own account of who is where, and answers each question as its asker meant.
A secret's picture is as many pixels wide as its word's number says.
"""

import re
from dataclasses import dataclass, field
from io import BytesIO
from itertools import count
from random import Random

import pytest
from PIL import Image

from tests.support.pictures import drawing, pictures_in
from tests.support.privacy import change, dm, everything

pytestmark = pytest.mark.long

PEOPLE, ROOMS = ("ann", "bob", "cat", "dan"), ("table", "attic", "cellar")
TURNS = 150
CAST = "/cast", "/cast secret", "/sheet secret1", "/story read"


@dataclass(eq=False)
class Game:
    id: str
    room: str
    """For a solo game, its player."""
    zm: str
    players: set
    kicked: set = field(default_factory=set)
    gone: set = field(default_factory=set)
    is_over: bool = False

    @property
    def place(self):
        return self.room if self.room in PEOPLE else f"#{self.room}"

    def has(self, who):
        return who in self.players - self.kicked - self.gone


def pictured(parcel):
    """The words whose pictures it holds, on their own or in a book."""
    if not (file := parcel.file):
        return []
    pictures = [file.content] if file.kind == "image" else pictures_in(file.content)
    return [f"secret{Image.open(BytesIO(each)).width}x" for each in pictures]


class World:
    def __init__(self, table, rng, folder):
        self.folder, self.pictures_seen = folder, 0
        self.table, self.rng, self.numbers = table, rng, count(1)
        self.games, self.secrets, self.stops = [], {}, 0
        """`secrets` has each word's game, who may read it now, and whether the end opens it."""
        self.prepared = 0

    def check(self, heard):
        for sent in heard.sent:
            reader = sent.parcel.to.removeprefix("test:")
            alone = type(heard)(heard.ok, None, [], [sent])
            self.pictures_seen += len(pictures := pictured(sent.parcel))
            for word in re.findall(r"secret\d+x", everything(alone)) + pictures:
                game, readers, opens = self.secrets[word]
                is_open = opens and game.is_over and (reader == game.place or game.has(reader))
                assert reader in readers or is_open, f"{word} reached {reader}"
        return heard

    def say(self, who, text, room):
        for game in self.games:
            if game.room == room and game is self.latest_in(room):
                game.gone.discard(who)
        return self.check(self.table.say(who, text, room=room))

    def latest_in(self, room):
        return next((game for game in reversed(self.games) if game.room == room), None)

    def running(self, who):
        return [game for game in self.games if game.has(who) and not game.is_over]

    def in_private(self, who, line, game, file=None):
        heard = self.check(dm(self.table, who, line, file=file))
        lines = heard.choices(who)
        if not (lines and all(each.startswith("/game ") for each in lines)):
            assert self.running(who) == [game], f"{line} was not asked about"
            return heard
        assert {sent.parcel.to for sent in heard.sent} == {f"test:{who}"}
        meant, way = f"/game {game.id}", self.rng.randrange(3)
        if not way:
            return self.check(self.table.press(who, meant, room="dm"))
        return self.check(dm(self.table, who, meant if way == 1 else str(lines.index(meant) + 1)))

    def start(self, who):
        room = self.rng.choice([*ROOMS, who])
        if (old := self.latest_in(room)) and not old.is_over:
            return
        place = "dm" if room == who else room
        assert self.say(who, "/new", place).ok
        self.games.append(Game(self.table.campaign.id, room, "" if room == who else who, {who}))
        assert self.say(who, f"/join fast S{next(self.numbers)}", place).ok
        self.say(who, "/begin", place)

    def join(self, who):
        game = self.latest_in(room := self.rng.choice(ROOMS))
        if (
            game
            and not game.is_over
            and self.say(who, f"/join fast S{next(self.numbers)}", room).ok
        ):
            game.players.add(who)

    def go(self, who):
        game = self.latest_in(room := self.rng.choice(ROOMS))
        if not game or who == game.zm or who not in game.players:
            return
        way = self.rng.choice(["left", "banned", "kick", "present"])
        if way == "kick":
            self.say(game.zm, f"/kick @{who}", room)
        else:
            self.check(change(self.table, who, way, room))
            (game.gone.discard if way == "present" else game.gone.add)(who)
        if way in ("kick", "banned") and not game.is_over:
            game.kicked.add(who)

    def finish(self, who):
        for game in [each for each in self.running(who) if each.zm in ("", who)][:1]:
            game.is_over = True
            if game.zm:
                assert self.say(who, "/finish", game.room).ok
            else:
                self.say(who, f"/game {game.id}", "dm")
                assert self.say(who, "/finish", "dm").ok

    def confide(self, who):
        if not self.running(who):
            return
        game, word = self.rng.choice(self.running(who)), f"secret{next(self.numbers)}x"
        command = self.rng.choice(
            ["diary", "note", "lines"] + ["whisper"] * (game.zm not in ("", who))
        )
        readers = {"note": {who}, "lines": {game.place, *PEOPLE}}.get(command, {who, game.zm})
        self.secrets[word] = game, readers, command != "note"
        number, file = int(word[len("secret") : -1]), self.folder / f"{word}.png"
        file.write_bytes(drawing(0, (number, 1)))
        # In turn: words alone, a picture alone, and both.
        words = "" if number % 3 == 1 and command != "lines" else word
        self.in_private(who, f"/{command} {words}", game, file if number % 3 else None)

    def prepare(self, who):
        """The name stays secret until its first words, and the note for ever."""
        for game in [each for each in self.running(who) if each.zm == who][:1]:
            name, note = (f"secret{next(self.numbers)}x" for _ in range(2))
            self.secrets[name] = self.secrets[note] = game, {who}, False
            self.in_private(who, f"/cast {name}: {note}", game)
            self.prepared += 1
            if self.rng.random() < 0.4:
                self.secrets[name] = game, {game.place, *PEOPLE}, True
                assert name in self.in_private(who, f"/say {name}: Hello.", game).to(game.place)

    def stop(self, who):
        if not self.running(who):
            return
        self.table.wait("4m")
        game = self.rng.choice(self.running(who))
        heard = self.in_private(who, "/x", game)
        stopped = {sent.parcel.to for sent in heard.sent if "Someone asks" in repr(sent.parcel)}
        assert stopped - {f"test:{who}"} == {f"test:{game.place}"} - {f"test:{who}"}
        assert self.table.campaign.id == game.id
        assert self.table.state["phase"] == "paused"
        self.stops += 1
        if game.zm:
            self.say(who, "/resume", game.room)

    def look(self, who):
        own = [game for game in self.games if who in game.players]
        if own and self.rng.random() < 0.5:
            self.say(who, f"/game {self.rng.choice(own).id}", "dm")
        line = self.rng.choice(["/story md", "/recap", "/diary", "/note", "/status", *CAST])
        if self.rng.random() < 0.3:
            self.say(who, line, self.rng.choice(ROOMS))
        elif "Which campaign" in (heard := self.say(who, line, "dm")).to(
            who
        ) or "running" in heard.to(who):
            self.say(who, "1", "dm")


@pytest.mark.parametrize("seed", range(6))
def test_no_private_word_strays_and_every_x_stops_the_game_that_was_meant(table, seed, tmp_path):
    world = World(table, rng := Random(seed), tmp_path)
    table.seed(seed)
    moves = {
        world.start: 2,
        world.join: 5,
        world.go: 2,
        world.finish: 1,
        world.confide: 5,
        world.prepare: 4,
        world.stop: 2,
        world.look: 5,
    }
    for move in rng.choices(list(moves), list(moves.values()), k=TURNS):
        move(rng.choice(PEOPLE))
    for who in PEOPLE:
        world.finish(who)
        for room in (*ROOMS, "dm"):
            world.say(who, "/story md", room)
    assert world.stops > 2
    assert world.prepared
    assert len(world.secrets) > 10
    assert world.pictures_seen
