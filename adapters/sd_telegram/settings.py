"""The `[telegram]` section of the configuration."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from sd_core.ports import Problem, proxy_for


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of `[telegram]`."""

    token: str
    api_url: str = "https://api.telegram.org"
    proxy: str = ""
    """Empty leaves the choice to the usual variables."""
    allowed_chats: frozenset[int] | None = None
    """None lets any group in."""
    pace: Annotated[float, Meta(ge=0, le=100)] = 1
    """Multiplies the waits that keep within the rate limits. At 0 only a 429 slows the bot."""
    description: Annotated[str, Meta(max_length=512)] | None = None
    """Shown in an empty private chat. None uses ours, unless the bot already has one."""
    short_description: Annotated[str, Meta(max_length=120)] | None = None
    """The same for the bot's profile page."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\d+:[\w-]+", self.token, re.ASCII):
            raise ValueError("token must be as @BotFather gave it: digits, a colon, then letters")
        if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", self.api_url):
            raise ValueError("api_url must be an address that starts with https:// or http://")
        if self.proxy.strip():
            try:
                proxy_for(self.api_url, self.proxy)
            except Problem as problem:
                raise ValueError(str(problem)) from None
        if any(chat >= 0 for chat in self.allowed_chats or ()):
            raise ValueError("allowed_chats takes the ids of groups, which start with a minus sign")
