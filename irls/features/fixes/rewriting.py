"""Turns the removals in one unit into edits, and knows beforehand which it can do that for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from irls.analysis.liveness.removals import Removal
from irls.dialects.phis import is_phi
from irls.features.fixes import llvm_lists, mlir_lists
from irls.features.fixes.erasing import erase_function, erase_statement
from irls.features.fixes.lists import Listing, Part, UnknownSyntaxError
from irls.features.fixes.numbering import Numbering
from irls.ir.graph import Block, Graph, Operation, Use, Value
from irls.ir.llvm.renumbering import renumbering
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.text.span import Edit
from irls.workspace.snapshot import View

_Holder = Operation | Block


class Rewriter:
    def __init__(self, view: View, graph: Graph, numbering: Numbering | None) -> None:
        """`numbering` is for LLVM IR."""
        self._view = view
        self._graph = graph
        self._numbering = numbering
        self._is_frozen = bool(graph.problems or (numbering and numbering.forbids_edits(graph)))
        self._listings: dict[_Holder, list[Listing] | None] = {}
        self._listed: set[Part] = set()

    def can_remove(self, removal: Removal) -> bool:
        if self._is_frozen:
            return False
        if removal.op is not None:
            return self._is_contiguous(removal.op)
        parts = list(_listed_parts(removal))
        known = all(self._lists(holder) is not None for holder in _holders(parts))
        return known and self._listed.issuperset(parts)

    def edits(self, removals: Sequence[Removal]) -> Iterator[Edit]:
        """For the document. Some may lie inside what others erase."""
        view, graph, text = self._view, self._graph, self._view.snapshot.text
        if graph.function and any(removal.op is graph.function for removal in removals):
            yield erase_function(text, view.absolute(graph.function.statement.span))
            return
        values = {value for removal in removals for value in removal.values}
        statements = [removal.op.statement for removal in removals if removal.op]
        statements += (value.statement for value in values if is_phi(value))
        for statement in statements:
            checkpoint()
            yield erase_statement(text, view.absolute(statement.span))
        gone = {part for removal in removals if not removal.op for part in _listed_parts(removal)}
        for edit in (*self._list_edits(gone), *self._name_edits(values)):
            yield Edit(view.absolute(edit.span), edit.text)

    def _is_contiguous(self, op: Operation) -> bool:
        """A skeleton leaves out the functions, and one of those may be inside the operation."""
        first, last = op.statement.line, op.statement.end_line
        return self._view.line(last) - self._view.line(first) == last - first

    def _lists(self, holder: _Holder) -> list[Listing] | None:
        if holder not in self._listings:
            try:
                found = list(self._read_lists(holder))
            except UnknownSyntaxError:
                self._listings[holder] = None
            else:
                self._listed.update(part for one in found for parts in one.parts for part in parts)
                self._listings[holder] = found
        return self._listings[holder]

    def _read_lists(self, holder: _Holder) -> Iterable[Listing]:
        is_llvm = self._graph.language is Language.LLVM
        if isinstance(holder, Block):
            return () if is_llvm else mlir_lists.of_label(holder)
        return llvm_lists.of_operation(holder) if is_llvm else mlir_lists.of_operation(holder)

    def _list_edits(self, gone: set[Part]) -> Iterator[Edit]:
        for holder in _holders(gone):
            checkpoint()
            for one in self._lists(holder) or ():
                yield from one.edits(gone, self._graph.unit.lines)
            if isinstance(holder, Operation) and self._graph.language is Language.MLIR:
                yield from mlir_lists.recounts(holder, gone)

    def _name_edits(self, removed: set[Value]) -> Iterator[Edit]:
        """Debug information keeps nothing alive: as in LLVM, it is left with `poison`."""
        for statement, slot, target in self._graph.mentions:
            if target in removed:
                yield Edit(statement.slot_span(slot), "poison")
        if self._numbering and self._numbering.must_close_gaps(self._graph, removed):
            yield from renumbering(self._graph, removed)


def _listed_parts(removal: Removal) -> Iterator[Part]:
    """A phi is a statement of its own, with its operands in it."""
    if not any(map(is_phi, removal.values)):
        yield from removal.values
        yield from removal.uses
        yield from removal.result_types


def _holders(parts: Iterable[Part]) -> set[_Holder]:
    found: set[_Holder | None] = set()
    for part in parts:
        if isinstance(part, tuple):
            found.add(part[0])
        elif isinstance(part, Use) or part.op is not None:
            found.add(part.op)
        elif part.block is not None:
            found.update((part.block, None if part.block.index else part.block.region.op))
    return {holder for holder in found if holder is not None}
