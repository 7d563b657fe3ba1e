"""Who calls a function, and what it calls, within its section."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from irls.dialects.calls import callee_operand
from irls.dialects.launches import is_launch, launch_of
from irls.features.navigation.items import Item, Kind, describe, function_item
from irls.features.navigation.occurrences import Names, has_values, operation_at
from irls.features.navigation.references import Reference, Subject, references_to, subject_at
from irls.ir.graph import Operation
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.text.span import Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.symbols import Definition


class Call(NamedTuple):
    function: Item
    """The caller, or the callee."""
    site: Span


def function_at(snapshot: Snapshot, position: Position) -> Item | None:
    """The function that the cursor names, or else the one that it is in."""
    subject = subject_at(snapshot, position)
    if subject is not None and (item := _callable(subject)):
        return item
    view = snapshot.view_at(position.line)
    if not has_values(view):
        return None
    names = Names(view)
    return _around(names, operation_at(names.body, view.relative(position)))


def incoming_calls(snapshot: Snapshot, name: Position) -> Iterator[Call]:
    """`name` is the start of the function's `name_span`."""
    subject = subject_at(snapshot, name)
    if subject is None or not _callable(subject):
        return iter(())
    exports = subject.view.module.exports.items()
    targets = [subject.target, *(one for one, behind in exports if behind is subject.target)]
    found = (references_to(replace(subject, target=one)) for one in targets)
    return calls_among(snapshot, sorted(chain.from_iterable(found)))


def outgoing_calls(snapshot: Snapshot, name: Position) -> Iterator[Call]:
    subject = subject_at(snapshot, name)
    caller = _callable(subject) if subject else None
    return _callees(snapshot, caller) if caller else iter(())


def _callable(subject: Subject) -> Item | None:
    if not isinstance(subject.target, Definition | Operation):
        return None
    item = _described(subject.view, subject.target)
    return item if item.kind is Kind.FUNCTION else None


def _described(view: View, target: Definition | Operation) -> Item:
    """An export stands for its function."""
    if isinstance(target, Definition) and target.op is not None:
        target = view.module.exports.get(target, target)
    return describe(view, target)


def calls_among(snapshot: Snapshot, references: Iterable[Reference]) -> Iterator[Call]:
    """Those references to a function that call it, each with its caller."""
    names: Names | None = None
    for span, defines in references:
        checkpoint()
        view = snapshot.view_at(span.line)
        if defines or not has_values(view):
            continue
        names = names.moved_to(view) if names else Names(view)
        op = _call_at(names, view.relative(span.start))
        if op is not None and (caller := _around(names, op)):
            yield Call(caller, span)


def _callees(snapshot: Snapshot, caller: Item) -> Iterator[Call]:
    view = snapshot.view_at(caller.span.line)
    if not has_values(view):
        return
    names = Names(view)
    first, last = view.relative(caller.span.start), view.relative(caller.span.end)
    for number in range(first.line, last.line + 1):
        for found in names.outer_on(number) if "@" in view.unit.lines[number] else ():
            checkpoint()
            target = found.target
            if isinstance(target, Definition | Operation) and not found.defines:
                op, callee = _call_at(names, found.span.start), _described(view, target)
                if op and callee.kind is Kind.FUNCTION and _around(names, op) == caller:
                    yield Call(callee, view.absolute(found.span))


def _call_at(names: Names, position: Position) -> Operation | None:
    """The operation that calls the function named here, rather than taking its address."""
    op = operation_at(names.body, position)
    if op is None:
        return None
    if names.view.module.language is Language.LLVM:
        called = callee_operand(op)
        return op if called is not None and called.span.touches(position) else None
    if is_launch(op) or launch_of(op).stands_for:
        return op
    # An unknown dialect's call has no model that says so.
    takes_address = op.model.addresses or op.model.constant or op.model.pure
    return op if op.model.calls or not (takes_address or op.form.symbol is not None) else None


def _around(names: Names, op: Operation | None) -> Item | None:
    view = names.view
    for owner in (op, *op.ancestors()) if op else ():
        is_own_function = view.index != SKELETON and owner.index == 0
        if owner.regions and owner.form.symbol is not None and not is_own_function:
            return describe(view, owner)
    return None if view.index == SKELETON else function_item(view)
