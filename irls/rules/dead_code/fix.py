"""Chooses dead values that can go together, so that nothing that stays still names one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from irls.analysis.budget import Budget
from irls.analysis.liveness.dependencies import Port
from irls.analysis.liveness.plan import Plan
from irls.analysis.walk import closure
from irls.ir.graph import Operation
from irls.ir.llvm.renumbering import Numbering
from irls.ir.removal import Removal
from irls.ir.rewriter import Rewriter, erase_function, tidied
from irls.rules.dead_code.hints import NAME, hints
from irls.rules.fixing import Site
from irls.rules.rule import Fix
from irls.syntax.language import Language
from irls.syntax.masking import REGION_START
from irls.text.span import Edit, Span
from irls.text.store import Text

# Rewriting a unit skims it, which costs about as much as a step for this many lines.
_LINES_SKIMMED_IN_A_STEP = 50


class DeadUnit:
    """All that is dead in a unit. It keeps the unit's graph, which the removals point into."""

    def __init__(self, site: Site, numbering: Numbering | None) -> None:
        body = site.body()
        self.site, self.graph = site, body.graph
        self.plan = body.analysis(Plan)
        self.rewriter = Rewriter(body.graph, numbering)
        self.hints = {(site.absolute(hint.span), hint.message): hint for hint in hints(body)}
        self.hinted = [hint.removal for hint in self.hints.values() if hint.removal]
        function = body.graph.function
        self.whole = next((one for one in self.hinted if function in one.operations), None)
        """The removal of the function itself, if nothing calls it."""
        self.by_port = {port: removal for removal, port in self.plan.removals.items() if port}
        self.by_use = {use: removal for removal in self.plan.removals for use in removal.uses}
        self._has_errors = site.has_errors()
        self._silenced = {
            hint.removal
            for (span, _), hint in self.hints.items()
            if site.is_silenced(NAME, span.start)
        }

    def can_remove(self, removal: Removal) -> bool:
        if self._has_errors:
            return False
        # A skeleton leaves out the functions, and one of those may be inside the operation.
        for op in removal.operations if self.graph.function is None else ():
            span = op.statement.span
            placed = self.site.absolute(span)
            if placed.end_line - placed.line != span.end_line - span.line:
                return False
        return removal not in self._silenced and self.rewriter.can_remove(removal)


_Step = tuple[DeadUnit, Removal | Port | None]
"""A port joins the shares of all the units in a signature. None stands for something live."""


