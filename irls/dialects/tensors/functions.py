"""What a function does with its tensor parameters, and what its header declares of that."""

from __future__ import annotations

import re
from dataclasses import dataclass

from irls.ir.graph import Operation
from irls.ir.mlir.types import split_commas

_READ_ONLY = re.compile(r'bufferization\.writable"?\s*=\s*false')
_ACCESS = re.compile(r'bufferization\.access"?\s*=\s*"([\w-]+)"')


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

    def parameter(self, index: int) -> Parameter:
        return self.parameters[index] if index < len(self.parameters) else Parameter()


def _parameter_attributes(function: Operation) -> list[str]:
    if (listed := function.attribute("arg_attrs")) is not None:
        return split_commas(listed[1:-1])
    signature = function.signature
    return [parameter.attributes for parameter in signature.parameters] if signature else []


def read_only_parameters(function: Operation) -> set[int]:
    attributes = enumerate(_parameter_attributes(function))
    return {index for index, text in attributes if _READ_ONLY.search(text)}


def declared_accesses(function: Operation) -> dict[int, tuple[bool, bool]]:
    """Whether it reads and whether it writes each parameter that has `bufferization.access`."""
    matches = enumerate(map(_ACCESS.search, _parameter_attributes(function)))
    return {index: ("read" in match[1], "write" in match[1]) for index, match in matches if match}


def declared_boundary(function: Operation) -> Boundary:
    """Of a function without a body."""
    declared = declared_accesses(function)
    places = range(max(declared, default=-1) + 1)
    return Boundary(tuple(Parameter(*declared.get(place, (True, True))) for place in places))
