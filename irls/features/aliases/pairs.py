"""Whether what is at two places may alias."""

from __future__ import annotations

from collections.abc import Sequence

from irls.analysis.alias.locations import Subject
from irls.analysis.alias.query import AliasAnswer, AliasQuery, weighed
from irls.analysis.alias.verdict import Reason
from irls.analysis.body import Body
from irls.analysis.pointers.recognition import Pointers
from irls.features.aliases.linking import Linked, link
from irls.features.aliases.whole_program import Side, compare_in_program
from irls.features.content import cursor_in
from irls.ir.graph import ValueKind
from irls.text.span import Position, Span
from irls.workspace.module import Module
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


def ask_pairs(
    snapshot: Snapshot, pairs: Sequence[tuple[Position, Position]], whole_program: bool = False
) -> list[AliasAnswer]:
    """The places of their reasons are spans of the document."""
    by_unit: dict[View, list[int]] = {}
    for number, (first, _) in enumerate(pairs):
        by_unit.setdefault(snapshot.view_at(first.line), []).append(number)
    asker, answers = Asker(whole_program), dict[int, AliasAnswer]()
    for view, numbers in by_unit.items():
        body = view.body
        for number in numbers:
            first, second = pairs[number]
            other = snapshot.view_at(second.line)
            other_body = body if other == view else other.body
            body.budget.renew()
            answers[number] = asker.ask(
                Side(view, body, subject_at(view, body, first)),
                Side(other, other_body, subject_at(other, other_body, second)),
            )
    return [answers[number] for number in range(len(pairs))]


class Asker:
    def __init__(self, whole_program: bool) -> None:
        self._whole_program = whole_program
        self._linked: dict[Module, Linked | str] = {}

    def ask(self, first: Side, second: Side) -> AliasAnswer:
        """The places of its reasons are spans of the document."""
        view = first.view
        if view == second.view:
            answer = placed(
                view, first.body.analysis(AliasQuery).ask(first.subject, second.subject)
            )
        else:
            reason = Reason("different-functions", "they are in different functions")
            answer = AliasAnswer("may", "may", (reason,))
        is_whole = self._whole_program or view.snapshot.configuration.whole_program
        if answer.addresses != "may" or not is_whole or view.module is not second.view.module:
            return answer
        if view.module not in self._linked:
            self._linked[view.module] = link(view.snapshot, view.module)
        if isinstance(linked := self._linked[view.module], str):
            reason = Reason("limit", f"the whole program is not followed: {linked}")
            return answer._replace(reasons=(*answer.reasons, reason))
        verdict = compare_in_program(linked, first, second)
        if verdict is None or verdict.result == "may":
            more = verdict.reasons if verdict and answer.result == "may" else ()
            return answer._replace(reasons=(*answer.reasons, *more))
        return weighed(verdict, [reason for reason in answer.reasons if reason.is_claim])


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
