"""Judges the form of a debug record, and of metadata that stands where an operand does."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.verify.llvm.instructions.flags import may_be_newer
from irls.ir.verify.llvm.instructions.trailers import is_node
from irls.ir.verify.llvm.instructions.values import check_types, check_value
from irls.ir.verify.llvm.instructions.written import FaultError, Written, misspelt, stretch
from irls.syntax.masking import ALIAS, STRING, VALUE
from irls.syntax.templates import Node, describe, split_list

# For each field, whether it may be a value as well as a node.
_VARIABLE = (True, False, False, False)
_RECORDS = {
    "#dbg_value": _VARIABLE,
    "#dbg_declare": _VARIABLE,
    "#dbg_declare_value": _VARIABLE,
    "#dbg_assign": (True, False, False, False, True, False, False),
    "#dbg_label": (False, False),
}


def check_record(written: Written) -> None:
    name, *rest = written.form.nodes
    written.require("debug records", name, since=19)
    if (fields := _RECORDS.get(name.text)) is None:
        word = Node(name.text[1:], name.start, name.end)
        if may_be_newer(written, word, [known[1:] for known in _RECORDS]):
            return
        raise misspelt(f"`{name.text}` is not a debug record", name, _RECORDS)
    if name.text == "#dbg_declare_value":
        written.require(f"`{name.text}`", name, since=22)
    if not rest or rest[0].text != "(":
        raise FaultError(f"expected `(` after `{name.text}`", name)
    if rest[1:]:
        raise FaultError(f"expected the end of the record, not {describe(rest[1])}", rest[1])
    members = split_list(rest[0].children)
    if len(members) != len(fields):
        raise FaultError(f"`{name.text}` has {len(fields)} fields, not {len(members)}", name)
    for member, may_be_value in zip(members, fields, strict=True):
        if may_be_value:
            check_metadata(written, member, name)
        elif not is_node(member):
            raise FaultError("expected a metadata node", stretch(member))


def check_metadata(written: Written, nodes: Sequence[Node], before: Node) -> None:
    """A node, a string, a value with its type, or a `!DIArgList` of such values."""
    texts = [node.text for node in nodes]
    if not nodes:
        raise FaultError("expected metadata after this", before)
    if texts == ["!DIArgList", "("]:
        nodes = nodes[1].children
    elif is_node(nodes) or texts == ["!", STRING]:
        return
    elif texts[0][0] in ("!", ALIAS):
        raise FaultError("expected one metadata node or string", stretch(nodes))
    values = written.members(nodes, before)
    check_types(values)
    for value in values.operands:
        if value.spelling != "label" or value.nodes[0].text != VALUE:
            check_value(values, value)
