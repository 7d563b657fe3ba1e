"""The pointers that a global holds when the program starts."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.program.constraints import (
    ANYWHERE,
    ESCAPED,
    NOWHERE,
    Assign,
    Constraint,
    Constraints,
    Pointers,
    Store,
)
from irls.analysis.scalar.offsets import ANY, START, exactly
from irls.analysis.walk import closure
from irls.ir.attributes import List, Symbol, Typed
from irls.ir.data_layout import Layout, TypeLayout
from irls.ir.graph import Operation
from irls.ir.llvm import terms as llvm
from irls.ir.terms import Term


def initial_constraints(name: str, symbol: Operation, layout: Layout) -> Constraints | None:
    """None if the global is only declared, or is of a kind whose contents are not followed."""
    initializer = symbol.operand("initializer") if symbol.is_llvm else None
    whole = layout.of_attribute(symbol, "global_type")
    if initializer is None or whole is None or symbol.has("externally_initialized"):
        return None
    return Constraints(tuple(_stores(name, llvm.read(initializer.value.name), whole, 0)))


def _stores(name: str, constant: Term, layout: TypeLayout, offset: int) -> Iterator[Constraint]:
    value = constant.value if isinstance(constant, Typed) else constant
    address: Pointers = ((name, exactly(offset)),)
    if isinstance(value, Symbol):
        yield Store(address, ((value.path[0], START),), layout.size)
    elif value.word in ("null", "zeroinitializer") or value.integer == 0:
        yield Store(address, NOWHERE, layout.size)
    elif (
        isinstance(value, List) and value.bracket and (parts := _parts(layout, len(value.members)))
    ):
        for member, (start, inner) in zip(value.members, parts, strict=True):
            yield from _stores(name, member, inner, offset + start)
    elif names := symbols_in(value):
        # Some expression of addresses: an offset from one, or a distance between two.
        pointers = tuple((one, ANY) for one in names)
        is_offset = any(one.word == "getelementptr" for one in _terms_in(value))
        yield Store(address, pointers if is_offset and len(names) == 1 else ANYWHERE, layout.size)
        yield Assign(ESCAPED, () if is_offset and len(names) == 1 else pointers)
    elif any(one.word == "inttoptr" for one in _terms_in(value)):
        yield Store(address, ANYWHERE, layout.size)
    elif value.word is None and value.integer is None:
        yield Store(address, NOWHERE, layout.size)


def _parts(layout: TypeLayout, count: int) -> list[tuple[int, TypeLayout]]:
    if (element := layout.element) is not None:
        return [(index * element.size, element) for index in range(count)]
    return list(layout.members) if len(layout.members or ()) == count and layout.members else []


def symbols_in(constant: Term) -> list[str]:
    return [one.path[0] for one in _terms_in(constant) if isinstance(one, Symbol)]


def _terms_in(constant: Term) -> list[Term]:
    return closure([constant], Term.parts)
