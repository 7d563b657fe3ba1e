"""The intrinsics for garbage collection."""

from __future__ import annotations

from irls.ir.graph import Operation, ValueKind
from irls.ir.types import Function, Pointer, Shaped
from irls.ir.verify.llvm.instructions.kinds import ELLIPSIS, understood
from irls.ir.verify.llvm.instructions.written import counted, named
from irls.ir.verify.llvm.intrinsics.call import Call, Rule, bundles_of
from irls.ir.verify.llvm.intrinsics.context import demand_alloca, opcode_of, stripped
from irls.ir.verify.llvm.reading import differ

_STATEPOINT = "experimental.gc.statepoint"
_FIRST_FORWARDED = 5


def _in_collected_function(call: Call) -> None:
    if call.caller.signature is not None and not call.caller.has("gc"):
        raise call.fault(
            'can only be called in a function that names its collector, as `gc "name"`'
        )


def _root(call: Call) -> None:
    demand_alloca(call, 0)
    slot, description = stripped(call.arguments[0].value), call.arguments[1].value
    if description.block is not None:
        raise call.wrong(1, "a constant")
    held = slot.op.attribute("elem_type") if slot.op else None
    if description.name == "null" and held is not None:
        type_ = understood(held, call.around.alias)
        if differ(type_, Pointer(0)) and not isinstance(type_, Pointer):
            raise call.wrong(1, "a constant other than `null`, for a root that is no pointer")
    _in_collected_function(call)


def _wrapped_type(statepoint: Operation) -> Function | None:
    """Since release 15, an `elementtype` gives it."""
    attributes = statepoint.parameter_attributes()
    stated = attributes[2].get("elementtype") if attributes[2:] else None
    type_ = stated.listed[0] if stated and stated.listed else None
    return type_ if isinstance(type_, Function) else None


def _statepoint(call: Call) -> None:
    _in_collected_function(call)
    call.demand(1, "a number of bytes", lambda size: size >= 0)
    call.demand(3, "a number of arguments", lambda count: count >= 0)
    call.demand(4, "flags from 0 to 3", range(4).__contains__)
    if (count := call.integer(3)) is None:
        return
    end = _FIRST_FORWARDED + count
    if len(call.arguments) != end + 2:
        forwarded = counted(count, "argument")
        raise call.fault(f"needs {forwarded} after its flags, as it says, and then two zeros")
    for index in (end, end + 1):
        if call.integer(index) != 0:
            raise call.wrong(index, "0")
    if (wrapped := _wrapped_type(call.op)) is None:
        return
    fixed = [one for one in wrapped.inputs if one is not ELLIPSIS]
    is_variadic = len(fixed) < len(wrapped.inputs)
    if count < len(fixed) or (count > len(fixed) and not is_variadic):
        raise call.wrong(3, f"{len(fixed)}, as the function that it calls takes")
    for index, term in enumerate(fixed, _FIRST_FORWARDED):
        wanted, found = (
            understood(one, call.around.alias) for one in (term, call.arguments[index].value.type)
        )
        if differ(wanted, found):
            raise call.wrong_type(index, named(wanted))


def _statepoint_of(call: Call) -> Operation | None:
    """None where it is not at hand: after an unwind, or where it has been optimized away."""
    token = call.arguments[0].value
    if token.kind is ValueKind.CONSTANT or opcode_of(token) in ("landingpad", None):
        return None
    if not call.comes_from(token, _STATEPOINT):
        raise call.wrong(0, f"a token from `@llvm.{_STATEPOINT}`")
    return token.op


def _result(call: Call) -> None:
    _in_collected_function(call)
    if (statepoint := _statepoint_of(call)) and (wrapped := _wrapped_type(statepoint)):
        returned = understood(wrapped.results[0], call.around.alias)
        if differ(returned, call.result):
            raise call.wrong_type(-1, f"{named(returned)}, which the statepoint's callee returns")


def _relocation(call: Call) -> None:
    if not isinstance(call.result.scalar, Pointer):
        raise call.wrong_type(-1, "a pointer or a vector of them")
    statepoint = _statepoint_of(call)
    if statepoint is None or (live := dict(bundles_of(statepoint)).get("gc-live")) is None:
        return
    for index in (1, 2):
        wanted = f'an index into the {counted(len(live), "value")} of `"gc-live"`'
        call.demand(index, wanted, range(len(live)).__contains__)
    if (derived := call.integer(2)) is not None:
        moved = understood(live[derived].value.type, call.around.alias)
        is_alike = isinstance(moved, Shaped) == isinstance(call.result, Shaped)
        if differ(moved, call.result) and (
            differ(moved.scalar, call.result.scalar) or not is_alike
        ):
            raise call.wrong_type(-1, f"{named(moved)}, the type of the value that it relocates")


RULES: dict[str, Rule] = {
    **dict.fromkeys(("gcread", "gcwrite"), _in_collected_function),
    "gcroot": _root,
    _STATEPOINT: _statepoint,
    "experimental.gc.relocate": _relocation,
    "experimental.gc.result": _result,
}
