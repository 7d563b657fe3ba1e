"""The launches of a kernel, each with what the host passes, as plain data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from irls.analysis.body import Body
from irls.analysis.memory.effects import Constants
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_as_written
from irls.dialects import launches
from irls.features.launches.buffers import HostBuffer, host_buffer, number_of
from irls.ir.graph import Operation
from irls.syntax.language import Language
from irls.text.cancellation import checkpoint
from irls.text.span import Span
from irls.workspace.configuration import DEFAULT
from irls.workspace.module import SKELETON, Module
from irls.workspace.snapshot import View

_HOSTS_SEARCHED = 64


class Site(NamedTuple):
    """Its spans are those of the unit that launches."""

    span: Span
    buffers: dict[int, HostBuffer]
    """By the kernel's parameters, or if it `is_lowered` by the numbers of the bindings."""
    constants: Constants
    is_lowered: bool = False
    """The kernel takes its bindings in a way that is not followed."""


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
            if ports is not None or (kernel and launches.launch_of(op).bindings):
                place = op.index if body.graph.function is None else None
                site = _site(memory_as_written(body), op, ports)
                found.setdefault((name, place), []).append(site)
    return found


def _site(memory: Memory, op: Operation, ports: launches.Ports | None) -> Site:
    if ports is None:
        bound = (host_buffer(memory, one) for one in launches.buffers(op))
        return Site(op.name_span, dict(enumerate(bound)), (), is_lowered=True)
    known = {n: number_of(memory, use.value) for n, use in ports.numbers.items()}
    return Site(
        op.name_span,
        {n: host_buffer(memory, one) for n, one in ports.buffers.items()},
        tuple((n, number) for n, number in known.items() if number is not None),
    )
