"""Whether an operation does anything beyond computing its results."""

from __future__ import annotations

import re

from irls.analysis.body import Context
from irls.dialects.calls import callee, function_model
from irls.ir.graph import Operation, Use
from irls.ir.mlir.types import is_tensor
from irls.ir.models.liveness import LivenessModel
from irls.ir.models.operation import OpModel
from irls.text.memos import memo

_SILENT = LivenessModel()
_GROUP = re.compile(r"#\d+")
_STRING = re.compile(r'"[^"]*"')
_MEMORY = re.compile(r"\bmemory\(([^)]*)\)")


def liveness_model(op: Operation) -> LivenessModel:
    return op.model.liveness or _SILENT


def has_effect(op: Operation) -> bool:
    """Leaves out the operations in its regions. Reading and allocating are not effects."""
    settled = _effect_of_model(op.model)
    if settled is not None:
        return settled
    if not all(op.results and _is_plain_tensor(use) for use in op.group(*op.model.writes)):
        return True
    return any(_is_set(op, word) for word in liveness_model(op).effect_with)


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
    type_ = use.value.type or ""
    return is_tensor(type_) and "!" not in type_


def _is_set(op: Operation, word: str) -> bool:
    # The generic form spells out defaults, as in `ordering = 0 : i64`.
    value = op.attribute(word)
    return word in op.form.words or (value is not None and not value.startswith(("0", "false")))


def function_attributes(op: Operation, context: Context) -> str:
    """Those of an LLVM function or call, with its groups written out and its strings left out."""
    written = op.attribute("function_attributes") or ""
    return _STRING.sub("", _GROUP.sub(lambda group: context.alias(group[0]) or "", written))


def is_effectless_call(call: Operation, context: Context) -> bool:
    """Whether the call certainly returns, and writes nothing."""
    name = callee(call)
    if not call.results or call.successors or name is None or "musttail" in call.form.words:
        return False
    if len(call.operands) > 1 and call.operands[-1].role == "bundles":
        return False
    symbol = context.symbol(name, call)
    model = None if symbol and symbol.has_body else function_model(name, context.models)
    if model is not None and model.pure:
        return True
    attributes = function_attributes(call, context)
    if symbol is not None:
        attributes += " " + function_attributes(symbol.op, context)
    return _promises_no_effect(attributes)


@memo(1024)
def _promises_no_effect(attributes: str) -> bool:
    words = set(re.findall(r"\w+", attributes))
    if not words >= {"nounwind", "willreturn"} or words & {"convergent", "noreturn"}:
        return False
    unwritten = any("write" not in access for access in _MEMORY.findall(attributes))
    return unwritten or not words.isdisjoint(("readnone", "readonly"))
