"""Named metadata, and the lists among it that LLVM reads, such as the module's flags."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from irls.ir.attributes import String
from irls.ir.metadata import Reference
from irls.ir.terms import Aliases, Term
from irls.ir.verify.llvm.instructions.written import quoted
from irls.ir.verify.llvm.metadata.tuples import (
    NULL,
    UnreadError,
    integer_in,
    is_node,
    node_of,
    operands_of,
)
from irls.ir.verify.llvm.releases import NEWEST, Release, since

_REQUIRE, _APPEND, _APPEND_UNIQUE, _MAX, _MIN = 3, 5, 6, 7, 8
_INTEGER_FLAGS = ("wchar_size", "SemanticInterposition")
_LISTS_OF_STRINGS = ("!llvm.ident", "!llvm.commandline")

Complaint = tuple[str, str]
"""The name of a node, and what is wrong with it."""


def complaints(
    listed: dict[str, list[str]], aliases: Aliases, release: Release
) -> Iterator[Complaint]:
    """`listed` has the members of each named node."""
    for list_name in _LISTS_OF_STRINGS:
        for name in listed.get(list_name, ()):
            with suppress(UnreadError):
                if [type(one) for one in operands_of(Reference(name), aliases)] != [String]:
                    yield name, f"a member of `{list_name}` must be one string"
    with suppress(UnreadError):
        yield from _flag_complaints(listed, aliases, release)


def _flag_complaints(
    listed: dict[str, list[str]], aliases: Aliases, release: Release
) -> Iterator[Complaint]:
    values: dict[Term, Term] = {}
    requirements: list[tuple[str, Term, Term]] = []
    is_complete = True
    for name in listed.get("!llvm.module.flags", ()):
        node = node_of(Reference(name), aliases)
        operands = node.operands
        if node.kind:
            yield name, f"a module flag is a tuple, not a `{node.kind}`"
        elif message := _flag_fault(operands, aliases, release):
            is_complete = False
            yield name, message
        elif integer_in(operands[0]) == _REQUIRE:
            flag, wanted = operands_of(operands[2], aliases)
            requirements.append((name, flag, wanted))
        elif operands[1] in values:
            yield name, f"the flag {quoted(operands[1].word or '')} is set twice"
        elif operands[1].word == "Linker Options" and "!llvm.linker.options" not in listed:
            yield name, "linker options belong in `!llvm.linker.options`, not in a flag"
        else:
            values[operands[1]] = operands[2]
    for name, flag, wanted in requirements if is_complete else ():
        if flag not in values:
            yield name, f"this requires the flag {quoted(flag.word or '')}, which is not set"
        elif values[flag] is not wanted and not (is_node(wanted) and is_node(values[flag])):
            yield name, f"this requires another value of the flag {quoted(flag.word or '')}"


def _flag_fault(operands: Sequence[Term], aliases: Aliases, release: Release) -> str | None:
    if len(operands) != 3:
        return f"a module flag is a behaviour, a name and a value, not {len(operands)} operands"
    behaviour, name, value = integer_in(operands[0]), operands[1], operands[2]
    most = _MIN if release.may_be(since(15)) else _MAX
    may_be_new = behaviour == _MIN + 1 and release.may_be(since(NEWEST + 1))
    if behaviour not in range(1, most + 1) and not may_be_new:
        return f"a module flag starts with its behaviour, an integer from 1 to {most}"
    if not isinstance(name, String):
        return "the second operand of a module flag is its name, a string"
    number = integer_in(value)
    if number is None and (behaviour in (_MAX, _MIN) or name.word in _INTEGER_FLAGS):
        return f"the value of {quoted(name.word)} must be an integer"
    if behaviour == _MIN and (number or 0) < 0:
        return f"the value of {quoted(name.word)} cannot be negative"
    if behaviour in (_APPEND, _APPEND_UNIQUE, _REQUIRE) and not is_node(value):
        return f"with this behaviour, the value of {quoted(name.word)} must be a node"
    if behaviour == _REQUIRE:
        pair = operands_of(value, aliases)
        if len(pair) != 2 or not isinstance(pair[0], String):
            return "a requirement is a pair of a flag's name and its value"
    if name.word == "CG Profile" and is_node(value):
        edges = operands_of(value, aliases)
        if not all(is_node(edge) and _is_edge(operands_of(edge, aliases)) for edge in edges):
            return "each member of `CG Profile` is a caller, a callee and a count"
    return None


def _is_edge(operands: Sequence[Term]) -> bool:
    if len(operands) != 3 or integer_in(operands[2]) is None:
        return False
    return all(
        one is NULL or not (isinstance(one, String) or is_node(one) or integer_in(one) is not None)
        for one in operands[:2]
    )
