"""Calls, and operations that stand for a global, in every language and dialect."""

from __future__ import annotations

from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.models.operation import Models, OpModel
from irls.syntax.names import canonical
from irls.text.memos import memo


def callee(op: Operation) -> str | None:
    """The symbol that a direct call names, with its `@`."""
    key = op.model.calls
    name = op.spelled(key) if key else None
    return name if name and name[0] == "@" else None


def callee_operand(op: Operation) -> Use | None:
    """The operand that holds what is called. LLVM IR has one for a direct call too."""
    key = op.model.calls
    if key is None:
        return None
    use = op.operand(key)
    if use is not None or callee(op) is not None:
        return use
    return op.operands[0] if op.operands else None


def is_instruction(call: Operation) -> bool:
    """It is written as a call, but is an intrinsic or inline assembly."""
    if name := callee(call):
        return plain_name(name).startswith("llvm.")
    use = callee_operand(call)
    return use is not None and use.value.kind is ValueKind.CONSTANT and use.value.op is None


def arguments(op: Operation) -> list[Use]:
    """The operands that a call passes to the callee's parameters."""
    passed = op.operands if op.model.arguments is None else op.group(op.model.arguments)
    called = callee_operand(op)
    return [use for use in passed if use is not called]


def addressed(value: Value) -> str | None:
    """The global whose address or value this is, with its `@`."""
    if value.kind is ValueKind.GLOBAL:
        return value.name
    op = value.op
    return op.spelled(op.model.addresses) if op is not None and op.model.addresses else None


@memo(8192)
def function_model(reference: str, models: Models) -> OpModel | None:
    return models.function(plain_name(reference))


def plain_name(reference: str) -> str:
    """A symbol's name as `[functions]` tables spell it: without its `@` or quotes."""
    return canonical(reference)[1:].strip('"')
