"""Matrix, with end-to-end encryption. nio is imported only once the platform is configured."""

from collections.abc import Sequence
from pathlib import Path

from sd_core.ports import Adapter, Desk, Finding, Platform, Question, hookimpl, load_wording
from sd_matrix.settings import RELOADABLE, USER, Settings


@hookimpl
def platform() -> Platform:
    return Platform(
        title="Matrix",
        settings=Settings,
        connect=_connect,
        check=_check,
        secrets=("password", "access_token"),
        reloadable=RELOADABLE,
        account_pattern=USER.pattern,
        account_example="@ann:example.org",
        questions=(
            Question(
                "homeserver",
                "The homeserver's address (https://matrix.example.org; empty to look it up)",
                required=False,
            ),
            Question("user", "The bot's account (@zombies:example.org)"),
            Question("password", "Its password"),
            Question(
                "invites_from",
                "Who may invite it (@ann:example.org, *:example.org; empty for its own server)",
                required=False,
            ),
            Question(
                "rate_limit_lifted",
                "Is its rate limit lifted, as docs/matrix.md shows? (yes or no; empty for no)",
                required=False,
            ),
        ),
        wording=load_wording(__file__),
    )


def _connect(settings: Settings, desk: Desk) -> Adapter:
    from sd_matrix.adapter import MatrixAdapter

    return MatrixAdapter(settings, desk)


async def _check(settings: Settings, folder: Path, operators: Sequence[str]) -> Sequence[Finding]:
    from sd_matrix.check import check

    return [finding async for finding in check(settings, folder, operators)]
