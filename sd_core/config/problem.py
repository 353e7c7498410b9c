"""The one exception that reaches the admin."""


class Problem(Exception):
    """A fault that its reader can mend. It is shown as one plain message, with no traceback."""

    def __init__(self, message: str, *, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
