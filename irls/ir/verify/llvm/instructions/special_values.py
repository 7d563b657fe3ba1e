"""Judges the uses of what is no ordinary value: metadata, a block's address, `swifterror`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.ir.graph import Graph, Operation, Use, Value
from irls.ir.verify.checking import Surroundings
from irls.syntax.names import canonical
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement


def metadata_problem(call: Operation, around: Surroundings) -> Problem | None:
    """A callee that declares such a parameter has the error itself."""
    name = call.operands[0].value.name
    passed = next((use for use in call.group("args") if use.value.spelling == "metadata"), None)
    if passed is None or name.startswith(("@llvm.", '@"llvm.')):
        return None
    callee = around.symbol(name)
    declared = callee.op.signature if callee else None
    if declared is None or declared.variadic or "metadata" in declared.parameters:
        return None
    message = f"only an intrinsic takes metadata, and `{name}` is none"
    return Problem("type-mismatch", message, passed.span, ((name, "declared here"),))


def block_address_problems(
    graph: Graph, function: Operation
) -> Iterator[tuple[Statement, Problem]]:
    """Only for the function's own blocks."""
    blocks = {block.name: block for block in function.regions[0].blocks}
    for statement, owner, slot in graph.block_addresses:
        if canonical(statement.slots[owner]) != graph.unit.name:
            continue
        name = statement.slots[slot]
        if (block := blocks.get(canonical(name))) is None:
            message = f"no block named `{name}` is defined here"
            yield statement, Problem("undefined-name", message, statement.slot_span(slot))
        elif not block.index:
            message = f"`{name}` is the entry block, which has no address"
            yield statement, Problem("invalid-operation", message, statement.slot_span(slot))


def swift_error_problems(
    function: Operation, allocated: Sequence[Value]
) -> Iterator[tuple[Statement, Problem]]:
    parameters = zip(
        function.regions[0].blocks[0].arguments, function.parameter_attributes(), strict=False
    )
    received = [value for value, attributes in parameters if "swifterror" in attributes.by_name]
    for value in (*received, *allocated):
        if use := next((use for use in value.uses if not _keeps_slot(use)), None):
            message = (
                f"`{value.name}` is `swifterror`, so it can only be loaded from, stored to, "
                "or passed as `swifterror`"
            )
            related = ((value.span, "defined here"),)
            yield use.statement, Problem("invalid-operation", message, use.span, related)


def _keeps_slot(use: Use) -> bool:
    if use.role == "args" and use.op.form.signature is not None:
        return "swifterror" in use.op.parameter_attributes()[use.index - 1].by_name
    return use.role in ("addr", "bundles") or use.op.form.error is not None
