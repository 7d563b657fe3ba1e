"""What the checks of an operation's place are given."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from irls.ir.graph import Operation, Value
from irls.ir.mlir.forms import MlirForm
from irls.ir.models.invariants import InvariantModel
from irls.ir.models.operation import OpModel
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir.certainty import Certainty
from irls.syntax.problem import Problem

_USUAL = InvariantModel()
_UNCHECKED = InvariantModel(passing="any")


@dataclass
class Site:
    around: Surroundings
    certainty: Certainty
    affine_levels: dict[Value, int] = field(default_factory=dict)


Blame = tuple[Operation, Problem]
"""The operation at fault may be the terminator of the one that was checked."""
SiteCheck = Callable[[Operation, Site], Iterable[Blame]]


def invariants_of(model: OpModel) -> InvariantModel:
    return model.invariants or (_UNCHECKED if model.is_sketch else _USUAL)


def has_certain_roles(op: Operation) -> bool:
    """Whether each of its operands is known to be in the group that it was given."""
    form = op.form
    if not (isinstance(form, MlirForm) and form.explained and op.model.known):
        return False
    flexible = sum(name[-1] in "*?" for name in op.model.operands)
    return not (form.generic and form.segments is None and op.operands and flexible > 1)
