"""What vector and matrix intrinsics ask of their arguments, beyond their signatures."""

from __future__ import annotations

from irls.ir.types import BOOL, Float, Integer, Pointer, Type
from irls.ir.verify.llvm.instructions.kinds import bits, lanes
from irls.ir.verify.llvm.instructions.written import counted, named
from irls.ir.verify.llvm.intrinsics.call import Call, Rule
from irls.ir.verify.llvm.intrinsics.operands import FLOAT_PREDICATES, resizes, same_lanes
from irls.ir.verify.llvm.reading import is_power_of_two
from irls.ir.verify.llvm.releases import since
from irls.syntax.pieces import words

_INTEGER_PREDICATES = sorted(words("eq ne ugt uge ult ule sgt sge slt sle"))
_ELEMENTS: dict[type[Type], str] = {Integer: "integers", Float: "floats", Pointer: "pointers"}
_CASTS: dict[str, tuple[type[Type], type[Type]]] = {
    **dict.fromkeys(("trunc", "zext", "sext"), (Integer, Integer)),
    **dict.fromkeys(("fptrunc", "fpext"), (Float, Float)),
    **dict.fromkeys(("fptoui", "fptosi", "lrint", "llrint"), (Float, Integer)),
    **dict.fromkeys(("uitofp", "sitofp"), (Integer, Float)),
    "ptrtoint": (Pointer, Integer),
    "inttoptr": (Integer, Pointer),
}


def _type(call: Call, index: int) -> Type:
    return call.result if index < 0 else call.types[index]


def _holds(call: Call, index: int, kind: type[Type]) -> None:
    if not isinstance(_type(call, index).scalar, kind):
        raise call.wrong_type(index, f"a vector of {_ELEMENTS[kind]}")


def _same_element(call: Call, index: int, model: Type) -> None:
    if _type(call, index).scalar is not model.scalar:
        raise call.wrong_type(index, f"a vector of {named(model.scalar)}")


def _length(type_: Type) -> int:
    return (lanes(type_) or (1,))[0] or 1


def _reduction(call: Call) -> None:
    is_float = call.name.rpartition(".")[2].startswith("f")
    _holds(call, len(call.types) - 1, Float if is_float else Integer)


def _masked(call: Call) -> None:
    """Before release 22, the alignment was an argument."""
    index = 1 if call.name.endswith(("load", "gather")) else 2
    if len(call.types) == 4:
        may_be_zero = call.name.endswith(("gather", "scatter"))
        wanted = "an alignment that is a power of two"
        call.demand(index, wanted, lambda one: is_power_of_two(one) or (may_be_zero and not one))


def _subvector(call: Call) -> None:
    is_insertion = call.name.endswith("insert")
    whole, at = call.types[0], 1 if is_insertion else -1
    part = _type(call, at)
    _same_element(call, at, whole)
    step, index = _length(part), len(call.types) - 1
    call.demand(index, f"a multiple of {step}", lambda start: start % step == 0)
    if (lanes(whole) or (0, False))[1] == (lanes(part) or (0, False))[1]:
        wanted = f"an index at which {named(part)} lies within {named(whole)}"
        call.demand(index, wanted, range(_length(whole) - step + 1).__contains__)


def _splice(call: Call) -> None:
    length, scales = lanes(call.result) or (0, True)
    # The least `vscale` of the function widens the range.
    if not scales or not call.caller.spelled("function_attributes"):
        wanted = f"an index from {-length} to {length - 1}"
        call.demand(2, wanted, range(-length, length).__contains__)


def _steps(call: Call) -> None:
    if not isinstance(call.result.scalar, Integer) or bits(call.result.scalar)[0] < 8:
        raise call.wrong_type(-1, "a vector of integers of at least 8 bits")


def _lane_mask(call: Call) -> None:
    _same_element(call, -1, BOOL)


def _vector_length(call: Call) -> None:
    call.demand(1, "a factor above 0", lambda factor: factor > 0)


def _partial_reduction(call: Call) -> None:
    if _length(call.types[1]) % _length(call.result):
        raise call.wrong_type(1, f"a multiple of {counted(_length(call.result), 'lane')}")


def _match(call: Call) -> None:
    _holds(call, 0, Integer)
    _same_element(call, 1, call.types[0])
    if (lanes(call.types[1]) or (0, False))[1]:
        raise call.wrong_type(1, "a vector of a fixed length")


def _predicated_cast(call: Call) -> None:
    operation = call.name.rpartition(".")[2]
    same_lanes(call)
    for index, kind in zip((0, -1), _CASTS[operation], strict=True):
        _holds(call, index, kind)
    if operation.endswith(("trunc", "ext")):
        resizes(call, grows=operation.endswith("ext"))


def _predicated_comparison(call: Call) -> None:
    call.demand_word(2, FLOAT_PREDICATES if call.name == "vp.fcmp" else _INTEGER_PREDICATES)


def _has_shape(call: Call, index: int, rows: int, columns: int) -> None:
    """`rows` and `columns` are the arguments that give them."""
    height, width = call.integer(rows), call.integer(columns)
    if height is not None and width is not None and _length(_type(call, index)) != height * width:
        raise call.wrong_type(index, f"{height} times {counted(width, 'element')}")


def _matrix(call: Call) -> None:
    operation = call.name.rpartition(".")[2]
    index = 0 if operation == "store" else -1
    matrix, last = _type(call, index), len(call.types) - 1
    if not isinstance(matrix.scalar, Integer | Float):
        raise call.wrong_type(index, "a vector of integers or floats")
    if operation in ("multiply", "transpose"):
        for operand in range(2 if operation == "multiply" else 1):
            _same_element(call, operand, matrix)
    _has_shape(call, index, 2 if operation == "multiply" else last - 1, last)
    if operation == "multiply" and call.release.must_be(since(17)):
        _has_shape(call, 0, 2, 3)
        _has_shape(call, 1, 3, 4)
    if operation in ("load", "store") and (rows := call.integer(last - 1)) is not None:
        call.demand(last - 3, f"a stride of at least {rows}", lambda stride: not 0 <= stride < rows)


def _and_experimental(name: str, rule: Rule) -> dict[str, Rule]:
    return {name: rule, f"experimental.{name}": rule}


_REDUCTIONS = "add mul and or xor smax smin umax umin fadd fmul fmax fmin"
RULES: dict[str, Rule] = {
    **{f"vector.reduce.{one}": _reduction for one in _REDUCTIONS.split()},
    **{f"masked.{one}": _masked for one in ("load", "store", "gather", "scatter")},
    **{f"vp.{one}": _predicated_cast for one in _CASTS},
    **dict.fromkeys(("vp.icmp", "vp.fcmp"), _predicated_comparison),
    **_and_experimental("vector.insert", _subvector),
    **_and_experimental("vector.extract", _subvector),
    **_and_experimental("vector.splice", _splice),
    **_and_experimental("vector.partial.reduce.add", _partial_reduction),
    **_and_experimental("stepvector", _steps),
    "experimental.get.vector.length": _vector_length,
    "experimental.vector.match": _match,
    "get.active.lane.mask": _lane_mask,
    "matrix.": _matrix,
}
