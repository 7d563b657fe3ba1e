"""Whether a function's memory report would list anything, found without making the report."""

from __future__ import annotations

from irls.analysis.body import Body, Summarizer
from irls.analysis.bufferization import has_tensors
from irls.analysis.pointers.values import Values
from irls.analysis.usage.references import new_results
from irls.dialects import calls
from irls.dialects.callees import pick
from irls.dialects.tensors.pipelines import may_be_bufferized
from irls.ir.graph import Operation
from irls.ir.models.memory import NO_DETAILS
from irls.ir.models.operation import OpModel


def uses_memory(body: Body) -> bool:
    """It allocates or copies, itself or in a function that it calls."""
    if body.graph.function is None or body.graph.damaged:
        return False
    callees, defined = body.analysis(Values).callees, dict[str, Operation]()
    for op in body.graph.operations:
        model = callees.model_of(op)
        if _allocates_or_copies(op, model):
            return True
        if model.calls is not None and (name := calls.callee(op)):
            defined.setdefault(name, op)
    if body.analysis(has_tensors) and may_be_bufferized(body.graph):
        from irls.analysis.bufferization.placement import Placement

        if (placement := body.analysis(Placement)).buffers or placement.moves:
            return True
    return any(
        (symbol := body.context.symbol(name, op))
        and symbol.has_body
        and body.context.summary(_USES_MEMORY, name, op)
        for name, op in defined.items()
    )


def _allocates_or_copies(op: Operation, model: OpModel) -> bool:
    if model.allocates:
        return any(not one.type.is_tensor for one in op.results[:1])
    if model.launch and model.launch.results:
        return any(not one.type.is_tensor for one in new_results(op))
    details = model.memory or NO_DETAILS
    if details.descriptors:
        return True
    if not details.copy or details.structured not in (None, "elementwise"):
        return False
    return any(not use.value.type.is_tensor for use in pick(op, *model.writes))


_USES_MEMORY = Summarizer(uses_memory, seed=False, nameless=True)
