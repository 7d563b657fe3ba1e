"""Judges the names of an MLIR unit. Where an unknown operation could make them right, they are."""

from __future__ import annotations

from irls.ir.graph import Graph, Operation, Region, Use, Value
from irls.ir.mlir.forms import MlirForm
from irls.ir.verify.dominance import Dominance
from irls.ir.verify.mlir.parameters import header_error, label_error
from irls.ir.verify.reporting import Reporter
from irls.syntax.grouping import Statements
from irls.syntax.masking import REGION_START, SLOT
from irls.syntax.statement import Statement
from irls.syntax.templates import ShapeError


def _is_ordered(region: Region) -> bool:
    """Whether definitions must dominate their uses in it."""
    model = region.op.model if region.op else None
    if model is None or model.graph:
        return False
    # A user's model that says nothing of regions leaves their kind unknown.
    return model.function or bool(model.known and (model.regions or model.flow))


def _is_explained(op: Operation) -> bool:
    return isinstance(op.form, MlirForm) and op.form.explained


class Verifier(Reporter):
    def __init__(self, graph: Graph, statements: Statements) -> None:
        super().__init__(graph, statements)
        self._early: list[Use] = []
        self._unresolved: list[Use] = []

    def used_early(self, use: Use) -> None:
        self._early.append(use)

    def unresolved(self, uses: list[Use]) -> None:
        self._unresolved += uses

    def undefined_block(self, statement: Statement, slot: int) -> None:
        if not self.graph.damaged:
            self.undefined("block", statement, slot)

    def redefined(self, value: Value, earlier: Value) -> None:
        if value.block is None or earlier.block is None:
            return
        region = value.block.region
        while region is not earlier.block.region:
            owner = region.op
            # An unknown operation may be isolated, and so free to use the name again.
            if owner is None or owner.block is None or not owner.model.regions:
                return
            region = owner.block.region
        if value.statement not in self.broken_statements:
            self.redefinition(value.name.partition("#")[0], value.span, earlier.span)

    def check_unprefixed(self, op: Operation) -> None:
        """A stray word is a mistake only where no dialect of ours could have meant it."""
        parent, block = op.parent, op.block
        before = block.operations[-1] if block and block.operations else None
        if (
            op.form.error
            or op.form.generic
            or ":" in op.form.shape
            or REGION_START in op.form.shape
        ):
            return
        if before and not (_is_explained(before) or before.model.function):
            return
        owners = [parent, *parent.ancestors()] if parent else []
        if all(
            o.model.known and o.model.default_dialect in (None, "func", "builtin") for o in owners
        ):
            name = op.form.nodes[0]
            message = f"expected an operation, which is written `dialect.{name.text[:40]}`"
            self.broken(op.statement, ShapeError(message, name.start, name.end))

    def finish(self) -> None:
        self._report_unresolved()
        if self.flow_is_certain:
            self._check_dominance()
        self.report_grouping()

    def _report_unresolved(self) -> None:
        # With a brace missing, a name may be defined in what only seems to be another region.
        anywhere = {value.name: value for value in self.graph.values} if self._unresolved else {}
        for use in self._unresolved:
            assert isinstance(use.where, int)
            name = use.statement.slots[use.where]
            value = anywhere.get(name) or anywhere.get(name + "#0")
            if value is not None and self.graph.damaged:
                use.value = value
                value.uses.append(use)
                continue
            self.leave_undefined(use, name)
            # A dialect may derive names from those that the text defines, as in `%x.ctl`.
            derived = not use.op.model.known and name.rpartition(".")[0] in anywhere
            is_sure = not (derived or _is_tied_result(use) or _follows_a_lost_parameter(use))
            if is_sure and (not self.graph.damaged or self.graph.unit.name):
                self.undefined("value", use.statement, use.where)

    def _check_dominance(self) -> None:
        dominance = Dominance()
        suspects = self._early + [
            use
            for value in self.graph.values
            if value.block is not None and value.block.index
            for use in value.uses
            if use.op.block is not value.block
        ]
        for use in suspects:
            value = use.value
            if value.block is None or not _is_ordered(value.block.region):
                continue
            if dominance.available(value, use.op) or not _is_reachable(use.op, dominance):
                continue
            # Operations without a prefix can be mistaken for more regions of the one before them.
            definer = value.op
            if not (definer and definer.contains(use.op) and not _is_explained(definer)):
                self.not_dominated(use)


def _is_tied_result(use: Use) -> bool:
    """`-> %operand as type` ties a result to an operand, and dialects do not resolve that name."""
    assert isinstance(use.where, int)
    shape = use.statement.shape
    offset = [match.start() for match in SLOT.finditer(shape)][use.where]
    return shape[:offset].rstrip().endswith("->") and shape[offset + 1 :].lstrip().startswith("as")


def _follows_a_lost_parameter(use: Use) -> bool:
    """A malformed header or label has its own error, and may have been meant to define the name."""
    for op in (use.op, *use.op.ancestors()):
        label, invariants = op.block.label if op.block else None, op.model.invariants
        if label is not None and label_error(label.shape):
            return True
        is_checked = op.model.function and invariants is not None and not op.model.same_as
        if is_checked and not op.form.generic and header_error(op.form):
            return True
    return False


def _is_reachable(op: Operation, dominance: Dominance) -> bool:
    return all(o.block is None or dominance.reachable(o.block) for o in (op, *op.ancestors()))
