"""LLVM IR's metadata. Nodes may form cycles, so they name each other and are read one by one."""

from __future__ import annotations

from irls.ir.terms import Term


class Reference(Term):
    """`!12`."""

    name: str


class Node(Term):
    kind: str
    """Such as `!DILocation`, or empty for a tuple."""
    operands: tuple[Term, ...]

    @property
    def listed(self) -> tuple[Term, ...]:
        return self.operands
