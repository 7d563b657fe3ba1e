"""Strongly connected components, without recursion (Tarjan)."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)

_DONE = 1 << 62


def components(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """Each component that the roots reach, after all those that it leads to."""
    low: dict[Node, int] = {}
    stack: list[Node] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            node, place, remaining = path[-1]
            for successor in remaining:
                if successor not in low:
                    low[successor] = len(stack)
                    path.append((successor, len(stack), iter(successors(successor))))
                    stack.append(successor)
                    break
                low[node] = min(low[node], low[successor])
            else:
                path.pop()
                if low[node] == place:
                    component = stack[place:]
                    del stack[place:]
                    low.update(dict.fromkeys(component, _DONE))
                    yield component
                else:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
