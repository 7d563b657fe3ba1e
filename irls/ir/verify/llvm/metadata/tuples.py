"""Looks into metadata that has been read. What cannot be read is given the benefit of the doubt."""

from __future__ import annotations

from irls.ir import metadata
from irls.ir.attributes import Typed
from irls.ir.llvm.terms import definition
from irls.ir.terms import Aliases, Term
from irls.ir.types import Integer, Keyword

NULL = Keyword("null")


class UnreadError(Exception):
    """A node is missing or malformed, which is reported elsewhere, or is too large to read."""


def is_node(term: Term) -> bool:
    return isinstance(term, metadata.Reference | metadata.Node)


def node_of(term: Term, aliases: Aliases) -> metadata.Node:
    node = definition(term, aliases)
    if not isinstance(node, metadata.Node):
        raise UnreadError
    return node


def operands_of(term: Term, aliases: Aliases) -> tuple[Term, ...]:
    node = node_of(term, aliases)
    if node.kind:
        raise UnreadError
    return node.operands


def integer_in(term: Term) -> int | None:
    """Of an operand such as `i64 8`."""
    if not (isinstance(term, Typed) and isinstance(term.type, Integer)):
        return None
    return 0 if term.value.word == "zeroinitializer" else term.integer


def name_of(term: Term) -> str:
    return f"`{term.name}`" if isinstance(term, metadata.Reference) else "an inline node"
