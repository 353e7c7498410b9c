"""The campaign as a book: `book` lays it out, and `page` and `markdown` write it down.

It is made only of the campaign's public state and the entries that it is given. It shows no slot,
step number or time of day, because any of those could give a secret away.
"""

from sd_core.api import (
    Chronicle,
    Document,
    Reader,
    Refusal,
    Setting,
    Step,
    Variant,
    When,
    Who,
    command,
    load_wording,
    phrase,
)

CHAPTERS = Setting[str]("chapters", "session", "word", words=("session", "day"))
_IS_MARKDOWN = {"md": True, "markdown": True, "html": False, "": False}


@command("story", "[md]", who=Who.ANYONE, when=When.CAMPAIGN, examples=["/story", "/story md"])
def story(step: Step, text: str) -> None:
    if (markdown := _IS_MARKDOWN.get(Reader(text[:100]).peek().key.lstrip("."))) is None:
        raise Refusal("story.format")
    caption = phrase("story.markdown" if markdown else "story.caption")
    step.send_file("story", caption, ["md"] if markdown else [])


def write_story(chronicle: Chronicle) -> Document:
    # These are slow to import, and most runs never need them.
    from sd_core.story.book import Editor
    from sd_core.story.markdown import as_markdown
    from sd_core.story.page import as_page

    campaign = chronicle.campaign
    book = Editor(campaign, chronicle.present).book(chronicle.entries)
    if "md" in chronicle.options:
        return Document(
            f"shotgun-diaries-{campaign.id}.md", "text/markdown", as_markdown(book).encode()
        )
    return Document(f"shotgun-diaries-{campaign.id}.html", "text/html", as_page(book).encode())


STORY = Variant(
    name="story",
    about="",
    shipped=True,
    commands=[story],
    settings=[CHAPTERS],
    files={"story": write_story},
    wording=load_wording(__file__),
)
