"""avoidable-allocation's findings, with a fix that builds the tensor in its destination."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.bufferization.empties import Avoidable, avoidable_allocations
from irls.analysis.bufferization.subsets import Extent
from irls.ir.graph import Value
from irls.rules.fixing import rewriter_of
from irls.rules.rule import Finding, Fix, Related
from irls.text.span import Edit


def findings(body: Body) -> Iterator[Finding]:
    reported = set()
    for found in avoidable_allocations(body):
        empty, (source, destination, box) = found.use.value, found.inserted
        if empty in reported or empty.op is None:
            continue
        reported.add(empty)
        place = f"{'a slice of ' * (box is not None)}`{destination.value.name}`"
        message = f"`{empty.name}` could be {place}, which saves an allocation and a copy"
        related = [Related(source.op.span, f"`{source.value.name}` is copied into {place} here")]
        if found.use is not source:
            related.insert(0, Related(found.use.span, f"`{empty.name}` is used here"))
        fix = _slice_instead(found, body)
        yield Finding("avoidable-allocation", "hint", message, empty.op.span, tuple(related), fix)


def _slice_instead(found: Avoidable, body: Body) -> Fix | None:
    use, (source, destination, box) = found
    empty, whole = use.value, destination.value
    if box is None or empty.op is None or empty.type != source.value.type:
        return None
    rewriter = body.analysis(rewriter_of)
    if not rewriter.can_insert_before(use.op):
        return None
    only_use = len(empty.uses) == 1
    name = empty.name if only_use else rewriter.fresh_name("%slice")
    part = " ".join(map(_spelled, box))
    statement = (
        f"{name} = tensor.extract_slice {whole.name}{part} : {whole.spelling} to {empty.spelling}"
    )
    if not only_use:
        edits = [rewriter.insert_before(use.op, statement), Edit(use.span, name)]
    elif use.op.index == empty.op.index + 1 and use.op.block is empty.block:
        edits = [Edit(empty.op.statement.span, statement)]
    else:
        edits = [rewriter.erase(empty.op), rewriter.insert_before(use.op, statement)]
    return Fix(f"Build `{empty.name}` in a slice of `{whole.name}`", tuple(edits))


def _spelled(extent: Extent) -> str:
    return f"[{', '.join(one.name if isinstance(one, Value) else str(one) for one in extent)}]"
