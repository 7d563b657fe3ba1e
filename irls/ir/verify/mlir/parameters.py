"""Finds a malformed parameter in a function's header or a block's label."""

from __future__ import annotations

from irls.ir.form import Form
from irls.ir.mlir.matching import Tokens, without_locations
from irls.syntax.language import Language
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import ATTRIBUTES, SYMBOL, VALUE
from irls.syntax.templates import Node, ShapeError, describe, parse, split_list
from irls.text.memos import memo


@memo(SHAPES_KEPT)
def label_error(shape: str) -> ShapeError | None:
    groups = [node for node in parse(shape, Language.MLIR).nodes if node.is_group]
    members = split_list(groups[0].children) if groups else []
    errors = (_parameter_error(member, groups[0], shape, named=True) for member in members)
    return next(filter(None, errors), None)


@memo(SHAPES_KEPT)
def header_error(form: Form) -> ShapeError | None:
    nodes = form.nodes
    at = next((index for index, node in enumerate(nodes[:-1]) if node.text == SYMBOL), None)
    if at is None or (group := nodes[at + 1]).text != "(":
        return None
    members = split_list(group.children)
    if members and members[-1] and all(node.text == "." for node in members[-1]):
        members.pop()
    are_named = any(member[:1] and member[0].text == VALUE for member in members)
    errors = (_parameter_error(member, group, form.shape, are_named) for member in members)
    return next(filter(None, errors), None)


def _parameter_error(nodes: list[Node], group: Node, shape: str, named: bool) -> ShapeError | None:
    tokens = Tokens(without_locations(nodes), shape)
    texts, index = tokens.texts, 0

    def expected(what: str) -> ShapeError:
        if index < len(tokens.nodes):
            node = tokens.nodes[index]
            return ShapeError(f"expected {what}, but found {describe(node)}", node.start, node.end)
        start, end = (nodes[-1].start, nodes[-1].end) if nodes else (group.start, group.end)
        return ShapeError(f"expected {what}", start, end)

    for text, what in ((VALUE, "the argument's name"), (":", "`:` and a type")) if named else ():
        if texts[index] != text:
            return expected(what)
        index += 1
    if (end := tokens.type_end(index)) < 0:
        return expected("a type")
    index = tokens.after[end] if texts[end] in ("{", ATTRIBUTES) else end
    return expected("`,` or `)` after the type") if index < len(tokens.nodes) else None
