"""Reads which source variables LLVM IR's values are, from debug records and their intrinsics."""

from __future__ import annotations

from typing import NamedTuple

from irls.ir.attributes import UNIT, List, Pair, Typed
from irls.ir.graph import Mention, Operation
from irls.ir.llvm.terms import definition, read
from irls.ir.metadata import Node, Reference
from irls.ir.terms import Aliases, Term

_KINDS = ("value", "declare", "assign")
_ATTACHMENTS_READ = 4


class Described(NamedTuple):
    variable: Term
    offset: int
    """Of the part of the variable that is meant, in bytes."""
    is_address: bool
    """The value points at the variable, rather than being it."""


def fields(term: Term | None, aliases: Aliases) -> dict[str, Term]:
    """Those of a node such as `!DILocalVariable(name: "p")`."""
    node = term and definition(term, aliases)
    pairs = node.operands if isinstance(node, Node) else ()
    return {one.key.word or "": one.value for one in pairs if isinstance(one, Pair)}


def source_name(stated: dict[str, Term]) -> str:
    """What would end a line or a quotation, or act on a terminal, is replaced."""
    name = stated.get("name", UNIT).word or ""
    return "".join(c if c.isprintable() and c != "`" else "\ufffd" for c in name)


def is_method(term: Term, aliases: Aliases) -> bool:
    """Most elements of a C++ class are, and this tells without reading them."""
    text = aliases(term.name) if isinstance(term, Reference) else None
    return text is not None and text.removeprefix("distinct ").startswith("!DISubprogram")


def described(mention: Mention, aliases: Aliases) -> Described | None:
    """None unless the value is just the variable, a part of it, or the address of one."""
    head, _, rest = mention.statement.text.partition("(")
    kinds = (one for one in _KINDS if head.endswith((f"#dbg_{one}", f"@llvm.dbg.{one}")))
    kind, operands = next(kinds, None), read(rest.rpartition(")")[0]).listed
    if kind is None or len(operands) < (6 if kind == "assign" else 3):
        return None
    variable, expression = _bare(operands[1]), _operations(operands[2], aliases)
    offset, is_address = 0, kind == "declare"
    if expression[-3:-2] == ["DW_OP_LLVM_fragment"] and isinstance(bits := expression[-2], int):
        offset, expression = bits // 8, expression[:-3]
    earlier = mention.statement.slots[: mention.slot]
    if kind == "assign" and any(slot[:1] == "!" for slot in earlier):
        expression, is_address = _operations(operands[5], aliases), True
    if expression == ["DW_OP_deref"] and not is_address:
        expression, is_address = [], True
    return None if expression else Described(variable, offset, is_address)


def described_global(symbol: Operation, aliases: Aliases) -> Described | None:
    for slot in symbol.statement.slots[-_ATTACHMENTS_READ:]:
        stated = fields(Reference(slot), aliases) if slot[:1] == "!" else {}
        if "var" in stated and "expr" in stated and not _operations(stated["expr"], aliases):
            return Described(stated["var"], 0, True)
    return None


def _bare(operand: Term) -> Term:
    """Without an intrinsic's `metadata`."""
    if isinstance(operand, List) and operand.members:
        return operand.members[-1]
    return operand.value if isinstance(operand, Typed) else operand


def _operations(expression: Term, aliases: Aliases) -> list[str | int | None]:
    node = definition(_bare(expression), aliases)
    if not isinstance(node, Node):
        return [None]
    return [one.word or one.integer for one in node.operands]
