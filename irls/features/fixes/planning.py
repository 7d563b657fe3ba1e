"""Chooses dead values that can go together, so that nothing that stays still names one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from irls.analysis.liveness.dependencies import Port
from irls.analysis.liveness.removals import Removal, Removals
from irls.analysis.solver import components
from irls.features.fixes.erasing import tidied
from irls.features.fixes.numbering import Numbering
from irls.features.fixes.rewriting import Rewriter
from irls.ir.graph import Operation
from irls.rules.dead_code import dead_value
from irls.syntax.language import Language
from irls.syntax.masking import REGION_START
from irls.text.cancellation import checkpoint
from irls.text.span import Edit
from irls.workspace.module import SKELETON
from irls.workspace.silencing import Silencer
from irls.workspace.snapshot import Snapshot, View


class DeadUnit:
    """All that is dead in a unit. It keeps the unit's graph, which the removals point into."""

    def __init__(self, view: View, numbering: Numbering | None, silencer: Silencer) -> None:
        body = view.body
        self.view = view
        self.hints = {
            (view.absolute(hint.span), hint.message): hint for hint in dead_value.hints(body)
        }
        self.removals = body.analysis(Removals)
        self.rewriter = Rewriter(view, body.graph, numbering)
        self.hinted = [hint.removal for hint in self.hints.values() if hint.removal]
        function = body.graph.function
        self.whole = next((one for one in self.hinted if function and one.op is function), None)
        """The removal of the function itself, if nothing calls it."""
        self.silenced = {
            hint.removal
            for (span, _), hint in self.hints.items()
            if silencer.ignores_of(dead_value.NAME, span.start)
        }
        partial = (*self.removals.channels, *self.removals.ports.values())
        self.by_use = {use: removal for removal in partial for use in removal.uses}


class _Signature(NamedTuple):
    """A change to a function's signature, which joins the shares of all the units."""

    unit: DeadUnit
    port: Port


class _Share(NamedTuple):
    unit: DeadUnit
    removal: Removal


_Step = _Share | _Signature
_Member = tuple[int, int]
"""An operation of a section, by its unit's index and its own."""
# Rewriting a unit skims it, which costs about as much as a step for this many lines.
_LINES_SKIMMED_IN_A_STEP = 50


