"""What one document's versions share: graphs, and results with the answers that they rest on."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

from irls.analysis.body import Body
from irls.ir.build import build_graph
from irls.ir.graph import Graph
from irls.ir.models.operation import Models
from irls.syntax.layout import Frame
from irls.syntax.unit import Unit
from irls.workspace.context import Result
from irls.workspace.disposal import Scrapyard
from irls.workspace.recent import Recent
from irls.workspace.skeleton import Skeleton
from irls.workspace.symbols import Symbols
from irls.workspace.twins import Twins

# Graphs are cycles of objects. Kept longer, they age into the collector's oldest generation, and
# pile up there as garbage.
_LINES_KEPT = 400
# The same function may have different callees in different pass dumps.
_VERSIONS_KEPT = 4

Built = tuple[Graph, dict[str, str | None]]
"""A graph, and what it took each alias to mean."""


class _Bodies(threading.local):
    def __init__(self) -> None:
        self.recent: Recent[Hashable, Body] = Recent(_LINES_KEPT)


class Cache:
    def __init__(self, models: Models) -> None:
        self.models = models
        self.twins = Twins(models)
        self._graphs: Recent[Unit, Built] = Recent(_LINES_KEPT)
        self._bodies = _Bodies()
        self._scrapyard = Scrapyard()
        self._results: WeakKeyDictionary[Unit, dict[Hashable, list[Result]]] = WeakKeyDictionary()
        self._skeletons: WeakKeyDictionary[Unit, Skeleton] = WeakKeyDictionary()
        self._symbols: WeakKeyDictionary[Frame, Symbols] = WeakKeyDictionary()

    def body(self, key: Hashable) -> Body | None:
        """This thread's."""
        body = self._bodies.recent.get(key)
        return None if body is None or body.graph.retired else body

    def keep_body(self, key: Hashable, body: Body) -> None:
        bodies = self._bodies
        bodies.recent.put(key, body, len(body.graph.unit.lines))
        self._scrapyard.watch_body(body, bodies)

    def forget_body(self, key: Hashable) -> None:
        self._bodies.recent.drop(key)

    def forget_bodies(self) -> None:
        """Of all threads: a body keeps its version's module alive."""
        self._bodies = _Bodies()

    def free_scrap(self, is_unused: Callable[[], bool], backlog: int = 0) -> None:
        """`is_unused` says whether no thread is in the middle of work that may hold a graph."""
        self._scrapyard.clear(self._is_kept, self._bodies, is_unused, backlog)

    def _is_kept(self, graph: Graph) -> bool:
        return any(graph is built[0] for built in self._graphs.values())

    def skeleton(self, unit: Unit) -> Skeleton:
        found = self._skeletons.get(unit)
        return found or self._skeletons.setdefault(unit, Skeleton(unit, self.models))

    def symbols(self, frame: Frame) -> Symbols:
        found = self._symbols.get(frame)
        return found or self._symbols.setdefault(
            frame, Symbols(frame, self.skeleton(frame.skeleton))
        )

    def graph(self, unit: Unit, alias: Callable[[str], str | None]) -> Built:
        # A second thread waits for a long unit's graph rather than build it again.
        with unit.lock:
            built = self._graphs.get(unit)
            if built is None or any(alias(name) != text for name, text in built[1].items()):
                built = self.build(unit, alias)
                self._graphs.put(unit, built, len(unit.lines))
                self._scrapyard.watch_graph(built[0])
            return built

    def build(self, unit: Unit, alias: Callable[[str], str | None]) -> Built:
        aliases: dict[str, str | None] = {}
        graph = build_graph(unit, self.models, lambda name: aliases.setdefault(name, alias(name)))
        return graph, aliases

    def results(self, unit: Unit, task: Hashable) -> list[Result]:
        return self._results.get(unit, {}).get(task, [])

    def remember(self, unit: Unit, task: Hashable, result: Result) -> None:
        by_task = self._results.setdefault(unit, {})
        by_task[task] = [result, *by_task.get(task, [])[: _VERSIONS_KEPT - 1]]
