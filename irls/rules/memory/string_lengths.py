"""What the lengths of strings add to the extents of accesses, and to the sizes of objects."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from itertools import chain

from irls.analysis.budget import Answer
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import READS
from irls.analysis.memory.memory import Memory
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.linear import Linear
from irls.ir.graph import Operation, Value
from irls.text.cancellation import checkpoint


def by_lengths(memory: Memory, reported: set[Operation]) -> Iterator[tuple[Access, Access]]:
    """Accesses that the lengths of strings say more of, each with what it then covers at least."""
    strings, by_op = memory.strings, memory.aliasing.by_op
    for call in strings.calls:
        checkpoint()
        for part in () if call in reported else strings.touched(call):
            own = [one for one in by_op[call] if one.use is part.use]
            yield next((one for one in own if one.kind == part.kind), part), part
    for access in memory.accesses.all:
        if access.exact and access.extent and not access.is_checked and access.op not in reported:
            (base, offset, through_memory), extent = access.address, access.extent
            size = memory.allocations.size(base) if isinstance(base, Value) else None
            terms = chain(offset.terms, extent.size.terms, size.terms if size else ())
            made = (one.op for one in (base, *(t for t, _ in terms)) if isinstance(one, Value))
            if any(op in strings.calls for op in made):
                part = copy(access)
                part.extent = extent._replace(size=strings.resolved(extent.size))
                part.address = Address(base, strings.resolved(offset), through_memory)
                yield access, part


def may_be_measured(memory: Memory, access: Access) -> bool:
    """Whether the program may have checked the length of a string, which is known here."""
    strings, values, branches = memory.strings, memory.values, memory.branches

    def tests_length(guard: Operation | None) -> bool:
        texts = map(strings.measured, branches.inputs(guard) if guard else ())
        return any(text and text.known for text in texts)

    def may_check(call: Operation) -> bool:
        inputs = (one for use in call.operands for one in branches.inputs_of(use.value))
        reads = any(one.kind in READS for one in memory.aliasing.by_op.get(call, ()))
        return (reads or any(map(strings.measured, inputs))) and values.cfg.precedes(
            call, access.op
        )

    tests = chain(
        map(tests_length, branches.guards(access.op)), map(may_check, values.inductions.exits)
    )
    return values.budget.any(tests) is not Answer.NO


def is_under_a_look(memory: Memory, call: Operation) -> bool:
    """Whether it runs under a test of the characters that it copies, which are known here."""
    values, branches, aliasing = memory.values, memory.branches, memory.aliasing
    if (source := memory.strings.known_source(call)) is None:
        return False
    holders = memory.origins.of(source.value).objects

    def reads_it(term: object) -> bool:
        accesses = aliasing.by_op.get(term.op, ()) if isinstance(term, Value) and term.op else ()
        reads = (one for one in accesses if one.kind in READS)
        return any(target in holders for one in reads for target in aliasing.objects(one))

    def looks(guard: Operation | None) -> bool:
        inputs = branches.inputs(guard) if guard else set()
        # A loop that stops at the terminator counts the characters.
        ends = (one.test for one in map(values.inductions.of, inputs) if one and one.test)
        counted = (term for end in ends for term in branches.inputs(end.operations[-1]))
        return any(map(reads_it, chain(inputs, counted)))

    return values.budget.any(map(looks, branches.guards(call))) is not Answer.NO


def size_by_lengths(memory: Memory, target: Value) -> Linear | None:
    size = memory.allocations.size(target)
    return memory.strings.resolved(size) if size else memory.strings.size_of_duplicate(target)
