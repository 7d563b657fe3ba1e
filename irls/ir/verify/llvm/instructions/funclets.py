"""Judges how exceptions leave nested funclets. It relies on pads that are sound in themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.ir.graph import Operation
from irls.ir.verify.checking import fault
from irls.ir.verify.llvm.instructions.pads import Blamed, funclet_of, opcode, pad_of, unwind_edge

Pad = Operation | None
"""None is the function itself, and as a destination its caller."""

_Exits = dict[Operation, tuple[Pad, Operation]]
"""Where each pad unwinds to, and the first instruction that says so."""


def unwind_problems(ops: Sequence[Operation]) -> Iterator[Blamed]:
    # One that unwinds to the caller may mean that it never unwinds, so it binds no outer pad.
    exits: _Exits = {
        op: (None, op) for op in ops if opcode(op) == "catchswitch" and unwind_edge(op) is None
    }
    for op in ops:
        if op in exits or opcode(op) not in ("invoke", "cleanupret", "catchswitch"):
            continue
        edge = unwind_edge(op)
        target = pad_of(edge.block) if edge else None
        is_intrinsic = opcode(op) == "invoke" and op.operands[0].value.name.startswith("@llvm.")
        if opcode(target) != "landingpad" and not is_intrinsic:
            yield from _leave(op, target, exits)
    yield from _cycles(exits)


def _parent(pad: Operation) -> Pad:
    return pad.operands[0].value.op


def _source(op: Operation) -> Pad:
    if opcode(op) == "invoke":
        use = funclet_of(op)
        return use.value.op if use else None
    return op if opcode(op) == "catchswitch" else _parent(op)


def _leave(op: Operation, target: Pad, exits: _Exits) -> Iterator[Blamed]:
    """Climbs from the pad that `op` is in to the one that its target is in."""
    pad, goal = _source(op), _parent(target) if target else None
    if opcode(op) == "cleanupret" and pad is goal:
        yield op, fault(op, "a `cleanupret` must leave its `cleanuppad`")
    while pad is not goal:
        if pad is None:
            yield op, fault(op, "this unwinds to a pad within a funclet that it is not in itself")
            return
        if pad is target:
            yield op, fault(op, "a pad cannot handle an exception that is raised within it")
            return
        if pad in exits:
            known, witness = exits[pad]
            if known is not target:
                problem = fault(op, "all exceptions that leave a funclet must go to one place")
                yield op, problem._replace(related=((witness.name_span, "this goes elsewhere"),))
            return
        exits[pad] = target, op
        pad = _parent(pad)


def _cycles(exits: _Exits) -> Iterator[Blamed]:
    starts: dict[Operation, Operation] = {}
    for start in exits:
        pad: Pad = start
        while pad is not None and pad in exits and pad not in starts:
            starts[pad] = start
            pad = exits[pad][0]
        if pad is not None and starts.get(pad) is start and pad in exits:
            witness = exits[pad][1]
            yield witness, fault(witness, "these pads unwind to each other in a cycle")
