"""The types that an operation's text and model give its operands, however they are defined."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.ir.graph import Operation, Use, Value
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Guess, Written, derived_type, read_type
from irls.ir.spelled_types import SpelledTypes, TypeRule
from irls.ir.terms import Aliases
from irls.ir.types import Type
from irls.ir.verify.mlir.annotations import annotations_of
from irls.syntax.statement import Fragment


class Expected(NamedTuple):
    type: Type
    spelling: str
    firm: bool = True
    written: Fragment | None = None
    """Where the operation spells this very type."""


def expectations(op: Operation, aliases: Aliases) -> dict[Use, Expected]:
    form, found = op.form, {}
    if not isinstance(form, MlirForm) or not op.operands:
        return {}
    annotations = annotations_of(form).uses
    for use in op.operands:
        if isinstance(use.where, int) and (one := annotations.get(use.where)):
            found[use] = _read(one.type.fill(op.statement.slots), aliases, one.firm, one.type)
    unsettled = [use for use in op.operands if use not in found or not found[use].firm]
    if not (op.model.has_exact_formats or op.model.constraints):
        # A type that is written beside an operand may be one that another release lets differ.
        unsettled = [use for use in unsettled if use.written is None]
    if unsettled and form.tells_types and op.model.known and not op.model.is_sketch:
        found.update(_implied(op, found, unsettled, aliases))
    return found


def result_types(op: Operation, aliases: Aliases) -> list[Expected | None] | None:
    """Also of results without a name. None stands for what only a guess or an operand tells."""
    if not isinstance(op.form, MlirForm) or not op.form.tells_types:
        return None
    rules = [rule for rule in op.form.result_types if not isinstance(rule, Guess)]
    return [_of_rule(rule, op, aliases) for rule in rules]


def spells_result(value: Value, aliases: Aliases) -> bool:
    op = value.op
    if op is None or not isinstance(op.form, MlirForm) or not op.form.tells_types:
        return False
    rules = op.form.result_types
    if len(rules) != len(op.results) or isinstance(rules[value.index], Guess):
        return False
    return _of_rule(rules[value.index], op, aliases) is not None


def _of_rule(rule: TypeRule, op: Operation, aliases: Aliases) -> Expected | None:
    text = rule(op.statement.slots, [], SpelledTypes(read_type, aliases))
    written = rule.fragment if isinstance(rule, Written) else None
    return _read(text, aliases, at=written) if text else None


def _read(text: str, aliases: Aliases, firm: bool = True, at: Fragment | None = None) -> Expected:
    return Expected(read_type(text, aliases)[0], text, firm, at)


def _implied(
    op: Operation, written: dict[Use, Expected], unsettled: list[Use], aliases: Aliases
) -> Iterator[tuple[Use, Expected]]:
    model = op.model
    # A variadic group has no one type to lend.
    single = {group_name(name) for name in (*model.operands, *model.results) if name[-1] != "*"}
    stated = {use.role: one for use, one in written.items() if one.firm and use.role in single}
    results = result_types(op, aliases) or []
    if len(model.results) == len(results):
        for name, one in zip(model.results, results, strict=True):
            if name[-1] != "*" and one:
                stated[group_name(name)] = one

    def shared(name: str) -> Expected | None:
        peers = (name, *(peer for same in model.same_types if name in same for peer in same))
        return next((stated[peer] for peer in peers if peer in stated), None)

    def spelling(name: str) -> str | None:
        one = shared(name)
        return read_type(one.spelling, aliases)[1] if one else None

    implied: dict[str | None, Expected | None] = {None: None}
    for use in unsettled:
        if use.role is not None and use.role not in implied:
            rule = model.types.get(use.role)
            text = derived_type(rule, spelling, op, aliases) if rule else None
            implied[use.role] = shared(use.role) or (_read(text, aliases) if text else None)
        if one := implied[use.role]:
            yield use, one
    carried = initial_values(op)
    if carried and not op.form.generic and len(carried) == len(results):
        yield from ((use, one) for use, one in zip(carried, results, strict=True) if one)


def initial_values(op: Operation) -> list[Use]:
    """The operands of a loop whose types are those of its results."""
    model = op.model
    if (invariants := model.invariants) is None:
        return []
    edges = (edge for edge in model.flow if edge.source == edge.target == "parent")
    through = [role for edge in edges for role in edge.operands if invariants.passing == "exact"]
    return op.group(*through, *([invariants.initial] if invariants.initial else ()))
