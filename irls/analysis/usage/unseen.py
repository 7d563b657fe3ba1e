"""The operations that may take, free or copy memory in a way that no model explains."""

from __future__ import annotations

from irls.analysis.memory.memory import Memory
from irls.analysis.usage.events import Uncounted
from irls.analysis.usage.references import new_results
from irls.dialects import calls
from irls.dialects.callees import pick
from irls.dialects.promises import joint_promises
from irls.ir.attributes import List
from irls.ir.graph import Operation, Value
from irls.ir.layouts import shape_of_opaque
from irls.ir.models.memory import NO_DETAILS
from irls.ir.models.operation import OpModel
from irls.ir.types import Opaque, Shaped


def unseen_in(memory: Memory, op: Operation, model: OpModel) -> Uncounted | None:
    """It is not asked of an allocation, a copy, or a call of a function with a body."""
    if model.calls is not None:
        why = _why_call_is_unseen(memory, op)
        return Uncounted(op, why) if why else None
    if model.flow or model.addresses or model.constant or model.symbol:
        return None
    name = (calls.callee(op) if op.model.calls else None) or op.name
    if _may_allocate(memory, op, model):
        return Uncounted(op, f"{name} may allocate, and is not counted")
    if any(_is_foreign_tensor(one) and _is_new(memory, one) for one in op.results):
        return Uncounted(op, "tensors have no buffers yet, and are not counted")
    if _may_copy(op, model):
        return Uncounted(op, f"{name} may copy, and is not counted", is_bounded=True)
    return None


def _may_copy(op: Operation, model: OpModel) -> bool:
    """It does not compute, or not as far as is known, and may read one buffer and write another."""
    if model.terminator or model.launch or model.destinations or op.regions:
        return False
    if not model.states_effects:
        return sum(_is_memref(use.value) for use in op.operands) > 1
    if (model.memory or NO_DETAILS).structured or not (model.reads and model.writes):
        return False
    written = set(pick(op, *model.writes))
    read = (use.value.type for use in pick(op, *model.reads) if use not in written)
    return bool(written) and any(not (one.is_plain or one.is_tensor) for one in read)


def _why_call_is_unseen(memory: Memory, call: Operation) -> str | None:
    if calls.is_instruction(call):
        return None
    stating = [one for one in (call, memory.values.callees.header(call)) if one]
    _, effects = joint_promises(stating, memory.values.context)
    if not effects.writes or {"noreturn", "nounwind"} <= effects.returning:
        return None
    if name := calls.callee(call):
        # What it allocates for itself is no buffer of this program, but what it returns may be.
        gives_memory = any(not one.type.is_plain for one in call.results)
        return f"{name} has no body or model here, and is not counted" if gives_memory else None
    return "an indirect call is not counted"


def _may_allocate(memory: Memory, op: Operation, model: OpModel) -> bool:
    """It makes a memref, or a resource of a stated size."""
    if any(map(_is_memref, op.results)):
        return not model.states_effects
    results = new_results(op) if model.launch and model.launch.results else op.results
    made = (one for one in results if not one.type.is_plain and not one.type.is_tensor)
    is_sized = op.group("result_sizes", "result_size")
    return bool(is_sized) and any(_is_new(memory, one) for one in made)


def _is_memref(value: Value) -> bool:
    return value.type.is_pointer and isinstance(value.type, Shaped)


def _is_new(memory: Memory, value: Value) -> bool:
    return memory.origins.address(value).base is value


def _is_foreign_tensor(value: Value) -> bool:
    """Another dialect's type that starts with sizes, as in `<[?,3],f32>` or `<4x?xf32>`."""
    type_ = value.type
    if not isinstance(type_, Opaque) or len(type_.parameters) < 2:
        return False
    return isinstance(type_.parameters[0], List) or shape_of_opaque(type_) is not None
