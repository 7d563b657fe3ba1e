"""What a function does with its tensor parameters, and what its header declares of that."""

from __future__ import annotations

from dataclasses import dataclass

from irls.ir.attributes import UNIT
from irls.ir.graph import Operation


@dataclass(frozen=True, slots=True)
class Parameter:
    reads: bool = True
    writes: bool = True
    results: tuple[int, ...] | None = None
    """The results that may share its buffer. None stands for all."""
    equivalent: bool = False
    """Its one such result is its whole buffer."""
    computes: bool = False
    """Every call computes with its contents."""


@dataclass(frozen=True, slots=True)
class Boundary:
    parameters: tuple[Parameter, ...] = ()
    analysed: bool = True
    """Upstream gives up on a function that is recursive, or that calls one that is."""
    complete: bool = True
    """False if the budget ran out, here or in a callee."""

    def parameter(self, index: int) -> Parameter:
        return self.parameters[index] if index < len(self.parameters) else Parameter()


def read_only_parameters(function: Operation) -> set[int]:
    stated = (one.get("bufferization.writable") for one in function.parameter_attributes())
    return {index for index, flag in enumerate(stated) if (flag or UNIT).integer == 0}


def declared_accesses(function: Operation) -> dict[int, tuple[bool, bool]]:
    """Whether it reads and whether it writes each parameter that has `bufferization.access`."""
    stated = (one.get("bufferization.access") for one in function.parameter_attributes())
    return {
        index: (access.word in ("read", "read-write"), access.word in ("write", "read-write"))
        for index, access in enumerate(stated)
        if access is not None
    }


def declared_boundary(function: Operation) -> Boundary:
    """Of a function without a body."""
    declared = declared_accesses(function)
    places = range(max(declared, default=-1) + 1)
    return Boundary(tuple(Parameter(*declared.get(place, (True, True))) for place in places))
