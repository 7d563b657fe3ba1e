"""Holds each `ret`, and each `musttail` call, to the function that it is in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.ir.attributes import Dictionary
from irls.ir.graph import Operation, Use
from irls.ir.llvm.form import LlvmForm
from irls.ir.llvm.terms import read
from irls.ir.types import UNKNOWN, VOID, Type
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.llvm.instructions.calls import prototype
from irls.ir.verify.llvm.instructions.kinds import ELLIPSIS, Prototype, understood
from irls.ir.verify.llvm.instructions.written import Inquiry, Written, quoted
from irls.syntax.masking import NUMBER, SYMBOL
from irls.syntax.pieces import words
from irls.syntax.problem import Problem
from irls.syntax.templates import Node

_ALWAYS_TAIL = ("tailcc", "swifttailcc")
_NOT_WITH_TAIL = ("inalloca", "inreg", "swifterror", "preallocated", "byref")
_OF_THE_ABI = frozenset(_NOT_WITH_TAIL) | words("sret byval alignstack swiftself swiftasync")
_CONVENTIONS_OF_TARGETS = ("amdgpu_", "ptx_", "spir_", "intel_ocl_", "aarch64_", "riscv_", "avr_")


def return_problems(
    function: Operation, returns: Sequence[Operation], around: Surroundings
) -> Iterator[tuple[Operation, Problem]]:
    """One for each wrong type, since a wrong header makes every `ret` differ."""
    if (signature := function.form.signature) is None:
        return
    stated = signature.results[0].type if signature.results else None
    expected = stated.fill(function.statement.slots) if stated else "void"
    seen = {expected}
    for op in returns:
        assert isinstance(op.form, LlvmForm)
        written = next(iter(op.form.types))
        if (text := written.fill(op.statement.slots)) in seen:
            continue
        seen.add(text)
        types = {understood(read(one), around.alias) for one in (text, expected)}
        if len(types) == 2 and UNKNOWN not in types:
            message = f"the function returns {quoted(expected)}, not {quoted(text)}"
            place = function.statement.span_of(stated) if stated else function.symbol_span
            related = ((place, "declared here"),)
            yield op, Problem("type-mismatch", message, op.statement.span_of(written), related)


def tail_call_problem(
    function: Operation, call: Operation, following: Sequence[Operation], around: Surroundings
) -> Problem | None:
    """`following` are the next two operations in its block."""
    assert isinstance(call.form, LlvmForm)
    if function.form.error is not None or any(op.form.error for op in following):
        return None
    written = Written(call.form, call.statement.slots, Inquiry(around))
    need = _need_of_place(call, following) or _need_of_prototype(function, call, written)
    if need is None:
        return None
    related = ((function.symbol_span, "the caller"),)
    return fault(call, f"a `musttail` call must {need}")._replace(related=related)


def _need_of_place(call: Operation, following: Sequence[Operation]) -> str | None:
    source = call
    if following and following[0].name == "ll.bitcast" and _is_from(following[0].operands[0], call):
        source, *following = following
    if not following:
        return None
    if following[0].name != "ll.ret":
        return "come right before a `ret`"
    for use in following[0].group("arg"):
        if not _is_from(use, source) and use.value.name not in ("undef", "poison"):
            return "have its result returned"
    return None


def _is_from(use: Use, op: Operation) -> bool:
    return use.value.op is op


def _need_of_prototype(function: Operation, call: Operation, written: Written) -> str | None:
    caller, callee = _type_of(function, written), prototype(written)
    if UNKNOWN in (*caller.inputs, caller.result, *callee.inputs, callee.result):
        return None
    is_variadic = ELLIPSIS in caller.inputs
    if is_variadic != (ELLIPSIS in callee.inputs) or is_variadic != bool(written.form.ellipsis):
        return "have `...` in its type and its arguments exactly if the caller has it"
    if caller.result is not callee.result:
        return "return the same type as the caller"
    header = function.form.nodes
    name = next(index for index, node in enumerate(header) if node.text == SYMBOL)
    ours, theirs = _convention(header[:name]), _convention(written.form.flags)
    if ours != theirs and NUMBER not in (ours, theirs):
        return f"have the caller's calling convention, `{ours}`"
    own, passed = function.parameter_attributes(), call.parameter_attributes()
    if theirs in _ALWAYS_TAIL:
        found = [word for word in _NOT_WITH_TAIL for one in own + passed if word in one.by_name]
        if found or is_variadic:
            return (
                f"do without `{found[0] if found else '...'}` under `{theirs}`, as must its caller"
            )
        return None
    if NUMBER in (ours, theirs) or call.operands[0].value.name.startswith("@llvm."):
        return None
    if caller.inputs != callee.inputs:
        return "take the same parameters as the caller"
    for number, (one, other) in enumerate(zip(own, passed, strict=False), 1):
        if _abi(one, written) != _abi(other, written):
            return f"pass argument {number} with the attributes that the caller's parameter has"
    return None


def _type_of(function: Operation, written: Written) -> Prototype:
    signature = function.signature
    assert signature is not None

    def types(texts: Sequence[str | None]) -> tuple[Type, ...]:
        return tuple(understood(read(text or ""), written.inquiry.alias) for text in texts)

    inputs = types(signature.parameters) + (ELLIPSIS,) * signature.variadic
    return Prototype(inputs, (*types(signature.results), VOID)[0])


def _convention(nodes: Sequence[Node]) -> str:
    """NUMBER for one that is given by its number."""
    for node in nodes:
        if node.text.rstrip("0123456789") == "cc":
            return NUMBER
        if node.text.endswith("cc") or node.text.startswith(_CONVENTIONS_OF_TARGETS):
            return node.text
    return "ccc"


def _abi(attributes: Dictionary, written: Written) -> dict[str, list[int | Type]]:
    """Those that decide how an argument is passed."""
    is_copied = "byval" in attributes.by_name or "byref" in attributes.by_name
    return {
        name: [one.integer or understood(one, written.inquiry.alias) for one in value.listed]
        for name, value in attributes.entries
        if name in _OF_THE_ABI or (name == "align" and is_copied)
    }
