"""The modules of one version of a linked group, and the summaries that pass between them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from irls.analysis.body import Summarizer
from irls.analysis.solver import components
from irls.dialects.functions import has_private_visibility
from irls.dialects.promises import is_replaceable, keywords
from irls.syntax.outline import Outline
from irls.text.cancellation import checkpoint
from irls.workspace.cache import Cache
from irls.workspace.context import Recorder
from irls.workspace.linkage import interface, is_declaration, is_local, outermost_table
from irls.workspace.module import SKELETON, Module
from irls.workspace.project.group import Group, takes_part
from irls.workspace.symbols import Definition, Table

T = TypeVar("T")


class Function(NamedTuple):
    module: Module
    number: int
    """As in the call graph, so a global that names functions has one too."""


class Program:
    """Any thread may use it. It reads a file only when a name leads there.

    A change to any file makes a new one, whose modules take from the cache each result whose
    recorded answers still hold.
    """

    def __init__(
        self, group: Group, cache: Cache, edited: Mapping[str, Outline] | None = None
    ) -> None:
        """`edited` has the files that are newer than in the group."""
        self.group = group
        self.cache = cache
        self._edited = tuple(edited or ())
        self._outlines = dict(edited or {})
        self._unedited: Program | None = None
        self._dependents: dict[str, frozenset[str]] = {}
        self._shared: set[Module] = set()
        self._modules: dict[str, Module] = {}
        self._tables: dict[Module, Table] = {}
        self._exported: dict[str, tuple[Module, Definition] | None] = {}
        self._imported: dict[Definition, Function | None] = {}
        self._callees: dict[Function, list[Function]] = {}
        self._cycles: dict[Function, list[Function]] = {}

    def edited(self, path: str, outline: Outline) -> Program:
        """It shares with its later versions the modules whose calls cannot lead to that file."""
        edited = Program(self.group, self.cache, {path: outline})
        edited._unedited = self._unedited or Program(self.group, self.cache)
        return edited

    def outline(self, path: str) -> Outline:
        found = self._outlines.get(path)
        return found or self._outlines.setdefault(path, self.group.members[path].outline())

    def module(self, path: str) -> Module | None:
        """None for a file that is not one module."""
        if path not in self._modules and (unedited := self._sharing(path)):
            if (shared := unedited.module(path)) is not None:
                self._shared.add(shared)
                self._modules[path] = shared
            return shared
        if path not in self._modules and takes_part(outline := self.outline(path)):
            header, layout = outline.sections[0].header, outline.layout(0)
            self._modules.setdefault(path, Module(header, layout, self.cache, self._summary))
        return self._modules.get(path)

    def exported(self, name: str) -> tuple[Module, Definition] | None:
        """The definition that the linker takes for a name, if that is certain."""
        if name not in self._exported:
            found = list(self._final_definitions(name))
            self._exported[name] = found[0] if len(found) == 1 else None
        return self._exported[name]

    def imported(self, module: Module, declaration: Definition) -> Function | None:
        """The function of another file that a declaration stands for."""
        if declaration not in self._imported:
            self._imported[declaration] = self._find_imported(module, declaration)
        return self._imported[declaration]

    def _sharing(self, path: str) -> Program | None:
        unedited = self._unedited
        if unedited is None or path in self._edited:
            return None
        for edited in self._edited:
            if edited not in unedited._dependents:
                unedited._dependents[edited] = self.group.dependents(edited)
            if path in unedited._dependents[edited]:
                return None
        return unedited

    def _find_imported(self, module: Module, declaration: Definition) -> Function | None:
        if declaration.function is not None and not is_declaration(module, declaration):
            return None
        if declaration.table is not self._table(module):
            return None
        home, definition = self.exported(declaration.name) or (module, declaration)
        if home is module or definition.function is None or not is_declaration(module, declaration):
            return None
        expected = interface(module, declaration)
        if expected is None or expected != interface(home, definition):
            return None
        return Function(home, definition.function)

    def _final_definitions(self, name: str) -> Iterator[tuple[Module, Definition]]:
        """Those that other files see, and that no other may replace."""
        for path in dict.fromkeys([*self.group.defining(name), *self._edited]):
            checkpoint()
            if (module := self.module(path)) is None:
                continue
            table = self._table(module)
            found = module.symbols.resolve(name, table)
            if found is None or found.table is not table or is_declaration(module, found):
                continue
            if (symbol := module.symbol(found)) is None:
                continue
            op, context = symbol.op, Recorder(module, SKELETON, module.summaries.of)
            is_copy = "available_externally" in keywords(op, "linkage")
            is_hidden = is_local(op) or has_private_visibility(op)
            if not (is_copy or is_hidden or is_replaceable(op, context)):
                yield module, found
                repeated = (one for some in module.symbols.repeated.values() for one in some)
                yield from ((module, one) for one in repeated if one.name == name)

    def _table(self, module: Module) -> Table:
        return self._tables.get(module) or self._tables.setdefault(module, outermost_table(module))

    def _summary(
        self, module: Module, caller: int, summarizer: Summarizer[T], declaration: Definition
    ) -> T | None:
        """Inside a cycle that spans files, a call to another file gets none, whoever asks first."""
        callee = self.imported(module, declaration)
        if callee is None or self._cycle(callee) is self._cycles.get(Function(module, caller)):
            return None

        def is_open(one: Function) -> bool:
            return one.number not in one.module.summaries.settled.get(summarizer, ())

        # Callees first, so that a long chain of files takes no deep recursion.
        first = [callee] if summarizer.direction == "callees" and is_open(callee) else []
        for cycle in components(first, lambda one: filter(is_open, self._callees_of(one))):
            for function in cycle:
                function.module.summaries.of(summarizer, function.number)
        summary: Any = callee.module.summaries.of(summarizer, callee.number)
        names, modules = getattr(summary, "symbols", ()), (module, callee.module)
        is_clear = all(self._is_common(one, name) for name in names for one in modules)
        return cast("T | None", summary if is_clear else summary.without_symbols())

    def _is_common(self, module: Module, name: str) -> bool:
        """Whether a name means in this module what it means to the linker."""
        table = self._table(module)
        found = module.symbols.resolve(name, table)
        symbol = module.symbol(found) if found and found.table is table else None
        if found is None or symbol is None or is_local(symbol.op) or name[1:].isdecimal():
            return False
        # One that leads to a function would let a caller make a call that is in no call graph.
        return not (symbol.op.model.function or module.symbols.skeleton.symbols_in(name, found.op))

    def _cycle(self, function: Function) -> list[Function]:
        """Its strongly connected component, as one list for all its members."""
        known = self._cycles

        def onward(one: Function) -> list[Function]:
            return [callee for callee in self._callees_of(one) if callee not in known]

        for cycle in () if function in known else components([function], onward):
            # Another thread may have been first, and then this is only a part of it.
            if cycle[0] not in known:
                known.update(dict.fromkeys(cycle, cycle))
        return known[function]

    def _callees_of(self, function: Function) -> list[Function]:
        # A shared module's own program orders its callees, and no cycle leads back from it.
        if function.module in self._shared:
            return []
        if function not in self._callees:
            checkpoint()
            module, number = function
            named = sorted(module.calls.named(number), key=lambda one: one.name)
            self._callees[function] = [
                *(Function(module, callee) for callee in module.calls.needs(number)),
                *filter(None, (self.imported(module, one) for one in named)),
            ]
        return self._callees[function]
