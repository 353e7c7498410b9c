"""Which file a step is given: that of its message, or of the one that it replies to."""

from collections.abc import Callable
from typing import TypeVar

from sd_core.api import Document, Refusal, phrase
from sd_core.api.pictures import Picture
from sd_core.engine.step import calls
from sd_core.engine.step.context import Attached

T = TypeVar("T")


class StepWithFiles(calls.EngineStep):
    took_file = False
    """A rule has asked for the file that came with the message."""

    def attached(self, most: int, read: Callable[[Document], T]) -> T | None:
        file = self._take(self.context.attached or self.context.replied_attached)
        return file.read(most, read) if file else None

    @property
    def has_picture(self) -> bool:
        file = self._own_file()
        return bool(file and file.seems_a_picture and self._may_take_files())

    def picture(self, *, alone: bool = False, replied: bool = False) -> Picture | None:
        file = self._take(self.context.replied_attached if replied else self._own_file())
        try:
            return file.picture() if file else None
        except Refusal as refusal:
            if alone:
                raise
            self.answer(phrase("attached.words_kept", cause=refusal.words))
            return None

    def _own_file(self) -> Attached | None:
        """Some clients cannot give a picture a caption, so people reply to their own."""
        author, file = self.replied and self.replied.author, self.context.replied_attached
        is_own = author and self.sender and author.account == self.sender.account
        return self.context.attached or (file if is_own and file and file.seems_a_picture else None)

    def _may_take_files(self) -> bool:
        return not (self.by_rule or self.reads_until)

    def _take(self, file: Attached | None) -> Attached | None:
        if not self._may_take_files():
            return None
        self.took_file |= file is self.context.attached
        return file
