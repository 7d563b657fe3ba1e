"""The types that `alloca`, loads, stores and the atomic instructions take."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.types import Named, Pointer, as_type
from irls.ir.verify.llvm.instructions import kinds
from irls.ir.verify.llvm.instructions.kinds import POINTER, bits, lanes, unsized_part
from irls.ir.verify.llvm.instructions.literals import integer_of
from irls.ir.verify.llvm.instructions.written import FaultError, Typed, Written, mismatch, named
from irls.syntax.pieces import words

_ON_FLOATS = words("fadd fsub fmax fmin fmaximum fminimum fmaximumnum fminimumnum")
_ON_INTEGERS = words(
    "add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
)


def demand_sized(written: Written, found: Typed) -> None:
    if (part := unsized_part(found.type, written.inquiry.alias)) is not None:
        subject = (
            found.quoted if part is found.type else f"{named(as_type(part))} in {found.quoted}"
        )
        message = f"`{written.opcode}` needs a type with a size, and {subject} has none"
        raise mismatch(message, found.where, defined=part.name if isinstance(part, Named) else None)


def _alloca(written: Written) -> None:
    allocated = written.types[0]
    demand_sized(written, allocated)
    for count in written.operands:
        written.demand(count, kinds.INTEGER)
    if flag := written.flags.get("swifterror"):
        written.demand(allocated, POINTER, "`swifterror`")
        if any(integer_of(written, count) != 1 for count in written.operands):
            raise FaultError("`swifterror` allocates one pointer, and not an array", flag)


def _load_or_store(written: Written) -> None:
    accessed, address = written.types
    written.demand(address, POINTER)
    demand_sized(written, accessed)
    if "atomic" in written.flags:
        _demand_atomic(written, accessed, kinds.SCALARS, vectors_since=22)


def _exchange(written: Written) -> None:
    address, compared, new = written.operands
    written.demand(address, POINTER)
    written.demand_same(new, compared.type, "like the value that it is compared with")
    _demand_atomic(written, compared, kinds.COMPARABLE, vectors_since=23)


def _modify(written: Written) -> None:
    address, value = written.operands
    written.demand(address, POINTER)
    operation = written.form.flags[-1].text
    what = f"`atomicrmw {operation}`"
    if operation in _ON_FLOATS:
        _demand_atomic(written, value, kinds.FLOATS, 19, what)
    else:
        kind = kinds.INTEGERS if operation in _ON_INTEGERS else kinds.SCALARS
        _demand_atomic(written, value, kind, 23, what)
    if isinstance(value.type, Pointer):
        written.require(f"{what} of a pointer", value.where, since=15)


def _demand_atomic(
    written: Written, found: Typed, kind: kinds.Kind, vectors_since: int, what: str = ""
) -> None:
    what = what or f"an atomic `{written.opcode}`"
    written.demand(found, kind, what)
    if vector := lanes(found.type):
        if vector[1]:
            raise mismatch(f"{what} cannot take the scalable {found.quoted}", found.where)
        written.require(f"{what} of a vector", found.where, since=vectors_since)
    size = bits(found.type)[0]
    if size and (size < 8 or size & (size - 1)):
        message = f"{what} needs 8 bits or a greater power of two, and {found.quoted} has {size}"
        raise mismatch(message, found.where)


RULES: dict[str, Callable[[Written], None]] = {
    "alloca": _alloca,
    "load": _load_or_store,
    "store": _load_or_store,
    "cmpxchg": _exchange,
    "atomicrmw": _modify,
}
