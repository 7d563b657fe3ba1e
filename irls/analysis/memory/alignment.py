"""The alignment that objects have, and the alignment that operations claim for addresses."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import NamedTuple

from irls.analysis.memory.access import Access
from irls.analysis.memory.effects import Alignment
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.roots import Roots
from irls.analysis.pointers.addresses import fixed_address
from irls.analysis.pointers.inner import Inner
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.linear import ZERO, Linear
from irls.dialects import calls
from irls.dialects.callees import pick_one
from irls.dialects.demands import demands, stated_alignment
from irls.dialects.promises import defined_type, defines_buffer, is_replaceable
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.memory import NO_DETAILS
from irls.text.cancellation import checkpoint

_KEPT_IN_SUMMARY = 8
_ANY_ADDRESS = 1 << 32
_WORD = 8
"""What an allocator gives even a small object, and the most that a target adds to a stack slot."""
_OF_LARGE_GLOBALS = 16


class Aligned(NamedTuple):
    """An object's address is `phase` more than a multiple of `least`."""

    least: int
    most: int | None = None
    """Nothing gives it more alignment than this. None if that is not known."""
    phase: int = 0


UNALIGNED = Aligned(1)


class Claim(NamedTuple):
    """An operation is undefined unless an address is a multiple of `alignment`."""

    use: Use
    address: Address
    alignment: int
    certain: bool = True
    """False if it may access nothing."""
    in_callee: bool = False


def alignment_of(memory: Memory, target: Value) -> Aligned:
    storage, op, values = memory.allocations.storage(target), target.op, memory.values
    if storage == "global":
        symbol = memory.allocations.symbol(target)
        return _of_global(memory, symbol) if symbol and not symbol.model.function else UNALIGNED
    if storage == "argument" and target.block and (function := target.block.region.op):
        stated = demands(*function.parameter_attributes()[target.index : target.index + 1])
        is_copy = stated.pointee is not None and stated.pointee[0] == "byval"
        return Aligned(stated.alignment or 1, (stated.alignment or None) if is_copy else None)
    if op is None or isinstance(target, Inner):
        return UNALIGNED
    if op.model.calls is not None:
        return _of_result(memory, op)
    if storage in ("stack", "heap"):
        return _of_allocation(memory, op, target)
    address = fixed_address(values, target) if op.model.pure else None
    return Aligned(_ANY_ADDRESS, None, address) if address else UNALIGNED


def _of_global(memory: Memory, symbol: Operation) -> Aligned:
    context, stated = memory.values.context, stated_alignment(symbol)
    type_ = defined_type(symbol, context)
    layout = memory.values.layout.of(type_) if type_ else None
    is_final = bool(layout and layout.size) or defines_buffer(symbol)
    # A linker script may align a section further.
    if not is_final or symbol.has("section") or is_replaceable(symbol, context):
        return Aligned(stated or 1)
    if stated or layout is None:
        return Aligned(stated or 1, stated or None)
    return Aligned(layout.alignment, max(layout.alignment, _OF_LARGE_GLOBALS))


def _of_allocation(memory: Memory, op: Operation, result: Value) -> Aligned:
    if stated := stated_alignment(op):
        return Aligned(stated, stated)
    layout = memory.values.layout
    if (held := layout.of_attribute(op, "elem_type")) is not None:
        return Aligned(held.alignment, max(held.alignment, _WORD) if op.is_llvm else None)
    element = layout.of(result.type.scalar) if result.type.dimensions is not None else None
    return Aligned(min(element.alignment, _WORD)) if element else _of_result(memory, op)


def _of_result(memory: Memory, op: Operation) -> Aligned:
    details = memory.values.callees.model_of(op).memory or NO_DETAILS
    stated = demands(*op.parameter_attributes(results=True)[:1]).alignment or 1
    if (asked := pick_one(op, details.aligned_by)) is not None:
        known = memory.values.evaluator.of(asked.value).known
        if known is None or known <= 0:
            return Aligned(stated)
        return Aligned(max(stated, known), max(stated, known, details.aligned_to or 1))
    if details.aligned_to is None:
        return Aligned(stated)
    return Aligned(max(stated, min(details.aligned_to, _WORD)), max(stated, details.aligned_to))


