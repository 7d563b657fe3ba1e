"""One version of one section: its units, their names, and the results of their analyses."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

from irls.analysis.body import Body, Symbol, Users
from irls.ir.build import build_graph
from irls.ir.graph import Operation
from irls.syntax.layout import Layout
from irls.syntax.names import global_names_in
from irls.syntax.sections import Header
from irls.syntax.unit import Unit
from irls.text.cancellation import Cancelled
from irls.text.span import Span
from irls.workspace.bodies import Bodies
from irls.workspace.cache import Cache
from irls.workspace.call_graph import CallGraph
from irls.workspace.context import Questions, Result, reads_of
from irls.workspace.mentions import unexplained_symbols
from irls.workspace.skeleton import Skeleton
from irls.workspace.summaries import Summaries
from irls.workspace.symbols import Definition, Symbols, Table

T = TypeVar("T")

SKELETON = -1
"""The index of a section's skeleton. Its functions count from 0."""


class Module:
    """It does not know where its section is, so edits in other sections leave it whole."""

    def __init__(self, header: Header, layout: Layout, cache: Cache) -> None:
        self.header = header
        self.layout = layout
        self.cache = cache
        self.language = layout.frame.skeleton.language
        self.summaries = Summaries(self)
        self.calls = CallGraph(self)
        self.bodies = Bodies(self)
        self._done: dict[tuple[int, Hashable], Any] = {}
        self._symbols: dict[Definition, Symbol | None] = {}

    def unit(self, index: int) -> Unit:
        return self.layout.frame.skeleton if index == SKELETON else self.layout.functions[index]

    @cached_property
    def _skeleton(self) -> Skeleton:
        return self.cache.skeleton(self.layout.frame.skeleton)

    @cached_property
    def symbols(self) -> Symbols:
        return self.cache.symbols(self.layout.frame)

    @cached_property
    def is_whole(self) -> bool:
        """False if a name that it lacks may be defined in text that is left out or misread."""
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

    def has_body(self, function: int) -> bool:
        unit = self.layout.functions[function]
        return unit.body_line is not None or unit.lines[-1].rstrip().endswith("}")

    def header_lines(self, definition: Definition) -> tuple[str, ...]:
        if definition.function is not None:
            return self.layout.functions[definition.function].header.lines
        if (op := definition.op) is not None:
            return self.unit(SKELETON).lines[op.statement.line : op.statement.end_line + 1]
        return self.symbols.skeleton.lines(definition.name)

    def symbol(self, definition: Definition) -> Symbol | None:
        if definition not in self._symbols:
            op, function = self._header(definition), definition.function
            has_body = function is not None and op is not None and bool(op.regions)
            self._symbols[definition] = Symbol(definition.name, op, has_body) if op else None
        return self._symbols[definition]

    def _header(self, definition: Definition) -> Operation | None:
        if definition.function is not None:
            unit = self.layout.functions[definition.function].header
            return build_graph(unit, self.cache.models, self.alias).function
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

    @cached_property
    def unexplained(self) -> set[str]:
        def names_function(index: int, reference: str) -> bool:
            found = self.resolve(reference, index)
            return found is not None and found.function is not None

        return unexplained_symbols(self.unit(SKELETON), self.layout.functions, names_function)

    def run(
        self,
        index: int,
        task: Hashable,
        compute: Callable[[Body], T],
        fresh: bool = False,
        is_nameless: Callable[[T], bool] | None = None,
    ) -> T:
        """A cached result for as long as its unit and all that it read stay the same.

        A summary needs a `fresh` body, so that it rests on nothing that rests on it. A result
        that `is_nameless`, and holds no position either, also serves the function's twins.
        """
        if not fresh and (index, task) in self._done:
            done: T = self._done[index, task]
            return done
        unit, questions = self.unit(index), Questions(self, index)
        known = (one for one in self.cache.results(unit, task) if questions.still_hold(one.reads))
        result = next(known, None)
        if result is None:
            twins = self.cache.twins
            result = twins.borrow(unit, task, questions) if is_nameless else None
            if result is None:
                body = self.bodies.of(index, fresh)
                try:
                    result = Result(compute(body), reads_of(body).copy())
                except Cancelled:
                    self.bodies.forget(index)
                    raise
                if is_nameless and is_nameless(result.value):
                    twins.offer(body.graph, task, result)
            self.cache.remember(unit, task, result)
        value: T = result.value
        if not fresh:
            self._done[index, task] = value
        return value
