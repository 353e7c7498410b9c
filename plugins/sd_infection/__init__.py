"""Infection: a survivor lives on, until the ZM spends a rank to turn them."""

from sd_core.api import Variant, hookimpl, load_wording, phrase
from sd_infection import rules


@hookimpl
def variants() -> list[Variant]:
    return [
        Variant(
            name="infection",
            about=phrase("infection.about"),
            api=3,
            commands=[rules.infect, rules.cure, rules.turn],
            wording=load_wording(__file__),
            hooks=[rules],
        )
    ]