def claims(memory: Memory, bases: Container[object] | None = None) -> Iterator[Claim]:
    """Those of more than a byte, but for the accesses that `Mem2Reg.explained` has.

    With `bases`, those about other addresses may be left out.
    """
    summaries = memory.accesses.calls
    for number, access in enumerate(memory.accesses.all):
        if not number & 255:
            checkpoint()
        if bases is not None and access.address.base not in bases:
            continue
        is_own = access.kind in ("read", "write") and access.op not in summaries
        if is_own and (claim := _of_access(memory, access)):
            yield claim
    for op, summary in summaries.items():
        passed = calls.arguments(op) if summary.alignments else ()
        for parameter, offset, alignment in summary.alignments:
            if parameter < len(passed):
                yield _claim(memory, passed[parameter], Linear(offset), alignment)._replace(
                    in_callee=True
                )


def assumptions(memory: Memory) -> Iterator[Claim]:
    for node in memory.values.cfg.nodes:
        for op in node.operations:
            if (details := op.model.memory) is None or not details.assumes_alignment:
                continue
            use = pick_one(op, op.model.views)
            # Its result is only poison, if it has one.
            if use and all(one.uses for one in op.results) and (stated := stated_alignment(op)):
                yield _claim(memory, use, ZERO, stated)


def _claim(memory: Memory, use: Use, shift: Linear, alignment: int) -> Claim:
    base, offset, through_memory = memory.origins.address(use.value)
    return Claim(use, Address(base, offset.plus(shift), through_memory), alignment)


def _of_access(memory: Memory, access: Access) -> Claim | None:
    op, use = access.op, access.use
    if (alignment := claimed_by(memory, use)) <= 1 or not use.value.type.is_pointer:
        return None
    size = access.extent.size if access.exact and access.extent else None
    if size == ZERO:
        return None
    certain = access.certain and not (size and size.terms)
    if access.exact or use.value.type.dimensions is None:
        return Claim(use, access.address, alignment, certain)
    # The alignment of a masked access is that of its first lane, and a gather's is of each lane.
    indices = [one.value for one in op.operands if one.role == "indices"]
    if op.operand("index_vec") or not all(one.type.is_integer for one in indices):
        return None
    values = memory.values
    shift = values.views.subscript(use.value, list(map(values.evaluator.of, indices)))
    return shift and _claim(memory, use, shift, alignment)._replace(certain=certain)


def claimed_by(memory: Memory, use: Use) -> int:
    """For the pointer through which an operation with a model reads or writes. 0 if none."""
    op = use.op
    if "alignment" in op.form.attributes:
        # That of an allocation which copies is its result's.
        return 0 if op.model.allocates else stated_alignment(op)
    if op.model.calls is not None or "arg_attrs" in op.form.attributes:
        given = op.operands if op.model.calls is None else calls.arguments(op)
        place = given.index(use) if use in given else len(given)
        return demands(*op.parameter_attributes()[place : place + 1]).alignment
    details = op.model.memory
    if not op.is_llvm or details is None:
        return 0
    stored = pick_one(op, details.stores)
    moved = stored.value if stored else op.results[0] if details.loads and op.results else None
    layout = memory.values.layout.of(moved.type) if moved else None
    return layout.alignment if layout else 0


def parameter_alignments(memory: Memory, roots: Roots) -> tuple[Alignment, ...]:
    """What every call that returns claims of its arguments: the most at each of a few offsets."""
    parameters = {one: one.index for one in roots.parameters if one not in roots.copied}
    cfg, found = memory.values.cfg, dict[tuple[int, int], int]()
    for use, (base, offset, _), alignment, certain, _ in claims(memory, parameters):
        if certain and isinstance(base, Value) and base in parameters and not offset.terms:
            node = cfg.node_of[use.op.index]
            if node is not None and cfg.dominates(node, roots.returning):
                place = parameters[base], offset.constant % alignment
                found[place] = max(alignment, found.get(place, 0))
    return tuple(sorted((*place, found[place]) for place in found))[:_KEPT_IN_SUMMARY]
