"""A progress bar, which appears only on a terminal and only once a run proves long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_BEFORE_SHOWN = 1.0


class Progress:
    def __init__(self, total: float) -> None:
        self._total = total
        self._done = 0.0
        self._due = time.monotonic() + _SECONDS_BEFORE_SHOWN if sys.stderr.isatty() else None
        self._bar: tqdm[NoReturn] | None = None

    def advance(self, amount: float) -> None:
        amount = min(amount, self._total - self._done)
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif self._due is not None and time.monotonic() > self._due:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # A thread would make forking unsafe.
            layout = "Checking {percentage:3.0f}% |{bar:30}| {remaining} left"
            self._bar = tqdm(total=self._total, initial=self._done, leave=False, bar_format=layout)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
