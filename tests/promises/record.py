"""Prints the installed bot's record: `python -m tests.promises.record SOURCE_FOLDER COMMIT`."""

import json
import re
import sys
import tomllib
import zlib
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

from tests.promises import python_names, surface

LOCAL = "http://127.0.0.1"
LOGINS = {"telegram": {"token": "1:a", "api_url": LOCAL}, "matrix": {"homeserver": LOCAL}}


def wording():
    """By table and key: a checksum of the English, by which a rename shows, and its values."""
    tables = defaultdict(dict)
    for _, phrases in surface.shipped("wording.toml"):
        for (table, *key), text in surface.leaves(phrases):
            values = sorted(set(re.findall(r"\{(\w+)", text)))
            tables[table][".".join(key)] = " ".join([f"{zlib.crc32(text.encode()):x}", *values])
    return tables


if __name__ == "__main__":
    source, commit = Path(sys.argv[1]), sys.argv[2]
    example = tomllib.loads((source / "config.example.toml").read_text("utf-8"))
    example |= {name: example[name] | login for name, login in LOGINS.items()}
    promises = surface.describe(example)
    python_names.drop_undocumented(promises, source / "docs")
    release = {"commit": commit, "version": version("shotgun-diaries")}
    parts = {"release": release, "example": example, "promises": promises, "wording": wording()}
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=sorted).encode
    for name, part in parts.items():
        lines = ",\n".join(f"{encode(key)}: {encode(part[key])}" for key in sorted(part))
        print("{" if part is release else ",", f'"{name}": {{\n{lines}\n}}', end="")
    print("}")
