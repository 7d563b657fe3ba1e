"""Judges what follows an instruction's operands: orderings, options, attached metadata."""

from __future__ import annotations

from collections.abc import Sequence

from irls.ir.verify.llvm.instructions.flags import ORDERINGS, may_be_newer
from irls.ir.verify.llvm.instructions.type_syntax import check_space
from irls.ir.verify.llvm.instructions.written import FaultError, Written, misspelt, quoted, stretch
from irls.syntax.masking import ALIAS, NUMBER, STRING
from irls.syntax.pieces import words
from irls.syntax.templates import Node, describe, split_list

_GREATEST_ALIGNMENT = 1 << 32
_OPTIONS = {
    **dict.fromkeys(words("load store cmpxchg atomicrmw"), ("align",)),
    "alloca": ("align", "addrspace"),
}
# For each ordering that an instruction has, those that it cannot be.
_ORDERINGS = {
    "load": (("a load", words("release acq_rel")),),
    "store": (("a store", words("acquire acq_rel")),),
    "atomicrmw": (("an `atomicrmw`", words("unordered")),),
    "fence": (("a fence", words("unordered monotonic")),),
    "cmpxchg": (
        ("a `cmpxchg` that succeeds", words("unordered")),
        ("a `cmpxchg` that fails", words("unordered release acq_rel")),
    ),
}


def check_trailer(written: Written) -> None:
    head, *parts = split_list(list(written.form.trailer)) or [[]]
    if rest := _after_orderings(written, head):
        message = f"expected `,` or the end of the instruction, not {describe(rest[0])}"
        raise misspelt(message, rest[0], ("cleanup",) if written.opcode == "landingpad" else ())
    options = _OPTIONS.get(written.opcode, ())
    for part in parts:
        first = part[0]
        if first.text[0] == "!" and first.text != "!":
            options = ()
            _check_attachment(part)
        elif first.text == "align" and first.text in options:
            _check_alignment(written, part)
        elif first.text in options:
            options = ()
            check_space(written, part)
        elif not options or not may_be_newer(written, first, options):
            expected = " or ".join([*(f"`{one}`" for one in options), "metadata"])
            raise misspelt(f"expected {expected}, not {describe(first)}", first, options)
    if "atomic" in written.flags and "alignment" not in written.form.attributes:
        raise FaultError(f"an atomic {written.opcode} needs `align`", written.flags["atomic"])


def _after_orderings(written: Written, nodes: list[Node]) -> list[Node]:
    orderings = _ORDERINGS.get(written.opcode, ())
    if written.opcode in ("load", "store") and "atomic" not in written.flags:
        if nodes and (nodes[0].text in ORDERINGS or nodes[0].text == "syncscope"):
            message = f"only `{written.opcode} atomic` takes `{nodes[0].text}`"
            raise FaultError(message, nodes[0])
        return nodes
    last = written.name
    if orderings and nodes and nodes[0].text == "syncscope":
        if [[one.text for one in group.children] for group in nodes[1:2]] != [[STRING]]:
            raise FaultError('expected a name, as in `syncscope("agent")`', nodes[0])
        last, nodes = nodes[1], nodes[2:]
    for subject, forbidden in orderings:
        if not nodes:
            raise FaultError(f"expected an ordering such as `seq_cst` for {subject}", last)
        last, *nodes = nodes
        if last.text not in ORDERINGS:
            message = f"expected an ordering such as `seq_cst`, not {describe(last)}"
            raise misspelt(message, last, ORDERINGS | {"syncscope"})
        if last.text in forbidden:
            raise FaultError(f"{subject} cannot be `{last.text}`", last)
    return nodes


def _check_alignment(written: Written, part: Sequence[Node]) -> None:
    if len(part) == 1:
        raise FaultError("expected a number after `align`", part[0])
    number, found = written.natural(part[1]), quoted(written.text(part[1]))
    if not number or number & (number - 1):
        raise FaultError(f"an alignment is a power of two, not {found}", part[1])
    if number > _GREATEST_ALIGNMENT:
        raise FaultError(f"an alignment is at most {_GREATEST_ALIGNMENT}, not {found}", part[1])
    if part[2:]:
        raise FaultError(f"expected `,` before {describe(part[2])}", part[2])


def is_node(nodes: Sequence[Node]) -> bool:
    """`!1`, `!{}` or `!DILocation()`."""
    texts = [node.text for node in nodes]
    is_special = len(texts) == 2 and texts[0][0] == "!" and texts[0] != "!" and texts[1] == "("
    return is_special or texts in ([ALIAS], ["!", "{"], ["!", NUMBER])


def _check_attachment(part: Sequence[Node]) -> None:
    # The digits that end a name such as `!hint-1` are a token of their own.
    first = 1
    while first < len(part) - 1 and part[first].start == part[first - 1].end:
        if part[first].text[0] in (ALIAS, "!"):
            break
        first += 1
    if not is_node(part[first:]):
        raise FaultError(f"expected one metadata node after `{part[0].text}`", stretch(part))
