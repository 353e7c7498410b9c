"""Long, repetitive messages, which make a careless reader slow, and the fullest game for them."""

from itertools import cycle, islice, product

from sd_core.ports import Span, Style
from sd_core.text import LONGEST_MESSAGE

PIECES = [
    *" \n\t,.:;!?-—+#@*_=\"“’'()[]<>{}/\\`|~&%$",
    *"\u0f73\u0301\u0316\u200b\u200d\u202e\ufe0f\uff9e\u00a0\ufdfa\u3164ßİя漢😀a19",
    *("\r\n", "**", "[b]", "<a ", "||", "> ", "((", "d6", "1d", "1h", "half a ", "twenty "),
    *("\nName: ", "\nFear: ", "\nArchetype: ", "\nJournal: ", "truth: ", "\ntruth:", "and "),
    *("Nadia ", "Nadya ", "@ann ", "with ", "vs ", "gun ", "alone ", "supplies 1 ", "fast "),
]
OPENINGS = ["", "", "", "Nadia ", "fast ", "with ", "gun: ", "Name: ", "truth: ", "1 ", '"']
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
