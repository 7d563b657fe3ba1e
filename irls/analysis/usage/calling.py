"""Plays a call on a path, from the cost of its callee."""

from __future__ import annotations

from collections.abc import Callable

from irls.analysis.scalar.linear import Linear
from irls.analysis.usage.accounts import Accounts
from irls.analysis.usage.amounts import NOTHING, Amount, Symbol
from irls.analysis.usage.costs import Cost, CostOf, Given, Returned, Token
from irls.analysis.usage.events import Allocate, Call, Size, Transfer
from irls.analysis.usage.formulas import Pointer, Result
from irls.analysis.usage.ledger import Ledger
from irls.analysis.usage.report import Pool
from irls.dialects import calls

_Translate = Callable[[Amount], Amount]


class Calling:
    def __init__(self, accounts: Accounts, cost_of: CostOf, function: str) -> None:
        self._accounts, self._script, self._answers = accounts, accounts.script, accounts.answers
        self._cost_of = cost_of
        self._function = calls.plain_name(function)
        self._sites: dict[tuple[Call, Pool, int | str], Allocate] = {}
        self._copies: dict[Call, Transfer] = {}
        self.cycles: set[str] = set()
        for call, cost in self._script.costs.items():
            if cost is not None:
                self.cycles |= (
                    {calls.plain_name(call.callee)} if cost.cycles is None else cost.cycles
                )

    def play(self, call: Call, path: Ledger) -> None:
        accounts, cost = self._accounts, self._script.costs[call]
        for result in call.op.results:
            path.bound.pop(result, None)
        pointers: list[Result] = []
        given = self._given(call, path, pointers)
        if cost is None or cost.cycles is None or self._function in cost.cycles:
            why = "could not be analysed" if cost is None else "leads back here"
            accounts.doubt(call.op, f"{call.callee} {why}, and is not counted")
            return
        if given != Given():
            cost = self._cost_of(call.op, call.callee, given) or cost
        if not cost.is_certain:
            accounts.doubt(call.op, f"the figures of {call.callee} are not exact")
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
        results = list(zip(op.results, cost.results, strict=False))
        new = [
            (value, one.pool, ours(one.size))
            for value, one in results
            if isinstance(one, Returned) and one.first == value.index
        ]
        for one in cost.pools:
            accounts.note_pool(one.pool, path.levels.get(one.pool, NOTHING).plus(ours(one.peak)))
        inside = [(self._site(call, one.pool, "inside"), one) for one in cost.pools]
        for site, one in inside:
            accounts.hold(site, ours(one.at_peak), path, op)
        for site, one in inside:
            accounts.release(site, None, path, op)
            lasting = [size for _, pool, size in new if pool == one.pool]
            spent = ours(one.allocated.minus(one.kept))
            for size in lasting:
                spent = spent.minus(size)
            accounts.count(site, NOTHING.bound(spent), path, largest=ours(one.at_peak))
            if one.kept != NOTHING:
                self._allocate(self._site(call, one.pool, "kept"), ours(one.kept), path)
        for value, pool, size in new:
            self._allocate(self._site(call, pool, value.index), size, path)
        for value, result in results:
            if isinstance(result, Returned):
                path.bound[value] = Pointer(self._site(call, result.pool, result.first))
            elif result is not None:
                path.bound[value] = Linear(result)

    def _allocate(self, site: Allocate, size: Amount, path: Ledger) -> None:
        self._accounts.count(site, size, path)
        self._accounts.hold(site, size, path, site.op)

    def _site(self, call: Call, pool: Pool, role: int | str) -> Allocate:
        if (site := self._sites.get((call, pool, role))) is None:
            value = call.op.results[role] if isinstance(role, int) else None
            name = None if value else f"{'inside' if role == 'inside' else 'kept by'} {call.callee}"
            spelling = value.spelling if value and value.type.dimensions is not None else None
            site = Allocate(call.op, value, Size(None), pool, name, spelling, call.callee)
            self._sites[call, pool, role] = site
            if value is not None:
                self._accounts.by_value[value].append(site)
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
