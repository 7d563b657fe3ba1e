"""Go to definition."""

from __future__ import annotations

from irls.features.occurrences import defining_span, occurrence_at
from irls.ir.mlir.scope import result_slots
from irls.syntax.language import Language
from irls.syntax.masking import VALUE
from irls.syntax.statement import Statement, path_to
from irls.syntax.unit import Unit
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot

_LINES_WORTH_A_SHORT_CUT = 1000


def definition(snapshot: Snapshot, position: Position) -> Span | None:
    view = snapshot.view_at(position.line)
    relative = view.relative(position)
    if len(view.unit.lines) >= _LINES_WORTH_A_SHORT_CUT and (span := earlier_result(view.unit, relative)):
        return view.absolute(span)
    found = occurrence_at(view, view.body, relative)
    return defining_span(view, found.target) if found else None


def earlier_result(unit: Unit, position: Position) -> Span | None:
    """The common case, from the statements alone: an operand that an earlier result defines.

    A function of 30,000 lines then needs no graph after an edit. None means "ask the graph".
    """
    statements = unit.statements()
    path = path_to(statements.top, position)
    if not path or statements.problems:
        return None
    statement = path[-1][0][path[-1][1]]
    name = _operand_at(statement, position)
    # A numbered name in LLVM IR may be a type's, and one in a header may be a definition.
    if name is None or statement.regions or (unit.language is Language.LLVM and not unit.name):
        return None
    for siblings, index in reversed(path):
        for earlier in reversed(siblings[:index]):
            if name in earlier.slots and (name in result_slots(earlier) or earlier.shape[0] == "\x02"):
                is_label = earlier.shape[0] != VALUE
                return None if is_label else earlier.slot_span(earlier.slots.index(name))
        owner = next((s[i] for s, i in path if siblings in s[i].regions), None)
        if owner is not None and name in owner.slots:
            return None
    return None


def _operand_at(statement: Statement, position: Position) -> str | None:
    for slot, kind in enumerate(statement.slot_kinds()):
        if kind == VALUE and statement.slot_span(slot).touches(position):
            is_result = slot < len(result_slots(statement)) or statement.shape[0] == "\x02"
            return None if is_result else statement.slots[slot].partition("#")[0]
    return None
