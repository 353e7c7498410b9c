"""Today's bot keeps the promises of the latest release, but for the breaks in the changelog."""

import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from tests.promises import record, surface

ROOT = Path(__file__).parents[2]
RECORD = json.loads(Path(__file__).with_name("release.json").read_text("utf-8"))
RENAMES = {
    "set_timer": "api.Step: set_timer",
    "completes": "api.Ask(): completes",
    "xcard": "command x: also xcard",
    "riskieren": "de command risk: riskieren",
    "--format": "shotgun-diaries story: --format",
    "rate_limit_lifted": "config.matrix: rate_limit_lifted",
    "epilogues": "deck: epilogues",
    "not_your_truth": "wording forum: not_your_truth",
    "seconds_ago": "status --json.recent_faults: seconds_ago",
    "disk_ok": "metric shotgun_diaries_disk_ok",
}


def pooled(promises):
    """A deck's keys are read from the shipped cards, and every approach takes the same ones."""
    pool = defaultdict(set)
    for subject, facts in promises.items():
        pool[re.sub(r"^deck\..*\.(roll|choose)\.[\w-]+", r"deck \1", subject)].update(facts)
    return dict(pool)


def breaks(today, phrases):
    """A fact may be added but not lost. With what a subject needs, it is the other way round."""
    today = pooled(today)
    for subject, promised in pooled(RECORD["promises"]).items():
        if subject not in today:
            yield subject
            continue
        for fact in sorted(set(promised) ^ set(today[subject])):
            if (fact in promised) != fact.startswith("needs "):
                name = re.split("[@=]", fact)[0]
                yield f"{subject}: {name if name in set(promised) - set(today[subject]) else fact}"
    # A phrase that is no longer used may go, but not come back under another key.
    old = RECORD["wording"]
    added = {each[key] for name, each in phrases.items() for key in each.keys() - old.get(name, {})}
    for table, key, phrase in ((name, *each) for name in old for each in old[name].items()):
        if kept := phrases.get(table, {}).get(key):
            lost = set(phrase.split()[1:]) - set(kept.split())
            yield from (f"wording {table}: {key} {{{value}}}" for value in sorted(lost))
        elif phrase in added:
            yield f"wording {table}: {key}"


@pytest.mark.long
def test_the_breaks_are_exactly_those_that_the_changelog_lists():
    found = set(breaks(surface.describe(RECORD["example"]), record.wording()))
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    since = changelog.partition(f"\n## {RECORD['release']['version']}")[0]
    listed = set(re.findall(r"<!-- breaks (.+?) -->", since))
    assert found == listed, "\n".join(["Not listed, or not broken:", *sorted(found ^ listed)])


def test_the_releases_example_configuration_is_accepted():
    surface.load(RECORD["example"])


@pytest.mark.slow
def test_a_rename_of_each_kind_is_caught(tmp_path, monkeypatch):
    """Each is made all through a copy of the source, so that the bot still works."""
    for folder, to in (("sd_core", "sd_core"), ("adapters", ""), ("plugins", "")):
        shutil.copytree(ROOT / folder, tmp_path / to, dirs_exist_ok=True)
    for path in [*tmp_path.rglob("*.py"), *tmp_path.rglob("*.toml")]:
        text = re.sub(rf"(?<![\w/])({'|'.join(RENAMES)})\b", r"\1x", path.read_text("utf-8"))
        path.write_text(text, "utf-8")
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    line = [sys.executable, "-m", "tests.promises.record", ROOT, "HEAD"]
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    renamed = json.loads(subprocess.check_output(line, cwd=tmp_path))
    assert set(RENAMES.values()) <= set(breaks(renamed["promises"], renamed["wording"]))
