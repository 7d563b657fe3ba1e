"""Who can call a function, and whether its signature is its own business."""

from __future__ import annotations

from irls.dialects.calls import arguments, callee
from irls.dialects.declarations import Declarations
from irls.dialects.flow import exits
from irls.dialects.promises import function_attributes, keywords, promises
from irls.ir.attributes import UNIT
from irls.ir.graph import Graph, Operation, Signature
from irls.ir.terms import Term, no_aliases

_LOCAL_LINKAGES = ("private", "internal")
# A launcher, a wrapper or the hardware calls a function with a keyword or attribute that ends so.
_ENTRY_POINTS = ("kernel", "kernelcc", "emit_c_interface", "_intrcc")
# These tie the place of a parameter, or the result, to something that the body does not show.
_TIES = frozenset(
    {"musttail", "naked", "returned", "inalloca", "preallocated", "swifterror", "swiftasync"}
    | {"allocsize", "allockind", "presplitcoroutine", "!callback"}
)


def has_private_visibility(function: Operation) -> bool:
    """In MLIR this is all that upstream goes by; an `llvm.func`'s linkage is something else."""
    if function.is_llvm:
        return not function.form.words.isdisjoint(_LOCAL_LINKAGES)
    visibility = function.attribute("sym_visibility")
    if visibility is not None:
        return visibility.word in ("private", "nested")
    is_linkage = function.name.startswith("llvm.")
    return not is_linkage and not function.form.words.isdisjoint(("private", "nested"))


def is_private(function: Operation) -> bool:
    """Whether only this file can call it."""
    is_hidden = (function.attribute("sym_visibility") or UNIT).word == "private"
    if not function.model.function or (
        not is_hidden and function.form.words.isdisjoint(_LOCAL_LINKAGES)
    ):
        return False
    names = {*function.form.words, *function.form.attributes, *keywords(function, "CConv")}
    return not any(name.endswith(_ENTRY_POINTS) or name.startswith("amdgpu_") for name in names)


def is_tied(op: Operation, context: Declarations) -> bool:
    """Whether a function or a call has an attribute that depends on the signature as it is."""
    names = {
        *keywords(op, "TailCallKind"),
        *op.form.attributes,
        *function_attributes(op, context).by_name,
    }
    return not _TIES.isdisjoint(names.union(*promises(op).parameters))


def forwards_its_signature(graph: Graph) -> bool:
    """Whether the function makes a call whose type must match its own."""
    calls = (op for op in graph.operations if op.model.calls)
    return any(
        "musttail" in keywords(call, "TailCallKind")
        or (callee(call) or "").startswith("@llvm.experimental.deoptimize")
        for call in calls
    )


def fits(call: Operation, signature: Signature) -> bool:
    """LLVM IR may call a function with another type than its own."""
    if len(arguments(call)) != len(signature.parameters):
        return False
    written = call.signature
    if written is None or not call.is_llvm:
        return len(call.results) in (0, len(signature.results))
    return _types(call, written) == _types(call, signature)


def _types(call: Operation, signature: Signature) -> list[Term]:
    spelled = (*signature.parameters, *signature.results)
    return [call.form.read(text or "", no_aliases) for text in spelled]


def returns_of(function: Operation) -> list[Operation] | None:
    """The operations that give its results. None if they do not line up with its signature."""
    signature = function.form.signature
    if signature is None or not function.regions:
        return None
    ends = exits(function.regions[0])
    found = [op for op in ends if op.model.returns]
    if any(len(op.operands) != len(signature.results) for op in found):
        return None
    return None if any(not op.model.known for op in ends) else found
