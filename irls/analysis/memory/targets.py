"""Finds what indirect calls call, from the origins of their pointers."""

from __future__ import annotations

from functools import partial

from irls.analysis.memory.aliasing import Aliasing
from irls.analysis.pointers.objects import aliased
from irls.analysis.scalar.linear import ZERO
from irls.analysis.scalar.offsets import START
from irls.dialects import calls
from irls.dialects.promises import is_replaceable
from irls.ir.attributes import Symbol
from irls.ir.graph import Operation, Value

_CALLEES_KEPT = 8


def close_call(aliasing: Aliasing, call: Operation) -> bool:
    """Gives one of `open_calls` its accesses, if enough is known by now."""
    name, use = calls.callee(call), calls.callee_operand(call)
    names = _functions(aliasing, use.value) if use else _named(aliasing, name, call)
    if names:
        aliasing.redirect(call, names, partial(_symbol_of, aliasing))
    return bool(names)


def _named(aliasing: Aliasing, name: str | None, at: Operation | None) -> list[str]:
    """The function that a name stands for, through an alias."""
    context = aliasing.values.context
    symbol = context.symbol(name, at) if name else None
    if symbol is not None and (function := aliased(symbol.op)) is not None:
        name = None if is_replaceable(symbol.op, context) else calls.addressed(function)
    return [name] if name else []


def _functions(aliasing: Aliasing, pointer: Value) -> list[str]:
    targets, storage = aliasing.origins.of(pointer), aliasing.allocations.storage
    if not targets.complete or len(targets.objects) > _CALLEES_KEPT + 1:
        return []
    names = []
    for target, offsets in targets.objects.items():
        if storage(target) != "null":
            name = next(iter(_named(aliasing, _name_of(target), target.op)), None)
            symbol = aliasing.values.context.symbol(name, target.op) if name else None
            if name is None or symbol is None or not symbol.op.model.function or offsets != START:
                return []
            names.append(name)
    return list(dict.fromkeys(names))


def _symbol_of(aliasing: Aliasing, pointer: Value) -> str | None:
    base, offset, _ = aliasing.origins.address(pointer)
    if not isinstance(base, Value) or offset != ZERO or (name := _name_of(base)) is None:
        return None
    symbol = aliasing.values.context.symbol(name, base.op)
    is_fixed = symbol and (symbol.op.model.function or aliasing.allocations.is_constant(base))
    return name if is_fixed else None


def _name_of(target: Value) -> str | None:
    op = target.op
    if op is not None and op.model.constant and isinstance(op.attribute("value"), Symbol):
        return op.spelled("value")
    return calls.addressed(target)
