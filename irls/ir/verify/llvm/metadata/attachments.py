"""Holds the nodes that are attached to instructions, functions and globals to their kinds.

A verdict is kept with the skeleton, so a node that thousands of loads name is read once.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from irls.ir.attributes import String, Symbol, Typed
from irls.ir.form import Form
from irls.ir.graph import Graph, Operation
from irls.ir.terms import Aliases, Term
from irls.ir.types import Integer, Pointer
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.metadata import scopes, tbaa
from irls.ir.verify.llvm.metadata.scopes import Judge, judge
from irls.ir.verify.llvm.metadata.tuples import integer_in, name_of, operands_of
from irls.ir.verify.llvm.releases import ALWAYS, Release, since
from irls.syntax.lines import SHAPES_KEPT
from irls.syntax.masking import ALIAS
from irls.syntax.problem import Problem
from irls.syntax.templates import Node
from irls.text.memos import memo

_ENTRY_COUNTS = ("function_entry_count", "synthetic_function_entry_count")


def _entry_count(node: Term, aliases: Aliases) -> str | None:
    operands = operands_of(node, aliases)
    if operands and isinstance(operands[0], String):
        is_count = (
            operands[0].word in _ENTRY_COUNTS and operands[1:] and isinstance(operands[1], Typed)
        )
        if is_count or operands[0].word == "unknown":
            return None
    return f'{name_of(node)} must be `!"function_entry_count"` and a number'


def _type_hash(node: Term, aliases: Aliases) -> str | None:
    match operands_of(node, aliases):
        case [Typed(_, Integer(32))]:
            return None
    return f"{name_of(node)} must be one `i32`"


def _associated(node: Term, aliases: Aliases) -> str | None:
    match operands_of(node, aliases):
        case [Typed(_, Pointer())]:
            return None
        case [operand] if not isinstance(operand, Typed | String | Symbol) and operand.listed[1:]:
            return None
    return f"{name_of(node)} must be one pointer"


def _address_range(node: Term, aliases: Aliases) -> str | None:
    bounds = operands_of(node, aliases)
    if bounds and not len(bounds) % 2 and all(integer_in(one) is not None for one in bounds):
        return None
    return f"{name_of(node)} must be pairs of integers"


_Kinds = dict[str, tuple[Judge, range]]
_ON_INSTRUCTIONS: _Kinds = {
    "!tbaa": (tbaa.tag_fault, ALWAYS),
    "!alias.scope": (scopes.scopes_fault, ALWAYS),
    "!noalias": (scopes.scopes_fault, ALWAYS),
    "!llvm.access.group": (scopes.access_groups_fault, since(15)),
    "!callsite": (scopes.call_stack_fault, since(15)),
    "!memprof": (scopes.memory_profile_fault, since(15)),
    "!mmra": (scopes.relaxations_fault, since(19)),
}
_ON_SYMBOLS: _Kinds = {
    "!prof": (judge(_entry_count), ALWAYS),
    "!kcfi_type": (judge(_type_hash), since(16)),
    "!associated": (judge(_associated), since(17)),
    "!absolute_symbol": (judge(_address_range), since(17)),
}


@memo(SHAPES_KEPT)
def _attached(form: Form, pin: int | None) -> tuple[tuple[Node, Node, Judge], ...]:
    kinds = _ON_INSTRUCTIONS if form.symbol is None else _ON_SYMBOLS
    return tuple(
        (kind, node, kinds[kind.text][0])
        for kind, node in pairwise(form.nodes if form.error is None else ())
        if kind.text in kinds and node.text == ALIAS and Release(pin).must_be(kinds[kind.text][1])
        if kind.text != "!prof" or form.signature is not None
    )


def attachment_problems(graph: Graph, around: Surroundings) -> Iterator[Problem]:
    """Each faulty node is reported once in a unit."""
    pin, seen = around.models.pins.llvm, set()
    for op in graph.operations:
        attached = _attached(op.form, pin)
        for kind, node, check in attached:
            name = op.statement.slots[node.slot]
            if (name, check) not in seen:
                seen.add((name, check))
                if message := around.derived(name, check):
                    span = op.statement.span_of(kind, node)
                    yield Problem("invalid-operation", message, span, ((name, "defined here"),))
        if attached and op.form.symbol is not None:
            yield from _misplaced(op, [kind for kind, _, _ in attached])


def _misplaced(op: Operation, kinds: list[Node]) -> Iterator[Problem]:
    for index, kind in enumerate(kinds):
        message = None
        if kind.text == "!prof" and "declare" in op.form.words:
            message = "a declaration cannot have `!prof`"
        elif "define" in op.form.words and kind.text in ("!prof", "!kcfi_type"):
            is_second = any(other.text == kind.text for other in kinds[:index])
            message = f"a function has at most one `{kind.text}`" if is_second else None
        if message:
            yield Problem("invalid-operation", message, op.statement.span_of(kind))
