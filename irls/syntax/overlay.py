"""A list with a change laid over it, so that a keystroke costs the same in a file of any size."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, overload

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Overlay(Sequence[T]):
    base: list[T]
    place: int

    @abstractmethod
    def _changed(self, index: int) -> T: ...

    def __len__(self) -> int:
        return len(self.base)

    def __iter__(self) -> Iterator[T]:
        return map(self._changed, range(len(self.base)))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        chosen = range(len(self.base))[index]
        return (
            self._changed(chosen) if isinstance(chosen, int) else list(map(self._changed, chosen))
        )


@dataclass(frozen=True, slots=True)
class _Replaced(_Overlay[T]):
    item: T

    def _changed(self, index: int) -> T:
        return self.item if index == self.place else self.base[index]


@dataclass(frozen=True, slots=True)
class _Shifted(_Overlay[int]):
    growth: int

    def _changed(self, index: int) -> int:
        return self.base[index] + self.growth if index >= self.place else self.base[index]


def replaced(items: Sequence[T], index: int, item: T) -> Sequence[T]:
    if isinstance(items, _Replaced) and items.place == index:
        return _Replaced(items.base, index, item)
    return _Replaced(list(items), index, item)


def shifted(starts: Sequence[int], first: int, growth: int) -> Sequence[int]:
    """With `growth` added to each from the index `first` on."""
    if isinstance(starts, _Shifted) and starts.place == first:
        return _Shifted(starts.base, first, starts.growth + growth)
    return _Shifted(list(starts), first, growth) if growth else starts
