"""Makes a function's summary from its body. `memory_of` is the way in to all memory analyses."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from irls.analysis.body import Body, Summarizer
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import ESCAPES, READS, WRITES
from irls.analysis.memory.effects import (
    Check,
    Effect,
    Fresh,
    Kind,
    Pairing,
    Pairs,
    Summary,
    stated_summary,
)
from irls.analysis.memory.exits import ways_to_exit
from irls.analysis.memory.indexing import is_indexed_differently, operand_pairs
from irls.analysis.memory.memory import Memory, pruned
from irls.analysis.memory.reaching import loaded_pointer
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.extents import Extent
from irls.analysis.scalar.linear import ZERO, Linear, unknown
from irls.analysis.scalar.offsets import START, Spread
from irls.dialects.promises import is_replaceable, promises
from irls.ir.graph import Operation, Value

_EFFECTS_KEPT = 8
"""For each parameter and kind. More become one that may be anywhere."""
_ANY_NUMBER = 1 << 16


def memory_of(body: Body) -> Memory:
    """On the paths that can run. Findings and summaries rest on this."""
    return body.analysis(_pruned)


def memory_as_written(body: Body) -> Memory:
    """On all paths, so that code which never runs still gets hovers, lenses and slices."""
    return body.analysis(_as_written)


def _as_written(body: Body) -> Memory:
    return Memory(body.analysis(Values), SUMMARIZER)


def _pruned(body: Body) -> Memory:
    return pruned(body, memory_as_written(body), SUMMARIZER)


def _summarize(body: Body) -> Summary:
    function = body.graph.function
    assert function is not None
    has_body = function.regions and function.regions[0].blocks
    if not has_body or is_replaceable(function, body.context):
        return stated_summary(function, body.context)
    return _Summarizing(memory_of(body), function).summary()


SUMMARIZER = Summarizer(
    _summarize,
    Summary(_ANY_NUMBER, (), False, False, from_body=True, recursive=True),
    nameless=True,
    linkable=True,
)


class _Summarizing:
    def __init__(self, memory: Memory, function: Operation) -> None:
        self._memory = memory
        self._cfg = memory.values.cfg
        self._promises = promises(function)
        self._parameters = {one: one.index for one in function.regions[0].blocks[0].arguments}
        self._spreads: dict[object, int] = {}
        self._recursive = any(summary.recursive for summary in memory.accesses.calls.values())
        self._returning = self._cfg.common_dominator(self._cfg.returns)

    @cached_property
    def _aborting(self) -> Node:
        return self._cfg.common_dominator(self._cfg.dead_ends)

    def _precedes_exits(self, access: Access, node: Node) -> bool:
        """A path that aborts may be there to check the index."""
        cfg, values = self._cfg, self._memory.values
        if cfg.dead_ends and not cfg.dominates(node, self._aborting):
            return False
        earlier = (
            op is not access.op and cfg.reaches(op, access.op) is not Answer.NO
            for op in values.inductions.exits
        )
        return values.budget.any(earlier) is Answer.NO

    def summary(self) -> Summary:
        memory, storage = self._memory, self._memory.allocations.storage
        writes, reads = (
            bool(memory.accesses.writes_elsewhere),
            bool(memory.accesses.reads_elsewhere),
        )
        returns, fresh = self._result()
        effects: list[Effect] = []
        for target, accesses in memory.aliasing.by_object.items():
            if target in self._parameters:
                effects += self._effects_on(target, accesses, returns is not None)
            elif not (writes and reads) and storage(target) in ("global", "unknown"):
                writes = writes or any(access.kind in WRITES for access in accesses)
                reads = reads or any(access.kind in READS for access in accesses)
        noalias = self._promises.noalias
        if memory.origins.exhausted or not memory.is_settled:
            return Summary(noalias=noalias, checks=self._checks())
        count, pairings = len(self._parameters), self._pairings()
        return Summary(
            count,
            tuple(sorted(effects, key=_parameter)),
            writes,
            reads,
            returns,
            fresh,
            noalias,
            pairings,
            True,
            self._recursive,
            may_exit=bool(self._cfg.dead_ends or memory.values.inductions.exits),
            checks=self._checks(),
            never_returns=not self._cfg.returns,
            reallocates=frozenset(self._reallocated(effects)),
            frees_by_state=self._frees_by_state(effects),
            number=self._number(),
        )

    def _checks(self) -> tuple[Check, ...]:
        found: dict[Check, None] = {}
        for inputs, facts in ways_to_exit(self._memory):
            given = [one for one in inputs if one in self._parameters and isinstance(one, Value)]
            if given and len(given) == len(inputs) and all(one.type.is_plain for one in given):
                known = [holds.substituted(self._of_parameters) for holds in facts]
                fails_if = frozenset(filter(None, () if None in known else known))
                found[Check(frozenset(one.index for one in given), fails_if)] = None
        if len(found) > _EFFECTS_KEPT or (found and self._recursive):
            return (Check(frozenset(n for one in found for n in one.parameters)),)
        return tuple(found)

    def _frees_of(self, effect: Effect) -> list[Access]:
        """Those behind an effect that is a free, and is not certain."""
        if effect.kind != "free" or effect.certain:
            return []
        accesses = self._memory.aliasing.by_object[list(self._parameters)[effect.parameter]]
        return [one for one in accesses if one.kind == "free"]

    def _reallocated(self, effects: list[Effect]) -> Iterator[int]:
        memory = self._memory
        for effect in effects:
            frees = self._frees_of(effect)
            if results := {one.op.results[0] for one in frees if memory.lifetimes.reallocates(one)}:
                returned = [one for one in memory.accesses.all if one.kind == "return"]
                objects = {one for access in returned for one in memory.aliasing.objects(access)}
                if objects and objects <= results:
                    yield effect.parameter

    def _frees_by_state(self, effects: list[Effect]) -> bool:
        memory = self._memory
        return any(
            memory.lifetimes.is_doubtful(free) or not memory.branches.is_up_to_caller(free.op)
            for effect in effects
            for free in self._frees_of(effect)
        )

    def _number(self) -> int | None:
        ends = [node.operations[-1] for node in self._cfg.returns if node.operations]
        if self._recursive or not all(len(op.operands) == 1 and op.model.returns for op in ends):
            return None
        values = [op.operands[0].value for op in ends]
        if not all(value.type.is_integer for value in values):
            return None
        numbers = {self._memory.values.evaluator.of(value).known for value in values}
        return numbers.pop() if len(numbers) == 1 else None

    def _effects_on(self, parameter: Value, accesses: list[Access], followed: bool) -> list[Effect]:
        number = parameter.index
        if "byval" in self._promises.of(number):
            return [Effect(number, "read", certain=True)]
        by_kind: dict[Kind, dict[Effect, None]] = {}
        untouched = True
        for access in accesses:
            kind = access.kind
            if kind == "read" or kind == "write":
                effects = by_kind.setdefault(kind, {})
                if len(effects) <= _EFFECTS_KEPT:
                    effects[self._effect(access, parameter, untouched)] = None
                untouched = untouched and kind == "read"
            elif kind == "free" and parameter in self._memory.lifetimes.freed_on_return:
                certain = self._memory.lifetimes.freed_on_return[parameter]
                start = self._memory.aliasing.offsets(access, parameter).single
                offset = Linear(start) if start and not self._recursive else ZERO
                by_kind[kind] = {
                    Effect(number, kind, offset, certain=certain and start is not None): None
                }
            elif kind in ESCAPES or (kind == "return" and not followed):
                kind = "capture" if kind == "return" else kind
                by_kind[kind] = {Effect(number, kind): None}
                untouched = False
        found = []
        for kind, effects in by_kind.items():
            if len(effects) > _EFFECTS_KEPT:
                found += [
                    *list(effects)[:2],
                    Effect(number, kind, certain=any(one.certain for one in effects)),
                ]
            elif kind != "capture" or "unknown" not in by_kind:
                found += effects
        return found

    def _effect(self, access: Access, parameter: Value, untouched: bool = False) -> Effect:
        memory, (base, offset, _), extent = self._memory, access.address, access.extent
        node = self._cfg.node_of[access.op.index]
        assert node is not None
        alone, start = True, START
        if base is not parameter:
            objects = memory.aliasing.targets(access).objects
            alone, start = len(objects) == 1, objects[parameter]
            moving = Linear(start.low) if start.single is not None else unknown(Spread(start, base))
            offset = offset.plus(moving)
        exact = access.exact and alone
        if (
            self._recursive
            and access.op in memory.accesses.calls
            and (offset != access.shift or offset.terms)
        ):
            extent = None  # The offset would grow with every round.
        if extent is not None and (offset.terms or extent.size.terms):
            if exact:
                offset, extent, node = memory.values.inductions.swept(offset, extent, node)
            size = self._of_parameters(extent.size)
            if size is None or (self._recursive and size.terms):
                size = unknown(self._spread(extent.size))
            offset, extent = self._outside(offset), Extent(size, extent.repeats)
        certain = access.certain and alone and self._cfg.dominates(node, self._returning)
        if extent is None:
            offset, exact = ZERO, False
        elif certain and (offset.terms or extent.size.terms):
            certain = self._precedes_exits(access, node)
        computes = frees = False
        if certain and untouched and access.kind == "read":
            frees = self._frees_what_it_reads(access)
            need = memory.definedness.need_of_read(access)
            computes = (
                need is not None
                and need[0] == "computes"
                and self._cfg.node_of[need[1].index] is self._cfg.node_of[access.op.index]
            )
        return Effect(parameter.index, access.kind, offset, extent, exact, certain, computes, frees)

    def _of_parameters(self, number: Linear) -> Linear | None:
        parameters = self._parameters
        return number.substituted(
            lambda term: unknown(parameters[term]) if term in parameters else None
        )

    def _outside(self, number: Linear) -> Linear:
        """In terms of the parameters, and of one spread for all else."""
        rest = Linear(
            0, frozenset(term for term in number.terms if term[0] not in self._parameters)
        )
        known = self._of_parameters(number.minus(rest)) or ZERO
        return known.plus(unknown(self._spread(rest))) if rest.terms else known

    def _spread(self, number: Linear) -> Spread:
        identity = self._spreads.setdefault(number, len(self._spreads))
        return Spread(
            self._memory.values.inductions.values(number), 0 if self._recursive else identity
        )

    def _pairings(self) -> tuple[Pairing, ...]:
        memory, accesses = self._memory, self._memory.accesses
        pairs: list[tuple[Access, Access, Pairs]] = [(*pair, "copy") for pair in accesses.copies]
        pairs += accesses.structured_in_callees
        for op in memory.values.budget.some(accesses.structured):
            for read, write in operand_pairs(memory.aliasing, op):
                differs = is_indexed_differently(memory.values, read, write)
                pairs.append((read, write, "differently" if differs else "alike"))
        found: dict[Pairing, None] = {}
        for read, write, kind in pairs:
            source, target = read.address.base, write.address.base
            if source is target or (self._recursive and read.op in accesses.calls):
                continue
            if (
                source in self._parameters
                and target in self._parameters
                and len(found) < _EFFECTS_KEPT
            ):
                found[Pairing(self._effect(read, source), self._effect(write, target), kind)] = None
        return tuple(found)

    def _frees_what_it_reads(self, read: Access) -> bool:
        memory, pointer = self._memory, loaded_pointer(read)
        if pointer is None or not memory.lifetimes.freed_on_return.get(pointer):
            return False
        starts = (one.address[:2] == (pointer, ZERO) for one in memory.lifetimes.releases)
        return any(starts) and all(
            op.index > read.op.index for op in memory.accesses.writes_elsewhere
        )

    def _result(self) -> tuple[tuple[int, Linear | None] | None, Fresh | None]:
        memory = self._memory
        returned = [one for one in memory.accesses.all if one.kind == "return"]
        if not returned or any(one.use.index for one in returned):
            return None, None
        targets = {
            one: None for access in returned for one in memory.aliasing.targets(access).objects
        }
        if len(targets) == 1 and (only := next(iter(targets))) in self._parameters:
            if len(returned) < len(self._cfg.returns):
                return None, None
            addresses = {access.address[:2] for access in returned}
            base, offset = addresses.pop()
            known = base is only and not addresses and not self._recursive
            return (only.index, self._of_parameters(offset) if known else None), None
        objects = [one for one in targets if memory.allocations.storage(one) != "null"]
        fresh = bool(objects) and all(
            memory.allocations.storage(one) == "heap" and memory.aliasing.is_private(one)
            for one in objects
        )
        if not fresh or any(
            memory.aliasing.offsets(a, one) != START
            for a in returned
            for one in memory.aliasing.objects(a)
        ):
            return None, Fresh(None, False) if "noalias" in self._promises.result else None
        size = (
            memory.allocations.size(objects[0])
            if len(objects) == 1 and not self._recursive
            else None
        )
        undefined = all(
            memory.allocations.starts_undefined(one)
            and not any(access.kind == "write" for access in memory.aliasing.by_object[one])
            for one in objects
        )
        return None, Fresh(size and self._of_parameters(size), undefined)


def _parameter(effect: Effect) -> int:
    return effect.parameter
