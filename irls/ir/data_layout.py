"""The data layout, and the sizes, alignments and member offsets that it gives types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

from irls.ir import types
from irls.ir.attributes import UNIT, Pair, Typed
from irls.ir.graph import Operation
from irls.ir.llvm.terms import definition
from irls.ir.terms import MAX_DEPTH, Aliases, Term
from irls.ir.triples import implied_specification
from irls.ir.types import INDEX, Opaque, Type, as_type
from irls.text.memos import memo

_TYPES_KEPT = 8192
_INDEX_WIDTH = 64
_SPECIFICATION = re.compile(
    r"(?P<kind>[ifva]|p)[a-z]*(?P<number>\d{0,9})(?:\((?P<name>\w+)\))?(?P<values>(?::\d{1,9})+)"
)
_DEFAULT_SPACE = re.compile(r"(?:^|-)([AGP])(\d{1,9})")


class TypeLayout(NamedTuple):
    size: int
    """The distance between two in an array."""
    bits: int
    alignment: int
    element: TypeLayout | None = None
    members: tuple[tuple[int, TypeLayout], ...] | None = None
    """Of a struct, each with its offset."""

    @property
    def stored(self) -> int:
        """The bytes that a load or a store touches."""
        return -(-self.bits // 8)


class PointerLayout(NamedTuple):
    bits: int
    alignment: int
    index_bits: int


class DataLayout(Term):
    specification: str
    """In LLVM's notation. It is empty if the file states none."""
    index_width: int
    """The bits of MLIR's `index`."""

    @cached_property
    def _entries(self) -> dict[str, dict[int, list[int]]]:
        entries: dict[str, dict[int, list[int]]] = {"f": {}, "v": {}, "a": {}, "p": {0: [64, 64]}}
        entries["i"] = {1: [8], 8: [8], 16: [16], 32: [32], 64: [32]}
        for found in filter(None, map(_SPECIFICATION.fullmatch, self.specification.split("-"))):
            numbers = [int(part) for part in found["values"][1:].split(":")]
            if found["kind"] != "p" or (len(numbers) > 1 and numbers[0]):
                entries[found["kind"]][int(found["number"] or 0)] = numbers
        return entries

    @cached_property
    def _named_spaces(self) -> dict[str, int]:
        stated = filter(None, map(_SPECIFICATION.fullmatch, self.specification.split("-")))
        named = {one["name"]: int(one["number"] or 0) for one in stated if one["name"]}
        return named | {name: int(one) for name, one in _DEFAULT_SPACE.findall(self.specification)}

    def pointer(self, space: int | str) -> PointerLayout:
        if isinstance(space, str):
            space = self._named_spaces.get(space, 0)
        bits, alignment, *more = self._entries["p"].get(space) or self._entries["p"][0]
        return PointerLayout(bits, max(1, alignment // 8), min(sum(more[1:2]) or bits, 128))

    def alignment(self, kind: str, bits: int) -> int:
        """Of an integer (`i`), a float (`f`), a vector (`v`) or, with no bits, a struct (`a`)."""
        stated = self._entries[kind]
        if kind == "i":
            bits = min((width for width in stated if width >= bits), default=max(stated))
        if bits in stated:
            return max(1, stated[bits][0] // 8)
        return 1 << max(-(-bits // 8) - 1, 0).bit_length()


UNSTATED = DataLayout("", _INDEX_WIDTH)
NATURAL = DataLayout("i64:64-i128:128", _INDEX_WIDTH)
"""That of common 64-bit targets. LLVM's own default packs structs tighter than most of them do."""


def llvm_layout(specification: str, triple: str) -> DataLayout:
    """Of an LLVM module. Either may be empty."""
    return DataLayout(specification or implied_specification(triple), _INDEX_WIDTH)


def mlir_layout(modules: Sequence[Operation], aliases: Aliases) -> DataLayout:
    """Inside nested modules, the outermost first. Each refines the layout of those around it."""
    layout = NATURAL
    for module in modules:
        stated, triple = (
            (module.attribute(name, aliases) or UNIT).word or ""
            for name in ("llvm.data_layout", "llvm.target_triple")
        )
        if implied := implied_specification(triple):
            layout = DataLayout(implied, layout.index_width)
        if entries := module.attribute("dlti.dl_spec", aliases):
            layout = _refined(layout, entries)
        if stated:
            layout = DataLayout(stated, layout.index_width)
    return layout


@memo(32)
def _refined(layout: DataLayout, entries: Term) -> DataLayout:
    parts, index_width = [layout.specification], layout.index_width
    for key, value in _dlti_entries(entries):
        if key is INDEX and (value.integer or 0) > 0:
            index_width = value.integer or index_width
        match value:
            case Typed(Opaque("dense", (elements,))):
                numbers = [str(one.integer) for one in elements.listed]
                listed = ":".join(numbers * 4 if len(numbers) == 1 else numbers)
                if isinstance(key, types.Pointer):
                    parts.append(f"p{key.space}:{listed}")
                elif isinstance(key, types.Integer | types.Float):
                    parts.append(f"{'i' if key.is_integer else 'f'}{key.bits}:{listed}")
                elif isinstance(key, types.Struct):
                    parts.append(f"a:{listed}")
    return DataLayout("-".join(parts), index_width)


def _dlti_entries(entries: Term) -> Iterator[tuple[Term, Term]]:
    for entry in entries.parameters if isinstance(entries, Opaque) else ():
        match entry:
            case Pair(key, value) | Opaque(_, (key, value)):
                yield key, value


def _aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@memo(32)
def _layouts(_target: DataLayout) -> dict[Type, tuple[TypeLayout | None, dict[str, str | None]]]:
    """Of the types seen so far, each with what the `%names` in it stood for."""
    return {}


class Layout:
    """The data layout as one unit sees it."""

    def __init__(self, target: DataLayout, aliases: Aliases) -> None:
        self._target = target
        self._aliases = aliases
        self._known: dict[Type, TypeLayout | None] = {}
        self._read: list[dict[str, str | None]] = []

    def index_bits(self, pointer: Type) -> int:
        scalar = pointer.scalar
        return self._target.pointer(scalar.space if isinstance(scalar, types.Pointer) else 0)[2]

    def of(self, term: Term | None) -> TypeLayout | None:
        """None if it is no type, or if its size is not a known constant."""
        type_ = as_type(term)
        if type_ not in self._known:
            self._known[type_] = self._shared(type_)
        return self._known[type_]

    def of_attribute(self, op: Operation, name: str) -> TypeLayout | None:
        return self.of(op.attribute(name, self._aliases))

    def _shared(self, type_: Type) -> TypeLayout | None:
        """Functions share layouts, as long as the named types in them mean the same."""
        layouts, aliases = _layouts(self._target), self._aliases
        entry = layouts.get(type_)
        if entry is None or any(aliases(name) != text for name, text in entry[1].items()):
            if len(self._read) > MAX_DEPTH:
                return None
            if len(layouts) > _TYPES_KEPT:
                layouts.clear()
            self._read.append({})
            try:
                entry = self._compute(type_), self._read[-1]
            finally:
                self._read.pop()
            # A type may have no layout only because it lay too deep inside another.
            if entry[0] is not None:
                layouts[type_] = entry
        if self._read:
            self._read[-1].update(entry[1])
        return entry[0]

    def _compute(self, type_: Type) -> TypeLayout | None:
        match type_:
            case types.Pointer(space):
                bits, alignment, _ = self._target.pointer(space)
                return TypeLayout(_aligned(-(-bits // 8), alignment), bits, alignment)
            case types.Named(name):
                text = self._read[-1][name] = self._aliases(name)
                return self._shared(as_type(definition(type_, self._aliases))) if text else None
            case types.Integer(bits):
                return self._scalar("i", bits)
            case types.Float(_, bits):
                return self._scalar("f", bits)
            case types.Struct(_, members, packed) if members is not None:
                return self._struct(members, packed)
            case types.Array(length, element):
                return self._array(length, element)
            case types.Complex(element):
                return self._array(2, element)
            case types.Shaped("memref", shape) if shape is not None:
                # Its descriptor: two pointers, an offset, and each dimension's size and stride.
                indices = types.Array(1 + 2 * len(shape), INDEX)
                return self._struct((types.Pointer(0), types.Pointer(0), indices), False)
            case types.Shaped("vector", shape, (), element) if shape is not None:
                if None in shape or (one := self._shared(element)) is None:
                    return None
                if len(shape) > 1:
                    # It is lowered to an array of its rows, each of which is padded.
                    row = types.Shaped("vector", shape[-1:], (), element, ())
                    return self._array(prod(size or 0 for size in shape[:-1]), row)
                bits = prod(size or 0 for size in shape) * one.bits
                return self._scalar("v", bits, one._replace(size=one.stored))
        return self._scalar("i", self._target.index_width) if type_ is INDEX else None

    def _scalar(self, kind: str, bits: int, element: TypeLayout | None = None) -> TypeLayout:
        alignment = self._target.alignment(kind, bits)
        return TypeLayout(_aligned(-(-bits // 8), alignment), bits, alignment, element)

    def _array(self, length: int, element: Type) -> TypeLayout | None:
        one = self._shared(element)
        return one and TypeLayout(length * one.size, 8 * length * one.size, one.alignment, one)

    def _struct(self, members: tuple[Type, ...], packed: bool) -> TypeLayout | None:
        placed, size, alignment = [], 0, 1
        for member in map(self._shared, members):
            if member is None:
                return None
            if not packed:
                size, alignment = _aligned(size, member.alignment), max(alignment, member.alignment)
            placed.append((size, member))
            size += member.size
        bits = 8 * _aligned(size, alignment)
        if not packed:
            alignment = max(alignment, self._target.alignment("a", 0))
        return TypeLayout(_aligned(size, alignment), bits, alignment, None, tuple(placed))
