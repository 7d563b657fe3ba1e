"""Holds a call of inline assembly to its constraints."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irls.ir.llvm.terms import definition, read_attributes
from irls.ir.terms import no_aliases
from irls.ir.types import VOID, Named, Struct
from irls.ir.verify.llvm.instructions import kinds
from irls.ir.verify.llvm.instructions.flags import may_be_newer
from irls.ir.verify.llvm.instructions.written import (
    FaultError,
    Written,
    counted,
    mismatch,
    misspelt,
    quoted,
    stretch,
)
from irls.syntax.masking import STRING
from irls.syntax.names import string_value
from irls.syntax.templates import Node, describe

_KEYWORDS = ("sideeffect", "alignstack", "inteldialect", "unwind")
_CONSTRAINT = re.compile(r"~(?=\{)(?:\{[^}]*\}|[^{])+|[=!]?\*?[&%]*(?![&%*#])(?:\{[^}]*\}|[^{])+")


def check_assembly(written: Written, type_: kinds.Prototype) -> None:
    nodes = written.operands[0].nodes
    _check_keywords(written, nodes)
    if written.name.text == "musttail":
        raise FaultError("inline assembly cannot be called with `musttail`", written.name)
    if kinds.ELLIPSIS in type_.inputs:
        raise mismatch("inline assembly cannot be variadic", written.types[0].where)
    text = string_value(written.text(nodes[-1]))
    constraints = text.split(",") if text else []
    _check_order(constraints, nodes[-1])
    outputs = [one for one in constraints if one[0] == "=" and one[1] != "*"]
    _check_result(written, type_, len(outputs))
    _check_inputs(written, [one for one in constraints if one[0] not in "=~!" or one[:2] == "=*"])
    _check_labels(written, sum(one[0] == "!" for one in constraints))


def _check_keywords(written: Written, nodes: Sequence[Node]) -> None:
    if [node.text for node in nodes[-3:]] != [STRING, ",", STRING]:
        raise FaultError('expected `asm "instructions", "constraints"`', stretch(nodes))
    allowed: Sequence[str] = _KEYWORDS
    for node in nodes[1:-3]:
        if node.text in allowed:
            allowed = allowed[allowed.index(node.text) + 1 :]
        elif node.text in _KEYWORDS:
            order = ", ".join(f"`{word}`" for word in _KEYWORDS)
            raise FaultError(f"`asm` takes {order} once each, and in that order", node)
        elif not may_be_newer(written, node, _KEYWORDS):
            raise misspelt(f"`asm` does not take {describe(node)}", node, _KEYWORDS)


def _check_order(constraints: list[str], where: Node) -> None:
    has_inputs = has_clobbers = False
    for number, one in enumerate(constraints):
        if not _CONSTRAINT.fullmatch(one) or one in ("=", "!", "~") or one[0] == "&":
            raise FaultError(
                f"{quoted(one)} is not a constraint" if one else "a constraint is empty", where
            )
        if one[0] == "=" and (has_inputs or has_clobbers):
            raise FaultError(
                f"the output {quoted(one)} must come before inputs and clobbers", where
            )
        if one[0] != "~" and has_clobbers:
            raise FaultError(f"{quoted(one)} must come before the clobbers", where)
        is_tied = one.isascii() and one.isdecimal() and len(one) < 10
        if is_tied and (int(one) >= number or constraints[int(one)][0] != "="):
            raise FaultError(f"the input `{one}` is tied to no output", where)
        has_inputs |= one[0] not in "=~"
        has_clobbers |= one[0] == "~"


def _check_result(written: Written, type_: kinds.Prototype, outputs: int) -> None:
    result, stated = type_.result, written.types[0]
    if isinstance(result, Struct | Named):
        meaning = definition(result, written.inquiry.alias)
        fits = outputs > 1 and isinstance(meaning, Struct) and len(meaning.members or ()) == outputs
    else:
        fits = outputs == 1 or (not outputs and result is VOID)
    if not fits:
        expected = ("`void`", "no struct")[outputs] if outputs < 2 else f"a struct of {outputs}"
        message = (
            f"assembly with {counted(outputs, 'output')} returns {expected}, not {stated.quoted}"
        )
        raise mismatch(message, stated.where)


def _check_inputs(written: Written, inputs: list[str]) -> None:
    arguments, signature = written.group("args"), written.form.signature
    assert signature is not None
    if len(arguments) != len(inputs):
        takes = counted(len(inputs), "argument")
        message = f"these constraints take {takes}, but the call passes {len(arguments)}"
        raise mismatch(message, written.operands[0].nodes[-1])
    for constraint, argument, parameter in zip(
        inputs, arguments, signature.parameters, strict=True
    ):
        text = parameter.attributes.fill(written.slots) if parameter.attributes else ""
        has_element = read_attributes(text, no_aliases).get("elementtype") is not None
        is_indirect = constraint.removeprefix("=")[0] == "*"
        if is_indirect:
            written.demand(argument, kinds.POINTER, f"the constraint {quoted(constraint)}")
        if is_indirect != has_element and (has_element or not written.may_rely_on_pointees):
            verb = "needs an" if is_indirect else "takes no"
            message = f"the argument for {quoted(constraint)} {verb} `elementtype`"
            raise FaultError(message, stretch(argument.nodes))


def _check_labels(written: Written, labels: int) -> None:
    where = written.operands[0].nodes[-1]
    targets = len(written.form.successors) - 1 if written.opcode == "callbr" else 0
    passed = sum(one.nodes[0].text == "blockaddress" for one in written.group("args") if one.nodes)
    if labels:
        written.require("label constraints", where, since=15)
    if targets and not labels and passed >= targets:
        written.require("`callbr` without label constraints", where, until=14)
    elif labels != targets:
        message = f"expected {counted(targets, 'label constraint')}, one for each indirect target"
        raise FaultError(f"{message}, not {labels}", where)
