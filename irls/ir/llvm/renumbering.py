"""Keeps an LLVM function's numbered values and blocks consecutive when some go or get a name.

Spans are the unit's own. A `blockaddress` in another unit is not seen from here.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterator, Mapping, Sequence

from irls.ir.graph import Block, Graph, Value
from irls.syntax.llvm.lexer import LABEL_COMMENT, LLVM, NAME
from irls.syntax.masking import VALUE
from irls.syntax.names import canonical
from irls.text.cancellation import checkpoint
from irls.text.span import Edit, Span

Local = Value | Block

_LABEL_COMMENT = re.compile(rf"\s*({LABEL_COMMENT})", re.ASCII)
_SIGNS_OF_AGE = (
    re.compile(r"\*(?<=\w\*)[ ,)*]"),
    re.compile(r"; <label>:"),
    re.compile(r"clang version (?:\d|1[0-7])\."),
)
_ADDRESSED = re.compile(rf"blockaddress\(\s*(@{NAME})")
_USE_ORDER = re.compile(r"\n\s*uselistorder")


def is_numbered(name: str | None) -> bool:
    return name is not None and name[1:].isdecimal()


def blocks_of(graph: Graph) -> list[Block]:
    function = graph.function
    return function.regions[0].blocks if function and function.regions else []


def locals_of(graph: Graph) -> Iterator[Local]:
    """The function's values and blocks, in the order in which LLVM numbers them."""
    for block in blocks_of(graph):
        if block.index == 0:
            yield from block.arguments
            yield block
        else:
            yield block
            yield from block.arguments
        for op in block.operations:
            yield from op.results


def new_numbers(graph: Graph, removed: Container[Local] = ()) -> dict[Local, str]:
    """The new name of each local whose number changes once `removed` no longer take one."""
    kept = (one for one in locals_of(graph) if is_numbered(one.name) and one not in removed)
    return {one: f"%{number}" for number, one in enumerate(kept) if one.name != f"%{number}"}


class Numbering:
    """Decides when a file's functions need new numbers. Since LLVM 18 they may have gaps."""

    def __init__(self, content: str) -> None:
        self._is_old = any(sign.search(content) for sign in _SIGNS_OF_AGE)
        self._addressed = {canonical(name) for name in _ADDRESSED.findall(content)}
        self._orders_uses = "uselistorder" in content and bool(_USE_ORDER.search(content))

    def forbids_edits(self, graph: Graph) -> bool:
        """Text elsewhere may list a value's uses, or name a block by its number."""
        if self._orders_uses:
            return True
        blocks = blocks_of(graph)[1:] if graph.unit.name in self._addressed else []
        return any(is_numbered(block.name) for block in blocks)

    def must_close_gaps(self, graph: Graph, removed: Collection[Local]) -> bool:
        if not any(is_numbered(local.name) for local in removed):
            return False
        mentioned = {mention.target for mention in graph.mentions}
        shifted = False
        for local in filter(lambda one: is_numbered(one.name), locals_of(graph)):
            if isinstance(local, Block):
                is_written, is_used = local.label is not None, local in mentioned
            else:
                is_written, is_used = local.slot >= 0, local in mentioned or bool(local.uses)
            if local in removed:
                shifted = True
            elif shifted and (self._is_old or (is_used and not is_written)):
                # A number that is not written is the one after the last that stays.
                return True
            elif is_written:
                shifted = False
        return False


def respelling(graph: Graph, names: Mapping[Local, str]) -> list[Edit]:
    """Writes each local's new name, with its `%`, wherever the function spells the old one."""
    edits: list[Edit] = []
    for count, (local, name) in enumerate(names.items()):
        if not count & 255:
            checkpoint()
        if isinstance(local, Block):
            edits += _label(graph, local, name)
        else:
            edits += _definition(graph, local, name)
            edits += (Edit(use.span, name) for use in local.uses)
    for statement, slot, target in graph.mentions:
        if target in names:
            edits.append(Edit(statement.slot_span(slot), names[target]))
    blocks = {local.name: name for local, name in names.items() if isinstance(local, Block)}
    if blocks:
        edits += _predecessor_comments(graph, blocks)
        for statement, function, slot in graph.block_addresses:
            owner, label = canonical(statement.slots[function]), canonical(statement.slots[slot])
            if owner == graph.unit.name and label in blocks:
                edits.append(Edit(statement.slot_span(slot), blocks[label]))
    return sorted(set(edits))


def label_comment(lines: Sequence[str], block: Block) -> tuple[Span, Span] | None:
    """The `; <label>:3:` that is all an old file has for a label, and the number in it."""
    start = block.span
    if block.label is not None or start is None:
        return None
    for line in range(start.line - 1, 0, -1):
        if match := _LABEL_COMMENT.match(lines[line]):
            whole, number = (Span(line, match.start(g), line, match.end(g)) for g in (1, 2))
            return whole, number
        if lines[line].lstrip()[:1] not in ("", ";"):
            break
    return None


def predecessors_in(line: str, number: int) -> Iterator[tuple[str, Span]]:
    """The blocks that a line's `; preds =` comment names."""
    before, found, _ = line.partition("preds = ")
    if found and before.rstrip().endswith(";"):
        for (name,) in LLVM.find(line, VALUE, start=len(before)):
            yield canonical(name.text), name.span(number)


def implicit_place(graph: Graph, value: Value) -> Span:
    """The empty span where the name of a value that has none in the text would be written."""
    function = graph.function
    signature = function.form.signature if function else None
    if signature is None or function is None or value.statement is not function.statement:
        return value.statement.span_between(0, 0)
    parameter = signature.parameters[value.index]
    end = max(part.end for part in (parameter.type, parameter.attributes) if part is not None)
    return value.statement.span_between(end, end)


def _definition(graph: Graph, value: Value, name: str) -> Iterator[Edit]:
    if value.slot >= 0:
        yield Edit(value.span, name)
    elif not is_numbered(name):
        is_parameter = bool(value.statement.regions)
        yield Edit(implicit_place(graph, value), f" {name}" if is_parameter else f"{name} = ")


def _label(graph: Graph, block: Block, name: str) -> Iterator[Edit]:
    span, label = block.span, name[1:]
    if span is None:
        return
    if block.label is not None:
        yield Edit(span, label)
    elif comment := label_comment(graph.unit.lines, block):
        yield Edit(comment[1], label) if is_numbered(name) else Edit(comment[0], f"{label}:")
    elif not is_numbered(name):
        if graph.unit.lines[span.line][: span.column].strip():
            yield Edit(span, f"{label}: ")
        else:
            yield Edit(Span(span.line, 0, span.line, 0), f"{label}:\n")


def _predecessor_comments(graph: Graph, names: Mapping[str | None, str]) -> Iterator[Edit]:
    for number, line in enumerate(graph.unit.lines):
        for old, span in predecessors_in(line, number):
            if old in names:
                yield Edit(span, names[old])
