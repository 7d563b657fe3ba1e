"""Definition sets: the nearest values whose making wrote a tensor's contents."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.bufferization.accesses import Alias
from irls.analysis.bufferization.aliasing import Aliasing
from irls.dialects.tensors.tables import is_undefined, owner_of
from irls.ir.graph import Value
from irls.text.cancellation import checkpoint

_MOST_ORIGINS = 256


class Definitions:
    """Gives what a walk back from each use would, for all values together in linear time."""

    def __init__(self, body: Body) -> None:
        self._aliasing = body.analysis(Aliasing)
        self._origins: dict[Value, tuple[Value, ...] | None] = {}

    def origins(self, value: Value) -> tuple[Value, ...] | None:
        """Its definitions, and the undefined tensors that it may be. None if there are too many."""
        if value not in self._origins:
            self._solve(value)
        return self._origins[value]

    def of(self, value: Value) -> list[Value] | None:
        origins = self.origins(value)
        return None if origins is None else [one for one in origins if not is_undefined(one)]

    def is_definition(self, value: Value) -> bool:
        """Whether it bufferizes to a write."""
        return self.origins(value) == (value,) and not is_undefined(value)

    def steps(self, value: Value, origin: Value, limit: int) -> list[Alias]:
        """The first aliases on a path back from the value to one of its origins."""
        found: list[Alias] = []
        while value is not origin and len(found) < limit:
            sources = self._aliasing.sources(value)
            found.append(next(a for a in sources if origin in (self.origins(a.use.value) or ())))
            value = found[-1].use.value
        return found

    def _solve(self, root: Value) -> None:
        origins, pending = self._origins, [(root, False)]
        while pending:
            value, ready = pending.pop()
            if ready:
                origins[value] = self._merged(value)
            elif value not in origins:
                # This also ends a cycle, which only malformed IR has.
                origins[value] = (value,)
                if not len(origins) & 255:
                    checkpoint()
                if sources := self._handed_on(value):
                    pending.append((value, True))
                    pending += [(source, False) for source in sources]

    def _handed_on(self, value: Value) -> list[Value]:
        """The values whose contents this one has, unless its operation writes."""
        sources, accesses = self._aliasing.sources(value), self._aliasing.accesses
        if value.op is None or any(accesses[alias.use].writes for alias in sources):
            return []
        return [alias.use.value for alias in sources]

    def _merged(self, value: Value) -> tuple[Value, ...] | None:
        sets = [self._origins[source] for source in self._handed_on(value)]
        if None in sets:
            return None
        merged = tuple({one: None for origins in sets for one in origins or ()})
        op = value.op
        if op is not None and op.regions:
            # What its regions write counts as the operation's own writing.
            owners = (owner_of(one) for one in merged if not is_undefined(one))
            if any(owner is not None and op.contains(owner) for owner in owners):
                return (value,)
        return merged if len(merged) <= _MOST_ORIGINS else None
