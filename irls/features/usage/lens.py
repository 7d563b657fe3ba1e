"""Which functions get a lens with their memory's totals, and where."""

from __future__ import annotations

import logging

from irls.analysis.body import Body
from irls.analysis.usage.presence import uses_memory
from irls.text.span import Span
from irls.workspace.snapshot import View

_log = logging.getLogger(__name__)


def _place(body: Body) -> Span | None:
    function = body.graph.function
    return function.symbol_span if function is not None and uses_memory(body) else None


def lens_span(view: View) -> Span | None:
    """In the document. A failure costs only this lens."""
    try:
        span = view.cached(_place)
    except Exception:
        _log.exception("the memory lens of %s failed", view.unit.name)
        return None
    return None if span is None else view.absolute(span)
