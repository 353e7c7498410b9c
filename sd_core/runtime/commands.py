"""The commands that every campaign has, whatever its rules."""

from sd_core.api import Reader, Refusal, Variant, When, Who, command, load_wording, phrase
from sd_core.api.commands import commands_in
from sd_core.engine import corrections, help, setup
from sd_core.engine.draft import Draft
from sd_core.engine.replies import with_footer
from sd_core.rules import SHARED_RULES
from sd_core.runtime.bridge import identity, linking
from sd_core.runtime.keys import new_key
from sd_core.runtime.store.outbox import Letter, Purpose
from sd_core.runtime.visit import Visit
from sd_core.story import WORDING as BOOK_WORDING

_IS_MARKDOWN = {"md": True, "markdown": True, "html": False, "": False}


@command("story", "[md]", who=Who.ANYONE, when=When.CAMPAIGN, examples=["/story", "/story md"])
def story(step: Draft[Visit], text: str) -> None:
    """The book is made when its turn in the queue comes, so that no other room waits for it."""
    visit, campaign = step.scene, step.campaign
    assert visit.said
    if (markdown := _IS_MARKDOWN.get(Reader(text[:100]).peek().key.lstrip("."))) is None:
        raise Refusal("story.format")
    caption = visit.library.present(phrase("story.markdown" if markdown else "story.caption"))
    letter = Letter(
        purpose=Purpose.STORY,
        key=new_key(),
        text=with_footer(step, caption),
        private=step.private,
        ref=visit.quote,
        thread=visit.said.thread,
        campaign=campaign.id,
        markdown=markdown,
    )
    visit.letters.append((visit.address, letter))


ALWAYS_ON = (
    SHARED_RULES,
    Variant(
        name="referee",
        about="",
        commands=[story, *commands_in(setup, corrections, linking, identity, help)],
        wording=load_wording(__file__) | BOOK_WORDING,
    ),
)
