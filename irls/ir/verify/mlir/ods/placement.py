"""Checks where an operation stands, and how the blocks in its regions end."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator
from operator import attrgetter

from irls.ir.attributes import Symbol
from irls.ir.graph import Block, Operation, Region
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.roles import roles_in_order
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.ods import phrases
from irls.ir.verify.mlir.ods.evaluation import Evaluator
from irls.ir.verify.mlir.ods.layout import regions_of
from irls.ir.verify.mlir.ods.requirements import Leeway, Requirements, condition, requirements_of
from irls.ir.verify.mlir.site import invariants_of
from irls.ir.verify.mlir.wording import counted, one_of, quoted
from irls.syntax.names import canonical
from irls.syntax.problem import Problem, Repair
from irls.text.span import Edit, Span

_SYMBOLS_NEED_TABLES = 19


def check_position(op: Operation, needs: Requirements, around: Surroundings) -> Problem | None:
    """A unit's first operation has a parent that its graph does not show."""
    parent, block = op.parent, op.block
    if parent is None or block is None:
        return None
    if needs.must_be_last and block.operations[-1] is not op:
        following = block.operations[bisect(block.operations, op.index, key=attrgetter("index"))]
        if following.model.known or following.form.generic:
            message = f"`{op.name}` must be the last operation of its block"
            related = ((following.name_span, f"followed by `{following.name}`"),)
            return Problem("invalid-operation", message, op.name_span, related)
    # The parent of an operation without a dialect's name may have chosen that dialect in C++.
    is_named = "." in op.form.nodes[0].text or not parent.model.function
    if requirements_of(parent.model) is None or not (is_named and _owns_its_regions(parent)):
        return None
    if needs.stated.parents and parent.name not in needs.stated.parents:
        wanted = f"directly inside {one_of(needs.stated.parents)}"
    elif op.model.symbol and op.symbol and _needs_table(around) and not parent.model.symbol_table:
        wanted = "directly inside a symbol table, such as a module"
    else:
        return None
    message = f"`{op.name}` must be {wanted}, but is in `{parent.name}`"
    return Problem("invalid-operation", message, op.name_span, ((parent.name_span, "its parent"),))


def _owns_its_regions(op: Operation) -> bool:
    """An operation without a prefix, such as `do {`, can be taken for more of the one before it."""
    regions = op.model.regions
    return len(op.regions) <= len(regions) or any(one[-1] == "*" for one in regions)


def _needs_table(around: Surroundings) -> bool:
    """MLIR 17 lets a symbol stand anywhere."""
    return (around.models.pins.mlir or 0) >= _SYMBOLS_NEED_TABLES


def check_symbols(op: Operation, needs: Requirements, around: Surroundings) -> Problem | None:
    for name in needs.symbols:
        if not isinstance(op.attribute(name), Symbol):
            continue
        reference = op.spelled(name) or ""
        if around.is_undefined(reference, op) and not _is_defined_nearby(reference, op):
            span = op.statement.span_of(op.form.attributes[name])
            # With one related place, the uses in a function are one mistake.
            related = [(one.name_span, "used in here") for one in op.ancestors()][-1:]
            message = f"no symbol named {quoted(reference)} is defined"
            return Problem("undefined-name", message, span, tuple(related))
    return None


def _is_defined_nearby(reference: str, op: Operation) -> bool:
    """The symbols inside a function are in none of the file's tables."""
    first = canonical(reference.partition("::")[0])
    for owner in op.ancestors():
        if owner.model.symbol_table or not owner.model.known:
            inside = (one for block in _blocks(owner) for one in block.operations)
            if any(one.symbol and canonical(one.symbol) == first for one in inside):
                return True
    return False


def _blocks(op: Operation) -> Iterator[Block]:
    return (block for region in op.regions for block in region.blocks)


