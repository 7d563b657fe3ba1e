"""Finds symbols in other files, and in the other dumps of this one."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.navigation.definition import inner_definition
from irls.features.navigation.items import Item
from irls.features.navigation.occurrences import Names
from irls.features.navigation.outline import symbols_of
from irls.ir.graph import Operation
from irls.syntax.language import Language
from irls.syntax.names import canonical
from irls.text.cancellation import checkpoint
from irls.text.span import Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.symbols import Definition

MAX_LINES_SEARCHED = 200_000
"""No section is searched that starts further away than this."""

_LOCAL_LINKAGE = frozenset(("private", "internal"))
_EXTERNAL = frozenset(("declare", "external", "extern_weak"))


def symbol_without_body(snapshot: Snapshot, position: Position) -> str | None:
    """The symbol under the cursor, if this section at most declares it."""
    view = snapshot.view_at(position.line)
    relative, names = view.relative(position), Names(view)
    for reference, span in names.references_at(relative):
        if reference[0] == "@" and "::@" not in reference:
            target = names.resolve(reference, span.start)
            if target is None and inner_definition(names, relative):
                return None
            if target is None or (isinstance(target, Definition) and _is_declaration(view, target)):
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
                if symbol is not None and not _is_private(symbol.op):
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
        if found is not None and not _is_declaration(view, found):
            yield found


def _is_private(op: Operation) -> bool:
    is_hidden = op.spelled("sym_visibility") == '"private"'
    return is_hidden or not op.form.words.isdisjoint(_LOCAL_LINKAGE)


def _is_declaration(view: View, definition: Definition) -> bool:
    module = view.module
    if definition.function is not None:
        if not module.has_body(definition.function):
            return True
        lines = module.unit(definition.function).lines
        # In generic form, a declaration has an empty region.
        if module.language is Language.LLVM or len(lines) > 2:
            return False
        function = view.sibling(definition.function).graph.function
        return function is not None and not any(region.blocks for region in function.regions)
    symbol = module.symbol(definition)
    if symbol is None:
        return False
    op = symbol.op
    if module.language is Language.LLVM:
        return not op.form.words.isdisjoint(_EXTERNAL)
    if any(region.blocks for region in op.regions):
        return False
    if op.form.signature is not None:
        return True
    return "global" in op.name and _has_no_initializer(op)


def _has_no_initializer(op: Operation) -> bool:
    text = op.statement.text
    if op.form.generic:
        return not any(key.endswith("value") for key in op.form.attributes)
    if f"{op.symbol}(" in text:
        return f"{op.symbol}()" in text
    return all(node.text != "=" for node in op.form.nodes)
