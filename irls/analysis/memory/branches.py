"""What each undecided branch depends on, and so which paths may be ones that cannot run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property, partial

from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.trips import loop_bounds
from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.scalar.conditions import Facts
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.linear import integer_bits, unknown
from irls.analysis.scalar.mem2reg import Merge, Term
from irls.analysis.walk import walk
from irls.dialects import calls, flow
from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.types import Float

_INPUTS_KEPT = 8


class Branches:
    def __init__(self, aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._values = aliasing.values
        self._cfg = aliasing.values.cfg
        self._inputs: dict[Term, tuple[Term, ...]] = {}
        self.deciders: dict[Node, list[Operation]] = {}
        """Branches, loops, selects and assertions, in reverse postorder."""
        for node in self._cfg.nodes:
            found = [op for op in node.operations if _selects_or_asserts(op)]
            if (branch := _branch_of(node)) is not None:
                found.append(branch)
            if found:
                self.deciders[node] = found

    def inputs(self, op: Operation) -> set[Term]:
        """The arguments, loads, calls and phis from which a decider's condition is computed."""
        bounds = [one for bounds in loop_bounds(op) for one in bounds]
        if bounds and None not in bounds:
            tested = [one for one in bounds if isinstance(one, Value)]
        else:
            tested = [use.value for use in (op.operands if op.regions else op.operands[:1])]
        return {one for value in tested for one in self.inputs_of(value)}

    def inputs_of(self, value: Term) -> tuple[Term, ...]:
        known, operands = self._inputs, dict[Term, list[Term]]()

        def enter(term: Term) -> list[Term]:
            if term in known:
                return []
            known[term] = (term,)
            if (found := self._computed_from(term)) is not None:
                operands[term] = found
            return found or []

        def leave(term: Term) -> None:
            if term in operands:
                found = dict.fromkeys(one for each in operands[term] for one in known[each])
                known[term] = tuple(found)[:_INPUTS_KEPT]

        walk([value], enter, leave=leave)
        return known[value]

    def _computed_from(self, term: Term) -> list[Term] | None:
        values = self._values
        if isinstance(term, Merge) or calls.addressed(term):
            return None
        if term.kind is ValueKind.CONSTANT or term in self._cfg.pruning.numbers:
            return []
        if (loaded := values.mem2reg.loaded(term)) is not None:
            return [loaded]
        if (choices := values.mem2reg.choices(term)) is not None and len(choices) == 1:
            return choices
        if (op := term.op) is None or op.regions or not values.callees.model_of(op).pure:
            return None
        uses = op.operands if op.model.calls is None else calls.arguments(op)
        return [use.value for use in uses] if uses or op.model.constant else None

    def computed_inputs(self) -> Iterator[Value]:
        """The results of loads and of calls on which any decider depends."""
        for term in self.tests:
            if isinstance(term, Value) and term.op and term.type.is_plain and not term.op.regions:
                yield term

    @cached_property
    def tests(self) -> Counter[Term]:
        return Counter(one for _, op in self._undecided() for one in self.inputs(op))

    def _undecided(self) -> Iterator[tuple[Node, Operation]]:
        for node, ops in self.deciders.items():
            for op in ops:
                ways = len(node.successors)
                is_decided = op is node.operations[-1] and ways < min(2, len(node.targets))
                if not is_decided and op not in self._cfg.pruning.selected:
                    yield node, op

    def guards(self, op: Operation, since: Node | None = None) -> Iterator[Operation | None]:
        """The deciders that an operation runs under, nearest first, with None for other steps."""
        for node in self._cfg.dominators(self._cfg.node_of[op.index]):
            if since is not None and node.number <= since.number:
                return
            yield None
            yield from self.guards_into(node)

    def guards_into(self, node: Node) -> list[Operation]:
        """The deciders before a node, if each way into it is from one."""
        sources = [one for one in node.predecessors if 0 <= one.number < node.number]
        if len(sources) > 1:
            sources = list(map(_before_straight_line, sources))
        if len(set(sources)) < len(sources):
            return []  # Both ways of one branch lead here.
        found = []
        for source in sources:
            branch = _branch_of(source) if len(source.successors) > 1 else None
            if branch is None or (len(sources) > 1 and not branch.successors):
                return []
            found += self._guard_of_edge(source, node)
        return found

    def open_checks(self, call: Operation) -> Iterator[tuple[list[Value], Facts]]:
        """The callee's checks that the arguments may fail: which those are, and when they do."""
        accesses = self._aliasing.accesses
        if call not in accesses.calls:
            return
        passed = calls.arguments(call)
        in_caller = partial(accesses.in_caller, call=call, passed=passed)
        for parameters, fails_if in accesses.calls[call].checks:
            facts = [one for holds in fails_if if (one := holds.substituted(in_caller))]
            if not any(holds.is_false for holds in facts):
                yield [use.value for n, use in enumerate(passed) if n in parameters], facts

    def is_up_to_caller(self, op: Operation) -> bool:
        """Whether the function's arguments alone decide if it runs."""
        others = (
            guard
            and not all(
                isinstance(one, Value) and flow.is_function_argument(one)
                for one in self.inputs(guard)
            )
            for guard in self.guards(op)
        )
        return self._values.budget.any(others) is Answer.NO and self.can_run(None, op)

    def is_under_own_state(self, op: Operation, since: Operation | None = None) -> bool:
        """Whether the program's own memory or callees decide if it runs, as a flag does."""
        start = self._cfg.node_of[since.index] if since else None
        guards = self.guards(op, start) if since else self._threaded_guards(op)
        own = (guard and any(map(self._is_own, self.inputs(guard))) for guard in guards)
        return self._values.budget.any(own) is not Answer.NO

    def _threaded_guards(self, op: Operation) -> Iterator[Operation | None]:
        """Like `guards`, but a test of an inlined call's status stands for the way that set it."""
        node, is_independent = self._cfg.node_of[op.index], True
        while node is not None and node.number > 0:
            yield None
            guards = self.guards_into(node)
            if is_independent and guards and (source := self._only_setter(node)) is not None:
                guards, node = self._guard_of_edge(source, node.predecessors[0]), source
            else:
                node = self._cfg.dominator(node)
            for guard in guards:
                is_independent &= all(self.tests[one] < 2 for one in self.inputs(guard))
                yield guard

    def _only_setter(self, node: Node) -> Node | None:
        """If a test of a phi of constants leads to a node, the one predecessor that gets there."""
        values, (join, *others) = self._values, node.predecessors
        facts = [] if others else values.conditions.facts_on(join, node)
        phis = {term for holds in facts for term in holds.unknowns}
        if len(phis) != 1 or not isinstance(phi := phis.pop(), Value | Merge):
            return None
        if values.mem2reg.definition(phi) != (join, -1):
            return None
        setters = []
        for source in join.predecessors:
            passed = passed_to(phi, join, source)
            number = values.evaluator.of(passed) if passed else None
            if number is None or number.terms or source.number >= join.number:
                return None
            if not any(holds.is_false_for(number) for holds in facts):
                setters.append(source)
        return setters[0] if len(setters) == 1 else None

    def _guard_of_edge(self, source: Node, target: Node) -> list[Operation]:
        """Every run leaves a loop, so its exit is under no condition."""
        cfg, branch = self._cfg, _branch_of(source) if len(source.successors) > 1 else None
        is_exit = cfg.in_one_cycle(source, source) and not cfg.in_one_cycle(source, target)
        return [] if branch is None or is_exit else [branch]

    def _is_own(self, term: Term) -> bool:
        if (choices := self._values.mem2reg.choices(term)) is None:
            return self._is_own_result(term)
        return not self._values.inductions.of(term) and any(
            self._is_flag(one) or self._is_own_result(one) for one in choices
        )

    def _is_own_result(self, term: Term) -> bool:
        aliasing = self._aliasing
        if isinstance(term, Merge) or term.op is None:
            return False
        if (summary := aliasing.accesses.calls.get(term.op)) is not None:
            return summary.from_body and not summary.fresh
        return term.type.is_plain and any(
            one in self._written
            for read in aliasing.by_op.get(term.op, ())
            if read.kind == "read"
            for one in aliasing.objects(read)
        )

    def _is_flag(self, choice: Term) -> bool:
        """Whether a phi's input is a truth value, a constant or another phi: a flag or a limit."""
        values = self._values
        if isinstance(choice, Merge):
            return all(
                isinstance(one, Merge) or one.type.is_plain
                for one in values.mem2reg.choices(choice) or ()
            )
        if integer_bits(choice.type) == 1:
            return True
        number = values.evaluator.of(choice)
        phis = (one for one, _ in number.terms if isinstance(one, Value | Merge))
        is_copy = any(number == unknown(one) and values.mem2reg.choices(one) for one in phis)
        return choice.type.is_plain and (is_copy or not number.terms)

    @cached_property
    def _written(self) -> set[Value]:
        """The objects that this function writes, or a callee with a body does."""
        summaries = self._aliasing.accesses.calls
        return {
            one
            for one, accesses in self._aliasing.by_object.items()
            for access in accesses
            if access.kind in ("write", "unknown")
            if access.op not in summaries or summaries[access.op].from_body
        }

    def can_run(self, start: Node | None, op: Operation) -> bool:
        """Whether every path from a node to an operation is one that some input can take."""
        goal, tied = self._cfg.node_of[op.index], self._tied
        if goal is None or tied.get(goal, op.index) < op.index:
            return False
        return (
            self._cfg.any_between(start or self._cfg.nodes[0], goal, tied.__contains__) is Answer.NO
        )

    @cached_property
    def _tied(self) -> dict[Node, int]:
        """The first operation of each node whose way may follow from an earlier one's."""
        found: dict[Node, int] = {}
        seen: set[Hashable] = set()
        for node, op in self._undecided():
            keys = {self._key(one) for one in self.inputs(op)}
            if None in keys or not keys.isdisjoint(seen) or ("memory" in keys and seen):
                found.setdefault(node, op.index)
            seen |= keys
        for op in self._values.inductions.exits:
            if (place := self._cfg.node_of[op.index]) is not None:
                found[place] = min(found.get(place, op.index), op.index)
        return found

    def _key(self, term: Term) -> Hashable:
        """Equal for inputs that may be equal. None for a flag, which records the path."""
        values = self._values
        if isinstance(term, Merge) or values.mem2reg.choices(term) is not None:
            return term if values.inductions.of(term) else None
        if (op := term.op) is None:
            return None if values.inductions.of(term) else term
        if op.model.calls is None:
            return "memory" if op.model.reads else term
        summary = self._aliasing.accesses.calls.get(op)
        if values.callees.model_of(op).frees or (summary and summary.from_body):
            return None
        if summary is None or summary.fresh:
            return term
        return None if summary.returns_twice else calls.callee(op)


def _before_straight_line(node: Node) -> Node:
    while len(node.successors) == 1 and len(node.predecessors) == 1 and node.number:
        node = node.predecessors[0]
    return node


def _branch_of(node: Node) -> Operation | None:
    """The end of a counted loop's body has two ways on, but no operation that chooses."""
    if len(node.targets) < 2 or not node.operations:
        return None
    op = node.operations[-1]
    chooses = op.successors or op.regions or (op.model.memory and op.model.memory.condition)
    return op if chooses and op.model.calls is None else None


def _selects_or_asserts(op: Operation) -> bool:
    model = op.model
    if model.selects:
        return bool(op.results and op.operands) and not isinstance(op.results[0].type, Float)
    return model.memory is not None and model.memory.asserts is not None


def asserts(op: Operation) -> bool:
    return op.model.memory is not None and op.model.memory.asserts is not None
