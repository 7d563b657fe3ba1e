"""The mistakes that an MLIR operation's shape shows, whichever release wrote it."""

from __future__ import annotations

from itertools import pairwise

from irls.ir.models.operation import OpModel
from irls.syntax.masking import REGION_START, VALUE
from irls.syntax.templates import Node, ShapeError, Template, describe, walk

# In these dialects, every operation that has a result spells a type.
_CORE_DIALECTS = frozenset(("arith", "cf", "func", "linalg", "math", "memref", "scf", "tensor"))


def find_mistake(template: Template, model: OpModel, explained: bool) -> ShapeError | None:
    """`explained` is whether a format of the model fits. If so, little can be wrong."""
    name, last = template.nodes[0], template.nodes[-1]
    core = model.name.partition(".")[0] in _CORE_DIALECTS
    if core and template.results and model.formats and not model.results:
        return _at(name, f"`{model.name}` has no result to name")
    for group in template.nodes if explained and model.has_exact_formats else ():
        if _is_dictionary(group) and group.children[-1].text == ",":
            return _at(group.children[-1], "expected another attribute after `,`")
    if explained and not (template.results and last.text == ":"):
        return None
    if name.text.endswith("."):
        return _at(name, "expected the name of an operation after its dialect")
    texts = {node.text for node in template.nodes}
    has_values = bool(template.results) or VALUE in texts
    # A list of no types leaves a colon or an arrow at the end of some valid operations.
    if last.text in (",", "=") or (last.text == ":" and has_values):
        return _at(last, f"the operation stops after {describe(last)}")
    if last.text == "->" and template.results:
        return _at(last, "expected the result's type after `->`")
    for first, second in _neighbours(template.nodes):
        if core and first.text == "->" and second.text == REGION_START:
            return _at(first, "expected a type after `->`")
        if first.text == "," and (second.text == "," or (core and second.text in (":", ""))):
            return _at(first, "expected an operand after `,`")
        if core and first.text == second.text == VALUE:
            return _at(second, "expected `,` between the operands")
    needs_type = bool(template.results) or (
        VALUE in texts and any("`:`" in f for f in model.formats)
    )
    typed = any(node.text in (":", "->", REGION_START) for node in walk(template.nodes))
    if core and needs_type and not typed:
        return _at(last, "expected `:` and a type")
    return None


def _is_dictionary(node: Node) -> bool:
    inside = [one.text for one in walk(node.children)] if node.text == "{" else []
    return bool(inside) and inside[0][0].isalpha() and VALUE not in inside


def _neighbours(nodes: list[Node]) -> list[tuple[Node, Node]]:
    """Each node with the next in its list. An empty token follows a group's last."""
    pairs = list(pairwise(nodes))
    for group in walk(nodes):
        if group.children:
            pairs += pairwise([*group.children, Node("", group.end - 1, group.end)])
    return pairs


def _at(node: Node, message: str) -> ShapeError:
    return ShapeError(message, node.start, node.end)
