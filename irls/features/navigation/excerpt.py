"""Resolves one local name in a long unit without the unit's graph. Spans are the unit's own.

The usual builder reads an excerpt: the statements around the name, and those that could define it.
So the rules of scope are stated once, and the answer is the graph's.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

from irls.features.navigation.occurrences import LocalIndex, under
from irls.ir.build import build_graph
from irls.ir.graph import Block, Value
from irls.ir.llvm.renumbering import is_numbered
from irls.ir.mlir.scope import result_slots
from irls.ir.models.operation import Models
from irls.syntax.grouping import Statements
from irls.syntax.language import Language
from irls.syntax.masking import BLOCK, VALUE
from irls.syntax.names import without_member
from irls.syntax.statement import Statement, innermost, path_to
from irls.syntax.unit import Unit
from irls.text.span import Position, Span


class _Excerpt(Unit):
    __slots__ = ("_kept",)

    def __init__(self, unit: Unit, kept: Statements) -> None:
        super().__init__(unit.language, unit.lines, unit.name, unit.body_line)
        self._kept = kept

    def statements(self) -> Statements:
        return self._kept


def local_definition(unit: Unit, models: Models, position: Position) -> Span | None:
    """None means "ask the graph"."""
    name = _name_at(unit, position)
    if name is None:
        return None
    statements = unit.statements_about(name, position.line)
    path = path_to(statements.top, position)
    if not path:
        return None
    is_llvm = unit.language is Language.LLVM
    kept: list[Statement] = []
    inner: list[Statement] | None = None
    in_header = False
    for siblings, index in reversed(path):
        around = siblings[index]
        definers = _definers(siblings, name, is_llvm)
        in_header |= bool(around.regions) and name in around.slots[len(result_slots(around)) :]
        if in_header and not is_llvm and any(place >= index for place in definers):
            # Only the whole unit shows whether an unknown operation's header defines the name.
            return None
        regions = [kept if region is inner else [] for region in around.regions]
        shell = _with_regions(around, regions)
        shells = {place: _emptied(siblings[place]) for place in definers} | {index: shell}
        kept = [shells[place] for place in sorted(shells)]
        inner = siblings
    excerpt = _Excerpt(unit, Statements(kept, statements.problems))
    graph, subject = build_graph(excerpt, models, lambda _: None), innermost(kept, position)
    found = under(position, LocalIndex(graph).occurrences(subject)) if subject else None
    target = found.target if found else None
    # What is numbered implicitly may have another number in the excerpt.
    if isinstance(target, Value) and target.slot >= 0:
        return target.span
    return target.span if isinstance(target, Block) and target.label else None


def _name_at(unit: Unit, position: Position) -> str | None:
    if not 0 <= position.line < len(unit.lines):
        return None
    names = unit.language.lexer.find(unit.lines[position.line], VALUE, BLOCK)
    touched = [one.text for (one,) in names if one.start <= position.column <= one.end]
    return without_member(touched[-1]) if touched else None


def _definers(siblings: list[Statement], name: str, is_llvm: bool) -> list[int]:
    label = name[1:] if is_llvm else name
    places = [
        place
        for place, one in enumerate(siblings)
        if (name in one.slots and (one.shape[0] == BLOCK or name in result_slots(one)))
        or (is_llvm and one.shape[0] == BLOCK and one.slots[0] == label)
    ]
    if places and is_llvm and is_numbered(name):
        # An unnamed value since the last written number may have taken this one.
        first = places[0] - 1
        while first > 0 and not _writes_number(siblings[first]):
            first -= 1
        places += range(max(first, 0), places[0])
    return places


def _writes_number(statement: Statement) -> bool:
    return statement.shape[0] in (VALUE, BLOCK) and statement.slots[0].lstrip("%").isdecimal()


def _emptied(statement: Statement) -> Statement:
    return _with_regions(statement, [[] for _ in statement.regions])


def _with_regions(statement: Statement, regions: Sequence[list[Statement]]) -> Statement:
    shell = copy(statement)
    shell.regions = regions
    return shell
