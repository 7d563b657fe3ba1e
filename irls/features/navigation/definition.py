"""Go to definition, within one document."""

from __future__ import annotations

from irls.features.navigation.excerpt import local_definition
from irls.features.navigation.occurrences import Names, defining_span
from irls.features.navigation.sym_clauses import inner_definition
from irls.syntax.language import Language
from irls.text.span import Position, Span
from irls.workspace.snapshot import Snapshot

_LINES_WORTH_AN_EXCERPT = 64


def definition(snapshot: Snapshot, position: Position) -> Span | None:
    view = snapshot.view_at(position.line)
    relative, unit, names = view.relative(position), view.unit, Names(view)
    found = names.outer_at(relative)
    has_locals = unit.name is not None or unit.language is Language.MLIR
    is_long = has_locals and len(unit.lines) >= _LINES_WORTH_AN_EXCERPT
    # After an edit, a function of 30,000 lines then needs no graph.
    if not found and is_long and (span := local_definition(unit, snapshot.cache.models, relative)):
        return view.absolute(span)
    found = found or names.local_at(relative)
    return defining_span(view, found.target) if found else inner_definition(names, relative)
