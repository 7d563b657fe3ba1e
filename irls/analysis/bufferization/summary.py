"""Sums up what a function does with its tensor parameters, for its callers."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.analysis.bufferization.alias_set import AliasSet
from irls.analysis.bufferization.aliasing import Aliasing
from irls.analysis.bufferization.inplace import InPlace
from irls.analysis.bufferization.undefined import computed_parameters
from irls.dialects.flow import exits
from irls.dialects.tensors.functions import (
    Boundary,
    Parameter,
    declared_accesses,
    declared_boundary,
)
from irls.ir.graph import Value


def summarize(body: Body) -> Boundary:
    function = body.graph.function
    if function is None:
        return Boundary()
    if not function.regions or not function.regions[0].blocks or not body.analysis(has_tensors):
        return declared_boundary(function)
    aliasing = body.analysis(Aliasing)
    if any(callee and not callee.analysed for callee in aliasing.callees.values()):
        return Boundary(analysed=False)
    decisions = body.analysis(InPlace)
    if not decisions.complete:
        return Boundary(analysed=False)
    returned_as: dict[AliasSet | None, set[int]] = {}
    leaders: dict[int, set[Value]] = {}
    for use in (use for op in exits(function.regions[0]) for use in op.operands):
        leaders.setdefault(use.index, set()).add(decisions.leader(use.value))
        if _is_ranked(use.value):
            returned_as.setdefault(decisions.alias_set(use.value), set()).add(use.index)
    declared, computed = declared_accesses(function), computed_parameters(body)
    parameters = []
    for value in function.regions[0].blocks[0].arguments:
        shared = decisions.alias_set(value)
        found = (aliasing.is_read(value), shared is not None and bool(shared.writes))
        reads, writes = declared.get(value.index, found)
        results = sorted(returned_as.get(shared, ())) if shared and _is_ranked(value) else []
        equivalent = len(results) == 1 and leaders[results[0]] == {value}
        parameters.append(Parameter(reads, writes, tuple(results), equivalent, value in computed))
    return Boundary(tuple(parameters))


def _is_ranked(value: Value) -> bool:
    return value.type.is_tensor and value.type.dimensions is not None
