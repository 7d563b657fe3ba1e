"""The attributes and constants of both languages, and MLIR's affine maps and layouts."""

from __future__ import annotations

from functools import cached_property

from irls.ir.terms import Term


class Number(Term):
    """An integer, not wrapped to any width. `true` is 1."""

    value: int

    @property
    def integer(self) -> int:
        return self.value


class Real(Term):
    text: str


class String(Term):
    value: bytes

    @property
    def word(self) -> str:
        return self.value.decode(errors="surrogateescape")


class Symbol(Term):
    path: tuple[str, ...]
    """The canonical names in `@a::@b`."""


class Typed(Term):
    """`4 : index` or `i32 4`. MLIR also writes some named parameters so, as in `offset: 4`."""

    value: Term
    type: Term

    @property
    def integer(self) -> int | None:
        return self.value.integer


class Pair(Term):
    key: Term
    value: Term


class List(Term):
    members: tuple[Term, ...]
    bracket: str
    """The one that opens it, if any."""

    @property
    def listed(self) -> tuple[Term, ...]:
        return self.members


UNIT = List((), "")
"""The value of an attribute that is only named."""


class Dictionary(Term):
    entries: tuple[tuple[str, Term], ...]

    @classmethod
    def of(cls, entries: dict[str, Term]) -> Dictionary:
        return cls(tuple(sorted(entries.items())))

    @cached_property
    def by_name(self) -> dict[str, Term]:
        return dict(self.entries)

    def get(self, key: str) -> Term | None:
        return self.by_name.get(key)


EMPTY = Dictionary(())


class Applied(Term):
    """A term with a list after it: `memory(read)`, or an affine map with its operands."""

    head: Term
    arguments: List


class Strided(Term):
    """A memref's layout, in elements. None is dynamic."""

    strides: tuple[int | None, ...]
    offset: int | None


class Variable(Term):
    """In an affine map, a dimension or, after those, a symbol. Elsewhere, an operand that is
    written inside the attribute. Both count from 0."""

    number: int


class Binary(Term):
    operator: str
    """`+`, `-`, `*`, `mod`, `floordiv` or `ceildiv`, or in an integer set a comparison."""
    left: Term
    right: Term


class AffineSet(Term):
    dimensions: int
    symbols: int
    constraints: tuple[Term, ...]


class AffineMap(Term):
    dimensions: int
    symbols: int
    results: tuple[Term, ...]

    @property
    def is_identity(self) -> bool:
        return not self.symbols and self.results == tuple(map(Variable, range(self.dimensions)))
