"""Imports nio without the HTTP libraries of its `HttpClient`, which the bot never uses.

They take about 1.5 MiB, and nio has no option to leave them out.
"""

import sys
from importlib import import_module
from types import ModuleType

_UNUSED = ("h11", "h2", "h2.connection", "h2.events")


def import_nio() -> None:
    """Only nio gets the empty modules. Whoever imports these later gets the real ones."""
    empty = {name: ModuleType(name) for name in _UNUSED if name not in sys.modules}
    sys.modules.update(empty)
    try:
        import_module("nio")
    finally:
        for name in empty:
            del sys.modules[name]
