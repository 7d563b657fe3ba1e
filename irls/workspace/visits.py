"""Graphs that one thread builds for itself, so that it can free them without the collector."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from irls.semantics.body import Body
from irls.workspace.cache import Built


class Held:
    __slots__ = ("body", "built")

    def __init__(self) -> None:
        self.built: Built | None = None
        self.body: Body | None = None


class Visits(threading.local):
    def __init__(self) -> None:
        self.held: dict[int, Held] = {}
        """By function."""

    @contextmanager
    def to(self, functions: Iterable[int]) -> Iterator[None]:
        """Only plain data may outlive a visit. One inside another leaves the outer's graphs be."""
        held = self.held
        new = {function: Held() for function in functions if function not in held}
        held.update(new)
        try:
            yield
        finally:
            for function, one in new.items():
                del held[function]
                if one.built is not None:
                    one.built[0].dismantle()
