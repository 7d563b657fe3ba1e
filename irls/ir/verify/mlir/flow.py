"""Checks what branches pass to blocks, and what passes into and out of regions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.ir.graph import Block, Operation, Region, Use
from irls.ir.mlir.forms import MlirForm
from irls.ir.region_edges import RegionEdge, region_edges
from irls.ir.verify.mlir.expectations import result_types
from irls.ir.verify.mlir.passing import (
    Receiver,
    Strictness,
    Wanted,
    awaited,
    check_passed,
    of_values,
    related,
)
from irls.ir.verify.mlir.site import Blame, Site, has_certain_roles, invariants_of
from irls.ir.verify.mlir.wording import counted
from irls.syntax.problem import Problem
from irls.text.span import Span


def check_branch(op: Operation, site: Site) -> Iterator[Blame]:
    form = op.form
    assert isinstance(form, MlirForm)
    if len(form.successors) != len(op.successors):
        return
    for slot, edge, passed in zip(form.successors, op.successors, _passed(op, form), strict=True):
        block = edge.block
        if (passed or block.arguments or not block.index) and not site.certainty.is_misread(block):
            yield from _check_successor(op, slot, block, passed, site)


def _check_successor(
    op: Operation, slot: int, block: Block, passed: list[Use] | None, site: Site
) -> Iterator[Blame]:
    if block.index == 0 and block.region.op is not None:
        message = f"`{block.name}` is the entry block of its region, so nothing can branch to it"
        span = op.statement.slot_span(slot)
        yield op, Problem("invalid-operation", message, span, related(block.span))
    if passed is None or not block.index:
        return
    # In other dialects a terminator may make some of the arguments itself.
    spare = len(passed) - len(block.arguments)
    if not spare or (op.model.branch and (spare > 0 or _passes_all(op))):
        receiver = Receiver(f"`{block.name}` takes", of_values(block.arguments), lambda: block.span)
        if problem := check_passed(op, passed, receiver, "exact", site):
            yield op, problem


def _passes_all(op: Operation) -> bool:
    passing = invariants_of(op.model).passing
    return op.model.pure if passing is None else passing != "any"


def _passed(op: Operation, form: MlirForm) -> Sequence[list[Use] | None]:
    """For each successor. None if the text does not tell."""
    if form.generic:
        roles, names = op.model.successor_operands, op.model.successors
        own = sum(name[-1] != "*" for name in names) if has_certain_roles(op) else 0
        known = [op.group(role) for role in roles[:own]]
        return [known[i] if i < len(known) else None for i in range(len(op.successors))]
    passed: list[list[Use]] = [[] for _ in op.successors]
    successor_of = {name.slot: name.successor for name in form.names}
    for use in op.operands:
        if isinstance(use.where, int) and (index := successor_of[use.where]) is not None:
            passed[index].append(use)
    is_sure = form.explained or not op.model.branch
    return [one if one or is_sure else None for one in passed]


def check_regions(op: Operation, site: Site) -> Iterator[Blame]:
    strictness = invariants_of(op.model).passing
    if strictness == "any" or not op.model.known or (strictness and not has_certain_roles(op)):
        return
    for edge in region_edges(op):
        if (receiver := _receiver(op, edge, strictness, site)) is None:
            continue
        if edge.source is not None:
            yield from check_exit(op, edge.source, edge, receiver, strictness, site)
        elif strictness != "awaited" and (
            problem := _check_entry(op, edge, receiver, strictness, site)
        ):
            yield op, problem


def _check_entry(
    op: Operation, edge: RegionEdge, receiver: Receiver, strictness: Strictness, site: Site
) -> Problem | None:
    if strictness and edge.target is None and receiver.wanted and not _takes_initial_values(op):
        message = f"`{op.name}` has results, so it needs each of its regions to yield them"
        return Problem("invalid-operation", message, op.name_span)
    if strictness or len(edge.operands) == len(receiver.wanted):
        return check_passed(op, edge.operands, receiver, strictness, site)
    return None


def check_exit(
    op: Operation,
    region: Region,
    edge: RegionEdge,
    receiver: Receiver,
    strictness: Strictness,
    site: Site,
) -> Iterator[Blame]:
    last = edge.terminator
    if last is None:
        if strictness and receiver.wanted and _falls_off(region):
            wanted = counted(len(receiver.wanted), "value")
            message = f"this region of `{op.name}` must end by yielding {wanted}"
            yield op, Problem("invalid-operation", message, _end(op, region), related(op.name_span))
        return
    if strictness:
        is_yield = last.model.returns or last.model.forwards is not None
        is_sure = is_yield and has_certain_roles(last)
    else:
        is_sure = bool(edge.operands) and last.model.known and last.model.terminator
    if is_sure and (problem := check_passed(last, edge.operands, receiver, strictness, site)):
        yield last, problem


def results_of(op: Operation, site: Site) -> Receiver | None:
    """Its results need not be named."""
    if op.results:
        wanted = of_values(op.results)
    elif (types := result_types(op, site.around.alias)) is not None:
        wanted = [Wanted(*one[:2]) if one else Wanted() for one in types]
    else:
        return None
    return Receiver(f"`{op.name}` gives", wanted, lambda: op.name_span)


def _receiver(
    op: Operation, edge: RegionEdge, strictness: Strictness, site: Site
) -> Receiver | None:
    if edge.target is not None:
        block = edge.target.blocks[0]
        # A custom form may name once the arguments that several regions share.
        if site.certainty.is_misread(block) or not (block.arguments or strictness):
            return None
        return Receiver(
            f"the region of `{op.name}` takes", of_values(edge.inputs), lambda: op.name_span
        )
    if not (op.results or strictness) or (receiver := results_of(op, site)) is None:
        return None
    wanted = receiver.wanted[edge.skip :]
    if strictness == "awaited":
        wanted = awaited(wanted, site.around.alias)
    return receiver._replace(wanted=wanted)


def _takes_initial_values(op: Operation) -> bool:
    return any(edge.source == edge.target == "parent" for edge in op.model.flow)


def _falls_off(region: Region) -> bool:
    """Whether it is one block that certainly has no yield."""
    lasts = region.blocks[0].operations[-1:]
    return len(region.blocks) == 1 and all(
        (last.model.known or last.results) and not (last.model.terminator or last.successors)
        for last in lasts
    )


def _end(op: Operation, region: Region) -> Span:
    spans = op.statement.region_spans()
    if region.index >= len(spans):
        return op.name_span
    line, column = spans[region.index].end
    return Span(line, column, line, column + 1)
