"""The names of one region while it is being built."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from irls.ir.graph import Block, Operation, Region, Use, Value
from irls.ir.mlir.forms import MlirForm
from irls.syntax.masking import NUMBER, VALUE
from irls.syntax.statement import Statement


class Scope:
    __slots__ = (
        "block",
        "branches",
        "dialect",
        "hidden",
        "in_table",
        "labels",
        "later",
        "outer",
        "pending",
        "region",
        "remaining",
        "shadowed",
        "statements",
    )

    def __init__(self, region: Region, statements: list[Statement], outer: Scope | None) -> None:
        self.region = region
        self.statements = statements
        self.remaining: Iterator[Statement] = iter(statements)
        self.outer = outer
        self.block: Block | None = None
        self.labels: dict[str, Block] = {}
        self.branches: list[tuple[Operation, MlirForm]] = []
        self.shadowed: list[tuple[str, Value | None]] = []
        """Each name defined here, with what it meant before."""
        self.hidden: dict[str, Value] | None = None
        """The names around an isolated region."""
        self.pending: list[Use] = []
        """Uses that came before any definition."""
        self.later: frozenset[str] | None = None
        owner = region.op.model if region.op else None
        inherited = outer.dialect if outer else None
        self.dialect: str | None = inherited
        if owner is not None and (owner.default_dialect or not owner.known):
            self.dialect = owner.default_dialect or owner.name.partition(".")[0]
        self.in_table = owner is None or owner.symbol_table

    def defines_later(self, name: str) -> bool:
        """Whether a statement of this region, or of one around it, names such a result."""
        scope: Scope | None = self
        while scope is not None:
            if scope.later is None:
                scope.later = frozenset(chain.from_iterable(map(result_slots, scope.statements)))
            if name in scope.later:
                return True
            scope = scope.outer if scope.hidden is None else None
        return False


def result_slots(statement: Statement) -> list[str]:
    """The names and counts before a statement's `=`, read off its shape alone."""
    if statement.shape[0] != VALUE:
        return []
    head = statement.shape.partition("=")[0]
    return statement.slots[: head.count(VALUE) + head.count(NUMBER)]