class Planner:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._units: dict[tuple[int, int], DeadUnit] = {}
        self._unit_edits: dict[DeadUnit, tuple[Edit, ...]] = {}
        self._modules: dict[int, dict[_Member, tuple[Edit, int]]] = {}
        self.work = 0
        """The lines read, the steps weighed and the edits given so far."""

    @cached_property
    def _numbering(self) -> Numbering | None:
        is_llvm = self.snapshot.language is Language.LLVM
        return Numbering(str(self.snapshot.text)) if is_llvm else None

    @cached_property
    def _silencer(self) -> Silencer:
        return Silencer(self.snapshot, range(len(self.snapshot.text)))

    def unit(self, view: View) -> DeadUnit:
        key = (view.section, view.index)
        if key not in self._units:
            self._units[key] = DeadUnit(view, self._numbering, self._silencer)
            self.work += len(view.unit.lines)
        return self._units[key]

    def edits_for_unit(self, unit: DeadUnit) -> tuple[Edit, ...]:
        if unit not in self._unit_edits:
            self._unit_edits[unit] = tuple(self.edits_for_units([unit.view]))
        self.work += len(self._unit_edits[unit])
        return self._unit_edits[unit]

    def edits_for_units(self, views: Iterable[View]) -> list[Edit]:
        units = map(self.unit, views)
        return self.edits((unit, removal) for unit in units for removal in unit.hinted)

    def edits(self, wanted: Iterable[tuple[DeadUnit, Removal]]) -> list[Edit]:
        """Removes as many of them as can go, each with the dead code that names it."""
        by_unit: dict[DeadUnit, list[Removal]] = defaultdict(list)
        for step in self._choose([_Share(*pair) for pair in wanted]):
            if isinstance(step, _Share):
                by_unit[step.unit].append(step.removal)
        edits = [edit for unit, gone in by_unit.items() for edit in unit.rewriter.edits(gone)]
        if self.snapshot.language is Language.MLIR:
            edits += self._labels_for_emptied_modules(by_unit)
        skimmed = sum(len(unit.view.unit.lines) for unit in by_unit)
        self.work += len(edits) + skimmed // _LINES_SKIMMED_IN_A_STEP
        return tidied(self.snapshot.text, edits)

    def _labels_for_emptied_modules(self, chosen: Mapping[DeadUnit, list[Removal]]) -> list[Edit]:
        """In generic form, a region with no operation and no label has no block: it is invalid."""
        labels = []
        erased: Counter[Edit] = Counter()
        for unit, removals in chosen.items():
            view = unit.view
            if view.section not in self._modules:
                self._modules[view.section] = _unlabelled_modules(view.sibling(SKELETON))
            modules = self._modules[view.section]
            for member in {(view.index, removal.op.index) for removal in removals if removal.op}:
                if member in modules:
                    label, size = modules[member]
                    erased[label] += 1
                    if erased[label] == size:
                        labels.append(label)
        return labels

    def _choose(self, wanted: Sequence[_Step]) -> list[_Step]:
        requires: dict[_Step, Sequence[_Step]] = {}
        required_by: dict[_Step, list[_Step]] = defaultdict(list)
        blocked, pending = [], list(wanted)
        while pending:
            step = pending.pop()
            if step not in requires:
                checkpoint()
                others = self._requirements(step)
                if others is None:
                    blocked.append(step)
                requires[step] = others or ()
                for other in requires[step]:
                    required_by[other].append(step)
                    pending.append(other)
        self.work += len(requires)
        staying = set(_reachable(blocked, required_by))
        return _reachable([step for step in wanted if step not in staying], requires)

    def _requirements(self, step: _Step) -> list[_Step] | None:
        """What must go for this to go. None if it cannot."""
        unit = step.unit
        if isinstance(step, _Signature):
            return _shares(
                [(one, one.removals.ports.get(step.port)) for one in self._with_users(unit)]
            )
        removal = step.removal
        if removal in unit.silenced or not unit.rewriter.can_remove(removal):
            return None
        if removal is unit.whole:
            return _shares([(user, user.whole) for user in self._with_users(unit)])
        uses = (use for value in removal.values for use in value.uses)
        around = unit.removals.around
        steps = _shares([(unit, around.get(use.op) or unit.by_use.get(use)) for use in uses])
        if steps is not None and removal.port is not None:
            steps.append(_Signature(self._function(unit, removal.port.function), removal.port))
        return steps

    def _function(self, near: DeadUnit, name: str) -> DeadUnit:
        definition = near.view.resolve(name)
        assert definition is not None and definition.function is not None
        return self.unit(near.view.sibling(definition.function))

    def _with_users(self, unit: DeadUnit) -> list[DeadUnit]:
        view = unit.view
        return [
            unit,
            *(self.unit(view.sibling(user)) for user in view.module.calls.callers(view.index)),
        ]


def _unlabelled_modules(skeleton: View) -> dict[_Member, tuple[Edit, int]]:
    """For what is in one in generic form: the edit that labels it, and how much it holds."""
    contents: dict[Operation | None, list[_Member]] = defaultdict(list)
    for index, table in enumerate(skeleton.module.symbols.function_tables):
        contents[table.owner].append((index, 0))
    for op in skeleton.graph.operations:
        contents[op.parent].append((SKELETON, op.index))
    found: dict[_Member, tuple[Edit, int]] = {}
    for owner, inside in contents.items():
        if owner is not None and owner.form.generic:
            blocks = owner.regions[0].blocks
            if not blocks or blocks[0].label is None:
                brace = owner.statement.shape.index(REGION_START) + 1
                span = skeleton.absolute(owner.statement.span_between(brace, brace))
                found |= dict.fromkeys(inside, (Edit(span, "^bb0:"), len(inside)))
    return found


def _shares(found: list[tuple[DeadUnit, Removal | None]]) -> list[_Step] | None:
    steps: list[_Step] = [_Share(unit, removal) for unit, removal in found if removal is not None]
    return steps if len(steps) == len(found) else None


def _reachable(starts: Iterable[_Step], edges: Mapping[_Step, Sequence[_Step]]) -> list[_Step]:
    return [step for group in components(starts, lambda one: edges.get(one, ())) for step in group]
