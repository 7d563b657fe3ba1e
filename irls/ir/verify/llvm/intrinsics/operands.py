"""What scalar and floating-point intrinsics ask of their arguments, beyond their signatures."""

from __future__ import annotations

from irls.ir.types import Pointer, Shaped
from irls.ir.verify.llvm.instructions.kinds import bits, lanes
from irls.ir.verify.llvm.instructions.written import named
from irls.ir.verify.llvm.intrinsics.call import Call, Rule
from irls.ir.verify.llvm.reading import is_power_of_two
from irls.ir.verify.llvm.releases import since
from irls.syntax.pieces import words

FLOAT_PREDICATES = sorted(words("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"))
_ROUNDINGS = tuple(
    f"round.{way}" for way in ("tonearest", "tonearestaway", "downward", "upward", "towardzero")
)
_EXCEPTIONS = ("fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict")
_ALL_FLOAT_CLASSES = 1023


def _at_most(**limits: int) -> Rule:
    """The limits of the arguments after the first, in order."""

    def rule(call: Call) -> None:
        for index, (what, most) in enumerate(limits.items(), 1):
            call.demand(index, f"a {what} from 0 to {most}", range(most + 1).__contains__)

    return rule


def same_lanes(call: Call) -> None:
    if lanes(call.result) != lanes(call.types[0]):
        raise call.wrong_type(-1, f"as many lanes as {named(call.types[0])} has")


def _byte_swap(call: Call) -> None:
    if bits(call.result.scalar)[0] % 16:
        raise call.wrong_type(-1, "an even number of bytes")


def _three_way(call: Call) -> None:
    if bits(call.result.scalar)[0] < 2:
        raise call.wrong_type(-1, "at least 2 bits")
    same_lanes(call)


def _fixed_point(call: Call) -> None:
    most = bits(call.result.scalar)[0] - call.name.startswith("s")
    call.demand(2, f"a scale from 0 to {most}", range(most + 1).__contains__)


def _atomic_elements(call: Call) -> None:
    call.demand(3, "a size that is a power of two", is_power_of_two)
    size = call.integer(3) or 1
    for index in (0,) if call.name.startswith("memset") else (0, 1):
        stated = call.attributes[index].get("align")
        if stated is None or (stated.listed[0].integer or size) < size:
            raise call.wrong(index, f"a pointer with at least `align {size}`")


def _invariant_size(call: Call) -> None:
    call.demand(0, "a size, or -1", lambda size: size >= -1)


def _pointer_mask(call: Call) -> None:
    if not isinstance(call.result.scalar, Pointer):
        raise call.wrong_type(0, "a pointer or a vector of them")
    if lanes(call.types[1]) != lanes(call.result) and call.release.must_be(since(18)):
        raise call.wrong_type(1, f"as many lanes as {named(call.result)} has")


def resizes(call: Call, grows: bool) -> None:
    same_lanes(call)
    before, after = (bits(one.scalar)[0] for one in (call.types[0], call.result))
    if before == after or (after > before) != grows:
        wanted = "wider" if grows else "narrower"
        raise call.wrong_type(-1, f"elements that are {wanted} than {named(call.types[0].scalar)}")


def _constrained(call: Call) -> None:
    operation = call.name.rpartition(".")[2]
    strings = [at for at, type_ in enumerate(call.types) if type_.word == "metadata"]
    call.demand_word(strings[-1], _EXCEPTIONS)
    if operation.startswith("fcmp"):
        call.demand_word(strings[0], FLOAT_PREDICATES)
    elif strings[1:]:
        call.demand_word(strings[0], ("round.dynamic", *_ROUNDINGS), may_grow=True)
    if operation in ("fptrunc", "fpext"):
        resizes(call, grows=operation == "fpext")
    elif operation in ("fptosi", "fptoui", "sitofp", "uitofp"):
        same_lanes(call)
    elif operation in ("lround", "llround") and isinstance(call.types[0], Shaped):
        raise call.wrong_type(0, "a scalar")


def _rounded_truncation(call: Call) -> None:
    call.demand_word(1, _ROUNDINGS, may_grow=True)


def _needs_element_type(index: int) -> Rule:
    def rule(call: Call) -> None:
        is_needed = call.name.startswith("preserve") or call.release.must_be(since(15))
        if is_needed and call.attributes[index].get("elementtype") is None:
            raise call.wrong(index, "a pointer with an `elementtype`")

    return rule


def _register_count(call: Call) -> None:
    call.demand(0, "a multiple of 8 from 24 to 256", range(24, 257, 8).__contains__)


def _tensor_map_size(call: Call) -> None:
    call.demand(1, "the size 128", lambda size: size == 128)


_FIXED = [f"{sign}{op}.fix{sat}" for sign in "su" for op in ("mul", "div") for sat in ("", ".sat")]
RULES: dict[str, Rule] = {
    **dict.fromkeys(_FIXED, _fixed_point),
    **dict.fromkeys(("scmp", "ucmp"), _three_way),
    **dict.fromkeys(("lrint", "llrint", "lround", "llround"), same_lanes),
    **{f"mem{op}.element.unordered.atomic": _atomic_elements for op in ("cpy", "move", "set")},
    **{f"preserve.{of}.access.index": _needs_element_type(0) for of in ("array", "struct")},
    **dict.fromkeys(
        ("aarch64.ldxr", "aarch64.ldaxr", "arm.ldrex", "arm.ldaex"), _needs_element_type(0)
    ),
    **dict.fromkeys(
        ("aarch64.stxr", "aarch64.stlxr", "arm.strex", "arm.stlex"), _needs_element_type(1)
    ),
    "aarch64.prefetch": _at_most(direction=1, target=3, policy=1, cache=1),
    "bswap": _byte_swap,
    "experimental.constrained.": _constrained,
    "fptrunc.round": _rounded_truncation,
    "invariant.start": _invariant_size,
    "is.fpclass": _at_most(mask=_ALL_FLOAT_CLASSES),
    "nvvm.fence.proxy.tensormap_generic.acquire.": _tensor_map_size,
    "nvvm.setmaxnreg.": _register_count,
    "prefetch": _at_most(direction=1, locality=3),
    "ptrmask": _pointer_mask,
    "vp.is.fpclass": _at_most(mask=_ALL_FLOAT_CLASSES),
}
"""By an intrinsic's name, or by the start of a family's names up to a dot."""
