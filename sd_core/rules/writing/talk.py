"""Keeps talk for the story."""

from sd_core.api import TABLE, Narrated, Phase, Report, Step, Text, hookimpl, phrase, plain


@hookimpl
def talk(step: Step, text: Text) -> None:
    """A player's reply to a roll is the story of that roll."""
    words, player = plain(text).strip(), step.player
    is_narration = step.replied and step.replied.is_roll and step.campaign.phase is not Phase.OVER
    if is_narration and player and words:
        report = Report(phrase("voice.said", name=player, text=words))
        step.keep(Narrated(player.name, words), report, to=TABLE)
