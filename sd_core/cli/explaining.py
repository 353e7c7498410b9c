"""Whatever stops a command becomes one plain message."""

import sqlite3
import traceback
from pathlib import Path

from sd_core.config.problem import Problem
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.database import FILE_NAME, damaged, is_damage
from sd_core.runtime.system.logs import redact


def explain(error: Exception) -> str:
    return redact(_cause(error))


def _cause(error: Exception) -> str:
    match error:
        case Problem():
            return str(error)
        case DamagedCampaign():
            return (
                f"Campaign {error} cannot be read. Restore a backup, "
                f"or delete it with `shotgun-diaries forget {error}`."
            )
        case sqlite3.OperationalError():
            return (
                f"Cannot use the data folder: {error}. Is the disk full, or the folder read-only?"
            )
        case OSError(strerror=str(reason)):
            return f"{error.filename}: {reason}." if error.filename else f"{reason}."
        case ImportError():
            return f"{error}. Install shotgun-diaries again."
        case _ if is_damage(error):
            return str(damaged(Path(FILE_NAME), error))
    # Not its message, which may quote a player.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}"
    return f"A fault in shotgun-diaries: {type(error).__name__} at {where}. Please report it."
