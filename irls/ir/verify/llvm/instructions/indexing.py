"""Follows the indices of `getelementptr`, `extractvalue` and `insertvalue` through a type."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.llvm.terms import definition
from irls.ir.types import UNKNOWN, Array, Named, Shaped, Struct, Type
from irls.ir.verify.llvm.instructions import kinds
from irls.ir.verify.llvm.instructions.accesses import demand_sized
from irls.ir.verify.llvm.instructions.kinds import lanes, understood
from irls.ir.verify.llvm.instructions.literals import integer_of
from irls.ir.verify.llvm.instructions.written import (
    FaultError,
    Typed,
    Written,
    counted,
    mismatch,
    named,
    quoted,
    stretch,
)
from irls.syntax.masking import NUMBER, VALUE
from irls.syntax.statement import Stretch
from irls.syntax.templates import walk


def _address(written: Written) -> None:
    element, (base, *indices) = written.types[0], written.operands
    written.demand(base, kinds.POINTERS)
    vector = base
    for index in indices:
        written.demand(index, kinds.INTEGERS)
        if lanes(index.type):
            if lanes(vector.type) not in (None, lanes(index.type)):
                message = f"expected as many elements as {vector.quoted} has, not {index.quoted}"
                raise mismatch(message, index.where)
            vector = index
    demand_sized(written, element)
    type_ = element.type
    for index in indices[1:]:
        if type_ is UNKNOWN:
            return
        if isinstance(type_, Array | Shaped):
            type_ = type_.element
        else:
            is_struct = isinstance(type_, Struct | Named)
            number = _member_number(written, type_, index) if is_struct else 0
            if number is None:
                return
            type_ = _member(written, type_, number, stretch(index.nodes))


def _member_number(written: Written, struct: Type, index: Typed) -> int | None:
    head = index.nodes[0]
    if head.text in (VALUE, "undef", "poison"):
        raise FaultError(f"an index into the struct {named(struct)} must be a number", head)
    if index.type.scalar is not kinds.INT32:
        message = f"an index into the struct {named(struct)} is an `i32`, not {index.quoted}"
        raise mismatch(message, index.where, "i32" if head.text == NUMBER else None)
    if head.text not in ("<", "splat"):
        return 0 if head.text == "zeroinitializer" else integer_of(written, index)
    members = written.members(index.nodes[-1].children, head).operands
    numbers = {integer_of(written, member) for member in members}
    if len(numbers - {None}) > 1:
        message = f"every lane must pick the same member of {named(struct)}"
        raise FaultError(message, stretch(index.nodes))
    return numbers.pop() if len(numbers) == 1 else None


def _member(written: Written, type_: Type, number: int, where: Stretch) -> Type:
    meaning = definition(type_, written.inquiry.alias)
    name = type_.name if isinstance(type_, Named) else None
    if isinstance(meaning, Array):
        count, members = meaning.length, (meaning.element,)[: number < meaning.length]
    elif isinstance(meaning, Struct) and meaning.members is not None:
        count, members = len(meaning.members), meaning.members[number : number + 1]
    else:
        message = f"this index is one too many: {named(type_)} has no members"
        raise FaultError(message, where, defined=name)
    if not members:
        message = f"{named(type_)} has {counted(count, 'member')}, so none has the index {number}"
        raise FaultError(message, where, defined=name)
    return understood(members[0], written.inquiry.alias)


def _aggregate(written: Written) -> None:
    container, *inserted = written.operands
    written.demand(container, kinds.AGGREGATE)
    form, type_ = written.form, container.type
    position = form.attributes["position"]
    for node in walk(form.nodes):
        if node.text == NUMBER and position.start <= node.start < position.end:
            if (number := written.natural(node)) is None:
                raise FaultError(f"expected an index, not {quoted(written.text(node))}", node)
            if type_ is not UNKNOWN:
                type_ = _member(written, type_, number, node)
    for one in inserted:
        written.demand_same(one, type_, f"that member of {container.quoted}")


RULES: dict[str, Callable[[Written], None]] = {
    "getelementptr": _address,
    "extractvalue": _aggregate,
    "insertvalue": _aggregate,
}
