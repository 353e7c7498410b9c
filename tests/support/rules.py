"""What the installed rules declare, as a plugin's `check` is shown it."""

from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sd_core.api import Variant
from sd_core.testing import Table


@cache
def every_rule():
    """Those that are always on, and those that a room turns on."""
    rules = []
    observer = Variant(name="observer", about="Sees every rule.", check=rules.extend)
    with TemporaryDirectory() as folder, closing(Table(Path(folder), rules=[observer])):
        return [rule for rule in rules if rule.name != observer.name]
