"""The installed bot as people and programs see it: subjects, each with a set of facts.

Only what is public is asked, so that the same code describes the release and today's bot.
"""

import io
import json
import logging
import os
import re
import socket
import subprocess
import sys
import time
import tomllib
from collections import defaultdict
from contextlib import redirect_stdout, suppress
from importlib import import_module
from importlib.metadata import distribution
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx
import tomli_w

from sd_core.api import Problem, Variant
from sd_core.testing import Table
from tests.promises import python_names

POINTS = distribution("shotgun-diaries").entry_points
GAME = Path(__file__).with_name("game.txt")
NONSENSE = "qqqqqqqq"
DECLARED = {
    "command": ("commands", "name"),
    "modifier": ("modifiers", "word", "takes"),
    "gear": ("gear", "word", "hits_on", "dice", "supplies"),
    "type": ("types", "name", "dice"),
    "setting": ("settings", "key", "kind", "default"),
}
NAMED_BY_USERS = re.compile(
    r"(?:^deck\.(?:scenes|complications|strangers|prompts|epilogues|parties|tags"
    r"|cast|counters|crossroads|endings|hopes|places|questions)"
    r"|^deck\..*\.(?:also|answers|change|if|otherwise|results|roll|states)"
    r"|\.choose|\.members|\.survivors|_by_day|_by_type)$"
)


def describe(example):
    """`example` is a configuration with every section, in which to look for the keys."""
    surface = defaultdict(set)
    with TemporaryDirectory() as folder:
        parts = (python_names.names(), chat_words(), data_files(), command_line())
        for part in (*parts, configuration(example), reports(Path(folder))):
            for subject, facts in part:
                surface[subject].update(facts)
    return dict(surface)


def load(sections, rules=()):
    with TemporaryDirectory() as folder:
        Table(Path(folder), tomli_w.dumps(sections), rules=rules).close()


def run(*arguments):
    """What the command prints. It runs in this process, which is much quicker."""
    line, output = ["shotgun-diaries", *map(str, arguments)], io.TextIOWrapper(io.BytesIO(), "utf8")
    with patch("sys.argv", line), redirect_stdout(output), suppress(SystemExit):
        POINTS["shotgun-diaries"].load()()
    logging.disable(logging.NOTSET)
    return output.detach().getvalue().decode()


def shipped(pattern):
    for package in sorted({point.module.partition(".")[0] for point in POINTS}):
        for path in sorted(Path(import_module(package).__file__).parent.rglob(pattern)):
            yield path, tomllib.loads(path.read_text("utf-8"))


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(each, (*path, key))


def chat_words():
    rules = []
    load({}, [Variant(name="observer", about="Sees every rule.", check=rules.extend)])
    yield "entry points", [f"{point.group} {point.name}" for point in POINTS]
    for rule in rules:
        for kind, (field, name, *facts) in DECLARED.items():
            for each in getattr(rule, field):
                aliases = [f"also {alias}" for alias in getattr(each, "aliases", ())]
                values = [f"{fact}={getattr(each, fact)}" for fact in facts]
                yield f"{kind} {getattr(each, name)}", aliases + values


def data_files():
    """What the shipped languages and decks use, since people's habits and files rely on it too."""
    for path, tables in shipped("*.toml"):
        code = path.parent.name if path.parents[1].name == "languages" else "en"
        if path.name == "language.toml":
            yield f"language {code}", [*tables, *(f"also {name}" for name in tables["also"])]
        if path.parent.name == "decks":
            yield from keys("deck", tables, deck_words)
        elif code != "en" or path.name == "wording.toml":
            for (kind, english), words in leaves(tables.get("words", {})):
                if kind not in ("attachment", "fate"):
                    yield f"{code} {kind} {english}", re.split(r",\s*", words)


def deck_words(key, value):
    is_fixed = key in ("when", "stake", "gear", "fate")
    return [value] if is_fixed else re.findall(r"\{\w+\}", str(value))


def keys(place, value, about=lambda key, value: ()):
    """The keys of each table in a document, and whatever `about` says of their values."""
    for each in value if isinstance(value, list) else [value]:
        for key, inner in each.items() if isinstance(each, dict) else ():
            key = "NAME" if NAMED_BY_USERS.search(place) else key
            yield place, [key, *(f"{key}={fact}" for fact in about(key, inner))]
            yield from keys(f"{place}.{key}", inner, about)


