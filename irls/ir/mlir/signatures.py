"""Reads the parameters and results of a function in custom form."""

from __future__ import annotations

from irls.ir.form import ParameterForm, SignatureForm
from irls.ir.mlir.matching import without_locations
from irls.syntax.masking import ALIAS, ATTRIBUTES, PARAMETERS, VALUE
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, split_list


def read_signature(nodes: list[Node], shape: str) -> SignatureForm | None:
    """`nodes` start at the parameters' parentheses, or before them."""
    start = next((index for index, node in enumerate(nodes) if node.text == "("), None)
    if start is None:
        return None
    members = split_list(nodes[start].children)
    variadic = bool(members) and all(node.text == "." for node in members[-1])
    parameters = [_parameter(member, shape) for member in members[: len(members) - variadic]]
    rest = nodes[start + 1 :]
    results: list[list[Node]] = []
    if len(rest) > 1 and rest[0].text == "->":
        if rest[1].text == "(":
            results = split_list(rest[1].children)
        else:
            has_parameters = (
                rest[1].text != ALIAS and rest[2:3] and rest[2].text in (PARAMETERS, "<")
            )
            results = [rest[1 : 3 if has_parameters else 2]]
    return SignatureForm(parameters, [_parameter(member, shape) for member in results], variadic)


def _parameter(nodes: list[Node], shape: str) -> ParameterForm:
    nodes = without_locations(nodes)
    if nodes and nodes[0].text == VALUE:
        nodes = nodes[2:]
    attributes = None
    if nodes and nodes[-1].text in ("{", ATTRIBUTES):
        last = nodes.pop()
        attributes = Fragment(shape, last.start, last.end)
    return ParameterForm(
        Fragment(shape, nodes[0].start, nodes[-1].end) if nodes else None, attributes
    )
