"""The parameters whose values, if a caller gives constants, would make for a better summary."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.memory.memory import Memory
from irls.analysis.memory.results import Result
from irls.analysis.memory.roots import Roots, may_store_pointer
from irls.analysis.scalar.mem2reg import Term
from irls.dialects import calls
from irls.ir.graph import Value

_MOST_OPERATIONS = 200
"""Each call may have the function analysed anew, so only a short one is."""
_MOST_PASSED_ON = 8
"""Each may have a callee analysed anew in its turn."""


def deciding_parameters(memory: Memory, roots: Roots, result: Result) -> tuple[int, ...]:
    if len(memory.values.graph.operations) > _MOST_OPERATIONS:
        return ()
    if len(memory.accesses.deciding) > _MOST_PASSED_ON:
        return ()
    found = {term for value in _deciding_values(memory) for term in _inputs(memory, value)}
    tested = [one for one in memory.branches.tests if one in roots.parameters]
    if tested and (result.choices or _has_choice(memory, roots)):
        found.update(one for one in tested if isinstance(one, Value) and one.type.is_integer)
    return tuple(number for one, number in roots.parameters.items() if one in found)


def _deciding_values(memory: Memory) -> Iterator[Value]:
    accesses = memory.accesses
    yield from accesses.deciding
    for op, summary in accesses.calls.items():
        if not summary.from_body and not calls.callee(op) and (use := calls.callee_operand(op)):
            yield use.value
    for access in accesses.all:
        if access.kind == "free" and (details := access.op.model.memory) and details.frees_if:
            yield from (use.value for use in access.op.group(details.frees_if))


def _inputs(memory: Memory, value: Value) -> list[Term]:
    """Of a number, or of a pointer that may be loaded from a table."""
    if value.type.is_plain:
        return list(memory.branches.inputs_of(value)) if value.type.is_integer else []
    base = memory.origins.address(value).base
    read = memory.forwarding.read_of(base) if isinstance(base, Value) else None
    if read is None:
        return [base]
    indices = (term for term, _ in read.address.offset.terms if isinstance(term, Value))
    return [read.address.base, *indices]


def _has_choice(memory: Memory, roots: Roots) -> bool:
    """Whether a branch or a select may decide what is freed, stored or called."""
    cfg = memory.values.cfg
    for access in memory.accesses.all:
        is_store = bool(access.value) and access.address.base in roots.numbers
        is_store = is_store and may_store_pointer(access)
        if (access.kind == "free" or is_store) and roots.ordering.runs_once(access.op):
            node = cfg.node_of[access.op.index]
            if node is not None and not cfg.dominates(node, roots.returning):
                return True
            pointer = access.value if is_store and access.value else access.use.value
            if memory.origins.choices(memory.origins.address(pointer).base) is not None:
                return True
    return False
