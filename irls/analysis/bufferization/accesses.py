"""What an operation does with the buffer of each of its tensor operands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from irls.analysis.body import Context
from irls.analysis.bufferization.subsets import overwrites_all
from irls.analysis.cfg.trips import loop_bounds
from irls.dialects.calls import arguments
from irls.dialects.constants import constant_integer
from irls.dialects.flow import forwarded, region_edges
from irls.dialects.tensors.functions import Boundary
from irls.dialects.tensors.structured import body_argument
from irls.dialects.tensors.tables import NATURAL, is_among, table_of
from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import read_type
from irls.ir.models.tensors import TensorModel
from irls.ir.spelled_types import SpelledTypes


@dataclass(slots=True, eq=False)
class Alias:
    """A value that shares an operand's buffer, if that operand stays in place."""

    use: Use
    value: Value
    equivalent: bool
    """It is the whole buffer, and not a part of it or possibly another."""
    definite: bool = True
    """No other operand can be the one that it takes its buffer from."""
    carried: Sequence[tuple[Value, Value]] = ()
    """A loop's result is equivalent if each argument here is equivalent to what is yielded."""
    joins: bool = True
    """False where upstream follows the alias backwards, but keeps the two alias sets apart."""


@dataclass(slots=True, eq=False)
class Access:
    reads: bool
    writes: bool
    aliases: Sequence[Alias] = ()
    pinned: bool = False
    """It stays in place, whatever that conflicts with."""
    known: bool = True
    """False if the operation has no model, so that the worst is assumed."""
    read_as: Value | None = None
    """It reads if this argument of its region is read."""


def accesses(
    op: Operation, uses: list[Use], callee: Boundary | None, context: Context
) -> list[Access]:
    """One for each of `uses`, which are all its tensor operands."""
    model = op.model
    table = table_of(model)
    if not op.successors and not op.results and _ends_region(op, table):
        return _yields(op, uses, table)
    if table is None or (model.calls and callee is None):
        return _unknown(uses, op.results or _unnamed_results(op, context))
    if callee is not None:
        found = _call(op, uses, callee)
    elif op.successors:
        found = _branch(op, uses)
    elif model.flow and not model.destinations:
        found = _entry(op, uses, table)
    else:
        found = _by_table(op, uses, table)
    for use, access in zip(uses, found, strict=True):
        # A buffer of unknown rank cannot be allocated.
        access.pinned = table.in_place or use.value.type.dimensions is None
    return found


def _unknown(uses: list[Use], results: Sequence[Value]) -> list[Access]:
    entries = [region.blocks[0] for region in uses[0].op.regions if region.blocks]
    values = [*results, *(a for b in entries for a in b.arguments)]
    tensors = [value for value in values if value.type.is_tensor]
    if table_of(uses[0].op.model) is None:
        # All are read-only, so the first gives the same decisions, without quadratic work.
        del tensors[1:]
    return [
        Access(True, True, [Alias(use, value, False, False) for value in tensors], known=False)
        for use in uses
    ]


def _unnamed_results(op: Operation, context: Context) -> list[Value]:
    results, types = [], SpelledTypes(read_type, context.alias)
    for index, rule in enumerate(op.form.result_types if isinstance(op.form, MlirForm) else ()):
        result = Value(ValueKind.RESULT, "", op.statement, -1, op, op.block, index)
        result.type, result.spelling = types[rule(op.statement.slots, op.operands, types)]
        results.append(result)
    return results


def _ends_region(op: Operation, table: TensorModel | None) -> bool:
    if table is not None:
        return op.model.terminator
    parent = op.parent
    if parent is None or op.block is None or op.block.operations[-1] is not op:
        return False
    if parent.model.function:
        return op.model.terminator
    return bool(parent.model.flow) and table_of(parent.model) is NATURAL


