"""What needs what in one unit, as a graph whose marked nodes are the live ones.

A marked operation needs its operands, except those that it only passes on: each of those is needed
by the values that receive it. Calls and returns pass values through ports, which join the graphs
of all the functions.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from irls.analysis.body import Body, Symbol
from irls.analysis.liveness.outside import needed_by_functions
from irls.dialects.calls import arguments, callee
from irls.dialects.effects import is_effectless_call, liveness_model, must_stay
from irls.dialects.flow import region_edges
from irls.dialects.functions import (
    fits,
    forwards_its_signature,
    is_private,
    is_tied,
    returns_of,
)
from irls.ir.graph import Block, Operation, Signature, Use, Value
from irls.syntax.names import canonical
from irls.text.cancellation import checkpoint


class Port(NamedTuple):
    """A parameter or a result of a function."""

    function: str
    kind: Literal["parameter", "result"]
    place: int


class Channel(NamedTuple):
    """Values and uses that can only go together, such as all that make a loop-carried value."""

    values: list[Value]
    uses: list[Use]


Node = Operation | Value | Use | Port
Marks = dict[Node, Node | None]
"""Each needed node, with the one that needs it. An effect has None."""


def unterminated(op: Operation) -> list[Operation]:
    """The last operation of each of its blocks that has no terminator."""
    blocks = (block for region in op.regions for block in region.blocks if block.operations)
    return [block.operations[-1] for block in blocks if block.terminator is None]


class Dependencies:
    """What a program needs in order to stay valid and to do the same."""

    is_for_removal = True
    """Then what stays keeps the operations around it, and a signature keeps its arguments."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self.roots: list[Node] = []
        self.needs: dict[Node, list[Node]] = defaultdict(list)
        """Beyond the operands of an operation and the operation of a result."""
        self.passed: set[Use] = set()
        self.channels: list[Channel] = []
        self.calls: list[tuple[Operation, str]] = []
        """The calls whose callee's ports stand for their arguments and results."""
        self.returns: list[Operation] | None = None
        """None if the function's own ports are not followed."""
        self.inputs: dict[Port, None] = {}
        """The ports through which other functions may need something here."""
        self.outputs: dict[Port, None] = {}
        self._signatures: dict[str, Signature | None] = {}
        self._read_operations()
        self.roots += needed_by_functions(body)
        function, name = body.graph.function, body.graph.unit.name
        if function is not None and name is not None and self._follows(function):
            self._link_function(function, name)

    @staticmethod
    def is_private(function: Operation) -> bool:
        return is_private(function)

    def spread(self, starts: Iterable[Node], marks: Marks) -> list[Node]:
        """Marks all that `starts` need, nearest first, and returns what was not marked before."""
        queue = [node for node in starts if node not in marks]
        marks.update(dict.fromkeys(queue))
        needs, passed, keeps_parents = self.needs, self.passed, self.is_for_removal
        for count, node in enumerate(queue):
            if not count & 1023:
                checkpoint()
            near: Node | None = None
            if type(node) is Value:
                near = node.op
            elif type(node) is Operation:
                for use in node.operands:
                    value = use.value
                    if value not in marks and value.block and use not in passed:
                        marks[value] = node
                        queue.append(value)
                if keeps_parents and node.block:
                    near = node.block.region.op
            elif type(node) is Use:
                near = node.value
            if near is not None and near not in marks:
                marks[near] = node
                queue.append(near)
            if node in needs:
                for other in needs[node]:
                    if other not in marks:
                        marks[other] = node
                        queue.append(other)
        return queue

    def _read_operations(self) -> None:
        context = self._body.context
        loops_kept_until = -1
        for op in self._body.graph.operations:
            if not op.index & 1023:
                checkpoint()
            model = op.model
            if model.calls:
                stays = not is_effectless_call(op, context)
                if stays:
                    self.roots.append(op)
                self._link_call(op, passes=stays)
            elif model.terminator or not op.results:
                self._link_resultless(op)
            elif must_stay(op):
                self.roots.append(op)
            if op.regions:
                self._link_regions(op)
                if model.loop and op.index <= loops_kept_until:
                    self.roots.append(op)
                if liveness_model(op).keeps_loops:
                    loops_kept_until = max(loops_kept_until, op.last)

    def _link_resultless(self, op: Operation) -> None:
        parent, model = op.parent, op.model
        if parent is not None and parent.model.terminator and parent.model.pure:
            # The region of a pure terminator only says how its parent's results are made.
            self.needs[parent].append(op)
        elif must_stay(op):
            self.roots.append(op)
        elif model.terminator and parent is not None and not parent.model.function:
            self.needs[parent].append(op)
        elif not (model.flow or model.loop):
            # It gives nothing, so it is there for a reason that its model does not tell.
            self.roots.append(op)

    def _link_regions(self, op: Operation) -> None:
        for region in op.regions:
            for block in region.blocks[1:]:
                if block.arguments:
                    self._link_block(block)
        if op.model.flow:
            self._link_flow(op)
        elif not (op.model.symbol_table or op.model.function):
            self._link_omitted_yields(op)

    def _link_omitted_yields(self, op: Operation) -> None:
        """As in `vector.mask`, syntax may leave out a yield of the last operation's results."""
        for last in unterminated(op):
            self.needs[op] += (*last.results, last)

    def _link_block(self, block: Block) -> None:
        edges = block.predecessors
        if not all(edge.op.model.branch for edge in edges):
            return
        if any(len(edge.operands) != len(block.arguments) for edge in edges):
            return
        for value in block.arguments:
            uses = [use for edge in edges if (use := edge.operands[value.index]) is not None]
            if len(uses) == len(edges):
                self._add_channel(Channel([value], uses))

    def _link_flow(self, op: Operation) -> None:
        edges = list(region_edges(op))
        if any(len(edge.operands) != len(edge.inputs) for edge in edges):
            return
        found: dict[Value | Use, Channel] = {}
        for edge in edges:
            for use, value in zip(edge.operands, edge.inputs, strict=True):
                channel = found.get(value) or found.setdefault(value, Channel([value], []))
                other = found.get(use)
                if other is None:
                    channel.uses.append(use)
                    found[use] = channel
                elif other is not channel:
                    other.values.extend(channel.values)
                    other.uses.extend(channel.uses)
                    found.update(dict.fromkeys((*channel.values, *channel.uses), other))
        for channel in {id(channel): channel for channel in found.values()}.values():
            self._add_channel(channel)

    def _add_channel(self, channel: Channel) -> None:
        self.channels.append(channel)
        for value in channel.values:
            self._pass(channel.uses, value)

    def _pass(self, uses: Iterable[Use], receiver: Value | Port) -> None:
        for use in uses:
            self.passed.add(use)
            self.needs[receiver].append(use)

    def _follows(self, function: Operation) -> bool:
        """Whether the values that pass into and out of a function are followed one by one."""
        signature = function.form.signature
        if signature is None or signature.variadic or not self.is_private(function):
            return False
        return not is_tied(function, self._body.context)

    def _signature(self, name: str, call: Operation) -> Signature | None:
        if name not in self._signatures:
            symbol: Symbol | None = self._body.context.symbol(name, call)
            followed = symbol is not None and symbol.has_body and self._follows(symbol.op)
            self._signatures[name] = symbol.op.signature if symbol and followed else None
        return self._signatures[name]

    def _link_call(self, call: Operation, passes: bool) -> None:
        written = callee(call)
        if written is None or "::" in written or self._body.graph.unit.name is None:
            return
        name = canonical(written)
        signature = self._signature(name, call)
        if signature is None or not fits(call, signature) or is_tied(call, self._body.context):
            return
        self.calls.append((call, name))
        for place, use in enumerate(arguments(call) if passes else ()):
            self._take(Port(name, "parameter", place), [use])
        for value in call.results:
            self._give(Port(name, "result", value.index), value)

    def _link_function(self, function: Operation, name: str) -> None:
        blocks = function.regions[0].blocks if function.regions else []
        if not blocks or (self.is_for_removal and forwards_its_signature(self._body.graph)):
            return
        self.returns = returns_of(function)
        if self.returns is None:
            return
        for value in blocks[0].arguments:
            self._give(Port(name, "parameter", value.index), value)
        for op in self.returns:
            for use in op.operands:
                self._take(Port(name, "result", use.index), [use])

    def _take(self, port: Port, uses: list[Use]) -> None:
        self.inputs[port] = None
        self._pass(uses, port)

    def _give(self, port: Port, value: Value) -> None:
        self.outputs[port] = None
        self.needs[value].append(port)
