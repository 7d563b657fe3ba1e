"""Sizes, alignments and member offsets of types, from the data layout."""

from __future__ import annotations

import re
from math import prod
from typing import NamedTuple

from irls.analysis.body import Context
from irls.analysis.pointers.buffers import Buffer, buffer_of
from irls.analysis.scalar.affine import expanded
from irls.ir.llvm import types as llvm
from irls.ir.mlir.types import shaped, split_commas
from irls.syntax.language import Language
from irls.syntax.names import canonical
from irls.text.memos import memo

_NESTING_LIMIT = 60
_TYPES_KEPT = 8192
_NATURAL = "i64:64-i128:128"

_FLOAT_BITS = {
    "half": 16,
    "bfloat": 16,
    "bf16": 16,
    "float": 32,
    "tf32": 32,
    "double": 64,
    "x86_fp80": 80,
    "fp128": 128,
    "ppc_fp128": 128,
}
_NUMBER = re.compile(r"[su]?(i)(\d{1,7})|(f)(\d{1,3})(?:E\w+)?")
_ADDRESS_SPACE = re.compile(r"addrspace\s*\(\s*(\d{1,9})|ptr<(?:.*,\s*)?(\d{1,9})>$")
_SPECIFICATION = re.compile(r"([ifvpa])(\d{0,9})((?::\d{1,9})+)")
_DLTI_ENTRY = re.compile(r"(?:\b([if])(\d+)|ptr(?:<(\d+)>)?)\s*[=,]\s*dense<\[?([\d, ]+)")
_MLIR_ARRAY = re.compile(r"(array|vec)\s*<\s*(\d{1,30})\s*x\s*(.*?)\s*>", re.S)
_MLIR_STRUCT = re.compile(
    r'struct\s*<\s*(?:"(?:[^"\\]|\\.)*"\s*,\s*)?(packed\s*)?\((.*)\)\s*>', re.S
)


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


def _aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