def _yields(op: Operation, uses: list[Use], table: TensorModel | None) -> list[Access]:
    parent = op.parent
    owner = table_of(parent.model) if parent else None
    aliases: dict[Use, list[Alias]] = {}
    if parent is not None and owner is not None and not parent.model.loop:
        definite, joins = len(parent.regions) == 1, owner.like != "switch"
        for use, result in zip(forwarded(op), parent.results, strict=False):
            aliases[use] = [Alias(use, result, True, definite, joins=joins)]
    pinned = table is None or table.in_place
    return [Access(True, False, aliases.get(use, ()), pinned) for use in uses]


def _call(op: Operation, uses: list[Use], callee: Boundary) -> list[Access]:
    places = {use: index for index, use in enumerate(arguments(op))}
    found = []
    for use in uses:
        parameter = callee.parameter(places.get(use, len(places)))
        results = op.results
        if parameter.results is not None:
            results = [results[index] for index in parameter.results if index < len(results)]
        same = parameter.equivalent
        aliases = [Alias(use, value, same, same) for value in results if value.type.is_tensor]
        found.append(Access(parameter.reads, parameter.writes, aliases))
    return found


def _branch(op: Operation, uses: list[Use]) -> list[Access]:
    aliases: dict[Use | None, list[Alias]] = {}
    for edge in op.successors:
        for use, argument in zip(edge.operands, edge.block.arguments, strict=False):
            if use is not None:
                aliases.setdefault(use, []).append(Alias(use, argument, True, False))
    return [Access(use not in aliases, False, aliases.get(use, ())) for use in uses]


def _entry(op: Operation, uses: list[Use], table: TensorModel) -> list[Access]:
    """The operands that an operation passes to its regions."""
    edges = list(region_edges(op))
    found = dict(zip(uses, _by_table(op, uses, table), strict=True))
    entered = {edge.target: edge.inputs for edge in edges if edge.target is not None}
    left = {edge.source: edge.operands for edge in edges if edge.source is not None}
    runs = table.like == "counted-loop" and _is_entered(op)
    for edge in edges:
        if edge.source is not None or edge.target is None:
            continue
        for place, (use, argument) in enumerate(zip(edge.operands, edge.inputs, strict=False)):
            if use not in found:
                continue
            if not op.model.loop:
                found[use] = Access(False, False, [*found[use].aliases, Alias(use, argument, True)])
                continue
            access = found[use] = Access(not runs, True, read_as=argument if runs else None)
            if place < len(op.results) and op.results[place].type == use.value.type:
                carried = [
                    (entered[region][place], passed[place].value)
                    for region, passed in left.items()
                    if place < min(len(passed), len(entered.get(region, ())))
                ]
                complete = carried if len(carried) == len(left) else ()
                access.aliases = [Alias(use, op.results[place], False, carried=complete)]
    return list(found.values())


def _is_entered(loop: Operation) -> bool:
    """Upstream compares the literal bounds, so the step and the trip count may be unknown."""
    bounds = next(iter(loop_bounds(loop)), (None, None))[:2]
    start, end = (constant_integer(one) if isinstance(one, Value) else one for one in bounds)
    return start is not None and end is not None and start < end


def _by_table(op: Operation, uses: list[Use], table: TensorModel) -> list[Access]:
    model, results = op.model, op.results
    written = model.destinations if table.writes is None else table.writes
    whole = table.aliases or model.selects
    part = model.views if table is NATURAL else table.slices
    first = results[0] if results and results[0].type.is_tensor else None
    tied = iter([result for result in results if result.type.is_tensor])
    found = []
    for use in uses:
        writes = is_among(use, written)
        aliases = []
        if first is not None and is_among(use, whole):
            aliases.append(Alias(use, first, True, not model.selects))
        elif first is not None and part is not None and is_among(use, (part,)):
            aliases.append(Alias(use, first, False))
        elif writes and (result := next(tied, None)) is not None:
            aliases.append(Alias(use, result, True))
        reads = writes or not aliases if table.reads is None else is_among(use, table.reads)
        if table.like == "structured":
            argument = body_argument(use)
            reads = reads and (argument is None or bool(argument.uses))
        elif table.like == "to-buffer":
            writes = not op.has("read_only")
        elif writes and table.like in ("slice", "transfer"):
            reads = reads and not overwrites_all(use)
        found.append(Access(reads, writes, aliases))
    return found
