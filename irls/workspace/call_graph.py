"""Which of a section's functions name which, whether to call them or not."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from irls.analysis.solver import components
from irls.syntax.names import global_names_in
from irls.syntax.unit import Unit

if TYPE_CHECKING:
    from irls.workspace.module import Module


class CallGraph:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._functions = module.layout.functions
        self._callees: dict[int, list[int]] = {}

    def callees(self, function: int) -> Sequence[int]:
        if function not in self._callees:
            unit, table = self._functions[function], self._module.table_of(function)
            resolve = self._module.symbols.resolve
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
        """Each cycle, and each function in none, by its first member. Callees come first, which
        is the order in which analysing a function builds its graph only once.
        """
        return {group[0]: group for group in components(range(len(self._functions)), self.callees)}


def _names_itself(unit: Unit) -> bool:
    name = unit.name or ""
    if name[-1] == '"' or name not in unit.lines[0]:
        return True
    lines = [line for line in unit.lines if name in line]
    if len(lines) == 1 and lines[0].count(name) == 1:
        return False
    names = [found for line in lines for found, _ in global_names_in(line, unit.language)]
    return names.count(name) > 1
