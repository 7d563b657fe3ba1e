"""Caches whose keys are pieces of users' text, which closing a document must let go of."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

_clears: list[Callable[[], None]] = []


def memo(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """An `lru_cache` that `forget_memos` empties."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cached = lru_cache(size)(function)
        _clears.append(cached.cache_clear)
        return cast("Callable[P, T]", cached)

    return decorate


def forget_memos() -> None:
    for clear in _clears:
        clear()
