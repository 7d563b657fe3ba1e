"""Every name in a unit, with what it stands for. Spans are the unit's own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from irls.ir.graph import Block, Operation, Use, Value, ValueKind
from irls.semantics.body import Body
from irls.syntax.language import Language
from irls.syntax.names import canonical, global_names_in, split_reference
from irls.syntax.statement import Statement, path_to
from irls.text.span import Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import View
from irls.workspace.symbols import Definition

_Local = tuple[int, Value | Block, bool, Use | None]


@dataclass(frozen=True, slots=True)
class Occurrence:
    span: Span
    """The name as written, with a `#N` that follows it."""
    target: Value | Block | Definition
    defines: bool = False
    use: Use | None = None
    """The operand that it is. An LLVM global is both an operand and a `Definition`."""


class NameIndex:
    """The local names of each statement, and its operation."""

    def __init__(self, body: Body) -> None:
        graph = body.graph
        self.operations: dict[Statement, Operation] = {}
        self.locals: dict[Statement, list[_Local]] = defaultdict(list)
        self.global_uses: dict[Statement, list[Use]] = defaultdict(list)
        for value in graph.values:
            if value.slot >= 0 and not value.member:
                self.locals[value.statement].append((value.slot, value, True, None))
            for use in value.uses:
                if isinstance(use.where, int):
                    self.locals[use.statement].append((use.where, value, False, use))
        for statement, slot, target in graph.mentions:
            self.locals[statement].append((slot, target, False, None))
        self.labels: dict[Statement, Block] = {}
        for op in graph.operations:
            self.operations[op.statement] = op
            for region in op.regions:
                self.labels.update({block.label: block for block in region.blocks if block.label})
            for use in op.operands:
                if use.value.kind is ValueKind.GLOBAL:
                    self.global_uses[use.statement].append(use)

    def occurrences(self, statement: Statement) -> Iterator[Occurrence]:
        if (block := self.labels.get(statement)) is not None and (span := block.span):
            yield Occurrence(span, block, defines=True)
        for slot, target, defines, use in self.locals.get(statement, ()):
            yield Occurrence(statement.slot_span(slot), target, defines, use)


def occurrences(view: View, body: Body) -> Iterator[Occurrence]:
    """All that resolve, in no order."""
    index = body.analysis(NameIndex)
    for statement in {**index.labels, **index.locals}:
        yield from index.occurrences(statement)
    for number in range(len(view.unit.lines)):
        yield from _globals_on(view, body, number)
    yield from _llvm_names(view, body, None)


def statement_at(body: Body, position: Position) -> Statement | None:
    path = path_to(body.graph.statements, position)
    return path[-1][0][path[-1][1]] if path else None


def operation_at(body: Body, position: Position) -> Operation | None:
    statement = statement_at(body, position)
    return body.analysis(NameIndex).operations.get(statement) if statement else None


def occurrence_at(view: View, body: Body, position: Position) -> Occurrence | None:
    """`position` is the unit's own."""
    if not 0 <= position.line < len(view.unit.lines):
        return None
    statement, index = statement_at(body, position), body.analysis(NameIndex)
    candidates = list(_globals_on(view, body, position.line))
    if statement is not None:
        candidates += [*index.occurrences(statement), *_llvm_names(view, body, statement)]
    touched = [one for one in candidates if one.span.touches(position)]
    found = max(touched, key=lambda one: one.span.column, default=None)
    if found is not None and statement is not None:
        for use in index.global_uses.get(statement, ()):
            if use.span == found.span:
                return Occurrence(found.span, found.target, use=use)
    return found


def _globals_on(view: View, body: Body, number: int) -> Iterator[Occurrence]:
    module = view.module
    scoped = view.index == SKELETON and module.language is Language.MLIR
    for reference, column in global_names_in(view.unit.lines[number], module.language):
        at = operation_at(body, Position(number, column)) if scoped and reference[0] == "@" else None
        written = ""
        for part in split_reference(reference):
            written += f"::{part}" if written else part
            end = column + len(written)
            span = Span(number, end - len(part), number, end)
            if (definition := view.resolve(written, at)) is not None:
                yield _named(view, definition, span)


def _named(view: View, definition: Definition, span: Span) -> Occurrence:
    in_this_unit = definition.function == (None if view.index == SKELETON else view.index)
    return Occurrence(span, definition, in_this_unit and view.module.place(definition)[1] == span)


def _llvm_names(view: View, body: Body, only: Statement | None) -> Iterator[Occurrence]:
    """Named types, and the blocks that `blockaddress` names from outside."""
    for statement, slot in body.graph.type_names:
        if only in (None, statement) and (definition := view.resolve(statement.slots[slot])):
            yield Occurrence(statement.slot_span(slot), definition)
    if view.index == SKELETON and view.module.language is Language.LLVM:
        skeleton = view.module.symbols.skeleton
        for name, (line, _, _) in skeleton.entries.items():
            if name[0] in "%!" and not name[1:].isdecimal() or name[0] == "%":
                if (only is None or only.line == line) and (definition := view.resolve(name)):
                    yield Occurrence(skeleton.span(name), definition, defines=True)
    for statement, function, slot in body.graph.block_addresses:
        owner = view.resolve(statement.slots[function]) if only in (None, statement) else None
        if owner is not None and owner.function is not None:
            graph = body.graph if owner.function == view.index else view.module.graph(owner.function)
            blocks = [b for op in graph.operations[:1] for r in op.regions for b in r.blocks]
            for block in blocks:
                if block.name == canonical(statement.slots[slot]):
                    yield Occurrence(statement.slot_span(slot), block)


def defining_span(view: View, target: Value | Block | Definition) -> Span | None:
    """Where the document defines what an occurrence in this view stands for."""
    if isinstance(target, Definition):
        return view.place(target)
    if isinstance(target, Value):
        named = view.resolve(target.name) if target.kind is ValueKind.GLOBAL else None
        return view.place(named) if named else view.absolute(target.span)
    owner = target.region.op
    if view.module.language is Language.LLVM and owner is not None and owner.symbol:
        function = view.resolve(owner.symbol)
        if function and function.function is not None and function.name != view.unit.name:
            view = view.sibling(function.function)
    return view.absolute(target.span) if target.span else None
