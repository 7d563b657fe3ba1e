"""Dependences through the variables whose loads are known as values."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from irls.analysis.scalar.mem2reg import Mem2Reg, Merge, inputs_of
from irls.analysis.walk import walk
from irls.ir.graph import Operation, Use, in_text_order

Link = Operation | Use | Merge
"""A load, a stored operand, or a place where several of those meet."""


class SlotDependences:
    """A walk leaves out what is in `seen`, and adds to it: together they take linear time."""

    def __init__(self, mem2reg: Mem2Reg) -> None:
        self._contents = mem2reg.contents

    def is_load(self, op: Operation) -> bool:
        return op in self._contents

    def stores(self, load: Operation, seen: dict[Link, Link | None]) -> list[Operation]:
        reached = _newly_reached(self._sources(load), self._sources, seen)
        return in_text_order(one.op for one in reached if isinstance(one, Use))

    def loads(self, store: Operation, seen: dict[Link, Link | None]) -> list[Operation]:
        reached = _newly_reached(store.operands, lambda one: self._users.get(one, ()), seen)
        return in_text_order(one for one in reached if isinstance(one, Operation))

    def _sources(self, link: Link) -> Iterable[Link]:
        if isinstance(link, Operation):
            return [content] if (content := self._contents[link]) else []
        return inputs_of(link)

    @cached_property
    def _users(self) -> dict[Link, list[Link]]:
        users: dict[Link, list[Link]] = defaultdict(list)
        for link in _newly_reached(self._contents, self._sources, {}):
            for source in self._sources(link):
                users[source].append(link)
        return users


def _newly_reached(
    roots: Iterable[Link], onward: Callable[[Link], Iterable[Link]], seen: dict[Link, Link | None]
) -> list[Link]:
    reached: list[Link] = []

    def visit(link: Link) -> Iterable[Link]:
        reached.append(link)
        return onward(link)

    walk(roots, visit, seen=seen)
    return reached
