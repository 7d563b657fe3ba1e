"""The functions that a unit calls, as their headers and their models describe them."""

from __future__ import annotations

from irls.dialects import calls
from irls.dialects.declarations import Declarations
from irls.dialects.promises import Promises, promises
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
            name = calls.callee(op)
            model = calls.function_model(name, self._context.models) if name else None
            if model is None or (
                name and (found := self._context.symbol(name, op)) and found.has_body
            ):
                model = op.model
            self._models[op] = model
        return model

    def seen(self) -> list[Operation]:
        """The calls that `model_of` has been asked about."""
        return list(self._models)

    def header_promises(self, call: Operation) -> Promises | None:
        name = calls.callee(call)
        symbol = self._context.symbol(name, call) if name else None
        return promises(symbol.op) if symbol else None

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
