"""What a sentence says, as far as words tell. Each language lists its own in `director.hear`."""

from collections.abc import Sequence

from sd_core.api import Step

_MOST_OTHER_WORDS = 1
"""A sentence with more words of its own than this no longer repeats a label."""
_LONGEST = 600


def stems(step: Step, text: str) -> set[str]:
    """Of the words that carry meaning. A template's values have none."""
    words = " ".join(word for word in text[:_LONGEST].split() if "{" not in word)
    return set(step.vocabulary.stems(words)) - listed_as(step, "small")


def listed_as(step: Step, kind: str) -> set[str]:
    return set(step.vocabulary.stems(step.wording(f"director.hear.{kind}")))


def repeated(step: Step, text: str, labels: Sequence[str], *, loosely: bool = False) -> int | None:
    """The one label that has just the sentence's words. `loosely`, one word of its own will do."""
    names = stems(step, " ".join(each.name for each in step.campaign.survivors))
    said, known = stems(step, text) - names, [stems(step, each) - names for each in labels]
    found = [
        number
        for number, words in enumerate(known)
        if words and not (said - words) & listed_as(step, "not")
        if (words <= said and len(said - words) <= _MOST_OTHER_WORDS) or (loosely and said & words)
    ]
    found = [number for number in found if known[number] <= said] or found
    return found[0] if len(found) == 1 else None


def is_a_look(step: Step, text: str) -> bool:
    said, ways = stems(step, text), step.wording("director.hear.look").split(",")
    return bool(said) and said in [stems(step, way) for way in ways]


def is_a_remark(step: Step, text: str) -> bool:
    """Such as "ok", which is neither a plan nor an answer."""
    said = set(step.vocabulary.stems(text[:_LONGEST]))
    return bool(said) and said <= listed_as(step, "remark")


def is_a_question(step: Step, text: str) -> bool:
    return text.rstrip("!").endswith(("?", "？")) and bool(stems(step, text))


def wants_more_than_yes(step: Step, question: str) -> bool:
    """Whether it starts with a word such as "who". Russian makes "anyone" of that with a hyphen."""
    for word in question[:_LONGEST].split():
        if "-" not in word and listed_as(step, "open").intersection(step.vocabulary.stems(word)):
            return True
        if stems(step, word):
            break
    return False
