import json
import logging
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import click
import tomli_w

from sd_core.api.words import WRITTEN
from sd_core.cli.options import config_option
from sd_core.config.problem import Problem
from sd_core.config.sections import require_known
from sd_core.languages.folders import HEADER
from sd_core.languages.library import ENGLISH
from sd_core.languages.originals import EXAMPLES, USAGE, word_of
from sd_core.runtime.app.config import load_config
from sd_core.runtime.app.config_file import find_config
from sd_core.runtime.app.plugins import LANGUAGES_FOLDER
from sd_core.runtime.app.translating import Review, review

_TAG = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*")
_TERMS = (
    "Zombie Master", "ZM", "host", "survivor", "campaign", "session", "risk", "hit", "Fear",
    "Fear die", "Zombie Clock", "tick", "rank", "sanctuary", "security", "breach", "supplies",
    "attack", "complication", "diary", "truth", "gear", "Clever", "Dangerous", "Fast", "Sneaky",
    "Strong", "Helpless",
)  # fmt: skip


@click.command("translate")
@click.argument("code")
@click.argument("names", metavar="[PART]...", nargs=-1)
@click.option("--missing", is_flag=True, help="Print the English that is not translated, as TOML.")
@click.option("--start", "name", metavar="NAME", help="Start a language that has this name.")
@config_option
def command(
    code: str, names: tuple[str, ...], missing: bool, name: str | None, config_path: Path | None
) -> None:
    """Show what a language lacks, and what is wrong in it."""
    logging.disable()
    path = find_config(config_path)
    folder = (path.parent if path else Path()) / LANGUAGES_FOLDER
    if name:
        _start(folder, code, name)
    registry = load_config(path, logins=False).registry
    others = [each for each in registry.languages.headers if each != ENGLISH]
    if (found := registry.languages.named(code)) not in others:
        start = "Start one with `shotgun-diaries translate CODE --start NAME`."
        known = f'There is no translation "{code}". These exist: {", ".join(others) or "none"}.'
        raise Problem(" ".join([*registry.languages.faults, known, start]))
    assert found
    result = review(registry, found, folder)
    for each in names:
        require_known(each, [part.name for part in result.parts], "part", "translate")
    result.parts = [part for part in result.parts if part.name in names or not names]
    if missing:
        for part in (part for part in result.parts if part.missing):
            file = _unused(part.path) if part.path.is_relative_to(folder / found) else part.path
            click.echo("\n".join([f"# {file}", *_as_toml(part.missing), ""]))
        return
    click.echo("\n".join(_report(result)))
    if result.faults or (any(part.missing for part in result.parts) and not name):
        raise SystemExit(1)


def _start(folder: Path, code: str, name: str) -> None:
    if not _TAG.fullmatch(code) or code.partition("-")[0] == ENGLISH:
        raise Problem(f'"{code}" is not the tag of a language to add. Write it like fr or pt-BR.')
    if (header := folder / code / HEADER).exists():
        raise Problem(f"{header} exists already.")
    header.parent.mkdir(parents=True, exist_ok=True)
    tables = {"name": name, "also": [], "ordinary": [], "glossary": dict.fromkeys(_TERMS, "")}
    header.write_text(tomli_w.dumps(tables), "utf-8")
    click.echo(f"Wrote {header}.")


def _unused(path: Path) -> Path:
    """A new file, because TOML cannot be appended to one that has the same headings."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in numbered if not each.exists()) if path.exists() else path


def _report(result: Review) -> Iterator[str]:
    language = result.language
    forms = ", ".join(f"{name} ({count})" for name, count in language.grammar.forms.items())
    yield f"{language.name} ({language.code}). Plural forms, in order: {forms}."
    for part in result.parts:
        yield f"  {part.name:<21}{len(part.missing):>4} of {part.total:>3} missing  {part.path}"
        if keys := part.untouched:
            yield f"  {'':<21}{len(keys):>4} still in English, such as {keys[0]}"
    yield from (f"note  {note}" for note in language.notes)
    yield from (f"FAULT {fault}" for fault in result.faults)
    if any(part.missing for part in result.parts):
        yield "Add --missing, and the name of a part, to print what is missing as a file to save."
    elif any(part.untouched for part in result.parts):
        yield "Nothing is missing, but some texts are still in English."
    elif not result.faults:
        yield "All is translated."


def _as_toml(texts: Mapping[str, str]) -> Iterator[str]:
    tables: dict[str, list[str]] = {}
    for key, text in texts.items():
        table, name = _split(key)
        tables.setdefault(table, []).append(f"{name} = {json.dumps(text, ensure_ascii=False)}")
    yield from tables.pop("", ())
    for table, rows in tables.items():
        yield from (f"\n[{table}]", *rows)


def _split(key: str) -> tuple[str, str]:
    """A key as a TOML table and a key in it."""
    if key.startswith((USAGE, EXAMPLES, WRITTEN)):
        table, _, text = key.partition(".")
        return table, _quoted(text)
    if word := word_of(key):
        return f"words.{word[0]}", _quoted(word[1])
    path = list(map(_quoted, key.split(".")))
    depth = min(len(path) - 1, 2)
    return ".".join(path[:depth]), ".".join(path[depth:])


def _quoted(name: str) -> str:
    is_bare = re.fullmatch(r"[\w-]+", name, re.ASCII)
    return name if is_bare else json.dumps(name, ensure_ascii=False)
