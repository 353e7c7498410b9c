import re
import sys
from pathlib import Path
from typing import Any, get_args

import click
import tomli_w

from sd_core.cli.options import config_option
from sd_core.cli.own_files import require_elsewhere
from sd_core.ports import Platform, Problem, Question
from sd_core.runtime.app import environment, plugins
from sd_core.runtime.app.config import Games
from sd_core.runtime.app.config_file import FILE_NAME
from sd_core.runtime.app.config_section import read_settings
from sd_core.runtime.system.files import replacing

_HEADING = """\
# Shotgun Diaries. The project's config.example.toml explains every key.

# Who is told in private when something goes wrong: see docs/monitoring.md.
# operators = ["matrix:@ann:example.org", "telegram:12345"]

"""


@click.command("init")
@config_option
def command(config_path: Path | None) -> None:
    """Ask a few questions, and write the configuration."""
    path = config_path or Path(FILE_NAME)
    _require_free(path)
    require_elsewhere(path, None, None)
    sections: dict[str, Any] = {"data_dir": "data"}
    for name in plugins.platform_names():
        platform = plugins.load_platform(name)
        if click.confirm(f"Play on {platform.title}?"):
            sections[name] = _section(name, platform)
    starters = click.Choice(get_args(Games.__annotations__["who_may_start"]), case_sensitive=False)
    question = "Who may start a campaign in a room that the bot is in"
    sections["games"] = {"who_may_start": click.prompt(question, "anyone", type=starters)}
    _require_free(path)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(_HEADING + tomli_w.dumps(sections), "utf-8")
    click.echo(f"Wrote {path}. Add yourself to `operators` there, to be told when something fails.")
    click.echo("Next: `shotgun-diaries check`, then `shotgun-diaries run`.")


def _require_free(path: Path) -> None:
    if path.exists():
        raise Problem(f"{path} is there already. Edit it, or name another file with --config.")


def _section(name: str, platform: Platform) -> dict[str, Any]:
    """Asks until the answers are ones that the platform takes."""
    while True:
        section: dict[str, Any] = {}
        for question in platform.questions:
            section |= _answer(name, platform, question, section)
        if not (fault := _fault_in(name, platform, section)):
            return section
        click.echo(f"{fault} Once more:", err=True)


def _answer(
    name: str, platform: Platform, question: Question, earlier: dict[str, Any]
) -> dict[str, Any]:
    """Asks again at once if the platform refuses this key. Later keys are empty meanwhile."""
    key, blanks = question.key, {each.key: "" for each in platform.questions if each.required}
    while text := _ask(name, platform, question):
        answer = {key: environment.from_text(platform.settings, key, text)}
        fault = _fault_in(name, platform, blanks | earlier | answer)
        if not re.match(rf"{re.escape(name)}\W+{re.escape(key)}\b", fault):
            return answer
        click.echo(fault, err=True)
    return {}


def _fault_in(name: str, platform: Platform, section: dict[str, Any]) -> str:
    try:
        read_settings(name, platform.settings, section)
    except Problem as problem:
        return str(problem)
    return ""


def _ask(name: str, platform: Platform, question: Question) -> str:
    if variable := environment.source_of(name, question.key):
        click.echo(f"The {question.key} is taken from {variable}.")
        return ""
    answer: str = click.prompt(
        question.text,
        default=None if question.required else "",
        show_default=False,
        hide_input=question.key in platform.secrets and sys.stdin.isatty(),
    )
    return answer.strip()
