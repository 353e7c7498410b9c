from itertools import count

import pytest


@pytest.fixture
def file_of(tmp_path):
    """Writes these bytes to a file, for `table.say`."""
    numbers = count()

    def write(content, name="photo.jpg"):
        (path := tmp_path / f"{next(numbers)}-{name}").write_bytes(content)
        return path

    return write
