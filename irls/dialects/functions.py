"""Who can call a function, and whether its signature is its own business."""

from __future__ import annotations

import re

from irls.analysis.body import Context
from irls.dialects.calls import arguments
from irls.dialects.effects import function_attributes
from irls.dialects.flow import exits
from irls.ir.graph import Graph, Operation, Signature

_LOCAL_LINKAGES = ("private", "internal")
# A launcher, a wrapper or the hardware calls these, whatever their linkage.
_ENTRY_POINT = re.compile(
    r"\bkernel\b|emit_c_interface|_kernel(?:cc)?\b|_intrcc\b|\bamdgpu_[a-z]s\b"
)
# These tie the place of a parameter, or the result, to something that the body does not show.
_TIES = re.compile(
    r"(?<![%@\w.])(?:llvm\.)?(?:musttail|naked|returned|inalloca|preallocated|swifterror|swiftasync"
    r"|allocsize|allockind|presplitcoroutine|callback)\b"
)
_FORWARDING_CALL = re.compile(r"\bmusttail\b|@llvm\.experimental\.deoptimize\b")


def has_private_visibility(function: Operation) -> bool:
    """In MLIR this is all that upstream goes by; an `llvm.func`'s linkage is something else."""
    if function.name.startswith("ll."):
        return not function.form.words.isdisjoint(_LOCAL_LINKAGES)
    visibility = function.attribute("sym_visibility")
    if visibility is not None:
        return visibility in ('"private"', '"nested"')
    is_linkage = function.name.startswith("llvm.")
    return not is_linkage and not function.form.words.isdisjoint(("private", "nested"))


def is_private(function: Operation) -> bool:
    """Whether only this file can call it."""
    visibility = function.attribute("sym_visibility")
    is_local = visibility == '"private"' or not function.form.words.isdisjoint(_LOCAL_LINKAGES)
    return is_local and function.model.function and not _ENTRY_POINT.search(function.form.shape)


def is_tied(op: Operation, context: Context) -> bool:
    """Whether a function or a call has an attribute that depends on the signature as it is."""
    return bool(_TIES.search(f"{op.statement.text} {function_attributes(op, context)}"))


def forwards_its_signature(graph: Graph) -> bool:
    """Whether the function makes a call whose type must match its own."""
    calls = (op for op in graph.operations if op.model.calls)
    return any(_FORWARDING_CALL.search(call.statement.text) for call in calls)


def fits(call: Operation, signature: Signature) -> bool:
    """LLVM IR may call a function with another type than its own."""
    if len(arguments(call)) != len(signature.parameters):
        return False
    written = call.signature
    if written is None or not call.name.startswith("ll."):
        return len(call.results) in (0, len(signature.results))
    return _types(written) == _types(signature)


def _types(signature: Signature) -> list[str | None]:
    return [one.type for one in (*signature.parameters, *signature.results)]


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
