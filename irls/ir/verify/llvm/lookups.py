"""Two questions about the rest of the file that only the checks of LLVM IR ask."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from irls.ir.terms import Aliases
from irls.ir.verify.checking import Surroundings

T = TypeVar("T")


class _Module(Protocol):
    def derived(self, name: str, derive: Callable[[str, Aliases], T]) -> T: ...

    def first_use(self, name: str) -> tuple[str, list[str]] | None: ...


def derived(around: Surroundings, name: str, derive: Callable[[str, Aliases], T]) -> T:
    """Plain data that follows from what the skeleton's names stand for, and is kept with it."""
    return cast(_Module, around).derived(name, derive)


def first_use(around: Surroundings, name: str) -> tuple[str, list[str]] | None:
    """The shape and the slots of a statement that uses a global name, if any does."""
    return cast(_Module, around).first_use(name)
