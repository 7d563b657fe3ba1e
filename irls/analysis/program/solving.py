"""Solves a program's constraints by inclusion, with the fields of objects kept apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from irls.analysis.budget import Answer, Budget
from irls.analysis.program.constraints import (
    ESCAPED,
    NULL,
    RETURNED,
    UNKNOWN,
    Allocate,
    Assign,
    Call,
    Constraint,
    Constraints,
    Copy,
    Load,
    Pointers,
    Store,
)
from irls.analysis.scalar.extents import Extent, meet
from irls.analysis.scalar.linear import Linear
from irls.analysis.scalar.offsets import ANY, START, UNBOUNDED, Offsets
from irls.analysis.solver import settle
from irls.analysis.walk import walk

_GROWTHS_BEFORE_WIDENING = 20
_CELLS_KEPT = 256
_STEPS_FOR_EACH = 400


@dataclass(eq=False)
class Part:
    """One definition: a function's body, or a global's initializer."""

    symbol: Hashable
    constraints: Constraints
    resolve: Callable[[str], Hashable]
    """Gives the symbol that a name in the constraints stands for."""
    is_function: bool


Object = Hashable
"""A symbol, a part with the node that allocates, `NULL` or `UNKNOWN`."""
Targets = dict[Object, Offsets]
_Cell = tuple[Offsets, int | None]
"""Where a store starts, and its bytes."""
_ANYTHING: Targets = {UNKNOWN: ANY}


def extent(size: int | None) -> Extent:
    return Extent(Linear(UNBOUNDED if size is None else size))


class Solution:
    def __init__(self, parts: Sequence[Part], entry: Hashable, outside: Sequence[Hashable]) -> None:
        """Code that irls cannot see calls the `entry` once, and knows the symbols `outside`."""
        self.definitions: dict[Hashable, list[Part]] = defaultdict(list)
        self.escaped: set[Object] = {UNKNOWN}
        self.reached: set[Part] = set()
        self.callers: dict[Part, dict[int, tuple[Part, Call]]] = defaultdict(dict)
        self.callees: dict[int, set[Object]] = {}
        """For each call, by the number that `callers` has for it."""
        self.repeated: set[Object] = set()
        """The objects that are allocated in a loop, or once for each thread."""
        self._listed = [(part, one) for part in parts for one in part.constraints.listed]
        self._numbers: dict[Part, list[int]] = defaultdict(list)
        self._sets: dict[Hashable, Targets] = defaultdict(dict)
        self._cells: dict[Object, dict[_Cell, None]] = defaultdict(dict)
        self._readers: dict[Hashable, set[int]] = defaultdict(set)
        self._growths: Counter[Hashable] = Counter()
        self._woken: set[int] = set()
        self._leaked: list[Object] = []
        self._leaking: set[Hashable] = set()
        self._current = -1
        self.budget = Budget(300_000 + _STEPS_FOR_EACH * len(self._listed))
        for number, (part, _) in enumerate(self._listed):
            self._numbers[part].append(number)
        for part in parts:
            self.definitions[part.symbol].append(part)
            if not part.is_function:
                self.reached.add(part)
        self._open(entry)
        self._leaked += outside
        self._spread_escapes()
        is_settled = settle(range(len(self._listed)), self._update, self.budget)
        self.is_complete = is_settled and not self.budget.ran_out

    def targets(self, part: Part, pointers: Pointers) -> Targets:
        found: Targets = {}
        for source, shift in pointers:
            if isinstance(source, int):
                inner: Mapping[Object, Offsets] = self._read((part, source))
            else:
                inner = {source if source in (NULL, UNKNOWN) else part.resolve(source): START}
            self.budget.spend(len(inner))
            for one, offsets in inner.items():
                offsets = offsets if one in (NULL, UNKNOWN) else offsets.plus(shift)
                found[one] = found[one].joined(offsets) if one in found else offsets
        return found

    def _read(self, key: Hashable) -> Targets:
        self._readers[key].add(self._current)
        return self._sets[key]

    def _add(self, key: Hashable, targets: Targets) -> None:
        own = self._sets[key]
        for one, offsets in list(targets.items()):
            old = own.get(one)
            new = offsets if old is None else old.joined(offsets)
            if new == old:
                continue
            if old is not None:
                self._growths[key, one] += 1
                if self._growths[key, one] > _GROWTHS_BEFORE_WIDENING:
                    new = old.widened(new)
            own[one] = new
            self._woken |= self._readers[key]
        if key in self._leaking:
            self._leaked += targets

    def _assign(self, part: Part, node: int, targets: Targets) -> None:
        if node == ESCAPED:
            self._leaked += targets
        else:
            self._add((part, node), targets)

    def _update(self, number: int) -> list[int]:
        part, constraint = self._listed[number]
        if part not in self.reached or self.budget.ran_out:
            return []
        self._current, self._woken = number, set()
        self._apply(part, constraint)
        self._spread_escapes()
        return [one for one in self._woken if one >= 0]

    def _apply(self, part: Part, constraint: Constraint) -> None:
        match constraint:
            case Allocate(node, repeats):
                self._assign(part, node, {(part, node): START})
                self.repeated.update([(part, node)] if repeats else [])
            case Assign(node, source):
                self._assign(part, node, self.targets(part, source))
            case Load(node, address, size):
                for _, _, held in self._held(self.targets(part, address), size):
                    self._assign(part, node, held)
            case Store(address, source, size):
                self._store(self.targets(part, address), START, size, self.targets(part, source))
            case Copy(address, source, size):
                target = self.targets(part, address)
                for start, length, held in self._held(self.targets(part, source), size):
                    self._store(target, start, length, held)
            case Call():
                self._call(part, constraint)

    def _held(
        self, address: Targets, size: int | None
    ) -> Iterator[tuple[Offsets, int | None, Targets]]:
        """Each cell that an access overlaps: how far into the access it starts, and its bytes."""
        for one, offsets in address.items():
            if one == UNKNOWN:
                yield START, size, _ANYTHING
            self._readers["cells", one].add(self._current)
            self.budget.spend(len(self._cells[one]))
            for start, length in list(self._cells[one]):
                distance = start.plus(offsets.times(-1))
                if meet(extent(size), extent(length), distance, self.budget) is not Answer.NO:
                    held = self._read((one, start, length))
                    is_inside = size is None or (
                        distance.low >= 0 and distance.high + (length or UNBOUNDED) <= size
                    )
                    yield (distance, length, held) if is_inside else (START, size, held)

    def _store(self, address: Targets, shift: Offsets, size: int | None, source: Targets) -> None:
        for one, offsets in address.items():
            if one in self.escaped:
                self._leaked += source
            if one in (NULL, UNKNOWN) or not source:
                continue
            cells, cell = self._cells[one], (offsets.plus(shift), size)
            if cell not in cells and len(cells) >= _CELLS_KEPT:
                cell = ANY, 1
            if cell not in cells:
                cells[cell] = None
                self._woken |= self._readers["cells", one]
            self._add((one, *cell), source)

    def _call(self, part: Part, call: Call) -> None:
        passed = [self.targets(part, pointers) for pointers in call.arguments]
        symbols = self.targets(part, call.callee)
        self.callees[self._current] = symbols.keys() - {NULL}
        for symbol in symbols:
            callees = [one for one in self.definitions.get(symbol, ()) if one.is_function]
            for callee in callees:
                self._reach(callee)
                self.callers[callee][self._current] = part, call
                _, nodes, is_variadic = callee.constraints
                for node, targets in zip(
                    nodes + (ESCAPED,) * len(passed) * is_variadic, passed, strict=False
                ):
                    self._assign(callee, node, targets)
                self._assign(part, call.result, self._read((callee, RETURNED)))
            # A heap object or a variable is no callee, though a coarse set may hold one.
            if callees or symbol == NULL or isinstance(symbol, tuple) or symbol in self.definitions:
                continue
            # It may hand even what it only reads to a function that it is passed.
            definitions = (self.definitions.get(one, ()) for each in passed for one in each)
            calls_back = any(one.is_function for each in definitions for one in each)
            for index, targets in enumerate(passed):
                if calls_back or index not in call.only_read:
                    self._leaked += targets
                for _, _, held in self._held(targets, None) if index in call.only_read else ():
                    self._leaked += held
            self._assign(part, call.result, _ANYTHING)

    def _reach(self, function: Part) -> None:
        if function not in self.reached:
            self.reached.add(function)
            self._woken.update(self._numbers[function])

    def _open(self, symbol: Hashable) -> None:
        """Code that irls cannot see may call it."""
        for function in (one for one in self.definitions.get(symbol, ()) if one.is_function):
            self._reach(function)
            for node in function.constraints.parameters:
                self._assign(function, node, _ANYTHING)
            self._leaking.add((function, RETURNED))
            self._leaked += self._sets[function, RETURNED]

    def _spread_escapes(self) -> None:
        def escape(one: Object) -> list[Object]:
            if one != NULL and one not in self.escaped:
                self._store({one: ANY}, START, 1, _ANYTHING)
                self.escaped.add(one)
                self._open(one)
                for cell in self._cells[one]:
                    self._leaked += self._sets[(one, *cell)]
            onward, self._leaked = self._leaked, []
            return onward

        roots, self._leaked = self._leaked, []
        walk(roots, escape)
