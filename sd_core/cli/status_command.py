import sys
from collections.abc import Iterator
from pathlib import Path

import click
import msgspec

from sd_core.cli.options import config_option, data_option
from sd_core.runtime.app.config_file import data_folder
from sd_core.runtime.monitoring.status import Status
from sd_core.runtime.monitoring.status_socket import ask
from sd_core.text.durations import show_duration


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@config_option
@data_option
def command(as_json: bool, config_path: Path | None, data_dir: Path | None) -> None:
    """Ask the running bot how it is doing. Exits with 1 unless it is healthy."""
    status = ask(data_folder(config_path, data_dir))
    click.echo(msgspec.json.encode(status) if as_json else "\n".join(_lines(status)))
    sys.exit(0 if status.healthy else 1)


def _lines(status: Status) -> Iterator[str]:
    yield from status.problems or ["Healthy."]
    if status.uptime_seconds is None:
        return
    yield f"Version {status.version}, up {show_duration(status.uptime_seconds)}"
    for name, platform in status.platforms.items():
        age = platform.last_contact_seconds
        contact = "no contact yet" if age is None else f"last contact {show_duration(age)} ago"
        yield f"{name}: {platform.state}, {contact}"
    yield f"Games in session: {status.games_in_session}"
    age = status.oldest_waiting_seconds
    oldest = "" if age is None else f", the oldest for {show_duration(age)}"
    yield f"Messages waiting: {status.waiting_messages}{oldest}"
    yield "Recent faults:" if status.recent_faults else "Recent faults: none"
    for fault in status.recent_faults:
        what = f"{fault.kind} {fault.subject}".strip()
        yield f"  {what} x{fault.count}, last {show_duration(fault.seconds_ago)} ago"
