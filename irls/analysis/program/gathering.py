"""Reads a function's constraints off its operations' models."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from irls.analysis.alias.query import AliasQuery
from irls.analysis.body import Body
from irls.analysis.memory.effects import stated_summary
from irls.analysis.program.constraints import (
    ANYWHERE,
    ESCAPED,
    NOWHERE,
    RETURNED,
    Allocate,
    Assign,
    Call,
    Constraint,
    Constraints,
    Copy,
    Load,
    Pointers,
    Store,
    shifted,
)
from irls.analysis.program.initializers import symbols_in
from irls.analysis.program.nodes import Nodes
from irls.analysis.scalar.offsets import ANY, START
from irls.dialects import calls, flow
from irls.dialects.callees import pick, pick_one
from irls.dialects.promises import promises
from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.llvm import terms as llvm
from irls.ir.models.memory import NO_DETAILS
from irls.ir.models.operation import OpModel
from irls.text.cancellation import checkpoint


def constraints_of(body: Body) -> Constraints:
    return _Gathering(body).run()


class _Gathering:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._nodes = body.analysis(Nodes)
        self._values = self._nodes.values
        self._found: list[Constraint] = []
        self._explained: set[Value] = set()
        self._returns_twice = False

    def run(self) -> Constraints:
        graph, cfg = self._body.graph, self._values.cfg
        parameters = self._parameters(graph.function) if graph.function else ()
        if (function := graph.function) is not None and function.is_llvm:
            # After its own name come those such as its personality, which the unwinder calls.
            named = [(slot, ANY) for slot in function.statement.slots if slot[0] == "@"]
            self._found.append(Assign(ESCAPED, tuple(named[1:])))
        for op in (op for node in cfg.nodes for op in node.operations):
            checkpoint()
            followed = self._read(op)
            for use in op.operands:
                if use not in followed and flow.outgoing(use) is None:
                    self._escape(use.value)
                self._escape_inside(use.value)
        for value, number in self._nodes.numbers.items():
            if not (value.type.is_plain or value in self._explained) and self._nodes.knows(value):
                self._found.append(Assign(number, ANYWHERE))
        if self._nodes.roots.exhausted:
            self._found += (Assign(ESCAPED, self._nodes.of_root(one)) for one in graph.values)
        signature = graph.function.signature if graph.function else None
        return Constraints(tuple(self._found), parameters, signature is None or signature.variadic)

    def _node(self, value: Value | None) -> int:
        if value is None or value.type.is_plain:
            return ESCAPED
        self._explained.add(value)
        return self._nodes.numbers[value]

    def _escape(self, value: Value) -> None:
        if not value.type.is_plain:
            self._found.append(Assign(ESCAPED, self._nodes.pointers(value)))

    def _escape_inside(self, value: Value) -> None:
        """The globals in an aggregate constant, or in an expression that is no mere offset."""
        base = self._nodes.roots.address(value).base if value.kind is ValueKind.CONSTANT else None
        if isinstance(base, Value) and base.kind is ValueKind.CONSTANT and "@" in base.name:
            names = symbols_in(llvm.read(base.name))
            self._found.append(Assign(ESCAPED, tuple((name, ANY) for name in names)))

    def _parameters(self, function: Operation) -> tuple[int, ...]:
        blocks = function.regions[0].blocks if function.regions else []
        nodes, stated = [], promises(function)
        for value in blocks[0].arguments if blocks else ():
            nodes.append(self._node(value))
            if "byval" in stated.of(value.index) and nodes[-1] != ESCAPED:
                # The callee has a copy, so what is passed goes to a node of its own.
                own, nodes[-1] = nodes[-1], len(self._nodes.numbers) + value.index
                self._found += (
                    Allocate(own, False),
                    Copy(((own, START),), ((nodes[-1], START),), None),
                )
        return tuple(nodes)

    def _read(self, op: Operation) -> list[Use]:
        """Returns the operands that are accounted for. The others escape."""
        values, pointers = self._values, self._nodes.pointers
        model = values.callees.model_of(op)
        details = model.memory or NO_DETAILS
        if op.model.calls is not None and not (model is not op.model and model.states_effects):
            return self._call(op)
        if op.model.returns and op.parent is self._body.graph.function:
            self._found += (Assign(RETURNED, pointers(use.value)) for use in op.operands)
            return op.operands
        if details.member and op.results:
            parts = (use.value for use in op.operands if not use.value.type.is_plain)
            source = tuple(one for part in parts for one in pointers(part))
            if not op.results[0].type.is_plain:
                self._found.append(Assign(self._node(op.results[0]), source))
            return op.operands
        if not model.states_effects:
            named = tuple((slot, ANY) for slot in op.statement.slots if slot[0] == "@")
            self._found += [Assign(ESCAPED, named)] if named and not op.is_llvm else []
            return []
        return self._modelled(op, model)

    def _modelled(self, op: Operation, model: OpModel) -> list[Use]:
        values, pointers = self._values, self._nodes.pointers
        details = model.memory or NO_DETAILS
        reads, writes, frees = (pick(op, *one) for one in (model.reads, model.writes, model.frees))
        stored, result = pick_one(op, details.stores), op.results[0] if op.results else None
        followed = [*reads, *writes, *frees, *pick(op, *details.ignores)]
        followed += filter(None, (pick_one(op, model.views), pick_one(op, details.aliases)))
        followed += filter(None, [calls.callee_operand(op)])
        if details.lifetime or (model.pure and all(one.type.is_plain for one in op.results)):
            followed = op.operands
        if model.allocates and result and not result.type.is_plain:
            self._allocate(op, self._node(result), details.initial != "undefined", frees + reads)
        elif any(use.value in values.mem2reg.promoted for use in reads + writes):
            self._node(result)
            return op.operands
        elif details.copy and len(reads) == len(writes) == 1:
            source, target = (self._address(use, details.whole) for use in reads + writes)
            self._found.append(Copy(target, source, self._length(op, details.length)))
        elif details.loads and result and len(reads) == 1 and not writes:
            address = self._address(reads[0], details.indices is not None or details.partial)
            self._found.append(Load(self._node(result), address, self._size(result)))
        elif stored and len(writes) == 1 and not reads:
            address = self._address(writes[0], details.indices is not None or details.partial)
            self._found.append(Store(address, pointers(stored.value), self._size(stored.value)))
            followed = [*followed, stored]
        else:
            self._unstructured(op, reads, writes, self._length(op, details.length))
        captured = pick(op, *model.captures)
        return [use for use in followed if use not in captured or use is stored]

    def _allocate(self, op: Operation, node: int, is_defined: bool, sources: list[Use]) -> None:
        whole: Pointers = ((node, START),)
        self._found.append(Allocate(node, self._repeats(op)))
        self._found += (Copy(whole, self._nodes.pointers(use.value), None) for use in sources)
        if is_defined:
            self._found.append(Store(whole, NOWHERE, None))

    def _unstructured(
        self, op: Operation, reads: list[Use], writes: list[Use], length: int | None
    ) -> None:
        """Bytes move in ways that are not followed. A library only looks at what it reads."""
        details = self._values.callees.model_of(op).memory
        anywhere = op.model.calls is None or (details is not None and details.partial)
        for use in reads if writes or anywhere else ():
            self._found.append(Load(ESCAPED, self._address(use, anywhere), length))
        is_fill = not reads and details is not None and details.length is not None
        is_fill = is_fill and all(
            use in writes or use.value.type.is_plain for use in calls.arguments(op)
        )
        for use in writes:
            source = NOWHERE if is_fill else ANYWHERE
            self._found.append(Store(self._address(use, anywhere and not is_fill), source, length))

    def _call(self, op: Operation) -> list[Use]:
        name, called, passed = calls.callee(op), calls.callee_operand(op), calls.arguments(op)
        pointers: Callable[[Value], Pointers] = self._nodes.pointers
        if name is None:
            # Each constructor stores its own vtable, and only their order tells which is left.
            pointers = partial(self._nodes.traced, self._body.analysis(AliasQuery).memory)
        callee = ((name, START),) if name else pointers(called.value) if called else ANYWHERE
        if callee == NOWHERE:
            # Inline assembly, which is a constant without an address.
            callee = ANYWHERE
        header = self._values.callees.header(op)
        stated = stated_summary(header or op, self._values.context, op)
        self._returns_twice |= stated.returns_twice
        changed = {effect.parameter for effect in stated.effects if effect.kind != "read"}
        self._found.append(
            Call(
                callee,
                tuple(pointers(use.value) for use in passed),
                self._node(op.results[0]) if len(op.results) == 1 else ESCAPED,
                self._repeats(op),
                frozenset(range(stated.parameters)) - changed,
            )
        )
        return [*passed, called] if called else passed

    def _repeats(self, op: Operation) -> bool:
        cfg = self._values.cfg
        node = cfg.node_of[op.index]
        if node is None or self._returns_twice:
            return True
        return node.within is not None or cfg.in_one_cycle(node, node)

    def _address(self, use: Use, anywhere: bool) -> Pointers:
        details = use.op.model.memory
        anywhere = anywhere or (details is not None and use.role in details.offsets)
        return shifted(self._nodes.pointers(use.value), ANY if anywhere else START)

    def _size(self, moved: Value) -> int | None:
        layout = self._values.layout.of(moved.type)
        return layout.stored if layout else None

    def _length(self, op: Operation, which: int | str | None) -> int | None:
        use = pick_one(op, which)
        return self._values.evaluator.of(use.value).known if use else None
