from tests.support.plugins import plugin  # noqa: F401
