"""noalias-violation for tensors: two that each claim to be the only one made of a buffer."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.dominance import Dominance
from irls.ir.graph import Use, Value
from irls.rules.rule import Finding, Related
from irls.semantics.body import Body
from irls.semantics.tensors.tables import restricted_buffer

_EARLIER_CLAIMS_TRIED = 32


def findings(body: Body) -> Iterator[Finding]:
    dominance = Dominance()
    claims: dict[Value, list[Use]] = {}
    for op in body.graph.operations:
        claim = restricted_buffer(op) if op.model.tensors else None
        if claim is None:
            continue
        earlier = claims.setdefault(claim.value, [])
        for other in earlier[-_EARLIER_CLAIMS_TRIED:]:
            if dominance.precedes(other.op, op):
                message = f"a second `restrict` tensor is made of the buffer `{claim.value.name}`"
                related = (Related(other.op.span, "the first is made here"),)
                yield Finding("noalias-violation", "warning", message, op.span, related)
                break
        earlier.append(claim)
