"""Finds the operands that compute with contents which nothing wrote."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.bufferization.aliasing import Aliasing
from irls.analysis.bufferization.definitions import Definitions
from irls.analysis.bufferization.regions import initial_operands
from irls.dialects.calls import arguments
from irls.dialects.tensors.computing import computes_with
from irls.dialects.tensors.structured import has_encoding
from irls.dialects.tensors.tables import is_bufferizable, is_like, is_undefined, owner_of
from irls.ir.graph import Operation, Use, Value
from irls.text.cancellation import checkpoint

_MOST_LOOPS = 16


class UndefinedRead(NamedTuple):
    use: Use
    empty: Value
    entries: tuple[Use, ...]
    """The operands by which it enters the loops around the read, the innermost first."""
    on_every_path: bool

    @property
    def in_every_iteration(self) -> bool:
        return all(is_like(entry.op, "parallel-loop") for entry in self.entries)


def undefined_reads(body: Body) -> Iterator[UndefinedRead]:
    aliasing, definitions = body.analysis(Aliasing), body.analysis(Definitions)
    initial: dict[Operation, dict[Value, Use]] = {}
    for use, access in aliasing.accesses.items():
        checkpoint()
        if not access.reads:
            continue
        at = use
        entries: list[Use] = []
        origins = definitions.origins(use.value) or ()
        while len(origins) == 1 and len(entries) < _MOST_LOOPS:
            loop = _loop_entered(origins[0], at.op)
            if loop is None:
                break
            if loop not in initial:
                initial[loop] = initial_operands(loop)
            if origins[0] not in initial[loop]:
                break
            at = initial[loop][origins[0]]
            entries.append(at)
            origins = definitions.origins(at.value) or ()
        # An empty sparse tensor holds zeros.
        empty = [one for one in origins if is_undefined(one) and _holds_garbage(one)]
        if empty and _computes(use, aliasing):
            yield UndefinedRead(use, empty[0], tuple(entries), len(empty) == len(origins))


def _holds_garbage(value: Value) -> bool:
    return not has_encoding(value) and 0 not in (value.type.dimensions or ())


def _loop_entered(value: Value, user: Operation) -> Operation | None:
    """The loop that the value is an argument of, if each of its iterations runs the user."""
    if value.op is not None or value.block is not user.block:
        return None
    owner = owner_of(value)
    return owner if owner is not None and owner.model.loop and is_bufferizable(owner) else None


def computed_parameters(body: Body) -> set[Value]:
    """The function's parameters whose contents every call computes with."""
    aliasing, definitions = body.analysis(Aliasing), body.analysis(Definitions)
    found = set()
    for use, access in aliasing.accesses.items():
        block = use.op.block
        if access.reads and block and block.index == 0 and use.op.parent is body.graph.function:
            origins = definitions.origins(use.value) or ()
            if len(origins) == 1 and origins[0].op is None and _computes(use, aliasing):
                found.add(origins[0])
    return found


def _computes(use: Use, aliasing: Aliasing) -> bool:
    callee = aliasing.callees.get(use.op)
    if callee is None:
        return computes_with(use)
    passed = arguments(use.op)
    return use in passed and callee.parameter(passed.index(use)).computes
