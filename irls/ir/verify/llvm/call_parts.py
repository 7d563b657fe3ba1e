"""Where a call's attributes, its function's type and its operand bundles are."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from irls.ir.form import Form
from irls.ir.llvm.form import LlvmForm
from irls.ir.verify.llvm.instructions.written import stretch
from irls.ir.verify.llvm.reading import picker, slots_within
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import STRING, count_slots
from irls.syntax.statement import Fragment, Stretch
from irls.syntax.templates import Node, split_list
from irls.text.memos import memo

MARKS = ("swifterror", "inalloca")


class CallParts(NamedTuple):
    before_type: list[Node]
    returned: Fragment
    parameters: list[Fragment]
    """The types of the function that it calls, which are its arguments' unless it states them."""
    variadic: bool
    callee: Node
    """Its first token."""
    arguments: list[list[Node]]
    """The attributes of each."""
    values: list[Sequence[Node]]
    after_arguments: list[Node]
    bundles: list[tuple[Node, int]]
    """The tag of each, and how many operands it has."""
    key: Callable[[list[str]], Hashable]
    """Picks the slots that the attributes and the types depend on."""
    is_marked: bool
    """An argument has an attribute that its definition must have too."""


def _within(nodes: list[Node], part: Stretch | None) -> list[Node]:
    return [one for one in nodes if part and part.start <= one.start < part.end]


@memo(SHAPES_KEPT)
def parts_of(form: Form) -> CallParts | None:
    """None unless it is a call, an `invoke` or a `callbr`, and well formed."""
    callee, signature, nodes = form.attributes.get("callee"), form.signature, form.nodes
    if callee is None or signature is None or not isinstance(form, LlvmForm):
        return None
    type_ = next(iter(form.types.values()))
    is_function = type_[-1].text == "(" and type_[-2].text not in ("addrspace", "target")
    returned = Fragment(form.shape, type_[0].start, type_[-1 - is_function].end)
    parameters, variadic = [one.type for one in signature.parameters if one.type], False
    if is_function:
        stated = split_list(type_[-1].children)
        variadic = bool(stated) and stated[-1][0].text == "..."
        fixed = stated[: len(stated) - variadic]
        parameters = [Fragment(form.shape, *stretch(one)) for one in fixed]
    listed, *rest = (one for one in nodes if one.start >= callee.end)
    pairs = zip(split_list(listed.children), signature.parameters, strict=False)
    arguments = [_within(member, parameter.attributes) for member, parameter in pairs]
    values = [operand.nodes for operand in form.operands if operand.role == "args"]
    after = _within(rest, form.attributes.get("function_attributes"))
    bundles = [
        (member[0], len(split_list(member[-1].children)))
        for member in (split_list(form.bundles.children) if form.bundles else ())
        if member[0].text == STRING
    ]
    end = after[-1].end if after else listed.end
    key = picker(form.shape, _slots_of_values(form, end))
    is_marked = any(node.text in MARKS for attributes in arguments for node in attributes)
    return CallParts(
        list(form.flags),
        returned,
        parameters,
        variadic,
        _within(nodes, callee)[0],
        arguments,
        values,
        after,
        bundles,
        key,
        is_marked,
    )


def _slots_of_values(form: LlvmForm, end: int) -> set[int]:
    """Of the result, the operands, and all after `end`."""
    shape = form.shape
    slots = {*range(form.named), *range(count_slots(shape, 0, end), len(shape))}
    for operand in form.operands:
        if operand.nodes:
            slots.update(slots_within(shape, stretch(operand.nodes)))
    return slots
