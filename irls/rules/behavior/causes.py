"""The place that tells where poison or undef comes from."""

from __future__ import annotations

from irls.analysis.memory.undefined import Cause
from irls.ir.graph import Operation
from irls.rules.rule import Related


def cause_story(cause: Cause, user: Operation) -> list[Related]:
    if cause.op is user:
        return []
    why = f": {cause.reason}" if cause.reason else ""
    return [Related(cause.op.span, f"the {cause.kind} comes from here{why}")]
