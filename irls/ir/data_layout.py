"""The data layout, and the sizes, alignments and member offsets that it gives types."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import NamedTuple

from irls.ir import types
from irls.ir.attributes import Pair, Typed
from irls.ir.graph import Operation
from irls.ir.llvm.terms import definition
from irls.ir.terms import MAX_DEPTH, Aliases, Term
from irls.ir.types import INDEX, Opaque, Type, as_type
from irls.text.memos import memo

_TYPES_KEPT = 8192
_SPECIFICATION = re.compile(r"([ifvpa])(\d{0,9})((?::\d{1,9})+)")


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

    @cached_property
    def _entries(self) -> dict[str, dict[int, list[int]]]:
        entries: dict[str, dict[int, list[int]]] = {"f": {}, "v": {}, "a": {}, "p": {0: [64, 64]}}
        entries["i"] = {1: [8], 8: [8], 16: [16], 32: [32], 64: [32]}
        for found in filter(None, map(_SPECIFICATION.fullmatch, self.specification.split("-"))):
            numbers = [int(part) for part in found[3][1:].split(":")]
            if found[1] != "p" or (len(numbers) > 1 and numbers[0]):
                entries[found[1]][int(found[2] or 0)] = numbers
        return entries

    def pointer(self, space: int) -> PointerLayout:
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


UNSTATED = DataLayout("")
NATURAL = DataLayout("i64:64-i128:128")
"""That of common 64-bit targets. LLVM's own default packs structs tighter than most of them do."""


def module_layout(module: Operation, aliases: Aliases) -> DataLayout | None:
    """What an MLIR module's own attributes state."""
    stated = module.attribute("llvm.data_layout", aliases)
    if stated is not None and stated.word:
        return DataLayout(stated.word)
    entries = module.attribute("dlti.dl_spec", aliases)
    return None if entries is None else _dlti_layout(entries)


@memo(32)
def _dlti_layout(entries: Term) -> DataLayout:
    return DataLayout("-".join([NATURAL.specification, *_dlti_entries(entries)]))


def _dlti_entries(entries: Term) -> Iterator[str]:
    for entry in entries.parameters if isinstance(entries, Opaque) else ():
        match entry:
            case Pair(key, Typed(Opaque("dense", (value,)))) | Opaque(
                _, (key, Typed(Opaque("dense", (value,))))
            ):
                numbers = [str(one.integer) for one in value.listed]
                listed = ":".join(numbers * 4 if len(numbers) == 1 else numbers)
                if isinstance(key, types.Pointer):
                    yield f"p{key.space}:{listed}"
                elif isinstance(key, types.Integer | types.Float):
                    yield f"{'i' if key.is_integer else 'f'}{key.bits}:{listed}"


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
                return self._array(3 + 2 * len(shape), INDEX)
            case types.Shaped("vector", shape, (), element) if shape is not None:
                if None in shape or (one := self._shared(element)) is None:
                    return None
                bits = prod(size or 0 for size in shape) * one.bits
                return self._scalar("v", bits, one._replace(size=one.stored))
        return self._scalar("i", 64) if type_ is INDEX else None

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
