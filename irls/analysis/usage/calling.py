"""Plays a call on a path, from the cost of its callee."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import cast

from irls.analysis.scalar.linear import Linear
from irls.analysis.usage.accounts import Accounts
from irls.analysis.usage.amounts import NOTHING, Amount, Symbol
from irls.analysis.usage.costs import Cost, CostOf, Given, Returned, Slot, Token
from irls.analysis.usage.events import Allocate, Call, Question, Size, Transfer
from irls.analysis.usage.formulas import Pointer, Result
from irls.analysis.usage.ledger import Ledger
from irls.analysis.usage.references import why_it_stays
from irls.analysis.usage.report import Pool
from irls.dialects import calls
from irls.ir.graph import Operation, Value

_Translate = Callable[[Amount], Amount]


class Calling:
    def __init__(self, accounts: Accounts, cost_of: CostOf, function: str) -> None:
        self._accounts, self._script, self._answers = accounts, accounts.script, accounts.answers
        self._cost_of = cost_of
        self._function = calls.plain_name(function)
        self._sites: dict[tuple[Call, Pool, Slot | str], Allocate] = {}
        self._copies: dict[Call, Transfer] = {}
        self._answered: dict[Call, set[Question]] = defaultdict(set)
        self.cycles: set[str] = set()
        for call, cost in self._script.costs.items():
            if cost is not None:
                self.cycles |= (
                    {calls.plain_name(call.callee)} if cost.cycles is None else cost.cycles
                )

    def play(self, call: Call, path: Ledger) -> None:
        accounts, cost = self._accounts, self._script.costs[call]
        for asked in self._answered[call]:
            path.bound.pop(asked, None)
        pointers: list[Result] = []
        given = self._given(call, path, pointers)
        if cost is None or cost.cycles is None or self._function in cost.cycles:
            why = "could not be analysed" if cost is None else "leads back here"
            accounts.doubt(call.op, f"{call.callee} {why}, and is not counted")
            return
        if given != Given():
            cost = self._cost_of(call.op, call.callee, given) or cost
        if not cost.is_certain:
            accounts.doubt(call.op, f"the figures of {call.callee} are not exact", cost.is_bounded)
        (accounts.sparing.discard if cost.may_free else accounts.sparing.add)(call.op)
        self._spend(call, cost, path)
        passed = calls.arguments(call.op)
        for number, index, content in cost.cells:
            if isinstance(buffer := self._answers.of(passed[number].value, path), Pointer):
                path.cells[buffer, index] = (
                    pointers[content.number] if isinstance(content, Token) else Linear(content)
                )

    def _given(self, call: Call, path: Ledger, pointers: list[Result]) -> Given:
        """The cells that it hands over are forgotten, until the callee's cost tells them again."""
        answers, script = self._answers, self._script
        asked = script.arguments(call).items()
        known = ((one, answers.number(question, path).known) for one, question in asked)
        numbers = tuple((one, number) for one, number in known if number is not None)
        followed = [one for one in script.lists_of(call) if script.follows(one)]
        lists: list[int] = []
        cells: list[tuple[int, int, int | Token]] = []
        buffers: list[Result] = []
        for number, use in enumerate(calls.arguments(call.op)):
            if use.value not in followed:
                continue
            buffers.append(buffer := answers.of(use.value, path))
            lists.append(number)
            for cell in sorted((one for one in path.cells if one[0] == buffer), key=lambda c: c[1]):
                content = path.cells.pop(cell)
                if isinstance(content, Pointer):
                    pointers += [content] * (content not in pointers)
                    cells.append((number, cell[1], Token(pointers.index(content))))
                elif not content.terms:
                    cells.append((number, cell[1], content.constant))
        if len(set(buffers)) < len(buffers):
            return Given(numbers)
        return Given(numbers, tuple(lists), tuple(cells))

    def _spend(self, call: Call, cost: Cost, path: Ledger) -> None:
        accounts, op, ours = self._accounts, call.op, self._translation(call, cost, path)
        if cost.copied != NOTHING:
            copying = Transfer(op, Size(0), None, None, callee=call.callee)
            accounts.count(self._copies.setdefault(call, copying), ours(cost.copied), path)
        results = [one for one in cost.results if one[0][0] < len(op.results)]
        new = [
            (slot, one, ours(one.size))
            for slot, one in results
            if isinstance(one, Returned) and one.first == slot
        ]
        for one in cost.pools:
            accounts.note_pool(one.pool, path.levels.get(one.pool, NOTHING).plus(ours(one.peak)))
        lasting = [
            (self._site(call, one.pool, slot, one.is_counted), size) for slot, one, size in new
        ]
        lasting += [
            (self._site(call, one.pool, "kept by"), ours(one.kept))
            for one in cost.pools
            if one.kept != NOTHING
        ]
        inside, later = [], []
        for one in cost.pools:
            own = [(site, size) for site, size in lasting if site.pool == one.pool]
            outliving = reduce(Amount.plus, (size for _, size in own), NOTHING)
            at_peak = ours(one.at_peak)
            # What outlives the call stands for its share of the callee's peak, where it fits in.
            if at_peak.covers(outliving):
                at_peak = at_peak.minus(outliving)
                self._allocate(own, path)
            else:
                later += own
            inside.append(site := self._site(call, one.pool, "inside"))
            spent = NOTHING.bound(ours(one.allocated).minus(outliving))
            accounts.count(site, spent, path, largest=at_peak)
            accounts.hold(site, at_peak, path, op)
        for site in inside:
            accounts.release(site, None, path, op)
        self._allocate(later, path)
        accounts.note_after(path, op)
        for (number, part), result in results:
            value = op.results[number]
            asked = value if part == () else cast(Question, (value, part))
            self._answered[call].add(asked)
            if isinstance(result, Returned):
                if result.is_counted:
                    self._check_release(op, value)
                path.bound[asked] = Pointer(self._site(call, result.pool, result.first))
            else:
                path.bound[asked] = Linear(result)

    def _check_release(self, op: Operation, value: Value) -> None:
        kinds = {kind for kind, _ in self._script.references.uses(value)}
        if kinds.isdisjoint(("free", "return")) or self._answers.frames:
            self._accounts.doubt(op, why_it_stays(value), is_bounded=True)

    def _allocate(self, buffers: list[tuple[Allocate, Amount]], path: Ledger) -> None:
        for site, size in buffers:
            self._accounts.count(site, size, path)
            self._accounts.hold(site, size, path, site.op)

    def _site(self, call: Call, pool: Pool, role: Slot | str, is_counted: bool = False) -> Allocate:
        if (site := self._sites.get((call, pool, role))) is None:
            value = None if isinstance(role, str) else call.op.results[role[0]]
            whose = "stack of" if pool.storage == "stack" else role
            name = None if value else f"{whose} {call.callee}"
            spelling = value.spelling if value and value.type.dimensions is not None else None
            site = Allocate(
                call.op, value, Size(None), pool, name, spelling, call.callee, is_counted=is_counted
            )
            self._sites[call, pool, role] = site
            if role != "inside":
                self._accounts.made_by[call.op].append(site)
        return site

    def _translation(self, call: Call, cost: Cost, path: Ledger) -> _Translate:
        arguments = self._script.arguments(call)

        def replace(symbol: Symbol) -> Amount:
            if symbol.name in cost.parameters:
                parameter = cost.parameters.index(symbol.name), symbol.dimension
                if parameter in arguments:
                    return self._answers.amount(arguments[parameter], path)
            is_placed = "@" in symbol.name and ":" in symbol.name
            name = symbol.name if is_placed else f"{call.callee}:{symbol.name}"
            return Amount.of(symbol._replace(name=name))

        return lambda amount: amount.substituted(replace)
