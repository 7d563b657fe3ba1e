"""Which parameters and results of a function nothing needs, and whether it is ever called.

Need flows both ways along calls, so no order of the functions settles it. Each function is instead
summarized on its own, as conditions between ports, and a search over those answers for one port.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from irls.analysis.body import Body, Context, Summarizer
from irls.analysis.budget import Answer, Budget
from irls.analysis.liveness.dependencies import Marks, Options, Port
from irls.analysis.walk import Stop, walk
from irls.dialects.calls import callee
from irls.syntax.language import Language
from irls.syntax.names import canonical, global_names_in, split_reference

_CALLERS_TRIED = 6
# A search for a port spans functions, so it is no one body's work. Every function starts its own,
# so each may cover only 16 functions or 5,000 callers.
_STEPS_FOR_A_SEARCH, _STEPS_FOR_A_FUNCTION = 5200, 320


@dataclass(frozen=True)
class Conditions:
    """When a function needs its own parameters, and the results of those that it calls."""

    is_called: bool = True
    is_followed: bool = False
    """Its own ports stand for all that passes into and out of it."""
    always: frozenset[Port] = frozenset()
    needed_with: Mapping[Port, frozenset[Port]] = field(default_factory=dict)
    """A port is also needed if any of these is."""
    escaping: frozenset[str] = frozenset()
    """The symbols that it names in any way but a call whose ports are followed."""


class Boundaries:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.conditions = Summarizer(self._conditions, Conditions(), "none")
        self._unneeded: Summarizer[frozenset[Port]] = Summarizer(self._search, frozenset(), "none")
        self._called = Summarizer(self._has_called_user, False, "callers")

    def unneeded(self, function: str, context: Context) -> frozenset[Port]:
        return context.summary(self._unneeded, function) or frozenset()

    def is_visible(self, function: str, context: Context) -> bool:
        """Whether anything but this symbol table's functions can name it."""
        symbol = context.symbol(function)
        if symbol is None or not self.options.is_private(symbol.op):
            return True
        users = context.users(function)
        if users.elsewhere or self.options.keeps_valid:
            return users.elsewhere or context.is_named_otherwise(function)
        # MLIR gives up on a function whose address is taken, even by code that never runs.
        taken = (context.summary(_ADDRESSES, user) for user in users.functions)
        return any(names is None or function in names for names in taken)

    def is_called(self, function: str, context: Context) -> bool:
        """Whether a chain of mentions leads to it from something that is visible."""
        seen: dict[str, str | None] = {}

        def visit(name: str) -> Iterable[str] | Stop:
            if len(seen) > _CALLERS_TRIED or self.is_visible(name, context):
                return Stop.INTERRUPT
            return context.users(name).functions

        found = walk([function], visit, seen=seen)
        if len(seen) <= _CALLERS_TRIED:
            return found is Answer.YES
        # Exact at any distance, but it takes the graph of every function above this one.
        return context.summary(self._called, function) is not False

    def _has_called_user(self, body: Body) -> bool:
        name, context = body.graph.unit.name or "", body.context
        return self.is_visible(name, context) or any(
            context.summary(self._called, user) is not False
            for user in context.users(name).functions
        )

    def _conditions(self, body: Body) -> Conditions:
        graph = body.analysis(self.options.dependencies)
        marks: Marks = {}
        walk(graph.roots, graph.needed_by, seen=marks)
        always, count = {port for port in graph.outputs if port in marks}, len(marks)
        needed_with: dict[Port, set[Port]] = defaultdict(set)
        for port in graph.inputs:
            if walk([port], graph.needed_by, body.budget, seen=marks) is Answer.UNKNOWN:
                always, needed_with = graph.outputs, {}
                break
            while len(marks) > count:
                node, _ = marks.popitem()
                if type(node) is Port and node != port:
                    needed_with[node].add(port)
        return Conditions(
            self.is_called(body.graph.unit.name or "", body.context),
            graph.returns is not None,
            frozenset(always),
            {port: frozenset(others) for port, others in needed_with.items()},
            _escaping(body, (name for _, name in graph.calls)),
        )

    def _search(self, body: Body) -> frozenset[Port]:
        function, name = body.graph.function, body.graph.unit.name
        signature = function.form.signature if function else None
        if signature is None or name is None:
            return frozenset()
        ports = [Port(name, "parameter", place) for place in range(len(signature.parameters))]
        ports += (Port(name, "result", place) for place in range(len(signature.results)))
        search = _Search(self, body)
        return frozenset(port for port in ports if not search.is_needed(port))


