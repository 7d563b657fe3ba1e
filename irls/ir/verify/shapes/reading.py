"""What the names in a `shapes` table stand for in one operation, and how a fault is worded."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from irls.ir.graph import Block, Operation, Use, Value, ValueKind
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Written, read_type
from irls.ir.mlir.roles import roles_in_order
from irls.ir.mlir.terms import shaped_spelling
from irls.ir.models.operation import OpModel
from irls.ir.terms import Term
from irls.ir.types import Shaped, Type
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.mlir.wording import quoted
from irls.ir.verify.shapes import attributes
from irls.ir.verify.shapes.sizes import Sizes, UndecidedError, spell_size, spell_sizes
from irls.ir.verify.shapes.subjects import Subject
from irls.syntax.problem import Problem, Repair
from irls.text.memos import memo
from irls.text.span import Edit, Span

_RESULT = "the result"

Blamed = Subject | str | None
"""A string names an attribute or a group, and None is the whole operation."""


class FaultError(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


@memo(1024)
def groups_of(model: OpModel) -> dict[str, bool]:
    """The names of its groups of values, each with whether it is variadic."""
    own = {group_name(name): name.endswith("*") for name in model.operands + model.results}
    return dict.fromkeys(("operands", "results", "arguments", "yielded"), True) | own


def label_of(attribute: str) -> str:
    """The text has no `static_`: its lists mix numbers and operands."""
    return f"`{attribute.removeprefix('static_')}`"


class Reading:
    def __init__(self, op: Operation, around: Surroundings) -> None:
        self.op = op
        self.around = around
        self._groups: dict[str, list[Subject]] = {}

    def is_at_least(self, release: int) -> bool:
        """False unless the configuration pins a release."""
        return (self.around.models.pins.mlir or 0) >= release

    def group(self, name: str) -> list[Subject]:
        if name not in self._groups:
            self._groups[name] = self._members(name)
        return self._groups[name]

    def count(self, name: str) -> int:
        """The text need not name results, and then it does not always show how many there are."""
        if not self.op.results and self._is_result(name):
            raise UndecidedError
        return len(self.group(name))

    def one(self, name: str) -> Subject | None:
        return next(iter(self.group(name)), None)

    def attribute(self, name: str) -> Term | None:
        return attributes.find(self.op, name, self.around.alias)

    def stated(self, name: str) -> Term:
        if (found := self.attribute(name)) is None:
            raise UndecidedError
        return found

    def sizes(self, name: str) -> Sizes:
        return attributes.sizes_of(self.stated(name))

    @cached_property
    def block(self) -> Block:
        """The one block of its first region."""
        if not self.op.regions or len(self.op.regions[0].blocks) != 1:
            raise UndecidedError
        return self.op.regions[0].blocks[0]

    def _is_result(self, name: str) -> bool:
        model = self.op.model
        is_operand = any(group_name(one) == name for one in model.operands)
        return not is_operand and name in ("results", *map(group_name, model.results))

    def _members(self, name: str) -> list[Subject]:
        op = self.op
        if name == "operands" or any(group_name(one) == name for one in op.model.operands):
            return [_typed(use.value, use) for use in op.operands if name in (use.role, "operands")]
        if self._is_result(name):
            return self._results(name)
        if name == "arguments":
            return [_typed(value, value) for value in self.block.arguments]
        if name != "yielded":
            return []
        if self.block.terminator is None:
            raise UndecidedError
        return [_typed(use.value, use) for use in self.block.terminator.operands]

    def _results(self, name: str) -> list[Subject]:
        op = self.op
        rules = op.form.result_types if isinstance(op.form, MlirForm) else []
        found = [
            _typed(value, value, None if op.results[1:] else _RESULT) for value in op.results
        ] or [
            Subject(*self._spelled(rule), _RESULT, None) for rule in rules if type(rule) is Written
        ]
        if len(found) == len(rules):
            found = [
                replace(one, written=rule.fragment) if isinstance(rule, Written) else one
                for one, rule in zip(found, rules, strict=True)
            ]
        if name == "results":
            return found
        if (roles := roles_in_order(op.model.results, len(found), None)) is None:
            raise UndecidedError
        return [subject for subject, role in zip(found, roles, strict=True) if role == name]

    def _spelled(self, rule: Written) -> tuple[Type, str]:
        type_, text = read_type(rule.fragment.fill(self.op.statement.slots), self.around.alias)
        return type_, text or "?"

    def fault(
        self,
        message: str,
        at: Blamed,
        sources: Sequence[Subject] = (),
        of_types: bool = False,
        corrected: str | None = None,
    ) -> FaultError:
        """`corrected` is the one type that the blamed result can have."""
        span = self._span(at)
        subjects = [at, *sources] if isinstance(at, Subject) else sources
        values = dict.fromkeys(one.place.value for one in subjects if isinstance(one.place, Use))
        related = tuple(
            (value.span, f"defined here as {quoted(value.spelling)}")
            for value in values
            if value.kind is not ValueKind.UNDEFINED
        )
        repair = None
        if corrected and isinstance(at, Subject) and at.written:
            repair = Repair(f"Change the type to {quoted(corrected)}", (Edit(span, corrected),))
        problem = Problem("invalid-operation", message, span, related, repair)
        return FaultError(problem._replace(rule="type-mismatch") if of_types else problem)

    def expect_count(
        self, what: str, found: int, expected: int, reason: str, at: Blamed, *sources: Subject
    ) -> None:
        if found != expected:
            message = f"expected {what} to be {expected} ({reason}), found {found}"
            raise self.fault(message, at, sources)

    def expect_element(self, subject: Subject, source: Subject) -> None:
        found, expected = subject.element, source.element
        if differ(found.type, expected.type):
            message = (
                f"expected the element type of {subject.label} to be {expected.quoted} "
                f"(that of {source.label}), found {found.quoted}"
            )
            corrected = retyped(subject, element=expected.spelling)
            raise self.fault(message, subject, [source], True, corrected)

    def expect_space(self, subject: Subject, source: Subject) -> None:
        with suppress(UndecidedError):
            if subject.space != source.space:
                message = (
                    f"expected the memory space of {subject.label} to be `{source.space}` "
                    f"(that of {source.label}), found `{subject.space}`"
                )
                raise self.fault(message, subject, [source], of_types=True)

    def wrong_shape(
        self, subject: Subject, expected: Sizes, reason: str, *sources: Subject
    ) -> FaultError:
        message = (
            f"expected the shape of {subject.label} to be `{spell_sizes(expected)}` ({reason}), "
            f"found `{spell_sizes(subject.shape)}`"
        )
        return self.fault(message, subject, sources, True, retyped(subject, expected))

    def _span(self, at: Blamed) -> Span:
        op = self.op
        if isinstance(at, Subject) and isinstance(at.place, Use):
            return at.place.span
        if isinstance(at, Subject) and at.written:
            return op.statement.span_of(at.written)
        if isinstance(at, Subject) and isinstance(at.place, Value):
            return _typed_at(at.place)
        name = at.place if isinstance(at, Subject) else at
        if name == "yielded" and self.block.terminator is not None:
            return self.block.terminator.name_span
        if name == "arguments":
            return self.block.span or op.name_span
        if uses := [use for use in op.operands if name and use.role == name]:
            return uses[0].span.through(uses[-1].span)
        written = op.form.attributes.get(name) if isinstance(name, str) else None
        return op.statement.span_of(written) if written and written.end else op.name_span


def _typed(value: Value, place: Use | Value, label: str | None = None) -> Subject:
    return Subject(value.type, value.spelling or "?", label or f"`{value.name}`", place)


def _typed_at(value: Value) -> Span:
    """A result whose type neither the text nor the model tells has that of its first use."""
    form = value.op.form if value.op else None
    if isinstance(form, MlirForm) and not form.result_types:
        return next((use.span for use in value.uses if use.written), value.span)
    return value.span


def retyped(subject: Subject, shape: Sizes | None = None, element: str | None = None) -> str | None:
    """Its type with another shape or element type. None if more than that would have to change."""
    type_, spelled = subject.type, shaped_spelling(subject.spelling)
    if spelled is None or not isinstance(type_, Shaped):
        return None
    if shape is not None:
        is_bound = type_.scalable or (type_.extras and len(shape) != len(type_.shape or ()))
        if is_bound or (type_.kind == "vector" and not shape) or any((s or 0) < 0 for s in shape):
            return None
        spelled = spelled._replace(dimensions="".join(f"{spell_size(size)}x" for size in shape))
    return str(spelled._replace(element=element or spelled.element))
