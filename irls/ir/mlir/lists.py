"""Finds where MLIR's text lists an operation's operands, arguments and results, and their types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from irls.ir.graph import Block, Operation, Use, Value
from irls.ir.lists import Listing, Range, UnknownSyntaxError, bracketed, inputs, listing
from irls.ir.mlir.formats import group_name
from irls.ir.removal import Part
from irls.syntax.language import Language
from irls.syntax.masking import BLOCK, PARAMETERS, REGION_START, SYMBOL, VALUE
from irls.syntax.templates import Node, parse, split_list, walk
from irls.text.span import Edit


def of_label(block: Block) -> Iterator[Listing]:
    label = block.label
    if label is not None and all(value.statement is label for value in block.arguments):
        group = parse(label.shape, Language.MLIR).nodes[1]
        yield listing(label, group.children, block.arguments, (group.start, group.end))


def of_operation(op: Operation) -> Iterator[Listing]:
    form, liveness = op.form, op.model.liveness
    # Older releases count operands in a syntax that is not edited.
    if not (liveness and liveness.editable) or "operand_segment_sizes" in form.attributes:
        raise UnknownSyntaxError
    yield from _attribute_lists(op)
    if op.results:
        yield _result_names(op)
    if op.model.function:
        yield from _function(op)
    elif form.generic:
        yield bracketed(op.statement, form.nodes[1], op.operands)
        yield from _function_type(op, form.nodes, _find(form.nodes, ":") + 1, op.operands)
    elif op.successors:
        yield from _successors(op)
    elif op.model.calls:
        yield bracketed(op.statement, form.nodes[_find(form.nodes, SYMBOL) + 1], inputs(op))
        yield from _function_type(op, form.nodes, _find(form.nodes, ":") + 1, inputs(op))
    elif op.model.terminator:
        first = _find(form.nodes, VALUE)
        yield from _typed(op, form.nodes[first:], _by_slot(op), form.nodes[first - 1].end)
    else:
        yield from _region_header(op)


def recounts(op: Operation, gone: Container[Part]) -> Iterator[Edit]:
    """Corrects the numbers that count what goes: `%r:3`, `%r#2` and the sizes of segments."""
    statement = op.statement
    if op.form.generic and any(use in gone for use in op.operands):
        roles = Counter(use.role for use in op.operands if use not in gone)
        cases = (edge.operands for edge in op.successors[1:])
        sizes = {
            "operandSegmentSizes": [roles[group_name(group)] for group in op.model.operands],
            "case_operand_segments": [sum(use not in gone for use in uses) for uses in cases],
        }
        for attribute, counts in sizes.items():
            if counts and (written := op.form.attributes.get(attribute)):
                yield Edit(statement.span_of(written), f"array<i32: {', '.join(map(str, counts))}>")
    for group in _result_groups(op):
        kept = [value for value in group if value not in gone]
        if 0 < len(kept) < len(group):
            slot = group[0].slot
            name, span = statement.slots[slot], statement.slot_span(slot)
            count = f":{len(kept)}" if len(kept) > 1 else ""
            yield Edit(span.through(statement.slot_span(slot + 1)), name + count)
            for member, value in enumerate(kept):
                if member != value.member or not count:
                    text = f"{name}#{member}" if count else name
                    yield from (Edit(use.span, text) for use in value.uses)


def _find(nodes: list[Node], text: str) -> int:
    for index, node in enumerate(nodes):
        if node.text == text:
            return index
    raise UnknownSyntaxError


def _attribute_lists(op: Operation) -> Iterator[Listing]:
    """A function or a call may have a dictionary for each argument, and for each result."""
    for name in ("arg_attrs", "res_attrs"):
        if (written := op.form.attributes.get(name)) is None:
            continue
        group = next((node for node in walk(op.form.nodes) if node.start == written.start), None)
        if group is None or group.text != "[":
            raise UnknownSyntaxError
        parts = inputs(op)
        if name == "res_attrs":
            signature = op.form.signature
            results = signature.results if signature else op.results
            parts = [(op, place) for place in range(len(results))]
        yield listing(op.statement, group.children, parts, (group.start + 1, group.end - 1))


def _result_groups(op: Operation) -> list[list[Value]]:
    return [list(group) for _, group in groupby(op.results, lambda value: value.slot)]


def _result_names(op: Operation) -> Listing:
    names = split_list(parse(op.statement.shape, Language.MLIR).results[:-1])
    members = [(name[0].start, name[-1].end) for name in names]
    return Listing(op.statement, members, _result_groups(op), (0, op.form.nodes[0].start))


def _types(nodes: list[Node], start: int) -> list[Node]:
    """The list of types that starts here, and has no brackets to say where it ends."""
    index = start
    while index < len(nodes):
        index += 1
        while index < len(nodes) and nodes[index].text in (PARAMETERS, "<", "->"):
            index += 2 if nodes[index].text == "->" else 1
        if index >= len(nodes) or nodes[index].text != ",":
            return nodes[start:index]
        index += 1
    raise UnknownSyntaxError


def _typed(
    op: Operation, nodes: list[Node], by_slot: Mapping[object, Use], whole: int | Range
) -> list[Listing]:
    """`%a, %b : i32, f32`. `whole` may give only where it starts."""
    colon = _find(nodes, ":")
    types = _types(nodes, colon + 1)
    uses = [by_slot[node.slot] for node in nodes[:colon] if node.slot in by_slot]
    start, end = (whole, types[-1].end) if isinstance(whole, int) else whole
    middle = nodes[colon].start
    return [
        listing(op.statement, nodes[:colon], uses, (start, middle)),
        listing(op.statement, types, uses, (middle, end)),
    ]


def _by_slot(op: Operation) -> dict[object, Use]:
    return {use.where: use for use in op.operands}


def _successors(op: Operation) -> Iterator[Listing]:
    by_slot = _by_slot(op)
    for before, group in pairwise(walk(op.form.nodes)):
        if before.text == BLOCK and group.text == "(" and group.children:
            yield from _typed(op, group.children, by_slot, (group.start, group.end))


def _result_types(op: Operation, nodes: list[Node], arrow: int, required: bool) -> Listing:
    """`required` says that `-> ()` must stay when no result does."""
    first = nodes[arrow + 1]
    if first.text == "(":
        types, end = first.children, first.end
    else:
        types = _types(nodes, arrow + 1)
        # A function type among attributes has one result here, and the next attribute after it.
        types = split_list(types)[0] if required else types
        end = types[-1].end
    count = len(split_list(types))
    if count != len(op.results) and not (op.model.function or op.model.calls):
        raise UnknownSyntaxError
    parts = [(op, place) for place in range(count)]
    if required:
        return listing(op.statement, types, parts, (first.start, end), "()")
    return listing(op.statement, types, parts, (nodes[arrow - 1].end, end))


def _function_type(
    op: Operation, nodes: list[Node], start: int, taken: Sequence[Part]
) -> Iterator[Listing]:
    if len(nodes) < start + 3 or nodes[start + 1].text != "->":
        raise UnknownSyntaxError
    yield bracketed(op.statement, nodes[start], taken)
    yield _result_types(op, nodes, start + 1, required=True)


def _function(op: Operation) -> Iterator[Listing]:
    nodes, parameters = op.form.nodes, inputs(op)
    if op.form.generic:
        written = op.form.attributes["function_type"]
        owner = next(
            group
            for group in walk(nodes)
            if any(node.start == written.start for node in group.children)
        )
        inside = [node for node in owner.children if written.start <= node.start < written.end]
        yield from _function_type(op, inside, 0, parameters)
        return
    start = _find(nodes, SYMBOL) + 1
    yield bracketed(op.statement, nodes[start], parameters)
    if nodes[start + 1].text == "->":
        yield _result_types(op, nodes, start + 1, required=False)


def _region_header(op: Operation) -> Iterator[Listing]:
    """`iter_args(%a = %x) -> (i32)`, `(%a = %x) : (i32) -> i32`, or only an arrow and types."""
    nodes = op.form.nodes[: _find(op.form.nodes, REGION_START)]
    uses: list[Use] = []
    for index, node in enumerate(nodes):
        if node.text == "(" and [one.text for one in node.children[:3]] == [VALUE, "=", VALUE]:
            bindings = _bindings(op, nodes, index)
            uses = [part for parts in bindings.parts for part in parts if isinstance(part, Use)]
            yield bindings
        elif node.text == "->" and index > 1 and nodes[index - 2].text == ":":
            yield from _function_type(op, nodes, index - 1, uses)
            return
        elif node.text == "->":
            yield _result_types(op, nodes, index, required=False)
            return


def _bindings(op: Operation, nodes: list[Node], index: int) -> Listing:
    group, members = nodes[index], split_list(nodes[index].children)
    defined = {value.slot: value for value in op.regions[0].blocks[0].arguments}
    used = _by_slot(op)
    if not all(one and one[0].slot in defined and one[-1].slot in used for one in members):
        raise UnknownSyntaxError
    parts = [(defined[one[0].slot], used[one[-1].slot]) for one in members]
    has_keyword = index > 1 and nodes[index - 1].text.isidentifier()
    whole = (nodes[index - 1 - has_keyword].end, group.end)
    return Listing(op.statement, [(one[0].start, one[-1].end) for one in members], parts, whole)
