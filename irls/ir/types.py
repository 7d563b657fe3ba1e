"""The types of both languages. `ptr` and `!llvm.ptr` are one, and so are `float` and `f32`."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Literal

from irls.ir.attributes import AffineMap, Pair
from irls.ir.terms import Term


class Type(Term):
    @cached_property
    def is_plain(self) -> bool:
        """Numbers, and arrays, vectors and tensors of them: what certainly holds no address."""
        if isinstance(self, Array | Complex) or (isinstance(self, Shaped) and not self.is_pointer):
            return self.element.is_plain
        if isinstance(self, Opaque) and self.name in _VALUES_OF_DIALECTS:
            return True
        return self.is_integer or isinstance(self, Float) or self.word in _WITHOUT_ADDRESS

    @cached_property
    def is_pointer(self) -> bool:
        """A pointer or a buffer, by its type alone. Models make pointers of other values too."""
        if isinstance(self, Opaque):
            return self.name[:1] == "!" and self.name.split(".")[1:2] in (["ptr"], ["pointer"])
        return isinstance(self, Pointer) or (isinstance(self, Shaped) and self.kind == "memref")

    @property
    def is_handle(self) -> bool:
        """A dialect's type that stands for one address, whatever else it holds."""
        return isinstance(self, Opaque) and self.name in _HANDLES_OF_DIALECTS

    @cached_property
    def is_integer(self) -> bool:
        return isinstance(self, Integer) or self is INDEX

    @cached_property
    def is_tensor(self) -> bool:
        return isinstance(self, Shaped) and self.kind == "tensor"

    @cached_property
    def dimensions(self) -> tuple[int | None, ...] | None:
        """Of a ranked tensor, memref or vector. One that is dynamic or scalable is None."""
        if not isinstance(self, Shaped) or self.shape is None:
            return None
        return tuple(None if i in self.scalable else size for i, size in enumerate(self.shape))

    @property
    def scalar(self) -> Type:
        """The element of a tensor, a memref or a vector. Any other type is its own."""
        return self.element if isinstance(self, Shaped) else self


_WITHOUT_ADDRESS = ("metadata", "label", "token")
_HANDLES_OF_DIALECTS = frozenset(
    f"!fir.{name}" for name in ("ref", "heap", "ptr", "llvm_ptr", "box", "class")
)
_VALUES_OF_DIALECTS = frozenset(
    (
        *(f"!torch.{name}" for name in ("vtensor", "int", "float", "bool", "none", "str")),
        *(f"!fir.{name}" for name in ("logical", "char", "shape", "shapeshift", "shift", "slice")),
    )
)


class Keyword(Type):
    """A bare word: a type such as `index` or `void`, or an attribute such as `parallel`."""

    name: str

    @property
    def word(self) -> str:
        return self.name


class Integer(Type):
    bits: int
    sign: Literal["", "s", "u"]


class Float(Type):
    name: str
    """As MLIR spells it."""
    bits: int


class Complex(Type):
    element: Type


class Pointer(Type):
    """As in LLVM since 15, what a typed pointer points to is no part of its type."""

    space: int | str
    """Its number, or a name that the data layout gives one."""


class Shaped(Type):
    kind: Literal["tensor", "memref", "vector"]
    shape: tuple[int | None, ...] | None
    """None if it is unranked, and a member is None if it is dynamic."""
    scalable: tuple[int, ...]
    """The numbers of the dimensions that are multiplied by `vscale`."""
    element: Type
    extras: tuple[Term, ...]
    """A memref's layout and memory space, or a tensor's encoding."""

    @classmethod
    def normalized(cls, *fields: Any) -> tuple[Any, ...]:
        *rest, extras = fields
        if rest[0] == "memref":
            stated = (one for one in extras if one.integer != 0)
            extras = tuple(
                one for one in stated if not (isinstance(one, AffineMap) and one.is_identity)
            )
        return *rest, extras


class Array(Type):
    length: int
    element: Type


class Struct(Type):
    name: str | None
    members: tuple[Type, ...] | None
    """None if it is opaque."""
    packed: bool


class Named(Type):
    """LLVM IR's `%name`. Two structs with the same members but other names are other types."""

    name: str


class Function(Type):
    inputs: tuple[Term, ...]
    """A variadic function's end with the keyword `...`."""
    results: tuple[Term, ...]


class Alias(Type):
    """An MLIR `!name` or `#name` that has not been resolved, or that nothing defines."""

    name: str
    has_alias = True


class Opaque(Type):
    """Another dialect's type or attribute, or text that cannot be read. It compares by tokens."""

    name: str
    parameters: tuple[Term, ...]

    @property
    def word(self) -> str | None:
        return (
            self.parameters[0].word if self.name[:1] == "#" and len(self.parameters) == 1 else None
        )

    def get(self, key: str) -> Term | None:
        pairs = (one for one in self.parameters if isinstance(one, Pair))
        return next((pair.value for pair in pairs if pair.key.word == key), None)


UNKNOWN = Opaque("", ())
"""The type of a value when neither the text nor a model tells it."""
INDEX, VOID, BOOL = Keyword("index"), Keyword("void"), Integer(1, "")


def as_type(term: Term | None) -> Type:
    return term if isinstance(term, Type) else UNKNOWN
