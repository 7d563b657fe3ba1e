"""Launches of kernels: what one names and passes, and which parameter gets each value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from irls.dialects.callees import pick_one
from irls.ir.attributes import UNIT
from irls.ir.graph import Graph, Operation, Use, Value
from irls.ir.models.launch import NO_LAUNCH, LaunchModel
from irls.ir.models.memory import NO_DETAILS
from irls.ir.terms import Aliases
from irls.ir.types import Shaped, Type, as_type
from irls.syntax.language import Language
from irls.syntax.names import global_names_in
from irls.syntax.templates import Node, split_list

Sort = Literal["number", "pointer", "buffer"]

READ_ONLY = 1
_ACCESS_WORDS = {"ro": READ_ONLY, "wo": 2, "rw": 3}
_MOST_PORTS = 4096


class Kernel(NamedTuple):
    """What a launch needs to know of the function that it runs, other than its summary."""

    parameters: tuple[Sort, ...]
    is_short: bool
    """It is cheap enough to analyse anew for each launch."""


class Passed(NamedTuple):
    """A buffer that a launch gives its kernel, with the operands that say which part."""

    value: Value
    use: Use | None
    """None for a result."""
    offset: Value | None = None
    length: Value | None = None
    size: Value | None = None
    access: int | None = None


class Ports(NamedTuple):
    """By the numbers that `parameters_of` gives."""

    buffers: dict[int, Passed]
    numbers: dict[int, Use]

    def uses(self) -> dict[int, Use]:
        return {n: one.use for n, one in self.buffers.items() if one.use} | self.numbers


def launch_of(op: Operation) -> LaunchModel:
    return op.model.launch or NO_LAUNCH


def is_launch(op: Operation) -> bool:
    return op.model.launch is not None and op.model.launch.kernel is not None


def kernels(op: Operation) -> list[str]:
    """The symbols that a launch names. With several, the device decides which one runs."""
    key = launch_of(op).kernel
    if key is None:
        return []
    text = op.spelled(key) if isinstance(key, str) else None
    if text is None and (use := op.operand(key)) and (source := use.value.op):
        text = source.spelled(launch_of(source).stands_for or "")
    return _symbols(text)


def exported(op: Operation) -> str | None:
    """The function that an export stands for, with its `@`."""
    key = launch_of(op).exports
    if key is None:
        return None
    return next(iter(_symbols(op.spelled(key))), op.symbol)


def _symbols(text: str | None) -> list[str]:
    return [name for name, _ in global_names_in(text or "", Language.MLIR) if name[0] == "@"]


def sort_of(type_: Type) -> Sort:
    if type_.is_plain and not type_.is_tensor:
        return "number"
    return "pointer" if type_.is_pointer and not isinstance(type_, Shaped) else "buffer"


def sorts_of(header: Operation, aliases: Aliases) -> tuple[Sort, ...] | None:
    if (signature := header.signature) is None:
        return None
    types = (as_type(header.form.read(one or "", aliases)) for one in signature.parameters)
    return tuple(map(sort_of, types))


def parameters_of(graph: Graph) -> dict[Value, int]:
    """A function without any may take them from its launch: binding n is 2n, constant n is 2n+1."""
    function = graph.function
    if function is None or not function.regions or not function.regions[0].blocks:
        return {}
    if arguments := function.regions[0].blocks[0].arguments:
        return {one: one.index for one in arguments}
    found = {}
    for op in graph.operations:
        if (table := op.model.launch) and op.results and (key := table.binding or table.constant):
            place = (op.attribute(key) or UNIT).integer
            if place is not None and 0 <= place < _MOST_PORTS:
                found[op.results[0]] = 2 * place + (table.binding is None)
    return found


def start_of(parameter: Value) -> Value | None:
    """How far into its binding a buffer from `parameters_of` starts."""
    op = parameter.op
    use = pick_one(op, (op.model.memory or NO_DETAILS).shift) if op else None
    return use.value if use else None


def ports(op: Operation, parameters: Sequence[Sort]) -> Ports | None:
    """None if the launch does not fit them, as when only the kernel has been lowered."""
    given, numbers = buffers(op), [use for use in _arguments(op) if _is_number(use)]
    if not parameters and launch_of(op).bindings:
        return Ports(
            {2 * n: one for n, one in enumerate(given)},
            {2 * n + 1: use for n, use in enumerate(numbers)},
        )
    places = [n for n, sort in enumerate(parameters) if sort != "number"]
    if len(places) != len(given):
        return None
    paired = dict(zip(places, given, strict=True))
    if any(parameters[n] == "pointer" and not paired[n].value.type.is_pointer for n in paired):
        return None
    others = [n for n, sort in enumerate(parameters) if sort == "number"]
    fits = len(others) == len(numbers)
    return Ports(paired, dict(zip(others, numbers, strict=True)) if fits else {})


def buffers(op: Operation) -> list[Passed]:
    table = launch_of(op)
    arguments = _arguments(op) if is_launch(op) else []
    uses = [use for use in arguments if not _is_number(use)] + op.group(*table.bindings)

    def column(key: int | str | None) -> Sequence[Value | None]:
        found = [] if key is None else [use.value for use in op.group(key)]
        return found if len(found) == len(uses) else [None] * len(uses)

    stated = _accesses(op, table.access) if table.access else []
    accesses = stated if len(stated) == len(uses) else [None] * len(uses)
    offsets, lengths, sizes = column(table.offsets), column(table.lengths), column(table.sizes)
    values = (use.value for use in uses)
    found = list(map(Passed, values, uses, offsets, lengths, sizes, accesses))
    return found + [Passed(one, None) for one in (_untied(op) if table.results else ())]


def _is_number(use: Use) -> bool:
    return sort_of(use.value.type) == "number"


def _arguments(op: Operation) -> list[Use]:
    table = launch_of(op)
    if table.arguments:
        return op.group(*table.arguments)
    keys = (table.kernel, table.recorded_in, table.offsets, table.lengths, table.sizes)
    awaited = op.model.timeline.awaits if op.model.timeline else ()
    named = (*table.bindings, *table.groups, *table.threads, *awaited)
    others = set(op.group(*named, *(one for one in keys if one is not None)))
    return [use for use in op.operands if use not in others]


def _accesses(op: Operation, attribute: str) -> Sequence[int | None]:
    words = [_ACCESS_WORDS[one.text] for one in _tokens(op.form.nodes) if one.text in _ACCESS_WORDS]
    return words or [one.integer for one in (op.attribute(attribute) or UNIT).listed]


def _tokens(nodes: list[Node]) -> Iterator[Node]:
    """Those outside brackets, and directly inside."""
    return (one for node in nodes for one in node.children or [node])


def _untied(op: Operation) -> list[Value]:
    ties = _ties(op)
    return [one for one in op.results if one.index not in ties]


def tied_operand(op: Operation, result: Value) -> Value | None:
    """The buffer that a result of a launch is. A tensor is a value, and a tied one a new value."""
    return _ties(op).get(result.index) if not result.type.is_tensor else None


def _ties(op: Operation) -> dict[int, Value | None]:
    """A custom form writes a tied result as its operand, and the generic form as its number."""
    arguments = [use.value for use in _arguments(op)]
    if op.form.generic:
        places = (one.integer or 0 for one in (op.attribute("tied_operands") or UNIT).listed)
        numbered = dict(enumerate(arguments))
        return {n: numbered.get(place) for n, place in enumerate(places) if place >= 0}
    nodes, slots = op.form.nodes, op.statement.slots
    arrows = [n for n, node in enumerate(nodes[:-1]) if node.text == "->"]
    if not arrows:
        return {}
    first = nodes[arrows[-1] + 1]
    items = split_list(first.children if first.text == "(" else nodes[arrows[-1] + 1 :])
    named = {slots[use.where]: use.value for use in op.operands if isinstance(use.where, int)}
    return {
        n: named.get(slots[one.slot])
        for n, item in enumerate(items)
        for one in item
        if one.slot >= 0 and slots[one.slot][0] == "%"
    }
