"""The play-by-post game: a week is a day, and a shelter is put to the vote."""

from sd_core.api import Variant, hookimpl, load_wording, phrase
from sd_forum import admission, gear, rounds, survival, vote


@hookimpl
def variants() -> list[Variant]:
    return [
        Variant(
            name="forum",
            about=phrase("forum.about"),
            api=3,
            base=True,
            values={
                "clock_every": "7d",
                "erosion": "1",
                "survivors_each": "2",
                "diary_words": "0",
                "footer": "on",
                "keep": "all",
                "chapters": "day",
                "nudge_after": "2d",
            },
            settings=[gear.GEAR_LASTS, vote.CONSENT_WINDOW],
            commands=[vote.yes, vote.no, vote.close_now, gear.fix_gear],
            timers=[vote.REMINDER, vote.DEADLINE],
            wording=load_wording(__file__),
            hooks=[survival, gear, vote, admission, rounds],
        )
    ]
