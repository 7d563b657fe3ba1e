"""The types that arithmetic, comparisons, casts, `select` and the vector instructions take."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.data_layout import llvm_layout
from irls.ir.types import Array, Float, Pointer, Struct, Type
from irls.ir.verify.llvm.instructions import kinds
from irls.ir.verify.llvm.instructions.flags import FAST_MATH
from irls.ir.verify.llvm.instructions.kinds import FLOATS, INTEGERS, POINTERS, bits, lanes
from irls.ir.verify.llvm.instructions.literals import integer_of
from irls.ir.verify.llvm.instructions.written import FaultError, Typed, Written, mismatch, stretch
from irls.syntax.llvm import keywords
from irls.syntax.masking import VALUE

# What each takes and gives, and the sign of its change in width if that is fixed.
_CASTS = {
    "trunc": (INTEGERS, INTEGERS, -1),
    "zext": (INTEGERS, INTEGERS, 1),
    "sext": (INTEGERS, INTEGERS, 1),
    "fptrunc": (FLOATS, FLOATS, -1),
    "fpext": (FLOATS, FLOATS, 1),
    "fptoui": (FLOATS, INTEGERS, 0),
    "fptosi": (FLOATS, INTEGERS, 0),
    "uitofp": (INTEGERS, FLOATS, 0),
    "sitofp": (INTEGERS, FLOATS, 0),
    "ptrtoint": (POINTERS, INTEGERS, 0),
    "ptrtoaddr": (POINTERS, INTEGERS, 0),
    "inttoptr": (INTEGERS, POINTERS, 0),
    "addrspacecast": (POINTERS, POINTERS, 0),
}
_NOT_AGGREGATE = kinds.Kind(
    "a number, a pointer or a vector",
    lambda type_: kinds.FIRST_CLASS.admits(type_) and not kinds.AGGREGATE.admits(type_),
)
_MASK = kinds.Kind("a vector of `i32`", lambda one: bool(lanes(one)) and one.scalar is kinds.INT32)


def _arithmetic(written: Written) -> None:
    first, *others = written.operands
    is_float = written.opcode[0] == "f"
    compares = written.opcode == "icmp"
    written.demand(first, FLOATS if is_float else kinds.COMPARABLE if compares else INTEGERS)
    for other in others:
        written.demand_same(other, first.type, "like the first operand", first.spelling)


def _cast(written: Written) -> None:
    source, target = written.types
    takes, gives, direction = _CASTS[written.opcode]
    if written.opcode == "ptrtoaddr" and written.pin is not None and written.pin < 22:
        message = f"LLVM {written.pin} does not have `ptrtoaddr`, which came in LLVM 22"
        raise FaultError(message, written.name, "unknown-operation")
    written.demand(source, takes)
    written.demand(target, gives)
    if lanes(source.type) != lanes(target.type):
        raise _bad_cast(written, "keeps the number of elements")
    growth = bits(target.type)[0] - bits(source.type)[0]
    if direction and growth * direction <= 0:
        raise _bad_cast(written, f"gives a {'wider' if direction > 0 else 'narrower'} type")
    if written.opcode == "addrspacecast" and source.type is target.type:
        raise _bad_cast(written, "changes the address space")
    if written.opcode == "ptrtoaddr":
        _check_address_width(written, source, target)


def _check_address_width(written: Written, source: Typed, target: Typed) -> None:
    """Without a data layout, the width is up to the tool that reads the file."""
    stated, pointer = written.inquiry.alias("target"), source.type.scalar
    if stated and isinstance(pointer, Pointer):
        width = llvm_layout(stated.strip('"'), "").pointer(pointer.space).index_bits
        if bits(target.type.scalar)[0] != width:
            raise _bad_cast(written, f"gives an address, which has {width} bits here")


def _bitcast(written: Written) -> None:
    for one in written.types:
        written.demand(one, _NOT_AGGREGATE)
    source, target = (one.type for one in written.types)
    if not isinstance(source.scalar, Pointer) and not isinstance(target.scalar, Pointer):
        if bits(source) != bits(target):
            raise _bad_cast(written, "keeps the number of bits")
    elif not isinstance(source.scalar, Pointer) or not isinstance(target.scalar, Pointer):
        raise _bad_cast(written, "turns only a pointer into a pointer")
    elif source.scalar is not target.scalar:
        raise _bad_cast(written, "keeps the address space")
    elif (lanes(source) or (1, False)) != (lanes(target) or (1, False)):
        raise _bad_cast(written, "keeps the number of pointers")


def _bad_cast(written: Written, rule: str) -> FaultError:
    source, target = written.types
    message = f"`{written.opcode}` {rule}, so it cannot turn {source.quoted} into {target.quoted}"
    return mismatch(message, target.where)


def _select(written: Written) -> None:
    condition, chosen, other = written.operands
    written.demand(condition, kinds.CONDITIONS)
    written.demand_same(other, chosen.type, "like the other choice", chosen.spelling)
    if lanes(condition.type) not in (None, lanes(chosen.type)):
        message = f"{condition.quoted} chooses between vectors of its length, not {chosen.quoted}"
        raise mismatch(message, chosen.where)
    check_merged(written, chosen)


def check_merged(written: Written, result: Typed) -> None:
    """For the result of a `select` or a `phi`."""
    if result.type is kinds.TOKEN:
        raise mismatch(f"a token cannot pass through a `{written.opcode}`", result.where)
    check_fast_math(written, result.type)


def check_fast_math(written: Written, result: Type) -> None:
    flag = next((node for word, node in written.flags.items() if word in FAST_MATH), None)
    if flag is None:
        return
    if isinstance(result, Struct) and len(set(result.members or ())) == 1 and result.members:
        written.require("fast-math flags on a struct", flag, since=20)
        result = result.members[0]
    while isinstance(result, Array):
        result = result.element
    if not isinstance(result.scalar, Float):
        raise FaultError(f"`{flag.text}` needs a floating-point result", flag)


def _element(written: Written) -> None:
    vector, *inserted, position = written.operands
    written.demand(vector, kinds.VECTOR)
    for one in inserted:
        written.demand_same(one, vector.type.scalar, f"the element of {vector.quoted}")
    written.demand(position, kinds.INTEGER)


def _shuffle(written: Written) -> None:
    first, second, mask = written.operands
    written.demand(first, kinds.VECTOR)
    written.demand_same(second, first.type, "like the first vector", first.spelling)
    written.demand(mask, _MASK)
    count, scales = lanes(first.type) or (0, False)
    if bits(mask.type)[1] != scales:
        message = f"a mask for {first.quoted} is {'' if scales else 'not '}scalable"
        raise mismatch(message, mask.where)
    head = mask.nodes[0]
    if head.text == VALUE:
        raise FaultError("the mask of `shufflevector` must be a constant", head)
    if head.text in ("<", "splat"):
        last = 0 if scales else 2 * count - 1
        for member in written.members(mask.nodes[-1].children, head).operands:
            if (integer_of(written, member) or 0) > last:
                message = f"expected a lane from 0 to {last}, not `{written.text(*member.nodes)}`"
                raise FaultError(message, stretch(member.nodes))


RULES: dict[str, Callable[[Written], None]] = {
    **dict.fromkeys((*keywords.BINARY, "fneg", "icmp", "fcmp"), _arithmetic),
    **dict.fromkeys(_CASTS, _cast),
    "bitcast": _bitcast,
    "select": _select,
    "extractelement": _element,
    "insertelement": _element,
    "shufflevector": _shuffle,
}
