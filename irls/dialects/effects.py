"""Whether an operation does anything beyond computing its results."""

from __future__ import annotations

from irls.dialects.calls import callee, function_model
from irls.dialects.declarations import Declarations
from irls.dialects.promises import function_attributes, function_effects, keywords, orderings
from irls.ir.graph import Operation, Use
from irls.ir.models.liveness import LivenessModel
from irls.ir.models.operation import OpModel
from irls.text.memos import memo

_SILENT = LivenessModel()


def liveness_model(op: Operation) -> LivenessModel:
    return op.model.liveness or _SILENT


def is_atomic(op: Operation) -> bool:
    model = op.model
    is_update = model.memory is not None and model.memory.loads and bool(model.writes)
    is_exclusive = model.parallel is not None and model.parallel.role == "exclusive"
    return is_update or is_exclusive or op.has("atomic") or bool(orderings(op))


def has_effect(op: Operation) -> bool:
    """Leaves out the operations in its regions. Reading and allocating are not effects."""
    settled = _effect_of_model(op.model)
    if settled is not None:
        return settled
    if not all(op.results and _is_plain_tensor(use) for use in op.group(*op.model.writes)):
        return True
    return any(map(op.has, liveness_model(op).effect_with))


@memo(4096)
def _effect_of_model(model: OpModel) -> bool | None:
    """None if it depends on how the operation is written."""
    if not model.states_effects or model.symbol or model.calls or model.frees or model.captures:
        return True
    if any(effect != "read" for effect in model.other_effects):
        return True
    return None if model.writes or (model.liveness and model.liveness.effect_with) else False


def must_stay(op: Operation) -> bool:
    """Whether removing it could be wrong, even if nothing uses its results."""
    return has_effect(op) or liveness_model(op).kept or _names_an_operation(op.form.words)


@memo(4096)
def _names_an_operation(words: frozenset[str]) -> bool:
    """Where a model has no format, the text taken for one operation may run on into the next."""
    return any("." in word or word in ("call", "call_indirect") for word in words)


def _is_plain_tensor(use: Use) -> bool:
    """Writing one only makes a new tensor. A tensor of a dialect's type may hold pointers."""
    return use.value.type.is_tensor and use.value.type.is_plain


def is_effectless_call(call: Operation, context: Declarations) -> bool:
    """Whether the call certainly returns, and writes nothing."""
    name = callee(call)
    if (
        not call.results
        or call.successors
        or name is None
        or "musttail" in keywords(call, "TailCallKind")
    ):
        return False
    if any(use.role in ("bundles", "op_bundle_operands") for use in call.operands[-1:]):
        return False
    symbol = context.symbol(name, call)
    model = None if symbol and symbol.has_body else function_model(name, context.models)
    if model is not None and model.pure:
        return True
    stated = [function_attributes(op, context) for op in (call, symbol and symbol.op) if op]
    names = {name for attributes in stated for name in attributes.by_name}
    if not names >= {"nounwind", "willreturn"} or names & {"convergent", "noreturn"}:
        return False
    return not all(function_effects(attributes).writes for attributes in stated)
