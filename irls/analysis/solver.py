"""Fixed points: the cycles of a graph, and the rounds in which their members settle."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import TypeVar

from irls.analysis.budget import FREE_STEPS, Budget

Node = TypeVar("Node", bound=Hashable)

_DONE = 1 << 62


def components(
    roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> Iterator[list[Node]]:
    """Each strongly connected component, after all those that it leads to (Tarjan)."""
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


def settle(
    nodes: Sequence[Node], update: Callable[[Node], Iterable[Node]], budget: Budget | None = None
) -> bool:
    """Updates the nodes in rounds, in their order, until none changes. False if it gave up.

    `update` gives the nodes that its change bears on, and only those are in the next round.
    It needs a `budget` unless it bounds the changes itself.
    """
    places = {node: place for place, node in enumerate(nodes)}
    pending, waiting = [(0, place) for place in range(len(nodes))], set(range(len(nodes)))
    free = len(nodes) + min(len(nodes), FREE_STEPS)
    while pending:
        free -= 1
        if free < 0 and budget is not None and not budget.spend():
            return False
        turn, place = heappop(pending)
        waiting.remove(place)
        for other in map(places.__getitem__, update(nodes[place])):
            if other not in waiting:
                waiting.add(other)
                heappush(pending, (turn + (other <= place), other))
    return True
