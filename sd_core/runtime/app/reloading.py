"""Compares a configuration that was read again with the one that the bot started with."""

from collections.abc import Iterator

from msgspec import structs

from sd_core.runtime.app.config import Config


def needing_restart(started: Config, fresh: Config) -> Iterator[str]:
    """The changed keys and sections that a running bot cannot apply."""
    if fresh.data_dir.resolve() != started.data_dir.resolve():
        yield "data_dir"
    if fresh.monitoring.address != started.monitoring.address:
        yield "monitoring.listen"
    for name in sorted(started.platforms.keys() | fresh.platforms.keys()):
        if name not in started.platforms or name not in fresh.platforms:
            yield f"[{name}]"
            continue
        (platform, old), (_, new) = started.platforms[name], fresh.platforms[name]
        for key in structs.fields(platform.settings):
            is_changed = getattr(old, key.name) != getattr(new, key.name)
            if is_changed and key.encode_name not in platform.reloadable:
                yield f"{name}.{key.encode_name}"