def command_line(*path):
    subject, page = " ".join(["shotgun-diaries", *path]), run(*path, "--help")
    arguments = page.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    options, _, commands = page.partition("\nOptions:")[2].partition("\nCommands:")
    for number, argument in enumerate(arguments, 1):
        yield subject, [f"argument {number}"] + [f"needs argument {number}"] * (argument[0] != "[")
    for option in re.split(r"\n  (?=-)", options)[1:]:
        heading = re.split(r"  |\n", option)[0]
        choices = re.findall(r"[\[|]([\w-]+)", heading)
        for flag in re.findall(r"(?<!\S)-[\w-]+", heading):
            yield subject, [flag, *(f"{flag}={choice}" for choice in choices)]
            yield subject, [f"needs {flag}"] * ("required]" in option)
    for command in re.findall(r"(?m)^  (\S+)", commands):
        yield from command_line(*path, command)


def configuration(sections):
    """Puts nonsense in each place in turn. The bot's refusal lists what it knows there."""
    paths = {leaf[:end] for leaf, _ in leaves(sections) for end in range(len(leaf) + 1)}
    for path, value in product(paths, ({}, 1)):
        holder = changed = json.loads(json.dumps({"config": sections}))
        *parents, last = "config", *path
        for key in parents:
            holder = holder[key]
        is_table = isinstance(holder[last], dict)
        holder[last] = holder[last] | {NONSENSE: value} if is_table else NONSENSE
        if words := known(changed["config"]):
            yield ".".join(key for key in (*parents, last) if isinstance(key, str)), words
    for name in sections:
        with patch.dict(os.environ, {f"SHOTGUN_DIARIES_{name}_{NONSENSE}".upper(): "1"}):
            yield "environment", known(sections)
    for name in ("telegram", "matrix"):
        facts = python_names.signature(POINTS[name].load().platform().settings)
        yield f"config.{name}", [fact for fact in facts if "@" not in fact]


def known(sections):
    try:
        load(sections)
    except Problem as problem:
        if listing := re.search(rf'(?i){NONSENSE}". Known: ([^.]+)', str(problem)):
            return listing[1].split(", ")
    return []


def reports(folder):
    """The JSON and the metrics. The running bot's platform is down, so it has a fault to list."""
    with socket.socket() as deaf, socket.socket() as spare:
        for each in (deaf, spare):
            each.bind(("127.0.0.1", 0))
        down, listen = (f"127.0.0.1:{each.getsockname()[1]}" for each in (deaf, spare))
        spare.close()
        telegram, config = {"token": "1:a", "api_url": f"http://{down}"}, folder / "config.toml"
        config.write_text(tomli_w.dumps({"telegram": telegram, "monitoring": {"listen": listen}}))
        options = ["--json", "--config", config]
        lines = run("play", GAME, "--data", folder / "data", *options).splitlines()
        answers = [json.loads(line) for line in lines]
        yield from keys("play --json", answers, lambda key, value: [type(value).__name__])
        for line in (["campaigns"], ["simulate", "--games", 2, "--party", 5]):
            yield from keys(f"{line[0]} --json", json.loads(run(*line, *options)))
        line = [Path(sys.executable).with_name("shotgun-diaries"), "run", "--config", config]
        with subprocess.Popen(line, stderr=subprocess.DEVNULL) as bot:
            try:
                deadline = time.monotonic() + 90
                while not (status := json.loads(run("status", *options))).get("recent_faults"):
                    assert time.monotonic() < deadline, f"The outage was never listed: {status}"
                    time.sleep(0.2)
                page = httpx.get(f"http://{listen}/metrics", trust_env=False).text
            finally:
                bot.terminate()
    yield from keys("status --json", status)
    for name, labels in re.findall(r"(?m)^(?:# TYPE )?(shotgun_diaries_\w+)(\{.*\})? ", page):
        if not name.endswith("_created"):
            yield f"metric {name}", re.findall(r'(\w+)="', labels)
