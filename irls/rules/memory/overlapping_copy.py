"""overlapping-copy: the source and the target of a copy partly overlap."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import spell_bytes
from irls.analysis.scalar.extents import meet
from irls.analysis.scalar.offsets import exactly
from irls.dialects import calls
from irls.ir.graph import Operation, Value
from irls.rules.fixing import rewriter_of
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.rule import Example, Finding, Fix, Rule
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.text.span import Edit


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    for source, target in memory.accesses.copies:
        checkpoint()
        summary = memory.accesses.calls.get(source.op)
        if summary is not None and summary.noalias:
            continue  # It is a `noalias-violation` first.
        found = _overlap(memory, source, target)
        if found is None:
            continue
        certain, detail = found
        copy = f"the copy from {quoted(source.use.value)} to {quoted(target.use.value)}"
        if summary is not None:
            copy += by_callee(source.op)
        shared = [
            one
            for one in memory.aliasing.objects(source)
            if one in memory.aliasing.targets(target).objects
        ]
        message = f"{copy} {'overlaps' if certain else 'may overlap'} itself{detail}"
        related = provenance(memory, shared, source.use, target.use)
        fix = _use_memmove(body, source.op) if summary is None else None
        yield from report(memory, "overlapping-copy", certain, source.op, message, related, fix)


def _overlap(memory: Memory, source: Access, target: Access) -> tuple[bool, str] | None:
    aliasing, extent = memory.aliasing, source.extent
    if extent is None or target.extent is None or not (source.exact and target.exact):
        return None
    distance = aliasing.distance(source, target)
    if distance is None:
        return (False, "") if _overlaps_for_some(memory, source, target) else None
    if distance.terms or not aliasing.objects(source):
        return None
    apart = abs(distance.constant)
    if apart == 0:
        one, other = (memory.values.views.buffer(access.use.value) for access in (source, target))
        if not (one and other) or source.op.model.calls:
            return None
        pairs = zip(one.sizes, one.strides, other.strides, strict=False)
        differs = any(
            size != 1 and a is not None and b is not None and a != b for size, a, b in pairs
        )
        return (True, ": they start at the same byte, with different strides") if differs else None
    if aliasing.overlap(source, target):
        size = (
            ""
            if extent.repeats or extent.size.terms
            else f"it moves {spell_bytes(extent.size.constant)}, and "
        )
        return source.certain, f": {size}they start {spell_bytes(apart)} apart"
    if extent.size.terms and memory.values.inductions.values(extent.size).high > apart:
        return False, f": it does if it moves more than {spell_bytes(apart)}"
    return None


def _overlaps_for_some(memory: Memory, source: Access, target: Access) -> bool:
    """Two pointers that both have a choice, as swapped buffers do, may never make the same one."""
    aliasing = memory.aliasing
    for fixed, other in ((source, target), (target, source)):
        base = fixed.address.base
        if not isinstance(base, Value) or base not in aliasing.targets(other).objects:
            continue
        start, ends = aliasing.offsets(fixed, base).single, aliasing.offsets(other, base).members
        if start is not None and fixed.extent and other.extent and not fixed.extent.size.terms:
            distances = [end - start for end in ends or () if end != start]
            budget = memory.values.budget
            return Answer.YES in (
                meet(fixed.extent, other.extent, exactly(one), budget) for one in distances
            )
    return False


def _use_memmove(body: Body, op: Operation) -> Fix | None:
    callee, context = calls.callee(op), body.context
    old = callee or op.name
    new = old.replace("memcpy", "memmove")
    model = calls.function_model(new, context.models) if callee else context.models.op(new)
    if new == old or model is None or not model.known or "inline" in new:
        return None
    nodes = (node for node in op.form.nodes if op.statement.text_of(node).strip('"') == old)
    if (node := next(nodes, None)) is None:
        return None
    edits = [Edit(op.statement.span_of(node), op.statement.text_of(node).replace(old, new))]
    if callee and context.symbol(new, op) is None:
        function, signature = body.graph.function, op.signature
        if function is None or signature is None:
            return None
        parameters = ", ".join(one or "" for one in signature.parameters)
        result = "".join(one or "" for one in signature.results)
        text = f"declare {result or 'void'} {new}({parameters})"
        if body.graph.language is Language.MLIR:
            private = "" if function.name.startswith("llvm.") else "private "
            text = f"{function.name} {private}{new}({parameters})"
            text += f" -> {result}" if result else ""
        edits.append(body.analysis(rewriter_of).insert_after_function(function, text))
    return Fix("Use `memmove`, which allows the overlap", tuple(edits))


RULE = Rule(
    name="overlapping-copy",
    severity="warning",
    summary="The source and the target of a memcpy or a memref.copy partly overlap",
    explanation="""\
Such a copy may read bytes that it has already overwritten. Copying a range to itself is legal, and
strided views that interleave do not overlap. It is information if the overlap depends on a length
that is not known, or on which object a pointer points into. The fix turns a `memcpy` into a
`memmove`.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @shift(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %next, i64 16, i1 false)
  ret void
}
""",
            good="""\
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @shift(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %next, i64 16, i1 false)
  ret void
}
""",
        ),
        Example(
            Language.MLIR,
            bad="""\
func.func @shift(%m: memref<8xf32>) {
  %low = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  memref.copy %low, %high : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 2>>
  return
}
""",
            good="""\
func.func @shift(%m: memref<8xf32>) {
  %low = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %high = memref.subview %m[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.copy %low, %high : memref<4xf32, strided<[1]>> to memref<4xf32, strided<[1], offset: 4>>
  return
}
""",
        ),
    ),
    check=_check,
)
