"""Judges exception handling: where pads stand, what they are given, and which edges reach them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irls.ir.graph import Block, Operation, Successor, Use, ValueKind
from irls.ir.llvm.form import LlvmForm
from irls.ir.llvm.terms import read
from irls.ir.types import UNKNOWN
from irls.ir.verify.checking import Surroundings, fault
from irls.ir.verify.llvm.instructions.edges import edge_span
from irls.ir.verify.llvm.instructions.kinds import understood
from irls.ir.verify.llvm.instructions.written import quoted
from irls.syntax.pieces import words
from irls.syntax.problem import Problem
from irls.syntax.templates import split_list

Blamed = tuple[Operation, Problem]

PADS = words("landingpad catchpad cleanuppad catchswitch")
OPCODES = PADS | words("invoke resume catchret cleanupret")
_FUNCLETS = ("catchpad", "cleanuppad")
_GIVEN = {
    "catchpad": ("catchswitch",),
    "catchret": ("catchpad",),
    "cleanupret": ("cleanuppad",),
    "cleanuppad": ("none", *_FUNCLETS),
    "catchswitch": ("none", *_FUNCLETS),
}


def opcode(op: Operation | None) -> str:
    return op.form.opcode if op and isinstance(op.form, LlvmForm) else ""


def pad_of(block: Block) -> Operation | None:
    return block.operations[0] if opcode(block.operations[0]) in PADS else None


def unwind_edge(op: Operation) -> Successor | None:
    """None also where it unwinds to the caller."""
    unwinds = (
        opcode(op) in ("invoke", "cleanupret", "catchswitch") and "caller" not in op.form.words
    )
    return op.successors[-1] if unwinds else None


def funclet_of(call: Operation) -> Use | None:
    """The operand of its `"funclet"` bundle."""
    assert isinstance(call.form, LlvmForm)
    slots = call.statement.slots
    for tag, *rest in split_list(call.form.bundles.children) if call.form.bundles else ():
        if tag.slot >= 0 and slots[tag.slot] == '"funclet"' and rest:
            uses = zip(call.operands, call.form.operands, strict=False)
            return next((use for use, one in uses if one.nodes[-1:] == rest[0].children[-1:]), None)
    return None


def operand_problems(ops: Sequence[Operation]) -> Iterator[Blamed]:
    for op in ops:
        allowed = _GIVEN.get(opcode(op))
        use = op.operands[0] if allowed else funclet_of(op)
        if use is None or use.value.kind is ValueKind.UNDEFINED:
            continue
        value, allowed = use.value, allowed or _FUNCLETS
        is_broken = value.op is not None and value.op.form.error is not None
        if not is_broken and (opcode(value.op) or value.name) not in allowed:
            expected = " or ".join(f"`{word}`" for word in allowed)
            article = "" if allowed[0] == "none" else "a "
            message = f"expected {article}{expected}, not {quoted(value.name)}"
            related = ((value.span, "defined here"),) if value.block else ()
            yield op, Problem("invalid-operation", message, use.span, related)


def function_problems(
    function: Operation, ops: Sequence[Operation], around: Surroundings
) -> Iterator[Blamed]:
    """What all the pads of a function must agree on."""
    handlers = [op for op in ops if opcode(op) in PADS or opcode(op) == "resume"]
    if handlers and function.form.error is None and "personality" not in function.form.words:
        first = handlers[0]
        problem = fault(first, f"`{opcode(first)}` needs a function with a `personality`")
        yield first, problem._replace(related=((function.symbol_span, "this has none"),))
    earlier = None
    for op in handlers:
        assert isinstance(op.form, LlvmForm)
        if opcode(op) not in ("landingpad", "resume"):
            continue
        written = next(iter(op.form.types))
        text = written.fill(op.statement.slots)
        if earlier is None:
            earlier = op, text
        elif text != earlier[1]:
            types = {understood(read(one), around.alias) for one in (text, earlier[1])}
            if len(types) == 2 and UNKNOWN not in types:
                message = (
                    f"this function's exceptions have type {quoted(earlier[1])}, not {quoted(text)}"
                )
                related = ((earlier[0].name_span, "as this has"),)
                yield op, Problem("type-mismatch", message, op.statement.span_of(written), related)
                return


def place_problems(ops: Sequence[Operation]) -> Iterator[Blamed]:
    """Each pad starts its block, and is reached by the edges that unwind and by no others."""
    misplaced = set()
    for op in ops:
        if opcode(op) in PADS and op.block is not None:
            if op.block.operations[0] is not op:
                misplaced.add(op.block)
                yield op, fault(op, f"only phis may come before a `{opcode(op)}` in its block")
            elif not op.block.index:
                yield op, fault(op, f"a `{opcode(op)}` cannot be in the entry block")
    edges = [edge for op in ops for edge in op.successors]
    edges += [
        edge for op in ops if op.block and pad_of(op.block) is op for edge in op.block.predecessors
    ]
    reported = set(misplaced)
    for edge in edges:
        if edge.block not in reported and (message := _edge_fault(edge)):
            # A block that lost its pad is one mistake, however many calls unwind to it.
            if pad_of(edge.block) is None:
                reported.add(edge.block)
            related = ((edge.block.operations[0].name_span, "the block starts here"),)
            yield edge.op, Problem("invalid-operation", message, edge_span(edge), related)


def _edge_fault(edge: Successor) -> str | None:
    pad, source, name = pad_of(edge.block), opcode(edge.op), edge.block.name
    if edge is unwind_edge(edge.op):
        allowed = ("landingpad",) * (source == "invoke") + ("cleanuppad", "catchswitch")
        if opcode(pad) not in allowed:
            expected = " or ".join(f"`{word}`" for word in allowed)
            return f"`{source}` unwinds to `{name}`, so that block must start with a {expected}"
    elif source == "catchswitch":
        if pad is None or opcode(pad) != "catchpad":
            return f"`{name}` is a handler, so it must start with a `catchpad`"
        if opcode(owner := pad.operands[0].value.op) == "catchswitch" and owner is not edge.op:
            return f"the `catchpad` in `{name}` is within another `catchswitch`"
    elif pad is not None:
        way = "its `catchswitch`" if opcode(pad) == "catchpad" else "unwinding"
        return f"`{name}` starts with a `{opcode(pad)}`, so it can only be reached by {way}"
    return None