class Remover:
    """dead-value's `Fixer`."""

    def __init__(self, text: Text, language: Language, budget: Budget) -> None:
        self._text = text
        self._budget = budget
        self._numbering = Numbering(str(text)) if language is Language.LLVM else None
        self._units: dict[Site, DeadUnit] = {}
        self._unit_edits: dict[Site, tuple[Edit, ...]] = {}
        self._labels = cache(_missing_labels)

    def fixes(self, site: Site, span: Span, message: str) -> Iterator[Fix]:
        unit = self._unit(site)
        own: tuple[Edit, ...] = ()
        hint = unit.hints.get((span, message))
        if hint and hint.removal and (own := self._edits([(unit, hint.removal)])):
            yield Fix(f"Remove {hint.subject}", own)
        if site not in self._unit_edits:
            self._unit_edits[site] = self.edits([site])
        every, name = self._unit_edits[site], unit.graph.unit.name
        self._budget.spend(len(every))
        if every and every != own:
            where = f"in `{name}`" if name else "outside functions"
            yield Fix(f"Remove all dead values {where}", every)

    def edits(self, sites: Iterable[Site]) -> tuple[Edit, ...]:
        return self._edits([(unit, one) for unit in map(self._unit, sites) for one in unit.hinted])

    def _unit(self, site: Site) -> DeadUnit:
        if site not in self._units:
            self._units[site] = DeadUnit(site, self._numbering)
            self._budget.spend(len(self._units[site].graph.unit.lines))
        return self._units[site]

    def _edits(self, wanted: list[_Step]) -> tuple[Edit, ...]:
        """Removes as many of them as can go, each with the dead code that names it."""
        chosen: dict[DeadUnit, list[Removal]] = defaultdict(list)
        for unit, what in self._choose(wanted):
            if isinstance(what, Removal):
                chosen[unit].append(what)
        edits = [] if self._numbering else self._labels_for_emptied_regions(chosen)
        for unit, removals in chosen.items():
            absolute, function = unit.site.absolute, unit.graph.function
            if function and any(function in removal.operations for removal in removals):
                edits.append(erase_function(self._text, absolute(function.statement.span)))
            else:
                edits += (Edit(absolute(span), new) for span, new in unit.rewriter.remove(removals))
        skimmed = sum(len(unit.graph.unit.lines) for unit in chosen)
        self._budget.spend(len(edits) + skimmed // _LINES_SKIMMED_IN_A_STEP)
        return tuple(tidied(self._text, edits))

    def _choose(self, wanted: list[_Step]) -> list[_Step]:
        requires: dict[_Step, list[_Step]] = {}
        required_by: dict[_Step, list[_Step]] = defaultdict(list)
        blocked: list[_Step] = []

        def visit(step: _Step) -> list[_Step]:
            if (others := self._requirements(*step)) is None:
                blocked.append(step)
            requires[step] = others or []
            for other in requires[step]:
                required_by[other].append(step)
            return requires[step]

        self._budget.spend(len(closure(wanted, visit)))
        staying = set(closure(blocked, required_by.__getitem__))
        return closure((step for step in wanted if step not in staying), requires.__getitem__)

    def _requirements(self, unit: DeadUnit, what: Removal | Port | None) -> list[_Step] | None:
        """What must go for this to go. None if it cannot."""
        steps: list[_Step]
        if what is None or (isinstance(what, Removal) and not unit.can_remove(what)):
            return None
        if isinstance(what, Port):
            steps = [(user, user.by_port.get(what)) for user in self._with_callers(unit)]
        elif what is unit.whole:
            steps = [(user, user.whole) for user in self._with_callers(unit)]
        else:
            uses = (use for value in what.values for use in value.uses)
            steps = [(unit, unit.plan.around.get(use.op) or unit.by_use.get(use)) for use in uses]
            if port := unit.plan.removals[what]:
                steps.append((self._unit(unit.site.function(port.function)), port))
        return steps if all(other for _, other in steps) else None

    def _with_callers(self, unit: DeadUnit) -> list[DeadUnit]:
        return [unit, *map(self._unit, unit.site.callers())]

    def _labels_for_emptied_regions(self, chosen: Mapping[DeadUnit, list[Removal]]) -> list[Edit]:
        """In generic form, a region with no operation and no label has no block: it is invalid."""
        erased: Counter[tuple[Edit, int]] = Counter()
        for unit, removals in chosen.items():
            if labels := self._labels(unit.site.skeleton()):
                gone = {(unit.site, op.index) for removal in removals for op in removal.operations}
                erased.update(labels[one] for one in gone if one in labels)
        return [label for (label, size), count in erased.items() if count == size]


def _missing_labels(skeleton: Site) -> dict[tuple[Site, int], tuple[Edit, int]]:
    """For each operation in a generic region with no label: an edit that adds one, and the number
    of operations in the region."""
    contents: dict[Operation | None, list[tuple[Site, int]]] = defaultdict(list)
    for function, owner in skeleton.functions():
        contents[owner].append((function, 0))
    for op in skeleton.body().graph.operations:
        contents[op.parent].append((skeleton, op.index))
    found: dict[tuple[Site, int], tuple[Edit, int]] = {}
    for owner, inside in contents.items():
        entry = owner.regions[0].blocks[:1] if owner else []
        if owner and owner.form.generic and not any(block.label for block in entry):
            brace = owner.statement.shape.index(REGION_START) + 1
            span = skeleton.absolute(owner.statement.span_between(brace, brace))
            found |= dict.fromkeys(inside, (Edit(span, "^bb0:"), len(inside)))
    return found
