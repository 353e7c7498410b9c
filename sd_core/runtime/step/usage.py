"""Counts each person's uses of a limited command. It stays in memory, so no file names them."""


class RecentUsage:
    """The uses that still count."""

    def __init__(self) -> None:
        self._until: dict[tuple[str, str], list[float]] = {}

    def claim(self, account: str, name: str, most: int, seconds: float, now: float) -> float:
        if not (wait := self.wait(account, name, most, now)):
            self._until.setdefault((account, name), []).append(now + seconds)
        return wait

    def wait(self, account: str, name: str, most: int, now: float) -> float:
        """The seconds until another use is allowed. It counts none."""
        self._until = {
            key: [end for end in ends if end > now]
            for key, ends in self._until.items()
            if ends[-1] > now
        }
        ends = self._until.get((account, name), [])
        return ends[0] - now if len(ends) >= most else 0
