"""The call graph of a section. Any mention of a function counts as a call."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from irls.analysis.solver import components
from irls.syntax.names import global_names_in
from irls.syntax.unit import Unit
from irls.workspace.symbols import Symbols


class CallGraph:
    def __init__(self, functions: Sequence[Unit], symbols: Symbols) -> None:
        self._functions = functions
        self._symbols = symbols
        self._callees: dict[int, list[int]] = {}

    def callees(self, function: int) -> Sequence[int]:
        if function not in self._callees:
            unit, table = self._functions[function], self._symbols.function_tables[function]
            resolve = self._symbols.resolve
            named = [resolve(name, table) for name in unit.global_names if name[0] == "@"]
            found = {one.function for one in named if one is not None and one.function is not None}
            if function in found and not _names_itself(unit):
                found.remove(function)
            self._callees[function] = sorted(found)
        return self._callees[function]

    def callers(self, function: int) -> Sequence[int]:
        return self._callers[function]

    @cached_property
    def _callers(self) -> list[list[int]]:
        callers: list[list[int]] = [[] for _ in self._functions]
        for caller in range(len(callers)):
            for callee in self.callees(caller):
                callers[callee].append(caller)
        return callers

    @cached_property
    def groups(self) -> dict[int, list[int]]:
        """The strongly connected components, each under its first member. Callees come first: in
        that order a function is summarized and checked from one build of its graph.
        """
        return {group[0]: group for group in components(range(len(self._functions)), self.callees)}


def _names_itself(unit: Unit) -> bool:
    """Whether its name may appear a second time, besides where it is defined."""
    name = unit.name or ""
    if name[-1] == '"' or name not in unit.lines[0]:
        return True
    lines = [line for line in unit.lines if name in line]
    if len(lines) == 1 and lines[0].count(name) == 1:
        return False
    names = [found for line in lines for found, _ in global_names_in(line, unit.language)]
    return names.count(name) > 1
