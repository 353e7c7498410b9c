"""Counts each person's uses of a limited command. It stays in memory, so no file names them."""


class RecentUsage:
    """The uses that still count."""

    def __init__(self) -> None:
        self._until: dict[tuple[str, str], list[float]] = {}

    def claim(self, account: str, name: str, most: int, seconds: float, now: float) -> float:
        self._until = {key: ends for key, ends in self._until.items() if ends[-1] > now}
        ends = [end for end in self._until.get((account, name), ()) if end > now]
        if len(ends) >= most:
            return ends[0] - now
        self._until[account, name] = [*ends, now + seconds]
        return 0
