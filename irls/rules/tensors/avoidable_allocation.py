"""avoidable-allocation: an empty tensor whose result could be built in its destination."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.dialects.tensors.pipelines import may_be_bufferized
from irls.ir.graph import Value
from irls.rules.fixing import rewriter_of
from irls.rules.rule import Example, Finding, Fix, Related, Rule
from irls.syntax.language import Language
from irls.text.span import Edit

if TYPE_CHECKING:
    from irls.analysis.bufferization.empties import Avoidable


def _check(body: Body) -> Iterator[Finding]:
    if not body.analysis(has_tensors) or not may_be_bufferized(body.graph):
        return
    from irls.analysis.bufferization.empties import avoidable_allocations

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
    lists = ([one.name if isinstance(one, Value) else str(one) for one in extent] for extent in box)
    part = " ".join(f"[{', '.join(members)}]" for members in lists)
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


RULE = Rule(
    name="avoidable-allocation",
    severity="hint",
    summary="A `tensor.empty` is filled and then inserted, but could be a slice of the destination",
    explanation="""\
The source of an insertion leads back to a `tensor.empty` through whole buffers of one type, and the
destination, offsets and sizes are defined before that tensor is used. The fix takes a slice of the
destination instead, as `mlir-opt --eliminate-empty-tensors` does.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @set(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %part = tensor.empty() : tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %full into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
""",
            good="""\
func.func @set(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %part = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %full into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
""",
        ),
    ),
    check=_check,
)
