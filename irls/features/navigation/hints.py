"""Inlay hints: the types that the text leaves out, and LLVM's implicit numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Literal, NamedTuple

from irls.features.navigation.items import brief
from irls.features.navigation.references import group_of
from irls.ir.graph import Value
from irls.ir.llvm.renumbering import blocks_of, implicit_place, label_comment
from irls.syntax.extents import LOOP
from irls.syntax.language import Language
from irls.syntax.masking import ALIAS
from irls.text.cancellation import checkpoint
from irls.text.span import Position
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View

MAX_HINTS = 2_000

_BEFORE = re.compile(r"[\w.<!]")
_AFTER = re.compile(r"[\w.<>*]")


class Hint(NamedTuple):
    position: Position
    text: str
    """With the spaces that set it off from the code."""
    kind: Literal["type", "number"]


class Hints(NamedTuple):
    hints: list[Hint]
    cut: bool


def hints(snapshot: Snapshot, first: int, stop: int, limit: int = MAX_HINTS) -> Hints:
    found = list(islice(_in_lines(snapshot, first, min(stop, len(snapshot.text))), limit + 1))
    return Hints(sorted(found[:limit], key=lambda hint: hint.position), len(found) > limit)


def _in_lines(snapshot: Snapshot, first: int, stop: int) -> Iterator[Hint]:
    for view, run in groupby(range(first, stop), key=snapshot.view_at):
        checkpoint()
        numbers = list(run)
        start = view.relative(Position(numbers[0], 0)).line
        lines = range(start, start + len(numbers))
        if view.index != SKELETON or snapshot.language is Language.MLIR:
            for (line, column), text, kind in _in_unit(view, lines):
                if line in lines:
                    yield Hint(Position(view.line(line), column), text, kind)


def _in_unit(view: View, lines: range) -> Iterator[Hint]:
    """Positions are the unit's own, and some may lie outside `lines`."""
    graph = view.graph
    # The dump of a loop does not show where its function's numbers start.
    is_counted = graph.language is Language.LLVM and graph.unit.name != LOOP
    for block in blocks_of(graph) if is_counted else ():
        span = None if block.label else block.span
        # Nearly every entry block is unlabelled, and its number matters only if a phi names it.
        matters = block.index or any(mention.target is block for mention in graph.mentions)
        if span and block.name and matters and not label_comment(graph.unit.lines, block):
            yield Hint(span.start, f"{block.name[1:]}: ", "number")
    near = [
        value
        for value in graph.values
        if value.statement.line < lines.stop and value.statement.end_line >= lines.start
    ]
    for value in near:
        if value.slot < 0 and is_counted:
            number = f" {value.name}" if value.statement.regions else f"{value.name} = "
            yield Hint(implicit_place(graph, value).start, number, "number")
        elif (
            value.slot >= 0
            and not value.member
            and (types := _unwritten_types(view, group := group_of(value)))
        ):
            # The hint goes past the count of a group, `%x:2`.
            name = value.statement.slot_span(value.slot + (len(group) > 1))
            yield Hint(name.end, f": {brief(types)}", "type")


def _unwritten_types(view: View, values: list[Value]) -> str | None:
    statement, types = values[0].statement, [value.spelling for value in values]
    # That an `alloca` or a `getelementptr` gives a pointer is no news.
    if not all(types) or types == ["ptr"]:
        return None
    aliases = (
        s for s, kind in zip(statement.slots, statement.slot_kinds(), strict=False) if kind == ALIAS
    )
    text = " ".join([statement.text, *(_meaning(view, name) for name in aliases if name[0] == "!")])
    if all(_mentions(text, type_) for type_ in types if type_):
        return None
    return types[0] if len(types) == 1 else f"({', '.join(filter(None, types))})"


def _meaning(view: View, name: str) -> str:
    if view.module.language is Language.LLVM:
        return ""
    seen: set[str] = set()
    while name not in seen and (meaning := view.module.alias(name)) is not None:
        seen.add(name)
        name = meaning
    return name


def _mentions(text: str, type_: str) -> bool:
    """As a type of its own: `f32` is not written in `memref<4xf32>`, nor `i8` in `i8*`."""
    start = -1
    while (start := text.find(type_, start + 1)) >= 0:
        if not _BEFORE.match(text[start - 1 : start]) and not _AFTER.match(
            text, start + len(type_)
        ):
            return True
    return False
