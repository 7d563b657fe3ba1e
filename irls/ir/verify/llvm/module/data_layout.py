"""Judges the string of `target datalayout`."""

from __future__ import annotations

import re

from irls.ir.verify.llvm.instructions.written import quoted
from irls.ir.verify.llvm.reading import is_power_of_two
from irls.ir.verify.llvm.releases import ALWAYS, NEWEST, Release, since

_POINTER = re.compile(r"p[a-z]*([^:(]*)(?:\(\w+\))?")
_MANGLINGS = "elmoxwa"


class _WrongError(Exception):
    pass


def layout_fault(layout: str, release: Release) -> str | None:
    for specification in layout.split("-") if layout else ():
        try:
            _Specification(specification, release).check()
        except _WrongError as wrong:
            return f"in {quoted(specification)}, {wrong}" if specification else str(wrong)
    return None


class _Specification:
    def __init__(self, text: str, release: Release) -> None:
        self._text = text
        self._release = release
        self._head, *self._values = text.split(":")

    def _require(self, holds: object, message: str, releases: range = ALWAYS) -> None:
        if not holds and self._release.must_be(releases):
            raise _WrongError(message)

    def check(self) -> None:
        self._require(self._text, "a specification is missing beside a `-`")
        self._require(self._head and all(self._values), "a value is missing beside a `:`")
        kind, rest = self._head[0], self._head[1:]
        if self._head == "ni":
            self._require(self._values, "`ni` needs an address space")
            for space in self._values:
                self._require(
                    self._number(space, "an address space"), "address space 0 is integral"
                )
        elif kind == "n":
            for width in (rest, *self._values):
                self._size(width)
        elif kind == "p":
            self._pointer()
        elif kind in "ifva" and self._head != "ve":
            self._primitive(kind, rest)
        elif kind == "m":
            self._mangling(rest)
        elif kind in "PAG":
            self._number(rest, "an address space")
        elif kind == "S":
            self._alignment(rest, may_be_zero=True)
        elif kind == "F":
            self._require(rest[:1] in ("i", "n"), "expected `Fi` or `Fn`")
            self._alignment(rest[1:], may_be_zero=not self._release.must_be(since(20)))
        elif kind in "eE":
            self._require(self._text == kind, f"`{kind}` takes no value", since(20))
        elif kind != "s":
            may_be_new = kind.isalpha() and not self._release.is_known
            self._require(may_be_new, f"no specification starts with {quoted(self._head)}")

    def _number(self, text: str, what: str, bits: int = 24) -> int:
        found = quoted(text) if text else "nothing"
        self._require(text.isascii() and text.isdecimal(), f"expected {what}, not {found}")
        fits = len(text) < 20 and int(text) < 1 << bits
        self._require(fits, f"{what} must be below 2^{bits}, and {text[:20]} is not")
        return int(text)

    def _size(self, text: str) -> int:
        size = self._number(text, "a size in bits")
        self._require(size, "a size must be above 0")
        return size

    def _alignment(self, text: str, may_be_zero: bool = False) -> int:
        bits = self._number(text, "an alignment in bits", 16 if self._is_strict else 19)
        fits = bits % 8 == 0 and (is_power_of_two(bits) or (may_be_zero and not bits))
        self._require(fits, f"an alignment is 8 bits times a power of two, and {bits} is not")
        return bits

    @property
    def _is_strict(self) -> bool:
        return self._release.must_be(since(20))

    def _alignments(self, values: list[str], may_be_zero: bool = False) -> int:
        self._require(values, "an alignment must follow, after a `:`")
        required, *preferred = (self._alignment(one, may_be_zero) for one in values[:2])
        is_ordered = not preferred or max(preferred[0], 8) >= required
        self._require(is_ordered, "the preferred alignment is below the required one")
        return required

    def _primitive(self, kind: str, size: str) -> None:
        if kind == "a":
            self._require(not size.strip("0"), "`a` takes no size")
        elif size.strip("0") or self._is_strict:
            self._size(size)
        required = self._alignments(self._values, may_be_zero=kind == "a")
        self._require(len(self._values) <= 2, "there are at most two alignments", since(20))
        is_natural = self._head != "i8" or required == 8
        self._require(is_natural, "`i8` must be aligned to 8 bits", since(16))

    def _pointer(self) -> None:
        head = _POINTER.fullmatch(self._head)
        if head is None:
            raise _WrongError("expected an address space after `p`")
        if head[1]:
            self._number(head[1], "an address space")
        self._require(self._values, "a size must follow, after a `:`")
        size = self._size(self._values[0])
        self._alignments(self._values[1:])
        for index in self._values[3:4]:
            self._require(
                self._size(index) <= size, "the index is wider than the pointer", since(18)
            )
        is_short = len(self._values) <= 4
        self._require(is_short, "there are at most four values", range(20, NEWEST + 1))

    def _mangling(self, rest: str) -> None:
        style = ":".join(self._values)
        self._require(not rest and len(style) == 1, "expected `m:` and one letter")
        may_be_new = style.isalpha() and not self._release.is_known
        self._require(style in _MANGLINGS or may_be_new, f"{quoted(style)} is no style of mangling")
