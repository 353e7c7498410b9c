import subprocess
import sys

import pytest

from sd_matrix.settings import Settings

ACCOUNT = {"homeserver": "http://127.0.0.1:8008", "user": "@bot:home.org"}


@pytest.mark.parametrize(
    ("invites_from", "welcome"),
    [
        (None, ["@ann:home.org"]),
        ([], []),
        (["*:far.org"], ["@bob:far.org"]),
        (["@bob:far.org", "*:home.org"], ["@ann:home.org", "@bob:far.org"]),
        (["*"], ["@ann:home.org", "@bob:far.org", "@eve:nothome.org"]),
    ],
)
def test_invites_from_names_people_and_whole_servers(invites_from, welcome):
    settings = Settings(**ACCOUNT, invites_from=invites_from)
    people = ["@ann:home.org", "@bob:far.org", "@eve:nothome.org"]
    assert list(filter(settings.welcomes, people)) == welcome


@pytest.mark.parametrize(
    "wrong", [{"homeserver": "home.org"}, {"user": "bot"}, {"invites_from": ["home.org"]}]
)
def test_a_malformed_value_is_refused_by_name(wrong):
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} "):
        Settings(**ACCOUNT | wrong)


def test_declaring_the_platform_does_not_load_nio():
    program = "import sys, sd_matrix; sd_matrix.platform(); sys.exit('nio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
