"""Judges a call of an intrinsic: its signature, its literal arguments, and its own rules."""

from __future__ import annotations

from irls.ir.graph import Operation, ValueKind
from irls.ir.types import UNKNOWN, Integer
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.call_parts import CallParts
from irls.ir.verify.llvm.instructions.written import FaultError
from irls.ir.verify.llvm.intrinsics import collection, context, operands, vectors
from irls.ir.verify.llvm.intrinsics.call import Call, Rule
from irls.ir.verify.llvm.intrinsics.catalog import (
    Version,
    is_for_target,
    is_retired,
    judged,
    versions,
)
from irls.ir.verify.llvm.intrinsics.signatures import check_call, function_type
from irls.ir.verify.llvm.releases import Release, since
from irls.syntax.masking import NUMBER
from irls.syntax.problem import Problem
from irls.text.memos import memo

_RULES = {**operands.RULES, **vectors.RULES, **context.RULES, **collection.RULES}
_INVOKABLE = ("donothing", "fake.use", "seh.", "coro.", "objc.", "experimental.")
_NOT_LITERALS = ("undef", "poison", "null", "none")

_Literals = tuple[tuple[int, range | None], ...]


def check_intrinsic(
    op: Operation, parts: CallParts, name: str, around: Surroundings
) -> Problem | None:
    if (called := function_type(name, op.form, op.statement.slots, around)) is None:
        return None
    if problem := check_call(op, parts.callee, name, called, around):
        return problem
    release = Release(around.models.pins.llvm)
    if len(parts.values) < len(called.parameters) or is_retired(name, release):
        return None
    fitting = judged(name, called, release).fitting
    if fitting:
        name, literals, rule = _demands(fitting, release)
    else:
        literals, rule = () if versions(name, release) else _declared_literals(op, around), None
    is_invoked = op.form.nodes[0].text == "invoke"
    if not (literals or rule or is_invoked):
        return None
    call = Call(op, parts, name, called, around)
    try:
        if is_invoked and fitting and not (name.startswith(_INVOKABLE) or is_for_target(name)):
            raise call.fault("cannot be invoked, only called")
        for index, limits in literals:
            _check_literal(call, index, limits)
        if rule is not None and UNKNOWN not in (called.result, *called.parameters):
            rule(call)
    except FaultError as fault:
        return fault.problem(op.statement)
    return None


@memo(1024)
def _demands(fitting: tuple[Version, ...], release: Release) -> tuple[str, _Literals, Rule | None]:
    """What all the releases that the call may be for agree on."""
    current = [one for one in fitting if release.may_be(one.releases)] or list(fitting)
    each = [dict(one.signature.literals) for one in current]
    literals = tuple(
        (index, limits if all(other[index] == limits for other in each) else None)
        for index, limits in each[0].items()
        if all(index in other for other in each)
    )
    name = current[0].name
    # Release 22 drops the size, whatever it is.
    if name.startswith("lifetime.") and release.may_be(since(22)):
        literals = ()
    family = (name[:at] for at in range(len(name), 0, -1) if name[at - 1] == ".")
    return name, literals, next(filter(None, map(_RULES.get, (name, *family))), None)


def _declared_literals(op: Operation, around: Surroundings) -> _Literals:
    """For an intrinsic that irls does not know."""
    declared = around.symbol(op.operands[0].value.name)
    attributes = declared.op.parameter_attributes() if declared else ()
    count = len(op.group("args"))
    return tuple((at, None) for at, one in enumerate(attributes[:count]) if one.get("immarg"))


def _check_literal(call: Call, index: int, limits: range | None) -> None:
    nodes = call.parts.values[index]
    if nodes and nodes[0].text != NUMBER:
        value = call.arguments[index].value
        is_name = value.kind is not ValueKind.CONSTANT
        if is_name or value.name in _NOT_LITERALS or nodes[0].text in ("[", "{"):
            raise call.wrong(index, "a literal number")
    if limits is not None and isinstance(type_ := call.types[index], Integer):
        size, wanted = 1 << type_.bits, f"a number from {limits[0]} to {limits[-1]}"
        call.demand(index, wanted, lambda value: (value - limits.start) % size < len(limits))
