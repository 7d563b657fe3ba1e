"""What becomes of a path's values and buffers when a loop comes around."""

from __future__ import annotations

from typing import NamedTuple

from irls.analysis.usage.answers import Frame
from irls.analysis.usage.events import Allocate, Question
from irls.analysis.usage.formulas import Holder, Pointer, Result, is_flag
from irls.analysis.usage.ledger import LOST, NEVER, Ledger, Tally
from irls.analysis.usage.routes import Loop
from irls.analysis.usage.script import Script, term_of


class Start(NamedTuple):
    """What a loop is entered with."""

    values: dict[Question, Result | None]
    cells: dict[tuple[Pointer, int], Result]


def unsettle(path: Ledger, start: Start, keeps_owners: bool) -> None:
    """Forgets what the one iteration that is counted has changed, since others would again."""
    for question, first in start.values.items():
        now = path.bound.get(question)
        if now != first and not (keeps_owners and (isinstance(now, Pointer) or is_flag(question))):
            path.bound.pop(question, None)
    if not keeps_owners and path.cells != start.cells:
        path.cells.clear()


def forget_flags(script: Script, frame: Frame, path: Ledger) -> None:
    """What was assumed of this iteration's flags says nothing of the next one's."""
    header_phis = script.phis.get(frame.loop.header, ())
    for flag in frame.assumed:
        place = script.values.mem2reg.definition(term_of(flag))
        if place and script.routes.holds(frame.loop, place[0]) and flag not in header_phis:
            path.bound.pop(flag, None)


def hand_over(script: Script, frame: Frame, path: Ledger, carried: list[Question]) -> None:
    """Names each buffer of the loop after what carries it, so that iterations look alike."""
    depth, renamed = frame.loop.depth, dict[Pointer, Holder]()
    own = {
        Pointer(site, holder): tally
        for site in frame.touched
        if isinstance(site, Allocate) and _is_inside(script, site, frame.loop)
        for holder, tally in path.live.get(site, {}).items()
        if holder is None or holder[0] >= depth
    }
    for question in carried:
        if isinstance(pointer := path.bound.get(question), Pointer) and pointer in own:
            holder = renamed.setdefault(pointer, (depth, question))
            path.bound[question] = pointer._replace(holder=holder)
    tables: dict[Allocate, dict[Holder, Tally]] = {}
    for pointer in own:
        site = pointer.object
        assert isinstance(site, Allocate)
        del tables.setdefault(site, dict(path.live[site]))[pointer.holder]
    for pointer, tally in own.items():
        assert isinstance(pointer.object, Allocate)
        table, holder = tables[pointer.object], renamed.get(pointer, LOST)
        table[holder] = table.get(holder, NEVER).plus(tally)
    path.live.update(tables)


def _is_inside(script: Script, site: Allocate, loop: Loop) -> bool:
    node = script.routes.cfg.node_of[site.op.index]
    return node is not None and script.routes.holds(loop, node) and not site.is_dormant
