"""Go to definition, within one document."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.navigation.excerpt import local_definition
from irls.features.navigation.occurrences import Names, defining_span, has_values
from irls.syntax.language import Language
from irls.syntax.masking import SYMBOL
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.names import canonical, split_reference
from irls.text.span import Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.symbols import Definition

_LINES_WORTH_AN_EXCERPT = 64
# The list names the fields of an aggregate: `sym [<@x, 1, public>, <@y, 2, public>]`.
_SYM_CLAUSES = [f"{word} {start}" for word in ("sym", "innerSym") for start in (SYMBOL, "[")]


def kernel_definition(snapshot: Snapshot, position: Position) -> Span | None:
    """The function behind the export that is named here."""
    view = snapshot.view_at(position.line)
    if view.module.language is not Language.MLIR:
        return None
    found = Names(view).outer_at(view.relative(position))
    if found is None or not isinstance(found.target, Definition):
        return None
    function = view.module.exports.get(found.target)
    return view.place(function) if function else None


def definition(snapshot: Snapshot, position: Position) -> Span | None:
    view = snapshot.view_at(position.line)
    relative, unit, names = view.relative(position), view.unit, Names(view)
    found = names.outer_at(relative)
    is_long = has_values(view) and len(unit.lines) >= _LINES_WORTH_AN_EXCERPT
    # After an edit, a function of 30,000 lines then needs no graph.
    if not found and is_long and (span := local_definition(unit, snapshot.cache.models, relative)):
        return view.absolute(span)
    found = found or names.local_at(relative)
    return defining_span(view, found.target) if found else inner_definition(names, relative)


def inner_definition(names: Names, position: Position) -> Span | None:
    """For CIRCT's inner symbols: `sym @x` names a wire or a port, and `@Top::@x` finds it.

    `position` is the unit's own, and the span is the document's.
    """
    view = names.view
    for reference, span in names.references_at(position):
        if any(one == span for _, one in _inner_symbols(view, range(span.line, span.line + 1))):
            return view.absolute(span)
        *path, name = split_reference(reference)
        if path and isinstance(owner := names.resolve("::".join(path), span.start), Definition):
            home = view.sibling(SKELETON if owner.function is None else owner.function)
            lines = range(len(home.unit.lines))
            if owner.op is not None:
                lines = lines[owner.op.statement.line : owner.op.statement.end_line + 1]
            found = (at for one, at in _inner_symbols(home, lines) if one == canonical(name))
            return next(map(home.absolute, found), None)
    return None


def _inner_symbols(view: View, lines: range) -> Iterator[tuple[str, Span]]:
    for number in lines if view.module.language is Language.MLIR else ():
        line = view.unit.lines[number]
        for _, first in MLIR.find(line, *_SYM_CLAUSES) if "@" in line else ():
            end = first.end if first.kind == SYMBOL else line.find("]", first.end) + 1
            for (name,) in MLIR.find(line[:end], SYMBOL, start=first.start):
                if not line.startswith("::", name.end):
                    yield canonical(name.text), name.span(number)
