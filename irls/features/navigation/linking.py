"""Finds symbols in other files, and in the other dumps of this one."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.navigation.definition import inner_definition
from irls.features.navigation.items import Item
from irls.features.navigation.occurrences import Names
from irls.features.navigation.outline import symbols_of
from irls.syntax.language import Language
from irls.syntax.names import canonical
from irls.text.cancellation import checkpoint
from irls.text.span import Position, Span
from irls.workspace.linkage import is_declaration, is_local
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.symbols import Definition

MAX_LINES_SEARCHED = 200_000
"""No section is searched that starts further away than this."""


def symbol_without_body(snapshot: Snapshot, position: Position) -> str | None:
    """The symbol under the cursor, if this section at most declares it."""
    view = snapshot.view_at(position.line)
    relative, names = view.relative(position), Names(view)
    for reference, span in names.references_at(relative):
        if reference[0] == "@" and "::@" not in reference:
            target = names.resolve(reference, span.start)
            if target is None and inner_definition(names, relative):
                return None
            if target is None or (
                isinstance(target, Definition) and is_declaration(view.module, target)
            ):
                name = canonical(reference)
                # Nothing defines an intrinsic, and a number means nothing in another file.
                return None if name.startswith("@llvm.") or name[1:].isdecimal() else name
    return None


def exported_definitions(snapshot: Snapshot, name: str) -> Iterator[Span]:
    """Where a file defines a symbol that another file could link to."""
    for section, start in enumerate(snapshot.outline.starts):
        if start < MAX_LINES_SEARCHED:
            view = snapshot.view(section, SKELETON)
            for definition in _definitions(view, name):
                symbol = view.module.symbol(definition)
                if symbol is not None and not is_local(symbol.op):
                    yield view.place(definition)


def in_nearest_dump(snapshot: Snapshot, line: int, name: str) -> Span | None:
    """A dump of one function leaves its callees out, so look in the dumps before it, then after."""
    outline = snapshot.outline
    here = outline.section_at(line)
    if outline.sections[here].header.dump is None:
        return None
    for section in (*range(here - 1, -1, -1), *range(here + 1, len(outline.sections))):
        if abs(outline.starts[section] - line) < MAX_LINES_SEARCHED:
            view = snapshot.view(section, SKELETON)
            for definition in _definitions(view, name):
                return view.place(definition)
    return None


def matching_symbols(snapshot: Snapshot, query: str) -> Iterator[Item]:
    """Those whose names contain the query, in any case."""
    wanted = query.lower()
    for section, start in enumerate(snapshot.outline.starts):
        if start < MAX_LINES_SEARCHED:
            yield from (one for one in symbols_of(snapshot, section) if wanted in one.name.lower())


def _definitions(view: View, name: str) -> Iterator[Definition]:
    """From every symbol table, because a file's symbols are often inside a module or two."""
    checkpoint()
    module = view.module
    symbols, names = module.symbols, module.layout.frame.names
    tables = [symbols.function_tables[index] for index, one in enumerate(names) if one == name]
    if module.language is Language.MLIR:
        named = (op for op in view.graph.operations if op.symbol and canonical(op.symbol) == name)
        tables += [symbols.table_around(op.index) for op in named]
    for table in dict.fromkeys(tables or [symbols.root]):
        found = symbols.resolve(name, table)
        if found is not None and not is_declaration(view.module, found):
            yield found
