"""The launches of a kernel, each with what the host passes, as plain data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from irls.analysis.body import Body
from irls.analysis.memory.effects import Constants
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.pointers.naming import in_order, kind_of, name_of, place_of
from irls.analysis.pointers.slices import tensor_behind
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.offsets import START, Offsets
from irls.dialects import launches
from irls.ir.graph import Operation, Value
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.text.span import Span
from irls.workspace.configuration import DEFAULT
from irls.workspace.module import SKELETON, Module
from irls.workspace.snapshot import View

_HOSTS_SEARCHED = 64
_OBJECTS_KEPT = 4


class Origin(NamedTuple):
    name: str
    kind: str
    offsets: Offsets
    size: int | None
    place: Span | str


class HostBuffer(NamedTuple):
    origins: tuple[Origin, ...]
    length: int | None
    """Of the part that the kernel gets."""
    span: Span


class Site(NamedTuple):
    """Its spans are those of the unit that launches."""

    span: Span
    buffers: dict[int, HostBuffer]
    """By the kernel's parameters."""
    constants: Constants


_launched: WeakKeyDictionary[Module, dict[int, dict[int, list[Site]]]] = WeakKeyDictionary()
"""By host and kernel. One function may launch thousands, and each of them asks."""


def sites_of(kernel: View) -> Iterator[tuple[View, Site]]:
    for host in _hosts(kernel):
        by_host = _launched.setdefault(kernel.module, {})
        if host.index not in by_host:
            by_host[host.index] = _by_kernel(host)
        yield from ((host, site) for site in by_host[host.index].get(kernel.index, ()))


def _by_kernel(host: View) -> dict[int, list[Site]]:
    found: dict[int, list[Site]] = {}
    for (name, place), sites in host.cached(_sites).items():
        kernel = host.module.function_behind(name, host.index, place)
        if kernel is not None and kernel.function is not None:
            found.setdefault(kernel.function, []).extend(sites)
    return found


def _hosts(kernel: View) -> list[View]:
    module = kernel.module
    if module.language is not Language.MLIR or kernel.index == SKELETON:
        return []
    tables = module.symbols.function_tables
    # Only a user's launch runs a function of its own symbol table. Callers of those are many.
    anywhere = kernel.snapshot.configuration.catalog is not DEFAULT.catalog
    own = tables[kernel.index]
    if not anywhere and (own.owner is None or own.outer is None):
        return []
    callers = module.calls.callers(kernel.index)
    found = [one for one in callers if anywhere or tables[one] is not own][:_HOSTS_SEARCHED]
    return [kernel.sibling(one) for one in (*found, SKELETON)]


def _sites(body: Body) -> dict[tuple[str, int | None], list[Site]]:
    """By the name that is launched, and in a skeleton by the operation that it is looked up at."""
    found: dict[tuple[str, int | None], list[Site]] = {}
    for op in () if body.graph.damaged else filter(launches.is_launch, body.graph.operations):
        checkpoint()
        for name in launches.kernels(op):
            kernel = body.context.kernel(name, op)
            ports = launches.ports(op, kernel.parameters) if kernel else None
            if ports is not None:
                place = op.index if body.graph.function is None else None
                found.setdefault((name, place), []).append(
                    _site(memory_as_written(body), op, ports)
                )
    return found


def _site(memory: Memory, op: Operation, ports: launches.Ports) -> Site:
    known = {n: _known(memory, use.value) for n, use in ports.numbers.items()}
    return Site(
        op.name_span,
        {n: _buffer(memory, one) for n, one in ports.buffers.items()},
        tuple((n, number) for n, number in known.items() if number is not None),
    )


def _known(memory: Memory, value: Value | None) -> int | None:
    return memory.values.evaluator.of(value).known if value and value.type.is_integer else None


def _buffer(memory: Memory, passed: launches.Passed) -> HostBuffer:
    values, value = memory.values, passed.value
    span = passed.use.span if passed.use else value.span
    start = values.inductions.values(values.evaluator.of(passed.offset)) if passed.offset else START
    length = _known(memory, passed.length) if passed.length else bytes_of(memory.values, value)
    length = length if length is None or length >= 0 else None
    if value.type.is_integer:
        slot = _known(memory, value)
        name = f"slot {value.name if slot is None else slot}"
        return HostBuffer((Origin(name, "binding table", start, None, span),), length, span)
    origins = []
    for target, offsets in in_order(memory.origins.of(value).objects, _OBJECTS_KEPT):
        allocated = memory.allocations.size(target)
        size = allocated.known if allocated else bytes_of(memory.values, target)
        if size is None and offsets == START:
            size = _known(memory, passed.size)
        at = offsets.plus(start)
        origins.append(Origin(name_of(target), kind_of(target), at, size, place_of(target)))
    return HostBuffer(tuple(origins), length, span)


def bytes_of(values: Values, value: Value) -> int | None:
    """From its first element to the end of its last, as far as its type says."""
    if (whole := values.views.whole(value)) is not None:
        return whole.bounds[1] - whole.bounds[0] if whole.bounds else None
    if (found := tensor_behind(values, value.type)) is None:
        return None
    tensor, size = found
    for count in tensor.shape or ():
        if count is None:
            return None
        size *= count
    return size
