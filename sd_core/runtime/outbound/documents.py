"""Makes a rule's file. It opens its own connection to the store, so that any thread may call it."""

import gc
import sys
from collections.abc import Sequence
from contextlib import ContextDecorator, closing
from pathlib import Path
from threading import Lock

from sd_core.api import Chronicle
from sd_core.engine.installed.registry import Registry
from sd_core.ports import File, Problem
from sd_core.runtime.store import Store

_SWITCH_INTERVAL = 0.0005
_NEVER = 2**30


class _LettingStepsRun(ContextDecorator):
    """Changes two settings of the interpreter for as long as any thread makes a file.

    A step gives up the GIL at each query, and by default waits 5 ms to get it back. A full garbage
    collection stops every thread, and a long history would start several.
    """

    def __init__(self) -> None:
        self._lock, self._threads = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._threads:
                self._interval, self._thresholds = sys.getswitchinterval(), gc.get_threshold()
                sys.setswitchinterval(_SWITCH_INTERVAL)
                gc.set_threshold(self._thresholds[0], self._thresholds[1], _NEVER)
            self._threads += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._threads -= 1
            if not self._threads:
                sys.setswitchinterval(self._interval)
                gc.set_threshold(*self._thresholds)


@_LettingStepsRun()
def make_file(
    data_dir: Path,
    registry: Registry,
    campaign_id: str,
    name: str,
    options: Sequence[str] = (),
    language: str = "",
) -> File:
    """It leaves out what was undone, and the secrets that are not yet revealed."""
    with closing(Store(data_dir)) as store:
        store.sql("BEGIN")
        if not (stored := store.campaigns.load(campaign_id)):
            raise Problem(
                f'There is no campaign "{campaign_id}". `shotgun-diaries campaigns` lists them.'
            )
        campaign = stored.campaign
        entries = [
            entry
            for _, entry in store.history.everything(campaign_id)
            if not entry.void and entry.audience.admits(None, campaign)
        ]
    present, rules = registry.languages[language].present, registry.rulebook(campaign.rules)
    settings = {key: rules.value(setting, campaign) for key, setting in rules.settings.items()}
    chronicle = Chronicle(
        campaign, entries, lambda words: present(words, campaign), options, settings
    )
    document = registry.files[name](chronicle)
    return File("file", document.name, document.media_type, document.content)
