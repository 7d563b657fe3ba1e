"""Which work each token may stand for. Sets of work are bit masks, in the order of the starts."""

from __future__ import annotations

from irls.analysis.asynchrony.work import Work, timeline_of, tokens_of
from irls.analysis.solver import components
from irls.analysis.walk import closure
from irls.dialects import flow
from irls.dialects.callees import pick, pick_one
from irls.ir.graph import Operation, Use, Value

ANY_WORK = -1
"""What a token may stand for if something without a model makes it or may make it ready."""


class Tokens:
    def __init__(self, timed: list[Operation], works: list[Work]) -> None:
        self._own = {token: 1 << n for n, one in enumerate(works) for token in tokens_of(one.op)}
        self._added: dict[Value, list[Value]] = {}
        """For a group, and the other names that it has, the tokens that are added to it."""
        self.leaks: set[Operation] = set()
        """They add to a group that may be awaited where irls does not see it."""
        self._hidden: dict[Value, bool] = {}
        given = [token for op in timed for token in tokens_of(op)]
        self._carriers = set(closure(given, _passed_on))
        for op in timed:
            if group := pick_one(op, timeline_of(op).adds_to):
                self._add(op, group.value)
        self._stands_for: dict[Value, int] = {}
        self._groups: set[Value] = set(closure(self._added, _passed_on))
        self._carriers |= self._groups
        awaited = [value for op in timed for value in _awaited(op)]
        for members in components([*self._carriers, *awaited], self._sources):
            self._settle(members)

    def awaited_by(self, op: Operation) -> list[Value]:
        """The tokens that it waits for, or, if nothing says what it does with them, may."""
        if op.model.timeline is not None:
            return _awaited(op)
        return [one.value for one in op.operands if one.value in self._carriers and _escapes(one)]

    def stands_for(self, token: Value) -> int:
        return self._stands_for.get(token, ANY_WORK)

    def is_group(self, token: Value) -> bool:
        return token in self._groups

    def _add(self, op: Operation, group: Value) -> None:
        names = closure([group], lambda value: [use.value for use in flow.incoming(value) or ()])
        for name in names:
            self._added.setdefault(name, []).extend(_awaited(op))
            if name not in self._hidden:
                self._hidden[name] = _is_hidden(name)
            if self._hidden[name]:
                self.leaks.add(op)

    def _sources(self, token: Value) -> list[Value]:
        found, op = [*self._added.get(token, ())], token.op
        if op is None or token not in tokens_of(op):
            return found + [use.value for use in flow.incoming(token) or ()]
        blocks = closure(
            (block for region in op.regions for block in region.blocks),
            lambda block: [b for one in block.operations for r in one.regions for b in r.blocks],
        )
        inside = (use.value for block in blocks for one in block.operations for use in one.operands)
        return found + _awaited(op) + [value for value in inside if value in self._carriers]

    def _settle(self, members: list[Value]) -> None:
        works = 0
        for token in members:
            works |= ANY_WORK if self._is_opaque(token) else self._own.get(token, 0)
            for source in self._sources(token):
                works |= self._stands_for.get(source, 0)
        self._stands_for.update(dict.fromkeys(members, works))

    def _is_opaque(self, token: Value) -> bool:
        if flow.is_function_argument(token):
            return any(map(_escapes, token.uses))
        if token.op is not None and token in tokens_of(token.op):
            return False
        is_new_group = token in self._added and token.op is not None and token.op.model.timeline
        return not is_new_group and flow.incoming(token) is None


def _awaited(op: Operation) -> list[Value]:
    return [use.value for use in pick(op, *timeline_of(op).awaits)]


def _passed_on(token: Value) -> list[Value]:
    return [value for use in token.uses for value in flow.outgoing(use) or ()]


def _escapes(use: Use) -> bool:
    return use.op.model.timeline is None and flow.outgoing(use) is None


def _is_hidden(group: Value) -> bool:
    """Whether unknown code has it, or work that may wait for it before it is filled."""
    additions = (use.op.index for use in group.uses if timeline_of(use.op).adds_to is not None)
    last = max(additions, default=-1)
    return any(
        _escapes(use)
        or (
            use.op.index < last
            and timeline_of(use.op).adds_to is None
            and any(map(tokens_of, (use.op, *use.op.ancestors())))
        )
        for use in group.uses
    )
