"""hidden-copy: a write that bufferization must do on a copy."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    if not body.analysis(has_tensors):
        return
    from irls.analysis.bufferization.copies import certain_copies
    from irls.analysis.bufferization.obstacles import notes, reason

    for copy in certain_copies(body):
        write = copy.obstacle.write
        related = [Related(*note) for note in notes(copy.obstacle, body.context)]
        if copy.use is not write:
            related.append(Related(copy.use.op.span, f"`{copy.copied.name}` is copied here"))
        message = f"this write forces {copy}: {reason(copy.obstacle)}"
        yield Finding("hidden-copy", "information", message, write.op.span, tuple(related))


RULE = Rule(
    name="hidden-copy",
    severity="information",
    summary="A write to a tensor makes One-Shot Bufferize copy it first",
    explanation="""\
The write cannot reuse its operand's buffer, because the old contents are read later, the buffer is
not writable, or the threads of a parallel loop share it. The finding gives the size of the copy and
says if it is in a loop. Often the read can move above the write, or use the write's result.

An operand that gets a new buffer without a copy is not reported, and nor is a copy that is due to
an operation which irls has no bufferization model for. The rule is silent in IR that
One-Shot Bufferize never sees: Triton's, IREE's host code, and functions of an unknown dialect.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @swap(%t: tensor<64xf32>, %i: index, %new: f32) -> (tensor<64xf32>, f32) {
  %updated = tensor.insert %new into %t[%i] : tensor<64xf32>
  %old = tensor.extract %t[%i] : tensor<64xf32>
  return %updated, %old : tensor<64xf32>, f32
}
""",
            good="""\
func.func @swap(%t: tensor<64xf32>, %i: index, %new: f32) -> (tensor<64xf32>, f32) {
  %old = tensor.extract %t[%i] : tensor<64xf32>
  %updated = tensor.insert %new into %t[%i] : tensor<64xf32>
  return %updated, %old : tensor<64xf32>, f32
}
""",
        ),
    ),
    check=_check,
)