def _escaping(body: Body, called: Iterable[str]) -> frozenset[str]:
    unit, function = body.graph.unit, body.graph.function
    mentions = Counter(
        canonical(split_reference(name)[-1])
        for name, _ in global_names_in("\n".join(unit.lines), unit.language)
        if name[0] == "@"
    )
    mentions.subtract(called)
    if function is not None and unit.name is not None and not function.form.generic:
        mentions[unit.name] -= 1
    return frozenset(name for name, count in mentions.items() if count > 0)


def _addresses_taken(body: Body) -> frozenset[str]:
    if body.graph.language is not Language.MLIR:
        return frozenset()
    return _escaping(body, map(canonical, filter(None, map(callee, body.graph.operations))))


_ADDRESSES: Summarizer[frozenset[str]] = Summarizer(_addresses_taken, frozenset(), "none")


class _Search:
    def __init__(self, boundaries: Boundaries, body: Body) -> None:
        self._boundaries = boundaries
        self._context, self._budget = body.context, Budget(_STEPS_FOR_A_SEARCH)
        self._keeps_valid = boundaries.options.keeps_valid
        self._unneeded: set[Port] = set()
        self._searched: set[str] = set()
        self._fixed: dict[str, bool] = {}

    def is_needed(self, start: Port) -> bool:
        """Also if the budget runs out."""
        self._budget.renew()
        self._searched.clear()
        seen: dict[Port, Port | None] = {}
        found = walk([start], self._needing, nearest_first=True, seen=seen)
        # `_is_fixed` reads every caller, so it waits until all else has failed.
        if found is not Answer.NO or any(map(self._is_fixed, seen)):
            return True
        self._unneeded.update(seen)
        return False

    def _needing(self, port: Port) -> list[Port] | Stop:
        """The ports that it is needed with, unless it is needed in any case."""
        name, is_result = port.function, port.kind == "result"
        if is_result and self._boundaries.is_visible(name, self._context):
            return Stop.INTERRUPT
        if name not in self._searched and not self._budget.spend(_STEPS_FOR_A_FUNCTION):
            return Stop.INTERRUPT
        self._searched.add(name)
        others: list[Port] = []
        for owner in self._context.users(name).functions if is_result else (name,):
            own = self._conditions(owner) if self._budget.spend() else None
            if own is None:
                return Stop.INTERRUPT
            # An uncalled function needs nothing, but has to stay valid until it is removed.
            if own.is_called or self._keeps_valid:
                if port in own.always:
                    return Stop.INTERRUPT
                others += sorted(own.needed_with.get(port, ()))
        return [other for other in others if other not in self._unneeded]

    def _conditions(self, function: str) -> Conditions | None:
        return self._context.summary(self._boundaries.conditions, function)

    def _is_fixed(self, port: Port) -> bool:
        """Whether calls that are not seen, or not followed, may pass a value through the port."""
        name = port.function
        own = self._conditions(name)
        if own is None or not own.is_followed:
            return True
        if port.kind == "parameter" and not self._keeps_valid:
            return False
        if name not in self._fixed:
            boundaries, context = self._boundaries, self._context
            users = map(self._conditions, context.users(name).functions)
            self._fixed[name] = (
                boundaries.is_visible(name, context)
                or (self._keeps_valid and not own.is_called)
                or any(user is None or name in user.escaping for user in users)
            )
        return self._fixed[name]
