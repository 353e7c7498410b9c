"""Keys that nobody can guess."""

import os


def new_key() -> str:
    return os.urandom(8).hex()
