"""What is live in one unit, given its callers and callees, and why."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.liveness.boundaries import Boundaries
from irls.analysis.liveness.dependencies import Dependencies, Marks, Node, Port
from irls.analysis.liveness.upstream import UpstreamDependencies


class Liveness:
    """What has to stay. Hints, fixes and hovers go by this."""

    boundaries = Boundaries(Dependencies)

    def __init__(self, body: Body) -> None:
        context, function, name = body.context, body.graph.function, body.graph.unit.name
        graph = self.dependencies = body.analysis(self.boundaries.dependencies)
        self.is_called = True
        if function is not None and name is not None and function.regions:
            self.is_called = not graph.is_private(function) or self.boundaries.is_called(
                name, context
            )
        functions = {callee for _, callee in graph.calls}
        if name is not None and graph.returns is not None:
            functions.add(name)
        self.unneeded: set[Port] = set()
        """Of this function and of those that it calls."""
        for one in sorted(functions):
            self.unneeded |= self.boundaries.unneeded(one, context)
        self.marks: Marks = {}
        if self.is_called or graph.is_for_removal:
            needed = [port for port in graph.inputs if port not in self.unneeded]
            graph.spread([*graph.roots, *needed], self.marks)

    def path_to_effect(self, start: Node) -> list[Node]:
        """A shortest one, from `start` to an effect or a needed port. Empty if `start` is dead."""
        path: list[Node] = []
        node = start if start in self.marks else None
        while node is not None:
            path.append(node)
            node = self.marks[node]
        return path


class UpstreamLiveness(Liveness):
    """What MLIR's analysis calls live. `irls facts` goes by this."""

    boundaries = Boundaries(UpstreamDependencies)