def check_regions(op: Operation, needs: Requirements, around: Surroundings) -> Problem | None:
    if not _owns_its_regions(op):
        return None
    regions = regions_of(op)
    in_order = roles_in_order(op.model.regions, len(regions), None) if op.form.generic else None
    for region in regions:
        roles = [in_order[region.index]] if in_order else map(group_name, op.model.regions)
        texts = [needs.regions.get(role, "any") for role in roles]
        if problem := _check_size(op, region, texts, needs):
            return problem
    if needs.stated.ending == "none":
        return None
    return next(filter(None, (_check_end(op, one, needs, around) for one in _blocks(op))), None)


def _check_size(
    op: Operation, region: Region, texts: list[str], needs: Requirements
) -> Problem | None:
    if not region.blocks:
        if invariants_of(op.model).needs_body and not op.form.generic:
            return fault(op, f"the body of this `{op.name}` is empty, and needs a terminator")
        # Parsers add the block of an implicit terminator, and a skeleton lacks its functions.
        is_as_written = op.form.generic or needs.stated.ending in ("any", "exact")
        if not (is_as_written and any(one.model.function for one in op.ancestors())):
            return None
    evaluator = Evaluator(Leeway.NONE)
    if not texts or any(evaluator.holds(condition(text), region) is not False for text in texts):
        return None
    entry = region.blocks[0].arguments if region.blocks else ()
    found = counted(len(region.blocks), "block") + f" and {counted(len(entry), 'argument')}"
    wanted = phrases.expected(condition(texts[0])).removeprefix("one ")
    return fault(op, f"`{op.name}` needs a region {wanted}, but this one has {found}")


def _check_end(
    op: Operation, block: Block, needs: Requirements, around: Surroundings
) -> Problem | None:
    ending, usual = needs.stated.ending, needs.stated.ends_with
    last = block.operations[-1] if block.operations else None
    # An operation in a form that irls does not know is still no terminator.
    theirs = requirements_of(around.models.op(last.name)) if last else None
    if last and (theirs is None or last.successors or not theirs.cannot_end):
        is_other = theirs and theirs.must_be_last and ending != "any" and last.name != (usual or "")
        if not (is_other and usual and "." in last.form.nodes[0].text):
            return None
        message = f"the blocks of `{op.name}` must end in `{usual}`, but this one ends in"
        return fault(last, f"{message} `{last.name}`")
    dialect = op.name.partition(".")[0]
    # A terminator without a prefix can be taken for the end of the operation before it.
    if last and any(around.models.op(f"{dialect}.{word}").terminator for word in last.form.words):
        return None
    needs_values = any(one[-1] not in "*?" for one in around.models.op(usual or "").operands)
    if ending == "implicit" and not (op.form.generic or needs_values):
        return None
    wanted = "a terminator" + f", such as `{usual}`" * bool(usual)
    if ending != "any" and usual:
        wanted = f"`{usual}`"
    if last is None:
        span = block.span if block.label else None
        message = f"this block of `{op.name}` is empty, and must end in {wanted}"
        return Problem("invalid-operation", message, span or op.name_span)
    message = f"this block of `{op.name}` ends in `{last.name}`, but must end in {wanted}"
    repair = _added(op, last, usual) if usual and ending == "any" and not needs_values else None
    return Problem("invalid-operation", message, last.name_span, repair=repair)


def _added(op: Operation, last: Operation, terminator: str) -> Repair | None:
    """There is one answer only at the end of a sole region that has nothing to hand back."""
    signature = op.signature if op.model.function else None
    hands_back = op.results or (op.model.function and (signature is None or signature.results))
    if hands_back or op.regions[1:] or last.block is not op.regions[0].blocks[-1]:
        return None
    name = terminator.removeprefix(f"{op.model.default_dialect}.")
    text = f'"{terminator}"() : () -> ()' if last.form.generic else name
    whole = last.statement.span
    is_alone = whole.line > op.statement.line
    edit = Edit(
        Span(*whole.end, *whole.end), ("\n" + " " * whole.column if is_alone else " ") + text
    )
    return Repair(f"Add `{name}`", (edit,))
