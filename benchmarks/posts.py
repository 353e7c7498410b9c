"""All the reading of one long post, in each language, beside splitting it into words.

It is parsed and heard by every rule, up to the entry that would be stored. The roll itself and the
commit are left out.
"""

import re
from itertools import count
from statistics import median

from msgspec.structs import replace

from benchmarks.figures import Row, in_turn, p95, show, spread, timed, verdict
from benchmarks.games import Game, PlayedStore, message
from sd_core.engine.step.dispatch import hear
from sd_core.engine.step.draft import Draft
from sd_core.rules.writing.commands_in_talk import roll_in
from sd_core.runtime.step.parsing import parse
from sd_core.text.spans import Span, Style

MOST, LENGTH, _ROUNDS = 0.005, 4000, 200
# Each has a sentence, speech in bold, and an aside.
_PIECES = {
    "en": ("She bars the door (twice). Nothing moves: not yet. ", '"Stay down," ', "OOC: late"),
    "de": ("Sie verriegelt die Tür (zweimal). Stille: noch. ", "„Bleib unten“, ", "OT: spät"),
    "es": ("Atranca la puerta (otra vez). Silencio: aún. ", "«Agáchate», ", "Off rol: tarde"),
    "pt-BR": ("Ela tranca a porta (de novo). Silêncio: ainda. ", "“Abaixa”, ", "OFF: atrasei"),
    "ru": ("Она запирает дверь (дважды). Тихо: пока что. ", "«Пригнись», ", "офф: опоздал"),
}


def post_of(sentence, speech, aside):
    paragraph = (Span(sentence * 3), Span(speech, frozenset({Style.BOLD})), Span(sentence + "\n\n"))
    times = -(-LENGTH // sum(len(span.text) for span in paragraph))
    return (*paragraph * times, Span(f"/risk {sentence}\n\n{aside}"))


def row_for(folder, code, pieces):
    game = Game(PlayedStore(folder / code, f'[games]\nlanguage = "{code}"'), "on forum")
    same, numbers = post_of(*pieces), count()
    whole = "".join(span.text for span in same)
    runner = game.played.local.runner

    def read():
        # Each post is new, so that no round gains from the one before.
        post = (Span(f"(({next(numbers)})) "), *same)
        loaded = runner.load(game.id)
        context = runner.context(
            loaded, replace(message(game.players[0], "", game.room), text=post)
        )

        def as_the_bot_does():
            assert not parse(runner.registry, loaded.campaign.rules, post)
            heard = hear(context, loaded.campaign, post)
            assert heard.entries
            assert roll_in(Draft(context, heard.campaign), post)

        return timed(as_the_bot_does)

    ours, splitting = in_turn(_ROUNDS, read, lambda: timed(lambda: re.findall(r"\w+", whole)))
    return Row(
        f"Reading a post of {LENGTH:,} characters: {code}",
        spread(ours),
        f"{show(median(splitting))}, splitting it into words",
        f"{median(ours) / median(splitting):.1f}×",
        f"p95 {show(MOST)}",
        verdict(p95(ours) < MOST),
    )


async def measure(folder):
    return [row_for(folder, *each) for each in _PIECES.items()]
