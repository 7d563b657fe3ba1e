"""Finds where LLVM IR's text has the parameters and the result of a function, a call or a `ret`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irls.ir.graph import Operation
from irls.ir.lists import Listing, UnknownSyntaxError, bracketed, inputs
from irls.ir.removal import Part
from irls.syntax.masking import SYMBOL
from irls.syntax.templates import Node, split_list

# The words before a return type either describe the value, or the function. Any other stops a fix.
_OF_THE_VALUE = re.compile(
    r"zeroext|signext|noext|inreg|noalias|nonnull|noundef|nofpclass|range|align"
    r"|dereferenceable(?:_or_null)?|nnan|ninf|nsz|arcp|contract|afn|reassoc|fast"
)
_OF_THE_FUNCTION = re.compile(r"private|internal|dso_\w+|default|addrspace|\w*cc\d*|spir_func")
_METADATA_OF_THE_VALUE = re.compile(
    r"!(?:range|nonnull|noundef|nofpclass|align|dereferenceable(?:_or_null)?|fpmath)"
)


def of_operation(op: Operation) -> Iterator[Listing]:
    nodes, signature = op.form.nodes, op.form.signature
    if op.model.returns:
        value = split_list(nodes)[0]
        yield _single(op, op.operands[0], value[1].start, value[-1].end, "void")
        return
    name = next((index for index, node in enumerate(nodes) if node.text == SYMBOL), None)
    if signature is None or name is None or any(use.role == "bundles" for use in op.operands):
        raise UnknownSyntaxError
    returned = signature.results[0].type if signature.results else None
    # A call that spells out the function's whole type would have a second list to edit.
    if nodes[name - 1].end != returned.end if returned else nodes[name - 1].text != "void":
        raise UnknownSyntaxError
    yield bracketed(op.statement, nodes[name + 1], inputs(op))
    if returned is not None:
        result = (op, 0)
        yield _single(op, result, returned.start, returned.end, "void")
        yield from (_single(op, value, 0, nodes[0].start) for value in op.results)
        written = signature.results[0].attributes
        words = [node for node in nodes if written and written.start <= node.start < written.end]
        yield from _value_attributes(op, words, returned.start)
        for member in split_list(nodes)[1:]:
            if _METADATA_OF_THE_VALUE.fullmatch(member[0].text):
                comma = op.form.shape.rindex(",", 0, member[0].start)
                yield _single(op, result, comma, member[-1].end)


def _value_attributes(op: Operation, nodes: list[Node], end: int) -> Iterator[Listing]:
    for node in reversed(nodes):
        # Numbers and parentheses belong to the word before them.
        if node.text[0].isalpha():
            if _OF_THE_VALUE.fullmatch(node.text):
                yield _single(op, (op, 0), node.start, end)
            elif not _OF_THE_FUNCTION.fullmatch(node.text):
                raise UnknownSyntaxError
            end = node.start


def _single(op: Operation, part: Part, start: int, end: int, empty: str = "") -> Listing:
    return Listing(op.statement, [(start, end)], [(part,)], (start, end), empty)
