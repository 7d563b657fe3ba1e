"""Keeps what was used last, up to a number of lines of IR."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Kept = TypeVar("Kept")

# Graphs that are kept longer reach the collector's oldest generation, and pile up there.
_LINES_KEPT = 400


class Recent(Generic[Key, Kept]):
    def __init__(self) -> None:
        self._total = 0
        self._entries: OrderedDict[Key, tuple[Kept, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> Kept | None:
        with self._lock:
            entry = self._entries.pop(key, None)
            if entry is None:
                return None
            self._entries[key] = entry
            return entry[0]

    def values(self) -> list[Kept]:
        with self._lock:
            return [kept for kept, _ in self._entries.values()]

    def drop(self, key: Key) -> None:
        with self._lock:
            self._total -= self._entries.pop(key, (None, 0))[1]

    def put(self, key: Key, kept: Kept, lines: int) -> None:
        with self._lock:
            self._total += lines - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = (kept, lines)
            # The oldest goes only once the others reach the limit, so that a glance at a small
            # function does not push out a large one.
            while True:
                oldest = next(iter(self._entries))
                if self._total - self._entries[oldest][1] < _LINES_KEPT:
                    return
                self._total -= self._entries.pop(oldest)[1]
