"""What can go from a unit, by kind. Each removal lists all in the unit that must go with it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from irls.analysis.body import Body
from irls.analysis.liveness.dependencies import Port
from irls.analysis.liveness.marking import Liveness
from irls.dialects.calls import arguments
from irls.ir.graph import Operation, Use, Value
from irls.text.cancellation import checkpoint


@dataclass(eq=False, slots=True)
class Removal:
    op: Operation | None = None
    """An operation that goes whole."""
    values: list[Value] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    """Operands that go from operations that stay."""
    result_types: list[tuple[Operation, int]] = field(default_factory=list)
    """Results that go from the type of a function, a call or an operation with regions."""
    port: Port | None = None
    """If set, this is one unit's share of a change to a signature."""


class Removals:
    def __init__(self, body: Body) -> None:
        self._graph = body.graph
        self._liveness = body.analysis(Liveness)
        self.operations: list[Removal] = []
        """Only the outermost."""
        self.around: dict[Operation, Removal] = {}
        """For each dead operation, the removal that takes it along."""
        self.channels: list[Removal] = []
        """Block arguments, loop-carried values, and results that regions yield."""
        self.ports: dict[Port, Removal] = defaultdict(Removal)
        self._find_operations()
        self._find_channels()
        self._find_ports()

    def _find_operations(self) -> None:
        marks, operations = self._liveness.marks, self._graph.operations
        for op in operations:
            if not op.index & 1023:
                checkpoint()
            if op not in marks and op not in self.around:
                removal = Removal(op, list(op.results))
                self.operations.append(removal)
                self.around.update(dict.fromkeys(operations[op.index : op.last + 1], removal))

    def _find_channels(self) -> None:
        marks = self._liveness.marks
        for values, uses in self._liveness.dependencies.channels:
            first = values[0]
            owner = first.op or (first.block.region.op if first.block else None)
            if owner not in self.around and not any(value in marks for value in values):
                types = [(value.op, value.index) for value in values if value.op]
                self.channels.append(Removal(None, values, uses, types))

    def _find_ports(self) -> None:
        unneeded, dependencies = self._liveness.unneeded, self._liveness.dependencies
        by_function: dict[str, list[Port]] = defaultdict(list)
        for port in sorted(unneeded):
            by_function[port.function].append(port)
        for call, name in dependencies.calls:
            for port in by_function.get(name, ()):
                removal = self.ports[port]
                if port.kind == "parameter":
                    removal.uses.append(arguments(call)[port.place])
                else:
                    removal.values += call.results[port.place : port.place + 1]
                    removal.result_types.append((call, port.place))
        function, returns = self._graph.function, dependencies.returns
        if function is not None and returns is not None:
            parameters = function.regions[0].blocks[0].arguments
            for port in by_function.get(self._graph.unit.name or "", ()):
                removal = self.ports[port]
                if port.kind == "parameter":
                    removal.values += parameters[port.place : port.place + 1]
                else:
                    removal.uses += (op.operands[port.place] for op in returns)
                    removal.result_types.append((function, port.place))
        for port, removal in self.ports.items():
            removal.port = port
