"""Goes through a function as a run would, with only the values that bear on its memory.

A branch that those do not decide splits the path in two. Paths that hold the same buffers become
one again, and so do all where there are too many.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterable
from heapq import heappop, heappush

from irls.analysis.budget import Budget
from irls.analysis.cfg.graph import Node
from irls.analysis.scalar.induction import passed_to
from irls.analysis.scalar.linear import ZERO, Linear, integer_bits, signed, unknown
from irls.analysis.scalar.mem2reg import Merge
from irls.analysis.usage.accounts import Accounts
from irls.analysis.usage.answers import Answers, Frame
from irls.analysis.usage.back_edges import Start, forget_flags, hand_over, unsettle
from irls.analysis.usage.calling import Calling
from irls.analysis.usage.costs import CostOf
from irls.analysis.usage.counting import Count, count_of
from irls.analysis.usage.events import Call, Cell, Question
from irls.analysis.usage.formulas import TRUE, Result, is_flag
from irls.analysis.usage.ledger import Ledger
from irls.analysis.usage.repeating import Repeating
from irls.analysis.usage.routes import Loop
from irls.analysis.usage.script import Script, term_of, tested_by
from irls.dialects.switches import case_values
from irls.ir.graph import Operation
from irls.ir.models.memory import NO_DETAILS
from irls.text.cancellation import checkpoint

_PATHS_KEPT = 8
_STEPS_OF_A_NODE = 8
_ENTRIES_OF_A_STEP = 16

Arrival = tuple[Node, Ledger]
Playing = Generator["Playing", list[Arrival], list[Arrival]]
"""It yields each inner loop's, and is sent the paths that leave that loop."""


def _holds_more(path: Ledger, frame: Frame) -> bool:
    """Than before the loop."""
    return any(path.standing(site).live != old.live for site, old in frame.touched.items())


