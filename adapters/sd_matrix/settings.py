"""The `[matrix]` section of the configuration."""

import re

from msgspec import Struct

RELOADABLE = ("invites_from", "rate_limit_lifted", "display_name", "avatar")
ADDRESS = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")
USER = re.compile(r"@[^\s:*]+:[^\s*]+")
_INVITERS = re.compile(rf"\*|\*:[^\s*]+|{USER.pattern}")


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Its keys. docs/matrix.md explains them."""

    homeserver: str = ""
    user: str
    password: str = ""
    access_token: str = ""
    proxy: str = ""
    invites_from: list[str] | None = None
    rate_limit_lifted: bool = False
    display_name: str | None = None
    avatar: str | None = None

    def __post_init__(self) -> None:
        if self.homeserver and not ADDRESS.fullmatch(self.homeserver):
            raise ValueError("homeserver must be an address such as https://matrix.example.org")
        if not USER.fullmatch(self.user):
            raise ValueError("user must be a full id such as @zombies:example.org")
        for inviter in self.invites_from or ():
            if not _INVITERS.fullmatch(inviter):
                raise ValueError(
                    f"invites_from takes @ann:example.org, *:example.org or *, not {inviter!r}"
                )

    @property
    def inviters(self) -> list[str]:
        return [_everyone_with(self.user)] if self.invites_from is None else self.invites_from

    def welcomes(self, user: str) -> bool:
        return not {"*", user, _everyone_with(user)}.isdisjoint(self.inviters)


def server_of(user: str) -> str:
    return user.partition(":")[2]


def _everyone_with(user: str) -> str:
    return f"*:{server_of(user)}"
