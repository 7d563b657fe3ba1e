"""CIRCT's inner symbols: `sym @x` names a wire, a port or an instance, and `@Top::@x` finds it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irls.features.navigation.occurrences import Names
from irls.syntax.language import Language
from irls.syntax.masking import QUOTED
from irls.syntax.names import SYMBOL_NAME, canonical, split_reference
from irls.text.span import Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import View
from irls.workspace.symbols import Definition

_SYMBOL = re.compile(SYMBOL_NAME, re.ASCII)
# The list names the fields of an aggregate: `sym [<@x, 1, public>, <@y, 2, public>]`.
_CLAUSE = re.compile(
    rf"(?<![\w.%@$])(?:sym|innerSym)\s*+({SYMBOL_NAME}(?!::)|\[[^][]*+\])|{QUOTED}|//.*",
    re.ASCII,
)


def inner_definition(names: Names, position: Position) -> Span | None:
    """For a symbol that no table holds. `position` is the unit's, and the span the document's."""
    view = names.view
    if view.module.language is not Language.MLIR or not 0 <= position.line < len(view.unit.lines):
        return None
    for _, span in _clauses(view, range(position.line, position.line + 1)):
        if span.touches(position):
            return view.absolute(span)
    for reference, span in names.references_on(position.line):
        if "::@" in reference and span.touches(position):
            *path, name = split_reference(reference)
            owner = names.resolve("::".join(path), span.start)
            if isinstance(owner, Definition):
                return _inside(view, owner, canonical(name))
    return None


def _inside(near: View, owner: Definition, name: str) -> Span | None:
    if owner.function is not None:
        view = near.sibling(owner.function)
        lines = range(len(view.unit.lines))
    elif owner.op is not None:
        view = near.sibling(SKELETON)
        lines = range(owner.op.statement.line, owner.op.statement.end_line + 1)
    else:
        return None
    return next((view.absolute(span) for one, span in _clauses(view, lines) if one == name), None)


def _clauses(view: View, lines: range) -> Iterator[tuple[str, Span]]:
    for number in lines:
        line = view.unit.lines[number]
        for clause in _CLAUSE.finditer(line) if "@" in line else ():
            for symbol in _SYMBOL.finditer(line, *clause.span(1)) if clause[1] else ():
                yield canonical(symbol[0]), Span(number, symbol.start(), number, symbol.end())
