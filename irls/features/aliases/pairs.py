"""Whether what is at two places may alias."""

from __future__ import annotations

from collections.abc import Sequence

from irls.analysis.alias.locations import Subject
from irls.analysis.alias.query import AliasAnswer, AliasQuery
from irls.analysis.alias.verdict import Reason
from irls.analysis.body import Body
from irls.analysis.pointers.recognition import Pointers
from irls.features.content import cursor_in
from irls.ir.graph import ValueKind
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot, View


class NoSubjectError(Exception):
    """There is neither a pointer nor an access at a place."""

    def __init__(self, position: Position, problem: str) -> None:
        super().__init__(problem)
        self.position = position


def subject_at(view: View, body: Body, position: Position) -> Subject:
    """A value or a use is that pointer. Anywhere else in an operation is what it accesses."""
    cursor = cursor_in(view, body, position)
    value, op = cursor.value, cursor.op
    if body.graph.damaged:
        raise NoSubjectError(position, "the braces of this function do not match")
    if value is None and op is not None and not cursor.on_op_name:
        relative = view.relative(position)
        value = next((use.value for use in op.operands if use.span.touches(relative)), None)
    if value is not None:
        if value.kind is ValueKind.UNDEFINED or value not in body.analysis(Pointers):
            raise NoSubjectError(position, f"`{value.name}` is not a pointer or a buffer")
        return value
    if op is None:
        raise NoSubjectError(position, "there is no pointer or operation here")
    if not body.analysis(AliasQuery).accesses_memory(op):
        raise NoSubjectError(position, f"`{op.name.removeprefix('ll.')}` accesses no memory")
    return op


def ask_pairs(snapshot: Snapshot, pairs: Sequence[tuple[Position, Position]]) -> list[AliasAnswer]:
    """The places of their reasons are spans of the document."""
    by_unit: dict[View, list[int]] = {}
    for number, (first, _) in enumerate(pairs):
        by_unit.setdefault(snapshot.view_at(first.line), []).append(number)
    answers: dict[int, AliasAnswer] = {}
    for view, numbers in by_unit.items():
        body = view.body
        answers.update((number, _ask(view, body, *pairs[number])) for number in numbers)
    return [answers[number] for number in range(len(pairs))]


def _ask(view: View, body: Body, first: Position, second: Position) -> AliasAnswer:
    body.budget.renew()
    one, other_view = subject_at(view, body, first), view.snapshot.view_at(second.line)
    if other_view != view:
        subject_at(other_view, other_view.body, second)
        reason = Reason("different-functions", "they are in different functions")
        return AliasAnswer("may", "may", (reason,))
    return placed(view, body.analysis(AliasQuery).ask(one, subject_at(view, body, second)))


def placed(view: View, answer: AliasAnswer) -> AliasAnswer:
    def span_of(place: Span | str) -> Span | None:
        if isinstance(place, Span):
            return view.absolute(place)
        definition = view.resolve(place)
        return view.place(definition) if definition else None

    reasons = (
        reason._replace(places=tuple(dict.fromkeys(filter(None, map(span_of, reason.places)))))
        for reason in answer.reasons
    )
    return answer._replace(reasons=tuple(reasons))
