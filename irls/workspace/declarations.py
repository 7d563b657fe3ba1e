"""What a section declares, where, and who uses it: all that is known without an analysis."""

from __future__ import annotations

from functools import cached_property

from irls.analysis.body import Captures, Users
from irls.dialects.declarations import Symbol
from irls.ir.build import build_graph
from irls.ir.graph import Operation
from irls.syntax.language import Language
from irls.syntax.layout import Layout
from irls.syntax.names import canonical, global_names_in
from irls.syntax.sections import Header
from irls.syntax.statement import walk_statements
from irls.syntax.tokens import LOCAL
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.text.span import Span
from irls.workspace.allocator_uses import AllocatorUses
from irls.workspace.call_graph import CallGraph
from irls.workspace.exports import exported_functions
from irls.workspace.global_uses import GlobalUses
from irls.workspace.mentions import unexplained_symbols
from irls.workspace.skeleton import Skeleton
from irls.workspace.symbols import Definition, Indexes, Symbols, Table

SKELETON = -1
"""The index of a section's skeleton. Its functions count from 0."""


class Declarations:
    def __init__(self, header: Header, layout: Layout, indexes: Indexes) -> None:
        self.header = header
        self.layout = layout
        self.models = indexes.models
        self.language = layout.frame.skeleton.language
        self._indexes = indexes
        self._symbols: dict[Definition, Symbol | None] = {}

    def unit(self, index: int) -> Unit:
        return self.layout.frame.skeleton if index == SKELETON else self.layout.functions[index]

    @cached_property
    def _skeleton(self) -> Skeleton:
        return self._indexes.skeleton(self.layout.frame.skeleton)

    @cached_property
    def symbols(self) -> Symbols:
        return self._indexes.symbols(self.layout.frame)

    @cached_property
    def calls(self) -> CallGraph:
        return CallGraph(self.layout.functions, self.symbols, self.exports)

    @cached_property
    def exports(self) -> dict[Definition, Definition]:
        return exported_functions(self.symbols)

    @cached_property
    def is_whole(self) -> bool:
        """False for a pass dump or broken text, where a name may only seem to be undefined."""
        if self.header.dump is not None:
            return False
        frame = self.layout.frame
        if self.symbols.skeleton.may_hide_names:
            return False
        return frame.balanced and "@" not in frame.names

    def alias(self, name: str) -> str | None:
        return self._skeleton.text(name)

    def table_of(self, index: int, at: int | None = None) -> Table:
        symbols = self.symbols
        return symbols.table_around(at) if index == SKELETON else symbols.function_tables[index]

    def resolve(self, reference: str, index: int, at: int | None = None) -> Definition | None:
        """What a name means in a unit; in the skeleton, at the operation with the index `at`."""
        return self.symbols.resolve(reference, self.table_of(index, at))

    def function_behind(
        self, reference: str, index: int, at: int | None = None
    ) -> Definition | None:
        """Like `resolve`, but it goes on from an export to the function that it stands for."""
        found = self.resolve(reference, index, at)
        return self.exports.get(found, found) if found and found.op else found

    def is_undefined(self, reference: str, index: int, at: int | None = None) -> bool:
        is_symbol = reference[0] == "@"
        if (is_symbol and "::" in reference) or not self.is_whole:
            return False
        if self.resolve(reference, index, at) is not None:
            return False
        if reference[0] == "%" and self.language is Language.LLVM:
            return reference not in self.symbols.skeleton.assigned_names
        return not is_symbol or self.table_of(index, at).is_strict

    def has_body(self, function: int) -> bool:
        return self.layout.functions[function].has_body

    def header_lines(self, definition: Definition) -> tuple[str, ...]:
        if definition.function is not None:
            return self.layout.functions[definition.function].header.lines
        if (op := definition.op) is not None:
            return self.unit(SKELETON).lines[op.statement.line : op.statement.end_line + 1]
        return self.symbols.skeleton.lines(definition.name)

    def symbol(self, definition: Definition) -> Symbol | None:
        if definition not in self._symbols:
            op, function = self._header(definition), definition.function
            may_have = function is not None and not self.layout.functions[function].has_empty_region
            has_body = may_have and op is not None and bool(op.regions)
            self._symbols[definition] = Symbol(definition.name, op, has_body) if op else None
        return self._symbols[definition]

    def _header(self, definition: Definition) -> Operation | None:
        if definition.function is not None:
            unit = self.layout.functions[definition.function].header
            return build_graph(unit, self.models, self.alias).function
        if definition.op is not None or definition.name[0] != "@":
            return definition.op
        return self.symbols.skeleton.operation(definition.name)

    def place(self, definition: Definition) -> tuple[int, Span]:
        """The unit that defines a name, and where in it."""
        if definition.op is not None:
            return SKELETON, definition.op.symbol_span
        if definition.function is None:
            return SKELETON, self.symbols.skeleton.span(definition.name)
        first = self.layout.functions[definition.function].lines[0]
        for name, column in global_names_in(first, self.language):
            if name == definition.name and not first.lstrip().startswith('"'):
                return definition.function, Span(0, column, 0, column + len(name))
        symbol = self.symbol(definition)
        return definition.function, symbol.op.symbol_span if symbol else Span(0, 0, 0, 0)

    def redefinitions(self, index: int) -> tuple[tuple[Span, str], ...]:
        if self.header.dump is not None or not self.layout.frame.balanced:
            return ()
        function = None if index == SKELETON else index
        repeated = self.symbols.repeated.get(function, ())
        found = [(self.place(definition)[1], definition.name) for definition in repeated]
        return (*found, *(self.symbols.skeleton.repeats if function is None else ()))

    def users(self, definition: Definition) -> Users:
        if definition.function is None:
            return Users((), elsewhere=True)
        tables, names = self.symbols.function_tables, self.layout.frame.names
        callers = self.calls.callers(definition.function)
        near = tuple(names[caller] for caller in callers if tables[caller] is definition.table)
        outside = definition.name in self.symbols.skeleton.symbols_used
        return Users(near, elsewhere=outside or len(near) < len(callers) or not self.is_whole)

    def first_use(self, name: str) -> tuple[str, list[str]] | None:
        """A statement that names it without defining it: a function's, or else the skeleton's."""
        spellings = {name, canonical(name), f'{name[0]}"{name[1:]}"'}
        for unit in (*self.layout.functions, self.unit(SKELETON)):
            if spellings.isdisjoint(unit.global_names):
                continue
            for one in walk_statements(unit.statements().top):
                is_definition = one.shape.startswith("declare" if name[0] == "@" else "attributes")
                if not is_definition and not spellings.isdisjoint(one.slots):
                    return one.shape, one.slots
        return None

    def is_only_read(self, definition: Definition) -> bool:
        return self.is_whole and self._global_uses.is_only_read(definition.name)

    @cached_property
    def _global_uses(self) -> GlobalUses:
        return GlobalUses(self.layout, self._indexes, self.alias)

    @cached_property
    def allocators(self) -> AllocatorUses:
        return AllocatorUses(self.layout, self._indexes, self.alias, self.header.dump is not None)

    def captures(self) -> Captures:
        """The operations around an MLIR section's functions, and the outer values they may use."""
        tables, names = self.symbols.function_tables, set()
        for index, unit in enumerate(self.layout.functions):
            checkpoint()
            header = self.symbol(Definition(unit.name or "@", tables[index], index))
            if header is None or not header.op.model.isolated:
                # From the text, because the graph may mistake an outer name for a definition.
                names.update(self.language.lexer.texts("\n".join(unit.lines), LOCAL))
        holders = frozenset(table.owner.index for table in tables if table.owner is not None)
        return Captures(holders, frozenset(names))

    @cached_property
    def unexplained(self) -> set[str]:
        def names_function(index: int, reference: str) -> bool:
            found = self.resolve(reference, index)
            return found is not None and found.function is not None

        return unexplained_symbols(self.unit(SKELETON), self.layout.functions, names_function)