class _Target:
    """One data layout string, and the types laid out under it, with the aliases that each read."""

    def __init__(self, text: str) -> None:
        self.alignments = {"i": {1: 1, 8: 1, 16: 2, 32: 4, 64: 4}, "f": {}, "v": {}, "a": {}}
        self.pointers = {0: (64, 8, 64)}
        self.types: dict[str, tuple[TypeLayout | None, dict[str, str | None]]] = {}
        for found in filter(None, map(_SPECIFICATION.fullmatch, text.split("-"))):
            width, numbers = int(found[2] or 0), [int(part) for part in found[3][1:].split(":")]
            if found[1] != "p":
                self.alignments[found[1]][width] = max(1, numbers[0] // 8)
            elif len(numbers) > 1 and numbers[0]:
                index = numbers[3] if len(numbers) > 3 and numbers[3] else numbers[0]
                self.pointers[width] = (numbers[0], max(1, numbers[1] // 8), min(index, 128))

    def scalar(self, kind: str, bits: int, element: TypeLayout | None = None) -> TypeLayout:
        stored, stated = -(-bits // 8), self.alignments[kind]
        if kind == "i":
            alignment = stated[
                min((width for width in stated if width >= bits), default=max(stated))
            ]
        else:
            alignment = stated.get(bits) or 1 << max(stored - 1, 0).bit_length()
        return TypeLayout(_aligned(stored, alignment), bits, alignment, element)

    def pointer(self, type_: str) -> tuple[int, int, int]:
        """Its bits, its alignment, and the bits of an index."""
        spaces = _ADDRESS_SPACE.findall(llvm.opaque_pointer(type_) if type_[-1] == "*" else type_)
        return self.pointers.get(int("".join(spaces[-1])) if spaces else 0, self.pointers[0])


@memo(32)
def _target(text: str, language: Language) -> _Target:
    if language is Language.LLVM:
        return _Target(text)
    if stated := re.search(r'llvm\.data_layout\s*=\s*"([^"]+)"', text):
        return _Target(stated[1])
    parts = [_NATURAL]
    for kind, width, space, listed in _DLTI_ENTRY.findall(text):
        numbers = listed.replace(" ", "").split(",")
        parts.append(
            f"{kind or 'p'}{width or space}:" + ":".join(numbers * (4 // len(numbers) or 1))
        )
    return _Target("-".join(parts))


class Layout:
    """The data layout as one unit sees it."""

    def __init__(self, context: Context, language: Language, natural: bool = False) -> None:
        """With `natural`, a file that states no layout gets that of common 64-bit targets."""
        self._context = context
        text = context.data_layout()
        if language is Language.MLIR:
            text = expanded(text, context)
        self._target = _target(text or (_NATURAL if natural else ""), language)
        self._known: dict[str, TypeLayout | None] = {}
        self._read: list[dict[str, str | None]] = []

    def index_bits(self, pointer: str | None) -> int:
        return self._target.pointer(pointer or "ptr")[2]

    def buffer(self, type_: str | None) -> Buffer | None:
        if type_ is None or type_[0] != "m":
            return None
        return buffer_of(expanded(type_, self._context))

    def of(self, type_: str | None) -> TypeLayout | None:
        """None if the size is not a known constant."""
        if not type_:
            return None
        if type_ not in self._known:
            self._known[type_] = self._shared(type_)
        return self._known[type_]

    def _shared(self, type_: str) -> TypeLayout | None:
        """Functions share layouts, as long as the named types in them mean the same."""
        types, alias = self._target.types, self._context.alias
        entry = types.get(type_)
        if entry is None or (
            entry[1] and any(alias(name) != text for name, text in entry[1].items())
        ):
            if len(self._read) > _NESTING_LIMIT:
                return None
            if len(types) > _TYPES_KEPT:
                types.clear()
            self._read.append({})
            try:
                entry = types[type_] = self._compute(type_), self._read[-1]
            finally:
                self._read.pop()
        if self._read:
            self._read[-1].update(entry[1])
        return entry[0]

    def _compute(self, type_: str) -> TypeLayout | None:
        target = self._target
        type_ = type_.strip().removeprefix("!llvm.")
        if not type_:
            return None
        if llvm.is_pointer(type_):
            bits, alignment, _ = target.pointer(type_)
            return TypeLayout(_aligned(-(-bits // 8), alignment), bits, alignment)
        if type_[0] in "%!":
            name = canonical(type_) if type_[0] == "%" else type_
            text = self._read[-1][name] = self._context.alias(name)
            return self._shared(text) if text else None
        if number := _NUMBER.fullmatch(type_):
            return target.scalar(number[1] or number[3], int(number[2] or number[4]))
        if type_ in _FLOAT_BITS:
            return target.scalar("f", _FLOAT_BITS[type_])
        if type_ == "index":
            return target.scalar("i", 64)
        return self._aggregate(type_)

    def _aggregate(self, type_: str) -> TypeLayout | None:
        if isinstance(parts := llvm.aggregate(type_), llvm.Struct):
            return self._struct(parts.members, parts.packed)
        if parts is not None:
            return (
                None
                if parts.scalable
                else self._sequence(parts.length, parts.element, parts.vector)
            )
        if found := _MLIR_ARRAY.fullmatch(type_):
            return self._sequence(int(found[2]), found[3], found[1] == "vec")
        if found := _MLIR_STRUCT.fullmatch(type_):
            return self._struct(tuple(split_commas(found[2])), bool(found[1]))
        if type_.startswith("complex<"):
            return self._sequence(2, type_[len("complex<") : -1], vector=False)
        container = shaped(type_)
        if container is None or container.dimensions is None:
            return None
        if container.kind == "memref":
            # Its descriptor: two pointers, an offset, and a size and a stride for each dimension.
            return self._sequence(3 + 2 * len(container.dimensions), "index", vector=False)
        if container.kind == "vector" and None not in container.dimensions:
            return self._sequence(prod(filter(None, container.dimensions)), container.element, True)
        return None

    def _sequence(self, length: int, element_type: str, vector: bool) -> TypeLayout | None:
        element = self._shared(element_type)
        if element is None:
            return None
        if vector:
            packed = element._replace(size=element.stored)
            return self._target.scalar("v", length * element.bits, packed)
        size = length * element.size
        return TypeLayout(size, 8 * size, element.alignment, element)

    def _struct(self, types: tuple[str, ...], packed: bool) -> TypeLayout | None:
        members, size, alignment = [], 0, 1
        for member in map(self._shared, types):
            if member is None:
                return None
            if not packed:
                size, alignment = _aligned(size, member.alignment), max(alignment, member.alignment)
            members.append((size, member))
            size += member.size
        bits = 8 * _aligned(size, alignment)
        if not packed:
            alignment = max(alignment, self._target.alignments["a"].get(0, 1))
        return TypeLayout(_aligned(size, alignment), bits, alignment, None, tuple(members))
