"""noalias-violation for tensors: two that each claim to be the only one made of some memory."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.dialects.tensors.tables import restricted_buffer
from irls.ir.graph import Use
from irls.rules.rule import Example, Finding, Related
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint


def restrict_violations(body: Body) -> Iterator[Finding]:
    if not body.analysis(has_tensors):
        return
    modelled = (op for op in body.graph.operations if op.model.tensors)
    claims = list(filter(None, map(restricted_buffer, modelled)))
    if len(claims) < 2:
        return
    from irls.analysis.cfg.graph import Cfg
    from irls.analysis.memory.summaries import memory_of

    aliasing, cfg = memory_of(body).aliasing, body.analysis(Cfg)
    by_object: dict[object, list[Use]] = {}
    for claim in claims:
        checkpoint()
        base = aliasing.origins.address(claim.value).base
        earlier = by_object.setdefault(aliasing.origins.root(base) or base, [])
        for other in body.budget.some(earlier):
            overlap = other.value is claim.value or aliasing.buffers_overlap(other, claim)
            if overlap and cfg.precedes(other.op, claim.op):
                yield _finding(other, claim)
                break
        earlier.append(claim)


def _finding(first: Use, second: Use) -> Finding:
    message = f"a second `restrict` tensor is made of `{second.value.name}`"
    related = [Related(first.op.span, f"the first is made of `{first.value.name}` here")]
    if first.value is not second.value:
        overlap = f"overlaps `{first.value.name}`"
        message += f", which {overlap}"
        related.append(Related(second.value.span, f"`{second.value.name}` {overlap}"))
    return Finding("noalias-violation", "warning", message, second.op.span, tuple(related))


RESTRICT_EXAMPLE = Example(
    Language.MLIR,
    bad="""\
func.func @twice(%m: memref<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %a = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  %b = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}
""",
    good="""\
func.func @twice(%m: memref<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %a = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %a, %a : tensor<8xf32>, tensor<8xf32>
}
""",
)