class Rehearsal:
    def __init__(self, script: Script, cost_of: CostOf, function: Operation, steps: int) -> None:
        """Past so many `steps`, and more for each operation, loops are estimated."""
        self._script, self._routes, self._function = script, script.routes, function
        self._effort = Budget(steps + 200 * len(script.values.graph.operations))
        self.answers = Answers(script, self._effort)
        self.accounts = Accounts(script, self.answers)
        self.calling = Calling(self.accounts, cost_of, function.symbol or "@")
        self.ended: list[tuple[Node | None, Ledger]] = []
        """Each path, with the node that returns."""
        self._returns = set(script.values.cfg.returns)
        self._loops: list[tuple[Count, Repeating]] = []
        self._muted = 0

    def run(self, path: Ledger) -> None:
        """Loops may nest to any depth, so they wait on a stack of its own."""
        pending = [self._sweep(None, [(self._routes.order[0], path)])]
        left: list[Arrival] | None = None
        while pending:
            try:
                inner = next(pending[-1]) if left is None else pending[-1].send(left)
            except StopIteration as stop:
                pending.pop()
                left = stop.value
            else:
                pending.append(inner)
                left = None

    def _sweep(self, loop: Loop | None, arrivals: list[Arrival]) -> Playing:
        """One pass. Returns the paths that leave the loop, or that come back to its header."""
        routes, onward = self._routes, list[Arrival]()
        waiting: dict[int, list[Arrival]] = {}
        places: list[int] = []

        def admit(arrival: Arrival) -> None:
            place, inner = routes.place[arrival[0]], routes.around[arrival[0]]
            while inner is not None and inner is not loop:
                place, inner = inner.start, inner.parent
            if place not in waiting:
                heappush(places, place)
            waiting.setdefault(place, []).append(arrival)

        for arrival in arrivals:
            admit(arrival)
        while places:
            checkpoint()
            node = routes.order[place := heappop(places)]
            inner = routes.loops.get(node)
            for start, path in self._joined(waiting.pop(place)):
                if inner is not None and inner is not loop:
                    following = yield self._loop(inner, start, path)
                else:
                    following = self._step(node, path)
                for arrival in following:
                    target = arrival[0]
                    if loop is None or (target is not loop.header and routes.holds(loop, target)):
                        admit(arrival)
                    else:
                        onward.append(arrival)
        return onward

    def _joined(self, arrivals: list[Arrival]) -> list[Arrival]:
        if len(arrivals) == 1:
            return arrivals
        by_node: dict[Node, list[Ledger]] = defaultdict(list)
        for node, path in arrivals:
            by_node[node].append(path)
        most = 1 if self._effort.ran_out else _PATHS_KEPT
        return [(node, one) for node, paths in by_node.items() for one in self.merged(paths, most)]

    def merged(self, paths: list[Ledger], most: int) -> list[Ledger]:
        kept: list[Ledger] = []
        for path in sorted(paths, key=lambda one: -one.level.weight):
            self._effort.spend(len(kept) * path.size // _ENTRIES_OF_A_STEP)
            twin = next((one for one in kept if one.holds_like(path)), None)
            is_dropped = twin is None and len(kept) >= most
            if kept and (is_dropped or not path.costs_like(kept[0])):
                fork = path.fork or kept[0].fork
                why = "only a run decides this branch, so its costlier way is counted"
                self.doubt(fork, why, is_bounded=not is_dropped)
            if twin is not None or is_dropped:
                (twin or kept[0]).absorb(path, keeps_owners=is_dropped)
            else:
                kept.append(path)
        return kept

    def doubt(self, node: Node | None, message: str, is_bounded: bool = False) -> None:
        while node is not None and not node.operations:
            node = self._routes.cfg.dominator(node)
        self.accounts.doubt(node.operations[-1] if node else self._function, message, is_bounded)

    def _step(self, node: Node, path: Ledger) -> list[Arrival]:
        self._effort.spend(_STEPS_OF_A_NODE)
        for event in () if self._muted else self._script.events.get(node, ()):
            self._effort.spend(_STEPS_OF_A_NODE)
            if isinstance(event, Call):
                self.calling.play(event, path)
            else:
                self.accounts.play(event, path)
            if not isinstance(event, Cell) and (around := self._routes.obscuring(node)):
                message = "how often its region runs is not known, so it is counted once"
                self.accounts.doubt(around, message)
        ways = self._routes.ways[node]
        if len(ways) > 1 and node not in self._script.branches:
            if (past := self._routes.past(node)) is not None:
                return [(past, path)]
            self.ended.append((next(iter(self._returns), None), path))
            return []
        if not ways:
            self.ended.append((node if node in self._returns else None, path))
            return []
        taken, flag = self._decide(node, path) if len(ways) > 1 else ([0], None)
        arrivals = []
        for way in taken:
            own = path if way == taken[-1] else path.forked()
            if len(taken) > 1:
                self._effort.spend(path.size // _ENTRIES_OF_A_STEP)
                own.fork = node
            if flag is not None:
                own.bound[flag] = ZERO if way else TRUE
            self._pass(node, ways[way], ways[:way].count(ways[way]), own)
            arrivals.append((ways[way], own))
        return arrivals

    def _decide(self, node: Node, path: Ledger) -> tuple[list[int], Question | None]:
        """The ways that a branch may take, and the flag that is then known on each."""
        routes, frames, ways = self._routes, self.answers.frames, self._routes.ways[node]
        every, frame = list(range(len(ways))), frames[-1] if frames else None
        if (op := routes.counted.get(node)) is not None:
            if frame is not None and frame.loop.op is op:
                has_results = bool(self._script.phis.get(ways[-1]))
                return [int(frame.last is None or self._is_done(frame, path, has_results))], None
            return [int(count_of(self._script, self.answers, op, path).last == -1)], None
        if frame is not None:
            staying = [way for way in every if routes.holds(frame.loop, ways[way])]
            leaving = [way for way in every if way not in staying]
            if node is self._loops[-1][0].test:
                return leaving if self._is_done(frame, path, True) else staying, None
            if frame.is_leaving and leaving:
                return every, None
        if (tested := tested_by(node)) is None or ways != node.targets:
            return every, None
        number = self.answers.number(tested, path)
        details = node.operations[-1].model.memory or NO_DETAILS
        if not details.cases and not number.terms:
            return [int(not number.constant)], None
        if not details.cases:
            term = next(iter(number.terms))[0]
            flag = term if number == unknown(term) and is_flag(term) else tested
            if frame is not None:
                frame.assumed.add(flag)
            return every, flag
        cases, bits = case_values(node.operations[-1], details.cases), integer_bits(tested.type)
        if number.terms or len(cases) != len(ways):
            return every, None
        numbers = [None if one is None else signed(one, bits) for one in cases]
        wanted = number.constant if number.constant in numbers else None
        return [numbers.index(wanted)] if wanted in numbers else every, None

    def _is_done(self, frame: Frame, path: Ledger, has_results: bool) -> bool:
        if frame.is_leaving or frame.last is None:
            return frame.is_leaving
        return frame.number >= frame.last or self._loops[-1][1].concludes(path, has_results)

    def _pass(self, source: Node, target: Node, nth: int, path: Ledger) -> None:
        for question, result in self._passed(source, target, nth, path).items():
            if result is None:
                path.bound.pop(question, None)
            else:
                path.bound[question] = result

    def _passed(
        self, source: Node, target: Node, nth: int, path: Ledger
    ) -> dict[Question, Result | None]:
        """What the target's arguments get by its nth edge from the source."""
        phis = self._script.phis.get(target)
        if not phis:
            return {}
        edges = [edge for edge, one in enumerate(target.predecessors) if one is source]
        passed: dict[Question, Result | None] = {}
        for question in phis:
            term, given = term_of(question), None
            if isinstance(term, Merge):
                given = passed_to(term, target, source)
            elif edges:
                given = target.passed_to(term, edges[min(nth, len(edges) - 1)])
            is_counter = question in self.answers.counters and target in self._routes.loops
            given = None if is_counter else given
            asked = None if given is None else self._script.in_place_of(question, given)
            passed[question] = None if asked is None else self.answers.of(asked, path)
        return passed

    def _loop(self, loop: Loop, start: Node, path: Ledger) -> Playing:
        answers, exits = self.answers, list[Arrival]()
        count = count_of(self._script, answers, loop, path)
        frame = Frame(loop, last=count.last, is_leaving=self._muted > 0)
        phis = self._script.phis.get(loop.header, [])
        carried = [one for one in phis if one not in count.counters(0)]
        repeating = Repeating(answers, frame, count.counters, carried, self._effort)
        before = Start({one: path.bound.get(one) for one in carried}, dict(path.cells))
        if loop.op is not None and count.last is None:
            cfg = self._routes.cfg
            entry = cfg.node_of[loop.op.index] or start
            before = Start(self._passed(entry, cfg.after[loop.op], 0, path), before.cells)
        answers.frames.append(frame)
        self._loops.append((count, repeating))
        muted, is_known = self._muted, count.last is not None or not count.is_counted
        grows = False
        while True:
            if count.last is not None and not frame.is_leaving:
                repeating.advance(path)
            counters = count.counters(frame.number)
            answers.counters.update((one, (frame, counters[one])) for one in counters)
            arrivals = yield from self._sweep(loop, [(start, path)])
            left = [one for one in arrivals if one[0] is not loop.header]
            back = [one for node, one in arrivals if node is loop.header]
            for _, one in left:
                one.bound.update(counters)
            exits += left
            grows = grows or any(_holds_more(one, frame) for _, one in arrivals)
            if not back or frame.is_leaving:
                self.ended += [(None, one) for one in back if not exits]
                break
            (path,), start = self.merged(back, 1), loop.header
            forget_flags(self._script, frame, path)
            is_open = count.last is None and (left or self._effort.ran_out or count.is_counted)
            if is_open or (count.last is None and self._is_endless(frame, path, carried)):
                is_known, frame.is_leaving = False, True
                self._muted += 1
                unsettle(path, before, keeps_owners=bool(frame.touched))
                continue
            hand_over(self._script, frame, path, carried)
            frame.number += 1
        self._muted = muted
        for _, one in exits if loop.op is not None and count.last is None else ():
            unsettle(one, before, keeps_owners=bool(frame.touched))
        self._leave(frame, counters)
        self.accounts.has_skipped |= repeating.has_guessed or not is_known
        matters = frame.touched or (carried and loop in self._script.eventful)
        if matters and (repeating.has_guessed or not is_known):
            message = "the trip count of this loop is not known, so it is counted once"
            if repeating.has_guessed or frame.number:
                message = "this loop is too long to go through, so its figures are estimates"
            # Then each iteration starts as the first did, and has the same peak.
            is_level = not (carried or frame.probes or grows or repeating.has_guessed)
            if loop.op is not None:
                self.accounts.doubt(loop.op, message, is_level)
            else:
                self.doubt(count.test or loop.header, message, is_level)
        return exits

    def _is_endless(self, frame: Frame, path: Ledger, carried: list[Question]) -> bool:
        """With no number that changes, a loop that has gone on twice goes on for ever."""
        results = (path.bound.get(one) for one in carried if not is_flag(one))
        has_number = any(isinstance(one, Linear) and not one.terms for one in results)
        has_flag = any(map(is_flag, carried))
        return not has_number and frame.number >= has_flag * len(carried)

    def _leave(self, frame: Frame, counters: Iterable[Question]) -> None:
        answers = self.answers
        for one in counters:
            del answers.counters[one]
        answers.frames.pop()
        self._loops.pop()
        for outer in answers.frames[-1:]:
            for site, standing in frame.touched.items():
                outer.touched.setdefault(site, standing)
            outer.assumed |= frame.assumed
