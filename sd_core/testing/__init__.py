"""A table for tests, with loaded dice and a clock that they move. The fixture `table` gives one."""

from sd_core.testing.table import Heard, Table

__all__ = ["Heard", "Table"]
