"""Makes the graphs and bodies of a section's units, and decides how long each is kept."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING

from irls.analysis.body import Body
from irls.syntax.language import Language
from irls.workspace.cache import Built
from irls.workspace.context import Questions, Recorder, reads_of

if TYPE_CHECKING:
    from irls.workspace.module import Module

_LINES_VISITED = 10_000

_serials = count()


class _Held:
    __slots__ = ("body", "built")

    def __init__(self) -> None:
        self.built: Built | None = None
        self.body: Body | None = None

    def free(self) -> None:
        if self.body is not None:
            self.body.forget_analyses()
        if self.built is not None:
            self.built[0].dismantle()


class _Visited(threading.local):
    def __init__(self) -> None:
        self.held: dict[int, _Held] = {}


class Bodies:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._cache = module.cache
        self._serial = next(_serials)
        self._visited = _Visited()

    @contextmanager
    def visiting(self, functions: Sequence[int]) -> Iterator[None]:
        """Meanwhile this thread builds their graphs for itself, and at the end it takes them
        apart. So only plain data may outlive a visit. A long function's graph stays shared.
        """
        held, units = self._visited.held, self._module.layout.functions
        new = [index for index in functions if index not in held and not units[index].is_long]
        if sum([len(units[index].lines) for index in new]) > _LINES_VISITED:
            new = []
        for index in new:
            held[index] = _Held()
        try:
            yield
        finally:
            for index in new:
                held.pop(index).free()

    def built(self, index: int) -> Built:
        module = self._module
        unit = module.unit(index)
        if unit.name is None and module.language is Language.MLIR:
            return module.symbols.skeleton.graph, {}
        held = self._visited.held.get(index)
        if held is None:
            return self._cache.graph(unit, module.alias)
        held.built = held.built or self._cache.build(unit, module.alias)
        return held.built

    def of(self, index: int, fresh: bool = False) -> Body:
        body = None if fresh else self._last(index)
        if body is None:
            graph, aliases = self.built(index)
            body = Body(graph, Recorder(self._module, index))
            for name in aliases:
                body.context.alias(name)
            if (held := self._visited.held.get(index)) is not None:
                held.body = body
            else:
                self._cache.keep_body((self._serial, index), body)
        body.budget.renew()
        return body

    def is_current(self, index: int) -> bool:
        """Whether this thread has a body for the unit, and all that it was told still holds."""
        body = self._last(index)
        return body is not None and Questions(self._module, index).still_hold(reads_of(body))

    def forget(self, index: int) -> None:
        """For a body whose analyses were cut short, or rest on what was assumed of a cycle."""
        if (held := self._visited.held.get(index)) is not None:
            held.body = None
        else:
            self._cache.forget_body((self._serial, index))

    def _last(self, index: int) -> Body | None:
        held = self._visited.held.get(index)
        return held.body if held else self._cache.body((self._serial, index))
