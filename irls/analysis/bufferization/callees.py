"""What a call may assume of the function that it calls."""

from __future__ import annotations

from irls.analysis.body import Body, Context, Summarizer
from irls.dialects.calls import callee
from irls.dialects.tensors.functions import Boundary, declared_boundary
from irls.ir.graph import Operation


def _summarize(body: Body) -> Boundary:
    # A summary rests on the analyses, which rest on summaries.
    from irls.analysis.bufferization.summary import summarize

    return summarize(body)


_SUMMARY = Summarizer(_summarize, seed=Boundary(analysed=False), nameless=True)


def boundary_of(call: Operation, context: Context) -> Boundary | None:
    """None if the callee is missing or damaged."""
    name = callee(call)
    symbol = context.symbol(name, call) if name else None
    if name is None or symbol is None:
        return None
    return (
        context.summary(_SUMMARY, name, call) if symbol.has_body else declared_boundary(symbol.op)
    )
