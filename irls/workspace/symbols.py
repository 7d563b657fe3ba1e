"""A section's symbol tables. They outlast every edit that stays inside a function's body."""

from __future__ import annotations

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from irls.ir.graph import Operation
from irls.ir.models.operation import Models
from irls.syntax.extents import LOOP
from irls.syntax.language import Language
from irls.syntax.layout import Frame
from irls.syntax.names import canonical, split_reference
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.workspace.skeleton import Skeleton


@dataclass(eq=False, slots=True)
class Table:
    owner: Operation | None = None
    outer: Table | None = None
    definitions: dict[str, Definition] = field(default_factory=dict)
    resolved: dict[str, Definition] = field(default_factory=dict)
    """The references that were looked up from here, and found."""

    @property
    def is_strict(self) -> bool:
        """Whether a name that is defined twice in it, or not at all, is an error."""
        return self.owner is None or (self.owner.model.known and self.owner.model.symbol_table)


@dataclass(eq=False, slots=True, frozen=True)
class Definition:
    """A symbol, or any other name that a section defines: an alias, a type, metadata."""

    name: str
    table: Table
    function: int | None = None
    """Its index among the section's functions, if it is one of them."""
    op: Operation | None = None
    """Its operation in the graph of an MLIR skeleton."""

    @property
    def is_guess(self) -> bool:
        """Its operation has no model, so it may use the symbol rather than define it."""
        return self.op is not None and not (self.op.model.symbol or self.op.model.function)


class Symbols:
    def __init__(self, frame: Frame, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        self.root = Table()
        self._tables: dict[Operation | None, Table] = {None: self.root}
        self._entries: dict[str, Definition] = {}
        self.repeated: dict[int | None, list[Definition]] = {}
        """Second definitions of a name, by function; those in the skeleton are under None."""
        self.function_tables = [self.root] * len(frame.names)
        found: list[tuple[float, Definition]] = []
        if frame.skeleton.language is Language.MLIR:
            found = self._read_tables(frame)
        for index, (name, line) in enumerate(zip(frame.names, frame.insertion_lines, strict=True)):
            if not index & 511:
                checkpoint()
            if name not in ("@", LOOP):
                found.append((line - 0.5, Definition(name, self.function_tables[index], index)))
            if name in skeleton.entries:
                found.append((skeleton.entries[name][0], Definition(name, self.root)))
        for _, definition in sorted(found, key=lambda pair: (pair[1].is_guess, pair[0])):
            table = definition.table
            first = table.definitions.setdefault(definition.name, definition)
            if first is not definition and table.is_strict and not definition.is_guess:
                self.repeated.setdefault(definition.function, []).append(definition)

    def _read_tables(self, frame: Frame) -> list[tuple[float, Definition]]:
        found: list[tuple[float, Definition]] = []
        owners = []
        for op in self.skeleton.graph.operations:
            table = self._tables[op.parent]
            if (name := op.symbol) is not None:
                found.append((op.statement.line, Definition(canonical(name), table, op=op)))
            if op.regions:
                self._tables[op] = Table(op, table)
                owners.append(op)
        around: list[Operation] = []
        owners.reverse()
        for index, line in enumerate(frame.insertion_lines):
            while owners and owners[-1].statement.line < line:
                around.append(owners.pop())
            while around and around[-1].statement.end_line < line:
                around.pop()
            self.function_tables[index] = self._tables[around[-1] if around else None]
        return found

    def table_around(self, skeleton_op: int | None) -> Table:
        """For an operation of the skeleton, by its index."""
        if skeleton_op is None or len(self._tables) == 1:
            return self.root
        return self._tables[self.skeleton.graph.operations[skeleton_op].parent]

    def resolve(self, reference: str, table: Table) -> Definition | None:
        """Looks in the tables around too, which MLIR does not: dialects have their own rules."""
        found = table.resolved.get(reference)
        if found is None and (found := self._resolve(reference, table)) is not None:
            table.resolved[reference] = found
        return found

    def _resolve(self, reference: str, table: Table) -> Definition | None:
        if "::@" in reference:
            return self._resolve_nested(split_reference(reference), table)
        name = canonical(reference)
        scope: Table | None = table
        guess = None
        while scope is not None:
            if (found := scope.definitions.get(name)) is not None:
                # `acme.launch @f` more likely uses an `@f` from further out than hides it.
                if not found.is_guess or (found.op is not None and found.op.regions):
                    return found
                guess = found
            scope = scope.outer
        if guess is not None:
            return guess
        if name not in self._entries and name in self.skeleton.entries:
            self._entries.setdefault(name, Definition(name, self.root))
        return self._entries.get(name)

    def _resolve_nested(self, path: list[str], table: Table) -> Definition | None:
        found = self.resolve(path[0], table) if path and "::@" not in path[0] else None
        for name in path[1:]:
            inner = self._tables.get(found.op) if found and found.op else None
            found = inner.definitions.get(canonical(name)) if inner else None
        return found


class Indexes:
    """Keeps what is indexed of a skeleton, for as long as any version of the document has it."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._skeletons: WeakKeyDictionary[Unit, Skeleton] = WeakKeyDictionary()
        self._symbols: WeakKeyDictionary[Frame, Symbols] = WeakKeyDictionary()
        self.only_read: WeakKeyDictionary[Unit, frozenset[str]] = WeakKeyDictionary()
        """The globals that each function names only to load from them."""
        self.families_freed: WeakKeyDictionary[Unit, frozenset[str]] = WeakKeyDictionary()

    def skeleton(self, unit: Unit) -> Skeleton:
        found = self._skeletons.get(unit)
        return found or self._skeletons.setdefault(unit, Skeleton(unit, self.models))

    def symbols(self, frame: Frame) -> Symbols:
        found = self._symbols.get(frame)
        return found or self._symbols.setdefault(
            frame, Symbols(frame, self.skeleton(frame.skeleton))
        )
