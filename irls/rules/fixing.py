"""What a rule's fix is given: the unit's rewriter or, to span functions, a view of the document."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Protocol

from irls.analysis.body import Body
from irls.ir.graph import Operation
from irls.ir.rewriter import Rewriter
from irls.text.span import Position, Span


def rewriter_of(body: Body) -> Rewriter:
    """For `Body.analysis`, so that a unit's fixes share their fresh names."""
    return Rewriter(body.graph)


class Site(Hashable, Protocol):
    """A unit in its document."""

    def body(self) -> Body: ...

    def absolute(self, span: Span) -> Span: ...

    def is_silenced(self, rule: str, at: Position) -> bool: ...

    def has_errors(self) -> bool:
        """Whether a fix that nobody chose has to leave the unit as it is."""

    def function(self, name: str) -> Site: ...

    def callers(self) -> Sequence[Site]: ...

    def skeleton(self) -> Site: ...

    def functions(self) -> Iterable[tuple[Site, Operation | None]]:
        """Those of its section, each with the operation of the skeleton that holds it."""
