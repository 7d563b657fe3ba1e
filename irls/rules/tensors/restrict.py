"""noalias-violation for tensors: two that each claim to be the only one made of some memory."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_of
from irls.dialects.tensors.tables import restricted_buffer
from irls.ir.graph import Use
from irls.ir.verify.dominance import Dominance
from irls.rules.rule import Finding, Related
from irls.text.cancellation import checkpoint

_EARLIER_CLAIMS_TRIED = 32


def findings(body: Body) -> Iterator[Finding]:
    modelled = (op for op in body.graph.operations if op.model.tensors)
    claims = list(filter(None, map(restricted_buffer, modelled)))
    if len(claims) < 2:
        return
    aliasing, dominance = memory_of(body).aliasing, Dominance()
    by_object: dict[object, list[Use]] = {}
    for claim in claims:
        checkpoint()
        base = aliasing.origins.address(claim.value).base
        earlier = by_object.setdefault(aliasing.origins.root(base) or base, [])
        for other in earlier[-_EARLIER_CLAIMS_TRIED:]:
            overlap = other.value is claim.value or aliasing.buffers_overlap(other, claim)
            if overlap and dominance.precedes(other.op, claim.op):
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
