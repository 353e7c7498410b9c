"""Records what a release promises: `python -m tests.promises.record NUMBER [COMMIT]`.

The commit, by default HEAD, is installed and described, and its own manual says which members are
promised. A record is written once, and never edited.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.promises.releases import HERE, ROOT, find_commit, install


def record_of(commit):
    release = install(commit)
    with TemporaryDirectory() as folder:
        # In the checkout, Python would import today's sd_core instead of the release's.
        Path(folder, "tests").symlink_to(ROOT / "tests")
        line = [release.bin / "python", "-m", "tests.promises.surface", release.source]
        return {"commit": commit, **json.loads(subprocess.check_output(line, cwd=folder))}


def as_text(record):
    """JSON with one promise on each line, so that it can be searched."""

    def section(value):
        if not isinstance(value, dict):
            return json.dumps(value)
        lines = (f"  {json.dumps(key)}: {json.dumps(each)}" for key, each in sorted(value.items()))
        return "{\n" + ",\n".join(lines) + "\n}"

    return "{\n" + ",\n".join(f'"{key}": {section(each)}' for key, each in record.items()) + "\n}\n"


@click.command(help=__doc__)
@click.argument("number", type=int)
@click.argument("commit", default="HEAD")
def main(number, commit):
    path = HERE / f"release-{number}.json"
    if path.exists():
        raise click.ClickException(f"{path} exists. Delete it only if the release is not out yet.")
    if not (found := find_commit(commit)):
        raise click.ClickException(f"git does not have the commit {commit}.")
    record = record_of(found)
    path.write_text(as_text(record), encoding="utf-8")
    click.echo(f"{path}: {len(record['promises'])} promises of {found}")


if __name__ == "__main__":
    main()
