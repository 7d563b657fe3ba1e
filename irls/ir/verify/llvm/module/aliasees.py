"""Follows an alias or an ifunc to what it stands for."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.graph import Operation, Use, ValueKind
from irls.ir.llvm.result_types import read_type
from irls.ir.types import UNKNOWN, Pointer
from irls.ir.verify.checking import Declared, Surroundings
from irls.ir.verify.llvm.instructions.written import quoted
from irls.ir.verify.llvm.module.linkage import DECLARING
from irls.ir.verify.llvm.releases import Release, since
from irls.syntax.names import canonical
from irls.syntax.problem import Problem

_REPLACEABLE = ("weak", "linkonce", "common", "extern_weak")
_LONGEST_CHAIN = 100


def check_target(op: Operation, around: Surroundings) -> Problem | None:
    use, words = op.operand("aliasee"), op.form.words
    if use is None:
        return None
    if use.value.kind is ValueKind.CONSTANT and use.value.op is None and use.value.name.isalpha():
        wanted = f"expected a symbol or an expression of one, not {quoted(use.value.name)}"
        return Problem("invalid-operation", wanted, use.span)
    own, seen, pending = canonical(op.symbol or "@"), set[str](), list(_symbols(use))
    while pending and len(seen) < _LONGEST_CHAIN:
        name = pending.pop()
        if name in seen or (target := around.symbol(name)) is None:
            continue
        seen.add(name)
        if name == own:
            message: str | None = f"{quoted(own)} leads back to itself"
        else:
            complain = _as_resolver if "ifunc" in words else _as_aliasee
            message = complain(quoted(name), target, words, around)
        if message:
            return Problem("invalid-operation", message, use.span, ((name, "defined here"),))
        if "alias" in target.op.form.words and (onward := target.op.operand("aliasee")):
            pending += _symbols(onward)
    return None


def _symbols(root: Use) -> Iterator[str]:
    pending = [root.value]
    while pending:
        value = pending.pop()
        if value.kind is ValueKind.GLOBAL:
            yield value.name
        elif value.op is not None:
            pending += [use.value for use in value.op.operands]


def _is_elsewhere(target: Declared) -> bool:
    words = target.op.form.words
    is_declared = "declare" in words or (
        not words.isdisjoint(DECLARING) and not words.isdisjoint(("global", "constant"))
    )
    return is_declared or "available_externally" in words


def _as_aliasee(
    name: str, target: Declared, own: frozenset[str], _around: Surroundings
) -> str | None:
    words = target.op.form.words
    if "available_externally" in own:
        if "available_externally" not in words:
            return f"this alias is `available_externally`, and {name} is not"
    elif _is_elsewhere(target):
        return f"an alias stands for a definition, and {name} is defined elsewhere"
    if "alias" in words and not words.isdisjoint(_REPLACEABLE):
        return f"an alias cannot stand for {name}, an alias that the linker may replace"
    return None


def _as_resolver(
    name: str, target: Declared, _own: frozenset[str], around: Surroundings
) -> str | None:
    if "alias" in target.op.form.words or target.op.form.error:
        return None
    if (signature := target.op.signature) is None:
        return f"an ifunc's resolver is a function, and {name} is not"
    if _is_elsewhere(target) and Release(around.models.pins.llvm).must_be(since(15)):
        return f"an ifunc's resolver must be defined here, and {name} is not"
    spelled = next(iter(signature.results), None) or "void"
    result = read_type(spelled, around.alias)[0]
    if result is not UNKNOWN and not isinstance(result, Pointer):
        return f"an ifunc's resolver returns a pointer, and {name} returns {quoted(spelled)}"
    return None
