"""Prints the record of the installed release, given the folder of its source."""

import json
import sys
from pathlib import Path

from tests.promises.surface import configuration, describe, manual

source = Path(sys.argv[1])
example = configuration.example(source / "config.example.toml")
promises = manual.promised(describe(example), source / "docs")
print(json.dumps({"configuration": example, "promises": promises}))
