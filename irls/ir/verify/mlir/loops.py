"""The further rules of structured loops, switches and reductions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from irls.ir.graph import Operation, Value
from irls.ir.region_edges import RegionEdge, exits
from irls.ir.types import INDEX
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.mlir.expectations import initial_values, result_types
from irls.ir.verify.mlir.flow import check_exit, results_of
from irls.ir.verify.mlir.passing import Receiver, Wanted, check_passed, related
from irls.ir.verify.mlir.site import Blame, Site, has_certain_roles
from irls.ir.verify.mlir.wording import counted, quoted
from irls.syntax.masking import NUMBER
from irls.syntax.problem import Problem
from irls.syntax.templates import split_list

_LISTS = {"=": "lower bound", "to": "upper bound", "in": "upper bound", "step": "step"}


def check_results(op: Operation, around: Surroundings) -> Problem | None:
    """A structured operation lists the type of each result, and a loop starts each from a value."""
    if not op.regions or (types := result_types(op, around.alias)) is None:
        return None
    listed = f"`{op.name}` lists {counted(len(types), 'result type')}"
    if op.results and len(op.results) != len(types):
        return fault(op, f"{listed}, but names {counted(len(op.results), 'result')}")
    invariants = op.model.invariants
    carries = any(edge.source == edge.target == "parent" for edge in op.model.flow)
    count = len(initial_values(op))
    if invariants and (carries or invariants.initial) and count != len(types):
        return fault(op, f"{listed}, but has {counted(count, 'initial value')}")
    return None


def _lists(op: Operation) -> dict[str, int]:
    """The length of each parenthesized list in a custom form, by the token before it."""
    nodes = op.form.nodes
    pairs = zip(["", *(node.text for node in nodes[1:])], nodes[1:], strict=False)
    return {before: len(split_list(node.children)) for before, node in pairs if node.text == "("}


def check_nest(op: Operation, _around: Surroundings) -> Problem | None:
    """A parallel loop has bounds and a step for each of its counters."""
    if op.form.generic:
        return None
    lists = _lists(op)
    for word, noun in _LISTS.items():
        if lists.get(word, lists.get("")) != lists.get(""):
            counters = counted(lists.get("", 0), "counter")
            return fault(op, f"the loop has {counters}, but {counted(lists[word], noun)}")
    return None


def check_affine_nest(op: Operation, around: Surroundings) -> Problem | None:
    types, reductions = result_types(op, around.alias), _lists(op).get("reduce", 0)
    if not op.form.generic and types is not None and len(types) != reductions:
        results = counted(len(types), "result")
        return fault(op, f"the loop has {results}, but {counted(reductions, 'reduction')}")
    return check_nest(op, around)


def check_constant_step(op: Operation, around: Surroundings) -> Problem | None:
    step = op.attribute("step", around.alias)
    if step is None or (step.integer is not None and step.integer >= 0):
        return None
    if step.integer is None and op.form.generic:
        return None
    message = f"expected a positive number as the step, but found {quoted(op.spelled('step'))}"
    return Problem("invalid-operation", message, op.statement.span_of(op.form.attributes["step"]))


def check_basis(op: Operation, around: Surroundings) -> Problem | None:
    """A basis has a size for each index, or for each but the outermost."""
    if (basis := op.attribute("static_basis", around.alias)) is None or basis.depth > 2:
        return None
    types = result_types(op, around.alias) or []
    count, sizes = len(op.group("multi_index")) or len(types), basis.listed
    if "multi_index*" in op.model.results and not types:
        return None
    if count - len(sizes) not in (0, 1):
        indices = counted(count, "index")
        return fault(
            op, f"`{op.name}` has {indices}, but its basis has {counted(len(sizes), 'size')}"
        )
    return None


def check_cases(op: Operation, around: Surroundings) -> Problem | None:
    if op.form.generic:
        cases = op.attribute("cases", around.alias)
        texts = (
            [str(one.integer) for one in cases.listed if one.integer is not None] if cases else []
        )
    else:
        numbers = (node for node in op.form.nodes if node.text == NUMBER)
        signed = ((op.form.shape[node.start - 1] == "-", node) for node in numbers)
        texts = ["-" * minus + op.statement.text_of(node) for minus, node in signed]
    if repeated := [text for text, count in Counter(texts).items() if count > 1]:
        return fault(op, f"`{op.name}` has more than one case for {quoted(repeated[0])}")
    if texts and len(texts) != len(op.regions) - 1:
        regions = counted(len(op.regions) - 1, "region")
        return fault(op, f"`{op.name}` has {counted(len(texts), 'case')}, but {regions} for them")
    return None


def _check_arguments(
    op: Operation, arguments: Sequence[Value], wanted: Sequence[Wanted], site: Site
) -> Iterator[Blame]:
    if len(arguments) != len(wanted):
        takes = counted(len(wanted), "argument")
        yield op, fault(op, f"the region of `{op.name}` takes {takes}, but has {len(arguments)}")
        return
    for value, one in zip(arguments, wanted, strict=True):
        known = value.type is not one.type and site.certainty.known(value, one.type)
        if known and known.firm and differ(known.type, one.type):
            message = (
                f"`{op.name}` gives `{value.name}` the type {quoted(one.spelling)}, "
                f"but it is declared as {quoted(known.spelling)}"
            )
            yield op, Problem("type-mismatch", message, value.span, related(op.name_span))


def check_counter(op: Operation, site: Site) -> Iterator[Blame]:
    """Only the generic form declares its type."""
    if not (op.form.generic and op.regions and op.regions[0].blocks):
        return
    bound = op.operand("lowerBound")
    known = site.certainty.seen(bound) if bound else None
    wanted = Wanted(*known[:2]) if known else Wanted() if bound else Wanted(INDEX, "index")
    yield from _check_arguments(op, op.regions[0].blocks[0].arguments[:1], [wanted], site)


def check_parallel(op: Operation, site: Site) -> Iterator[Blame]:
    """Its steps, and what it reduces."""
    for use in op.group("step") if has_certain_roles(op) else ():
        definer = use.value.op
        step = definer.attribute("value") if definer and definer.model.constant else None
        if step is not None and step.integer is not None and step.integer <= 0:
            message = f"a step must be positive, but `{use.value.name}` is {step.integer}"
            yield op, Problem("invalid-operation", message, use.span, related(use.value.span))
    receiver = results_of(op, site)
    if receiver is None or not op.regions or len((region := op.regions[0]).blocks) != 1:
        return
    # Until MLIR 17, each result had a reduction of its own, anywhere in the block.
    ends = [one for one in region.blocks[0].operations if one.model.terminator]
    last = next(iter(exits(region)), None)
    if not ends or (
        ends == [last] and last and (last.operands or last.model.returns != bool(op.model.flow))
    ):
        edge = RegionEdge(region, None, last.operands if last else [], (), 0, last)
        yield from check_exit(op, region, edge, receiver, "exact", site)


def check_reduction(op: Operation, site: Site) -> Iterator[Blame]:
    if len(op.regions) != len(op.operands):
        regions = counted(len(op.regions), "region")
        yield (
            op,
            fault(op, f"`{op.name}` has {counted(len(op.operands), 'operand')}, but {regions}"),
        )
        return
    for use, region in zip(op.operands, op.regions, strict=True):
        known = site.certainty.seen(use)
        if known is None or not region.blocks or site.certainty.is_misread(region.blocks[0]):
            continue
        wanted = Wanted(*known[:2])
        yield from _check_arguments(op, region.blocks[0].arguments, [wanted, wanted], site)
        receiver = Receiver(f"`{op.name}` reduces", [wanted], lambda: op.name_span)
        for last in filter(has_certain_roles, exits(region)):
            if problem := check_passed(last, last.operands, receiver, "exact", site):
                yield last, problem


def check_condition(op: Operation, _site: Site) -> Iterator[Blame]:
    """The first region of a `while` decides whether to go on, and the second does not."""
    for region in op.regions:
        for last in filter(has_certain_roles, exits(region)):
            if (last.operand("condition") is None) == (region.index == 0):
                needed = "a yield" if region.index else "a condition"
                message = f"this region of `{op.name}` ends with {needed}, and not `{last.name}`"
                yield last, fault(last, message)
