"""Frees the graphs and analyses of long functions once they are out of date.

They are cycles of hundreds of thousands of objects. The collector would stop every thread for
seconds to find them, where taking them apart takes a tenth of one.
"""

from __future__ import annotations

import threading
from collections.abc import Callable

from irls.analysis.body import Body
from irls.ir.graph import Graph


class Scrapyard:
    """It holds nothing until someone has begun to `clear` it."""

    def __init__(self) -> None:
        self._is_tended = False
        self._lock = threading.Lock()
        self._graphs: list[Graph] = []
        self._bodies: list[tuple[Body, object]] = []

    def watch_graph(self, graph: Graph) -> None:
        with self._lock:
            if self._is_tended and graph.unit.is_long:
                self._graphs.append(graph)

    def watch_body(self, body: Body, era: object) -> None:
        """`era` stands for the time during which a cache may hand the body out."""
        with self._lock:
            if self._is_tended and body.graph.unit.is_long:
                self._bodies.append((body, era))

    def clear(
        self,
        is_kept: Callable[[Graph], bool],
        era: object,
        is_unused: Callable[[], bool],
        backlog: int,
    ) -> None:
        """Does nothing until more than `backlog` graphs or bodies are out of date."""
        with self._lock:
            self._is_tended = True
            # From here on nobody is handed these, so only work that has begun can hold one.
            for graph in self._graphs:
                graph.retired = graph.retired or not is_kept(graph)
            graphs = [graph for graph in self._graphs if graph.retired]
            bodies = [body for body, made in self._bodies if body.graph.retired or made is not era]
            if max(len(graphs), len(bodies)) <= backlog or not is_unused():
                return
            self._graphs = [graph for graph in self._graphs if not graph.retired]
            self._bodies = [pair for pair in self._bodies if pair[0] not in bodies]
        for body in bodies:
            body.forget_analyses()
        for graph in graphs:
            graph.dismantle()
