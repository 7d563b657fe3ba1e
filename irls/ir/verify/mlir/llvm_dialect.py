"""The further rules of the `llvm` dialect's aggregates, atomics, constants and globals."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from irls.ir.attributes import Number, Real, String, Typed, Variable
from irls.ir.graph import Operation
from irls.ir.mlir.result_types import member_type, read_type
from irls.ir.mlir.terms import read
from irls.ir.region_edges import exits
from irls.ir.terms import Term
from irls.ir.types import Array, Float, Integer, Opaque, Pointer, Shaped, Struct, Type
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.mlir.calls import attribute_span, referred
from irls.ir.verify.mlir.comparing import differ, kind_of
from irls.ir.verify.mlir.functions import is_llvm_type
from irls.ir.verify.mlir.passing import Receiver, check_passed, of_texts, related
from irls.ir.verify.mlir.site import Blame, Site
from irls.ir.verify.mlir.values import at_result, only_result
from irls.ir.verify.mlir.wording import counted, quoted
from irls.syntax.problem import Problem, Repair
from irls.text.span import Edit

_DYNAMIC_INDEX = -(1 << 31)
_BYTE = Integer(8, "")


def _at(op: Operation, attribute: str, message: str) -> Problem:
    return Problem("invalid-operation", message, attribute_span(op, attribute))


def _is_since(release: int, around: Surroundings) -> bool:
    return (around.models.pins.mlir or 0) >= release


def _is_scalar(type_: Term) -> bool:
    return isinstance(type_, Integer | Float | Pointer)


def check_member(op: Operation, around: Surroundings) -> Problem | None:
    container, position = op.operand("container"), op.attribute("position", around.alias)
    if container is None or position is None:
        return None
    type_, whole = container.value.type, quoted(container.value.spelling)
    for index in (one.integer for one in position.listed):
        if _is_scalar(type_) or isinstance(type_, Shaped):
            return _at(op, "position", f"the position leads into a part of {whole} without members")
        members = type_.members if isinstance(type_, Struct) else None
        count = type_.length if isinstance(type_, Array) else members and len(members)
        if index is None or not isinstance(count, int):
            return None
        if not 0 <= index < count:
            message = f"there is no member {index} among the {count} at this position of {whole}"
            return _at(op, "position", message)
        type_ = type_.element if isinstance(type_, Array) else (members or ())[index]
    stored = op.operand("value")
    member = stored.value if stored else op.results[0] if op.results else None
    if member is not None and differ(member.type, type_):
        text = member_type(container.value.spelling, op.spelled("position"), around.alias)
        message = (
            f"the member has type {quoted(text)}, but `{member.name}` has {quoted(member.spelling)}"
        )
        return fault(op, message, "type-mismatch")
    return None


def check_element_address(op: Operation, around: Surroundings) -> Problem | None:
    key = "rawConstantIndices"
    type_, indices = op.attribute("elem_type", around.alias), op.attribute(key, around.alias)
    whole = quoted(op.spelled("elem_type"))
    for index in indices.listed[1:] if indices else ():
        if isinstance(type_, Array | Shaped):
            type_ = type_.element
        elif type_ is not None and _is_scalar(type_) and _is_since(19, around):
            return _at(op, key, f"the indices lead into a part of {whole} without members")
        elif not isinstance(type_, Struct) or type_.members is None:
            return None
        elif isinstance(index, Variable) or index.integer == _DYNAMIC_INDEX:
            return _at(op, key, f"an index into a struct of {whole} must be a number, not a value")
        elif index.integer is None:
            return None
        elif not 0 <= index.integer < len(type_.members):
            count = len(type_.members)
            return _at(op, key, f"there is no member {index.integer} among the {count} in {whole}")
        else:
            type_ = type_.members[index.integer]
    return None


def check_atomic_access(op: Operation, around: Surroundings) -> Problem | None:
    ordering = op.attribute("ordering", around.alias)
    if ordering is None or ordering.integer == 0 or ordering.word == "not_atomic":
        return None
    if "alignment" not in op.form.attributes:
        return fault(op, f"an atomic `{op.name}` needs an `alignment`, as in `{{alignment = 4}}`")
    stored = op.operand("value")
    value = stored.value if stored else op.results[0] if op.results else None
    if value is not None and not _can_be_atomic(value.type):
        return fault(op, f"{quoted(value.spelling)} cannot be accessed atomically", "type-mismatch")
    return None


def _can_be_atomic(type_: Type) -> bool:
    if isinstance(type_, Integer):
        return type_.bits >= 8 and type_.bits.bit_count() == 1
    return not isinstance(type_, Struct | Array)


def check_atomic_update(op: Operation, around: Surroundings) -> Problem | None:
    kind, use = op.attribute("bin_op", around.alias), op.operand("val")
    if kind is None or use is None or (word := kind.word) in (None, "xchg"):
        return None
    type_, on_floats = use.value.type.scalar, str(word).startswith("f")
    if _is_scalar(type_) and not isinstance(type_, Float if on_floats else Integer):
        needed = "floats" if on_floats else "integers"
        message = f"`{word}` works on {needed}, and not on {quoted(use.value.spelling)}"
        return Problem("type-mismatch", message, use.span)
    return None


def _string_fault(
    op: Operation, value: Term | None, type_: Term, text: str | None
) -> Problem | None:
    """The type of a string is an array of just its bytes."""
    if not isinstance(value, String) or kind_of(type_) is None:
        return None
    if not differ(type_, Array(len(value.value), _BYTE)):
        return None
    needed = f"!llvm.array<{len(value.value)} x i8>"
    size = counted(len(value.value), "byte")
    message = f"a string of {size} has type `{needed}`, and not {quoted(text)}"
    nodes, span = op.form.nodes, op.name_span
    colons = [index for index, node in enumerate(nodes[:-1]) if node.text == ":"]
    if (
        op.form.generic
        or not colons
        or op.statement.text_of(nodes[colons[-1] + 1], nodes[-1]) != text
    ):
        return Problem("type-mismatch", message, span)
    span = op.statement.span_of(nodes[colons[-1] + 1], nodes[-1])
    repair = Repair(f"Change the type to `{needed}`", (Edit(span, needed),))
    return Problem("type-mismatch", message, span, repair=repair)


def check_constant(op: Operation, around: Surroundings) -> Problem | None:
    value, result = op.attribute("value", around.alias), only_result(op, around)
    if value is None or result is None:
        return None
    if problem := _string_fault(op, value, result.type, result.spelling):
        return problem
    literal, stated = (value.value, value.type) if isinstance(value, Typed) else (value, None)
    type_, found = result.type, quoted(op.spelled("value"))
    is_wrong = isinstance(type_, Struct) and isinstance(literal, Number | Real)
    # Older releases let a literal's kind and size differ from the type.
    if _is_since(19, around) and kind_of(type_) is not None:
        if isinstance(literal, Number):
            is_wrong = not isinstance(type_, Integer)
        elif isinstance(literal, Real):
            bits = stated.bits if isinstance(stated, Float) else 64
            is_wrong = not isinstance(type_, Integer | Float) or type_.bits != bits
        elif isinstance(literal, Opaque) and isinstance(stated, Shaped) and _is_since(20, around):
            is_wrong = len({_element_count(stated), _element_count(type_)} - {None}) > 1
    message = f"{found} is no constant of type {quoted(result.spelling)}"
    return at_result(op, result, message) if is_wrong else None


def _element_count(type_: Type) -> int | None:
    sizes: list[int | None] = []
    while isinstance(type_, Array | Shaped):
        sizes += [type_.length] if isinstance(type_, Array) else type_.dimensions or ()
        type_ = type_.element
    return prod(size or 0 for size in sizes) if _is_scalar(type_) and None not in sizes else None


def check_global(op: Operation, around: Surroundings) -> Problem | None:
    text, value = op.spelled("global_type"), op.attribute("value", around.alias)
    if text is None:
        return None
    type_ = read_type(text, around.alias)[0]
    if not is_llvm_type(type_):
        return _at(op, "global_type", f"a global has a type that LLVM has, and not {quoted(text)}")
    if "appending" in op.form.words and kind_of(type_) not in (None, "array"):
        return _at(op, "global_type", f"an `appending` global is an array, and not {quoted(text)}")
    return _string_fault(op, value, type_, text)


def check_initializer(op: Operation, site: Site) -> Iterator[Blame]:
    if not (op.regions and op.regions[0].blocks and (text := op.spelled("global_type"))):
        return
    if op.attribute("value") not in (None, read("")):
        yield op, fault(op, "a global has a value or a region that computes one, but not both")
    wanted = of_texts([text], site.around.alias)
    receiver = Receiver(f"`{op.symbol}` holds", wanted, lambda: attribute_span(op, "global_type"))
    for last in (one for one in exits(op.regions[0]) if one.model.returns):
        if problem := check_passed(last, last.operands, receiver, "exact", site):
            yield last, problem


def check_address(op: Operation, site: Site) -> Iterator[Blame]:
    found, result = referred(op, "global_name", site), only_result(op, site.around)
    if found is None or result is None or not isinstance(result.type, Pointer):
        return
    name, target = found[0], found[1].op
    stated = target.attribute("addr_space", site.around.alias)
    space = stated.integer if stated else 0
    if "global_type" in target.form.attributes and space not in (None, result.type.space):
        message = f"`{name}` is in address space {space}, but {quoted(result.spelling)} is not"
        yield op, at_result(op, result, message)._replace(related=related(name))


def check_unwinding(op: Operation, _site: Site) -> Iterator[Blame]:
    block = op.successors[1].block if len(op.successors) == 2 else None
    first = block.operations[0] if block and block.operations else None
    if block is None or first is None or not first.model.known:
        return
    if first.model.invariants is None or first.model.invariants.like != "llvm.landingpad":
        message = f"`{op.name}` unwinds to `{block.name}`, which must start with a landing pad"
        yield op, Problem("invalid-operation", message, op.name_span, related(block.span))


def check_personality(op: Operation, _site: Site) -> Iterator[Blame]:
    function = op.parent
    invariants = function.model.invariants if function else None
    is_own = invariants is not None and invariants.like == "llvm.func"
    if function and is_own and "personality" not in function.form.attributes:
        message = f"a function with `{op.name}` needs the attribute `personality`"
        yield op, Problem("invalid-operation", message, function.symbol_span)
