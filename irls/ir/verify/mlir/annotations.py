"""Which types an operation's shape writes for its names, and how far each can be relied on."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from irls.ir.form import Form, SignatureForm
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.matching import Tokens, without_locations
from irls.ir.mlir.names import Binding
from irls.ir.mlir.signatures import read_signature
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import BLOCK, REGION_START, VALUE
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, split_list, walk
from irls.text.memos import memo


class Annotation(NamedTuple):
    type: Fragment
    firm: bool
    """False if only custom, and no model, says that this is the value's own type."""


class Annotations(NamedTuple):
    uses: dict[int, Annotation]
    """By the slot of the name."""
    arguments: frozenset[int]
    """The slots of the regions' arguments that are declared with their own types."""
    signature: SignatureForm | None
    """The functional type that it ends with."""


@memo(SHAPES_KEPT)
def annotations_of(form: Form) -> Annotations:
    uses: dict[int, Annotation] = {}
    arguments: set[int] = set()
    if form.error is not None or not isinstance(form, MlirForm):
        return Annotations(uses, frozenset(), None)
    signature = _last_signature(form)
    has_regions = REGION_START in form.shape
    operands = [name for name in form.names if name.successor is None]
    if signature and len(signature.parameters) == len(operands) and not has_regions:
        for name, parameter in zip(operands, signature.parameters, strict=True):
            if parameter.type:
                uses[name.slot] = Annotation(parameter.type, firm=False)
    bindings = {name.slot: name.binding for name in form.names}
    for before, group in pairwise(walk(form.nodes)):
        for slot, type_ in _typed_names(group, form.shape) if group.text == "(" else ():
            if bindings.get(slot) is Binding.USE:
                uses[slot] = Annotation(type_, firm=before.text == BLOCK)
            elif len(group.children) > 1 and group.children[1].text == ":":
                arguments.add(slot)
    # Another project's releases differ on whose type a format has, as Triton's do for `tt.load`.
    model = form.model
    rules = (model.constraints, model.shapes, model.invariants)
    is_firm = form.generic or model.has_exact_formats or any(rules)
    for name in form.names:
        if name.type and name.binding is Binding.USE and form.tells_types:
            uses[name.slot] = Annotation(name.type, is_firm)
        elif name.type and form.model.function:
            arguments.add(name.slot)
    return Annotations(uses, frozenset(arguments), signature)


def _last_signature(form: MlirForm) -> SignatureForm | None:
    nodes = without_locations(form.nodes)
    colons = [index for index, node in enumerate(nodes) if node.text == ":"]
    rest = nodes[colons[-1] + 1 :] if colons else []
    if len(rest) < 3 or (rest[0].text, rest[1].text) != ("(", "->"):
        return None
    if any(node.text in (",", VALUE, REGION_START) for node in rest):
        return None
    return read_signature(rest, form.shape)


def _typed_names(group: Node, shape: str) -> list[tuple[int, Fragment]]:
    """Of `(%a : A, %b : B)` or `(%a, %b : A, B)`, with nothing else in the parentheses."""
    members = split_list(without_locations(group.children))
    if all(len(one) > 2 and (one[0].text, one[1].text) == (VALUE, ":") for one in members):
        names, types = [one[:1] for one in members], [one[2:] for one in members]
    else:
        colon = next((i for i, node in enumerate(group.children) if node.text == ":"), 0)
        names, types = split_list(group.children[:colon]), split_list(group.children[colon + 1 :])
    if len(names) != len(types) or not all(len(one) == 1 and one[0].text == VALUE for one in names):
        return []
    if not all(one and _is_one_type(one, shape) for one in types):
        return []
    return [
        (name[0].slot, Fragment(shape, type_[0].start, type_[-1].end))
        for name, type_ in zip(names, types, strict=True)
    ]


def _is_one_type(nodes: list[Node], shape: str) -> bool:
    tokens = Tokens(nodes, shape)
    return tokens.type_end(0) == len(tokens.nodes)
