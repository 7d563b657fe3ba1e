"""The functions that a unit calls, as their headers and their models describe them."""

from __future__ import annotations

from collections.abc import Sequence

from irls.dialects import calls
from irls.dialects.declarations import Declarations
from irls.dialects.library import is_library_call
from irls.dialects.promises import Promises, allowed_accesses, joint_promises, promises
from irls.ir.graph import Operation, Use
from irls.ir.models.keys import Operand
from irls.ir.models.operation import OpModel


class Callees:
    def __init__(self, context: Declarations) -> None:
        self._context = context
        self._models: dict[Operation, OpModel] = {}

    def model_of(self, op: Operation) -> OpModel:
        """The callee's, if the operation calls a modelled function that has no body here."""
        if op.model.calls is None:
            return op.model
        model = self._models.get(op)
        if model is None:
            model = self._models[op] = self._callee_model(op) or op.model
        return model

    def _callee_model(self, call: Operation) -> OpModel | None:
        name, context = calls.callee(call), self._context
        model = calls.function_model(name, context.models) if name else None
        if name is None or model is None:
            return None
        symbol = context.symbol(name, call)
        if symbol is not None and symbol.has_body:
            return None
        applies = not model.prototype or is_library_call(call, model, symbol, context)
        return model if applies else None

    def seen(self) -> list[Operation]:
        """The calls that `model_of` has been asked about."""
        return list(self._models)

    def header(self, call: Operation) -> Operation | None:
        name = calls.callee(call)
        symbol = self._context.symbol(name, call) if name else None
        return symbol.op if symbol else None

    def header_promises(self, call: Operation) -> Promises | None:
        header = self.header(call)
        return promises(header) if header else None

    def allowed(self, call: Operation, number: int) -> Sequence[str]:
        """Which of `read` and `write` the attributes leave the callee, through an argument."""
        stating = [op for op in (call, self.header(call)) if op]
        stated, effects = joint_promises(stating, self._context)
        return allowed_accesses(stated.of(number), effects)

    def is_by_value(self, call: Operation, number: int) -> bool:
        """Whether the callee gets a copy of the memory behind an argument."""
        stated = filter(None, (promises(call), self.header_promises(call)))
        return any("byval" in one.of(number) for one in stated)

    def returned(self, call: Operation) -> Use | None:
        """The argument that has the `returned` attribute."""
        for stated in filter(None, (promises(call), self.header_promises(call))):
            for number in stated.having("returned"):
                return pick_one(call, number)
        return None


def pick(op: Operation, *which: Operand) -> list[Use]:
    """The operands that a model means. That of a function counts a call's arguments."""
    if op.model.calls is None:
        return op.group(*which)
    return [use for number, use in enumerate(calls.arguments(op)) if number in which]


def pick_one(op: Operation, which: Operand | None) -> Use | None:
    if which is None:
        return None
    return op.operand(which) if op.model.calls is None else next(iter(pick(op, which)), None)
