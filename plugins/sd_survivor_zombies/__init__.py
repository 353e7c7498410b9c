"""A dead survivor may rise, and be played as a Zombie."""

from sd_core.api import Modifier, Takes, Variant, hookimpl, load_wording, phrase
from sd_survivor_zombies import duels, intruders, powers, rising


@hookimpl
def variants() -> list[Variant]:
    return [
        Variant(
            name="survivor-zombies",
            about=phrase("zombies.about"),
            commands=[rising.rise, powers.power, duels.bite],
            modifiers=[
                Modifier("no-duel", aliases=("no duel",)),
                Modifier("vs", Takes.NAME, aliases=("versus",)),
            ],
            wording=load_wording(__file__),
            hooks=[rising, duels, intruders],
        )
    ]
