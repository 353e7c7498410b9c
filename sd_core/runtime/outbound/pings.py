"""A ping is one short line of its own, since some clients paint all of a message that mentions you.

It is made only of what its room has just been told, so it cannot give a secret away.
"""

from collections.abc import Iterable, Sequence, Set

from sd_core.api import Words, brief, joined, listed, phrase
from sd_core.engine.step.replies import Blow
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox_items import QueuedPing, Rank
from sd_core.text.parts import without_parts
from sd_core.text.spans import Span, Style, Text, plain

_LONGEST_NEWS = 60


def ping(renderer: Renderer, reply: Text, blows: Sequence[Blow], spared: Set[str]) -> Text:
    """Those who are struck get the news, and those whom the reply mentions are told to act."""
    named = set(spared)

    def not_yet_named(text: Iterable[Span]) -> list[Words]:
        found = {
            span.mention: Span(span.text, mention=span.mention)
            for span in text
            # A ping would give away a name in a spoiler.
            if span.mention and span.mention not in named and Style.SPOILER not in span.styles
        }
        named.update(found)
        return [brief(name, _LONGEST_NEWS) for name in found.values()]

    sentences = [
        joined([listed(struck), brief(blow.news, _LONGEST_NEWS)])
        for blow in blows
        if (struck := not_yet_named(renderer.text(blow.players)))
    ]
    if awaited := not_yet_named(reply):
        sentences.append(phrase("ping.your_move", players=listed(awaited)))
    return without_parts(renderer.text(joined(sentences, " ")))


def is_a_ping(text: Text) -> bool:
    return any(span.mention for span in text) and "\n" not in plain(text)


def drop_pings_for(store: Store, room: str, accounts: Set[str]) -> None:
    """They have acted in the room before the rate limit let their ping through."""
    store.outbox.drop(
        [
            waiting.id
            for waiting in store.outbox.queue(room, Rank.CARD)
            if isinstance(waiting.item, QueuedPing)
            and not waiting.seal
            and {span.mention for span in waiting.item.text} <= {"", *accounts}
        ]
    )
