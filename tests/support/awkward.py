"""Long, repetitive messages, which make a careless reader slow, and the fullest game for them."""

from itertools import cycle, islice, product
from time import process_time

from msgspec.structs import replace

from sd_core.ports import Account, Message, Room, Span, Style
from sd_core.runtime.app.config import make_config
from sd_core.runtime.system.keys import new_key
from sd_core.text.spans import LONGEST_MESSAGE

PIECES = [
    *" \n\t,.:;!?-—+#@*_=\"“’'()[]<>{}/\\`|~&%$",
    *"\u0f73\u0301\u0316\u200b\u200d\u202e\ufe0f\uff9e\u00a0\ufdfa\u3164ßİя漢😀a19",
    *("\r\n", "**", "[b]", "<a ", "||", "> ", "((", "d6", "1d", "1h", "half a ", "twenty "),
    *("\nName: ", "\nFear: ", "\nArchetype: ", "\nJournal: ", "truth: ", "\ntruth:", "and "),
    *("Nadia ", "Nadya ", "@ann ", "with ", "vs ", "gun ", "alone ", "supplies 1 ", "fast "),
]
OPENINGS = ["", "", "", "Nadia ", "fast ", "with ", "gun: ", "Name: ", "truth: ", "1 ", '"']
_RULES = ["forum", "infection", "survivor-zombies", "ideas"]
_ENDS_THE_GAME = {"finish", "new", "end", "unlink", "zm", "kick", "away", "pause", "undo"}
COMMANDS = [
    name
    for name in make_config({}, None).registry.rulebook(_RULES).commands
    # A story is written in another thread, and has a benchmark of its own.
    if name not in {*_ENDS_THE_GAME, "story"}
]
_LOOKS = [frozenset(), *(frozenset({style}) for style in Style)]


def awkward(rng, length=LONGEST_MESSAGE - 50):
    """A few pieces, repeated. The last character differs, so that a pattern has to backtrack."""
    unit = "".join(rng.choices(PIECES, k=rng.choice([1, 1, 2, 3])))
    if rng.random() < 0.25:
        # Words that all differ get past any cache.
        words = ("".join(rng.choices("BarnéNadi", k=5)) + unit for _ in range(length // 6 + 1))
        unit, repeats = "".join(words), 1
    else:
        repeats = length
    return (rng.choice(OPENINGS) + unit * repeats)[: length - 1] + rng.choice("x.\u0301 ")


def styled(rng, head, text):
    """Now and then the text changes its look hundreds of times."""
    if rng.random() < 0.7:
        return (Span(head + text),)
    width, looks = rng.choice([1, 5, 40]), cycle(rng.sample(_LOOKS, 3))
    pieces = (text[at : at + width] for at in range(0, len(text), width))
    return (Span(head), *(Span(piece, look) for piece, look in zip(pieces, looks, strict=False)))


def long_names(count):
    pairs = product("BCDFGHKLMNPRST", "aeiou")
    return [f"{a}{b}rn {'Featherstonehaugh' * 3}"[:45] for a, b in islice(pairs, count)]


def fill(table):
    """A game with as many survivors as may play."""
    table.begin("forum", supplies=50, ann="fast Nadia", bob="strong Rex")
    for name in long_names(47):
        assert table.say("zed", f"/npc fast {name}").ok


def message(rng):
    """A command, or now and then talk, from someone whose name may be awkward too."""
    head = rng.choice([f"/{rng.choice(COMMANDS)} "] * 6 + ["/risk ", "/join ", "/diary ", "/", ""])
    text = awkward(rng, rng.choice([LONGEST_MESSAGE - 50] * 3 + [190]))
    who, room = rng.choice(["zed", "ann"] * 2 + ["dan"]), Room("test:#table", "table")
    return Message(
        id="",
        ref="",
        sender=Account(f"test:{who}", text if rng.random() < 0.1 else who, f"@{who}"),
        room=room if rng.random() < 0.8 else None,
        text=styled(rng, head, text),
    )


def cost(table, said):
    """Its processor time, and what came of it."""
    said, start = replace(said, id=(key := new_key()), ref=key), process_time()
    heard = table.receive(said)
    return process_time() - start, heard
