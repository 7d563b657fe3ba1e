"""What can be marked at a place, to see the accesses that may alias it."""

from __future__ import annotations

from irls.analysis.alias.query import AliasQuery
from irls.analysis.body import Body
from irls.analysis.pointers.recognition import Pointers
from irls.dialects import calls
from irls.features.content import clipped, cursor_in
from irls.features.slices.subject import Subject
from irls.ir.graph import Operation, Value, ValueKind
from irls.text.span import Position
from irls.workspace.snapshot import Snapshot

_LINES_ANALYSED_UNASKED = 2000
_NAME_LENGTH = 60


def marks_at(snapshot: Snapshot, position: Position, is_asked: bool) -> list[Subject]:
    """The pointer or buffer that is named there, and the access whose text it is in.

    The first is what the place stands for. An editor wants code actions at every move of the
    cursor, so unless the list itself `is_asked` for, a long function is judged by its models alone.
    """
    view, line = snapshot.view_at(position.line), snapshot.text.line(position.line)
    body, indentation = view.body, len(line) - len(line.lstrip())
    if body.graph.damaged or not line.strip():
        return []
    column = min(max(position.column, indentation), len(line.rstrip()))
    cursor = cursor_in(view, body, Position(position.line, column))
    is_exact = is_asked or len(view.unit.lines) <= _LINES_ANALYSED_UNASKED
    value, op = cursor.value, cursor.op
    if op is not None and (op.model.function or op.model.symbol_table or op.symbol):
        op = None
    if value is None and op is not None:
        relative = view.relative(Position(position.line, column))
        value = next((use.value for use in op.operands if use.span.touches(relative)), None)
    found: list[Value | Operation] = []
    if value is not None and _is_pointer(body, value, is_exact):
        found.append(value)
    if op is not None and _is_access(body, op, is_exact):
        found.insert(len(found) if position.column >= indentation else 0, op)
    if not found and op is not None and len(op.results) == 1:
        found += [one for one in op.results if _is_pointer(body, one, is_exact)]
    if not (is_asked or any(map(_may_access, body.graph.operations))):
        return []
    return [Subject(view, body, target) for target in found]


def title_of(mark: Subject) -> str:
    target = mark.target
    if isinstance(target, Value):
        name = target.name
    else:
        callee = calls.callee(target)
        name = f"this call of {callee}" if callee else f"this {mark.name}"
    return f"Accesses that may alias {clipped(name, _NAME_LENGTH)}"


def _is_pointer(body: Body, value: Value, is_exact: bool) -> bool:
    if value.kind is ValueKind.UNDEFINED or value.type.is_tensor:
        return False
    return value in body.analysis(Pointers) if is_exact else value.type.is_pointer


def _is_access(body: Body, op: Operation, is_exact: bool) -> bool:
    if not is_exact:
        return _may_access(op)
    return not _is_on_tensors(op) and body.analysis(AliasQuery).accesses_memory(op)


def _may_access(op: Operation) -> bool:
    model = op.model
    if model.reads or model.writes or model.frees:
        return not _is_on_tensors(op)
    return model.calls is not None or (not model.pure and not model.terminator and _has_pointer(op))


def _is_on_tensors(op: Operation) -> bool:
    return any(use.value.type.is_tensor for use in op.operands) and not _has_pointer(op)


def _has_pointer(op: Operation) -> bool:
    return any(use.value.type.scalar.is_pointer or use.value.type.is_pointer for use in op.operands)
