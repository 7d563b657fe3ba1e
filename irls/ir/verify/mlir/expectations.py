"""The types that an operation's text and model give its operands, however they are defined."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.ir.graph import Operation, Use, Value
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Guess, Written, derived_type, read_type
from irls.ir.spelled_types import SpelledTypes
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
    if unsettled and form.explained and op.model.known:
        found.update(_implied(op, found, unsettled, aliases))
    return found


def spells_result(value: Value, aliases: Aliases) -> bool:
    """Whether its operation's text and model give a result's type, with no guess and no operand."""
    op = value.op
    if op is None or not isinstance(op.form, MlirForm) or not op.form.explained:
        return False
    rules = op.form.result_types
    if len(rules) != len(op.results) or isinstance(rules[value.index], Guess):
        return False
    types = SpelledTypes(read_type, aliases)
    return types[rules[value.index](op.statement.slots, [], types)][1] is not None


def _read(text: str, aliases: Aliases, firm: bool = True, at: Fragment | None = None) -> Expected:
    return Expected(read_type(text, aliases)[0], text, firm, at)


def _of_result(value: Value, aliases: Aliases) -> Expected | None:
    if value.spelling is None or not spells_result(value, aliases):
        return None
    assert value.op is not None and isinstance(value.op.form, MlirForm)
    rule = value.op.form.result_types[value.index]
    written = rule.fragment if isinstance(rule, Written) else None
    return Expected(value.type, value.spelling, written=written)


def _implied(
    op: Operation, written: dict[Use, Expected], unsettled: list[Use], aliases: Aliases
) -> Iterator[tuple[Use, Expected]]:
    model = op.model
    # A variadic group has no one type to lend.
    single = {group_name(name) for name in (*model.operands, *model.results) if name[-1] != "*"}
    stated = {use.role: one for use, one in written.items() if one.firm and use.role in single}
    if len(model.results) == len(op.results):
        for name, value in zip(model.results, op.results, strict=True):
            if name[-1] != "*" and (one := _of_result(value, aliases)):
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
            text = derived_type(rule, spelling, op) if rule else None
            implied[use.role] = _read(text, aliases) if text else shared(use.role)
        if one := implied[use.role]:
            yield use, one
