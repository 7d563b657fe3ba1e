"""Background work that runs when it is woken, and now and then by itself."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

_SECONDS_AFTER_A_FAILURE = 60.0

_log = logging.getLogger(__name__)


class Chore:
    """Its thread starts when it is first woken."""

    def __init__(self, name: str, work: Callable[[], float]) -> None:
        """`work` gives the seconds after which it runs again unasked."""
        self._work = work
        self._thread = threading.Thread(target=self._repeat, name=name, daemon=True)
        self._changed = threading.Condition()
        self._due = 0.0
        self._is_asked = False
        self._is_running = False
        self._waiting: list[Future[None]] = []

    def wake(self, delay: float = 0.0) -> None:
        with self._changed:
            self._is_asked, self._due = True, time.monotonic() + delay
            if self._thread.ident is None:
                self._thread.start()
            self._changed.notify()

    def idle(self) -> Future[None]:
        """Done once nothing is running or asked for. It cuts a delay short."""
        future: Future[None] = Future()
        with self._changed:
            if self._is_asked:
                self.wake()
            if self._is_asked or self._is_running:
                self._waiting = [*(one for one in self._waiting if not one.done()), future]
            else:
                future.set_result(None)
        return future

    def _repeat(self) -> None:
        while True:
            with self._changed:
                while (seconds := self._due - time.monotonic()) > 0:
                    self._changed.wait(seconds)
                self._is_asked, self._is_running = False, True
            try:
                pause = self._work()
            except Exception:
                _log.exception("%s failed", self._thread.name)
                pause = _SECONDS_AFTER_A_FAILURE
            with self._changed:
                self._is_running = False
                if self._is_asked:
                    continue
                self._due = time.monotonic() + pause
                waiting, self._waiting = self._waiting, []
            for future in waiting:
                with suppress(InvalidStateError):
                    future.set_result(None)


def in_turn(*steps: Callable[[], Future[None]]) -> Future[None]:
    """Starts each step once the one before is done."""
    whole: Future[None] = Future()
    remaining = iter(steps)

    def advance(_: object = None) -> None:
        if step := next(remaining, None):
            step().add_done_callback(advance)
        else:
            with suppress(InvalidStateError):
                whole.set_result(None)

    advance()
    return whole
