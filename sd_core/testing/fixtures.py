"""The pytest plugin."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing

import pytest

from sd_core.api import Variant
from sd_core.testing.table import Table


@pytest.fixture
def make_table(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Table]]:
    """`make_table(config, rules=[...])` takes TOML, and rules that are not installed."""
    with ExitStack() as stack:

        def make(config: str = "", *, rules: list[Variant] | None = None) -> Table:
            table = Table(tmp_path_factory.mktemp("table"), config, rules=rules or ())
            return stack.enter_context(closing(table))

        yield make


@pytest.fixture
def table(make_table: Callable[..., Table]) -> Table:
    """An empty table with the default configuration, and every installed rule on offer."""
    return make_table()
