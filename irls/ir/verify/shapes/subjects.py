"""Something that has a type, and what that type measures."""

from __future__ import annotations

from dataclasses import dataclass, replace

from irls.ir.attributes import AffineMap, Strided
from irls.ir.graph import Use, Value
from irls.ir.layouts import may_be_a_layout, row_major
from irls.ir.mlir.terms import shaped_spelling
from irls.ir.terms import Term
from irls.ir.types import INDEX, Complex, Float, Integer, Shaped, Type
from irls.ir.verify.mlir.wording import quoted
from irls.ir.verify.shapes.sizes import Sizes, UndecidedError, product
from irls.syntax.statement import Fragment

_HIGHEST_RANK = 64
_SHAPED = ("tensor", "memref", "vector")
_SCALAR_KINDS: dict[type, str] = {Integer: "integer", Float: "float", Complex: "complex"}


@dataclass(frozen=True, slots=True)
class Subject:
    """Each measure raises `UndecidedError` if the type does not tell it."""

    type: Type
    spelling: str
    label: str
    """As a message names it, such as "the result"."""
    place: Use | Value | str | None
    """A string is the name of an attribute, and None is a result without a name."""
    written: Fragment | None = None
    """Where the operation spells the type of a result."""

    @property
    def quoted(self) -> str:
        return quoted(self.spelling)

    @property
    def kind(self) -> str:
        if isinstance(self.type, Shaped):
            return self.type.kind
        found = "index" if self.type is INDEX else _SCALAR_KINDS.get(type(self.type))
        if found is None:
            raise UndecidedError
        return found

    @property
    def is_unranked(self) -> bool:
        return isinstance(self.type, Shaped) and self.type.shape is None

    @property
    def shape(self) -> Sizes:
        """A scalar has no dimensions. A scalable one counts as its smallest size."""
        if self.kind not in _SHAPED or not isinstance(self.type, Shaped):
            return ()
        if self.type.shape is None or len(self.type.shape) > _HIGHEST_RANK:
            raise UndecidedError
        return self.type.shape

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def scalable(self) -> Sizes:
        """1 for each dimension that is, and 0 for the others."""
        numbers = self.type.scalable if isinstance(self.type, Shaped) else ()
        return tuple(int(number in numbers) for number in range(self.rank))

    @property
    def element(self) -> Subject:
        """A scalar is its own. Another dialect's type may have elements that irls cannot see."""
        if self.kind not in _SHAPED or not isinstance(self.type, Shaped):
            return self
        spelled = shaped_spelling(self.spelling)
        return replace(self, type=self.type.element, spelling=spelled.element if spelled else "?")

    @property
    def bits(self) -> int:
        """Of an element."""
        element = self.type.scalar
        if not isinstance(element, Integer | Float) or self.element.spelling == "tf32":
            raise UndecidedError
        return element.bits

    @property
    def layout(self) -> Strided | AffineMap | None:
        """None if a memref's elements follow one another from its start."""
        first = next(iter(self._extras), None)
        if isinstance(first, Strided | AffineMap):
            return first
        if len(self._extras) > 1 or (first and may_be_a_layout(first)):
            raise UndecidedError
        return None

    @property
    def strides(self) -> Sizes:
        return self._strided.strides

    @property
    def offset(self) -> int | None:
        return self._strided.offset

    @property
    def symbols(self) -> int:
        """How many operands its layout takes."""
        layout = self.layout
        if isinstance(layout, Strided):
            return (*layout.strides, layout.offset).count(None)
        return layout.symbols if layout else 0

    @property
    def space(self) -> int | str:
        """A number, or a name such as `workgroup`."""
        rest = self._extras[self.layout is not None :]
        found = 0 if not rest else rest[0].word or rest[0].integer
        if found is None:
            raise UndecidedError
        return found

    @property
    def _extras(self) -> tuple[Term, ...]:
        if not isinstance(self.type, Shaped) or self.type.kind != "memref":
            raise UndecidedError
        return self.type.extras

    @property
    def _strided(self) -> Strided:
        layout = self.layout
        # Releases disagree on the strides of an empty buffer.
        if layout is None and product(size for size in self.shape if size is not None):
            return Strided(row_major(self.shape), 0)
        if not isinstance(layout, Strided) or len(layout.strides) != self.rank:
            raise UndecidedError
        return layout
