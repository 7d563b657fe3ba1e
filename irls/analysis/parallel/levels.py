"""The sets of iterations or threads that run at the same time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.parallel.grids import grid_of, role_of
from irls.analysis.parallel.nests import Dimension, Nests
from irls.ir.graph import Operation

Members = Literal["iterations", "groups", "threads"]


class Level(NamedTuple):
    op: Operation
    members: Members
    dimensions: list[Dimension]
    scope: Operation
    """What is allocated in it is a member's own."""


def levels_of(op: Operation, nests: Nests) -> Iterator[Level]:
    role = role_of(op)
    team = _team_that_shares(op) if role is None and op.regions else None
    if role not in ("loop", "grid", "team") and team is None:
        return
    if (dimensions := nests.dimensions(op)) is None:
        return
    if team is not None:
        is_alone = any(one.end.known == 1 for one in nests.dimensions(team) or ())
        if not is_alone and not op.has("tiles") and not op.has("tile_sizes"):
            yield Level(op, "iterations", dimensions, team)
    elif (grid := grid_of(op)) is not None:
        yield Level(op, "threads", dimensions[len(grid.groups) :], op)
        yield Level(op, "groups", dimensions[: len(grid.groups)], op)
    elif role != "grid":
        yield Level(op, "threads" if role == "team" else "iterations", dimensions, op)


def _team_that_shares(loop: Operation) -> Operation | None:
    around = loop.parent
    while around is not None and role_of(around) == "wrapper":
        around = around.parent
    if around is None or role_of(around) != "worksharing":
        return None
    return next((one for one in around.ancestors() if role_of(one) == "team"), None)


def is_mapped(loop: Operation) -> bool:
    """Whether its iterations are meant to become the threads or the groups of a grid."""
    return role_of(loop) == "loop" and "mapping" in loop.form.attributes
