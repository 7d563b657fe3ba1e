"""What is left of a model when an operation is not written as the model says."""

from __future__ import annotations

from dataclasses import replace

from irls.ir.models.operation import OpModel
from irls.text.memos import memo


@memo(4096)
def opaque(model: OpModel) -> OpModel:
    """Keeps the structure. What it does with its operands is unknown, as their roles are."""
    return OpModel(
        name=model.name,
        is_sketch=model.is_sketch,
        default_dialect=model.default_dialect,
        terminator=model.terminator,
        isolated=model.isolated,
        graph=model.graph,
        symbol=model.symbol,
        symbol_table=model.symbol_table,
        function=model.function,
        timeline=model.timeline if _needs_no_roles(model) else None,
    )


def _needs_no_roles(model: OpModel) -> bool:
    """A transfer's buffers are told by their types, and its indices by its maps."""
    timeline = model.timeline
    return bool(timeline and timeline.maps) and not (model.reads or model.writes)


@memo(4096)
def unverified(model: OpModel) -> OpModel:
    """Keeps what it does, but not its rules for attributes and types, which may have changed."""
    return replace(model, constraints=None, shapes=None, invariants=None)
