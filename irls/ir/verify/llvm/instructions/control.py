"""The types that branches, phis and the other instructions of control flow take."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.verify.llvm.instructions import kinds
from irls.ir.verify.llvm.instructions.computations import check_merged
from irls.ir.verify.llvm.instructions.literals import integer_of
from irls.ir.verify.llvm.instructions.values import refuse_local
from irls.ir.verify.llvm.instructions.written import FaultError, Written, stretch
from irls.syntax.masking import VALUE


def _branch(written: Written) -> None:
    for condition in written.operands:
        written.demand(condition, kinds.CONDITION)


def _switch(written: Written) -> None:
    value, *cases = written.operands
    written.demand(value, kinds.INTEGER)
    seen: set[int] = set()
    for case in cases:
        written.demand_same(case, value.type, "like the value that is tested", value.spelling)
        if case.nodes[0].text in (VALUE, "undef", "poison"):
            raise FaultError("a case must be a constant integer", case.nodes[0])
        if (number := integer_of(written, case)) is not None:
            if number in seen:
                message = f"an earlier case has the same value as `{written.text(*case.nodes)}`"
                raise FaultError(message, stretch(case.nodes))
            seen.add(number)


def _phi(written: Written) -> None:
    written.demand(written.types[0], kinds.FIRST_CLASS)
    check_merged(written, written.types[0])


def _landing_pad(written: Written) -> None:
    written.demand(written.types[0], kinds.FIRST_CLASS)
    nodes = written.form.nodes
    if not written.operands and "cleanup" not in written.form.words:
        raise FaultError("a `landingpad` needs `cleanup`, `catch` or `filter`", written.name)
    keywords = [node.text for node in nodes if node.text in ("catch", "filter")]
    for keyword, clause in zip(keywords, written.operands, strict=False):
        written.demand(clause, kinds.POINTER if keyword == "catch" else kinds.ARRAY, f"`{keyword}`")
        refuse_local(written, clause)


def _catch_switch(written: Written) -> None:
    if not next(node for node in written.form.nodes if node.text == "[").children:
        raise FaultError("a `catchswitch` needs a handler", written.name)


RULES: dict[str, Callable[[Written], None]] = {
    "br": _branch,
    "switch": _switch,
    "indirectbr": lambda written: written.demand(written.operands[0], kinds.POINTER),
    "phi": _phi,
    "va_arg": lambda written: written.demand(written.types[1], kinds.FIRST_CLASS),
    "landingpad": _landing_pad,
    "catchswitch": _catch_switch,
}
