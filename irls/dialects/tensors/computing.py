"""Whether an operation computes with an operand's elements, and what it accumulates from."""

from __future__ import annotations

from irls.dialects.flow import outgoing
from irls.dialects.tensors.structured import body_argument
from irls.dialects.tensors.tables import is_among
from irls.ir.graph import Operation, Use, Value
from irls.ir.models.operation import Models
from irls.ir.models.tensors import Neutral
from irls.ir.types import INDEX, Float, Integer, Opaque, Shaped, Type

_INFINITIES = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F800000, "f64": 0x7FF0000000000000}


def computes_with(use: Use) -> bool:
    """Moving elements about is not computing with them."""
    op, table = use.op, use.op.model.tensors
    if table is None or not is_among(use, table.computes):
        return False
    if table.like == "structured" and (argument := body_argument(use)) is not None:
        return _decides_an_element(argument)
    if op.model.destinations or all(result.type.is_tensor for result in op.results):
        return True
    # It only loads elements, so what becomes of those decides.
    return any(_does_more_than_move(user) for result in op.results for user in result.uses)


def _decides_an_element(argument: Value) -> bool:
    """Whether the body yields something that it made of the argument, whichever way it selects."""
    made: set[Value] = set()
    for op in argument.block.operations if argument.block else ():
        if op.model.terminator:
            return any(use.value in made for use in op.operands)
        needed = (use.value for use in op.operands if not is_among(use, op.model.selects))
        if op.model.known and any(value is argument or value in made for value in needed):
            made.update(op.results)
    return False


def _does_more_than_move(use: Use) -> bool:
    model, parent = use.op.model, use.op.parent
    if not model.known or outgoing(use) is not None:
        return False
    if model.terminator and not use.op.successors:
        return parent is not None and parent.model.function
    stores = bool(model.destinations) and not (model.tensors and model.tensors.computes)
    return not stores or use.index > 0


def neutral_literal(destination: Use, models: Models) -> str | None:
    """The element that leaves an accumulation into this operand unchanged, as `0.0 : f32`."""
    type_ = destination.value.type
    if not isinstance(type_, Shaped) or not is_among(
        destination, destination.op.model.destinations
    ):
        return None
    combiner = _combiner(destination)
    model = combiner.model if combiner else destination.op.model
    if combiner is None and (payload := destination.op.attribute("payload")):
        name = payload.parameters[0] if isinstance(payload, Opaque) else payload
        model = models.op(name.word or "")
    neutral = model.tensors.neutral if model.tensors else None
    return _spelled(neutral, type_.element) if neutral else None


def _combiner(destination: Use) -> Operation | None:
    """The one operation that makes the next value of the accumulator from the last."""
    argument = body_argument(destination)
    if argument is None or argument.block is None or len(argument.uses) != 1:
        return None
    op, yielded = argument.uses[0].op, argument.block.operations[-1].operands
    place = destination.op.group(*destination.op.model.destinations).index(destination)
    return op if place < len(yielded) and yielded[place].value.op is op else None


def _spelled(neutral: Neutral, element: Type) -> str | None:
    numbers: dict[str, object] = {"zero": 0, "one": 1}
    name = "index"
    if isinstance(element, Float):
        name, numbers = element.name, {"zero": "0.0", "one": "1.0"}
        if infinity := _INFINITIES.get(name):
            negative = infinity | 1 << infinity.bit_length()
            numbers |= {"lowest": f"0x{negative:X}", "highest": f"0x{infinity:X}"}
    elif isinstance(element, Integer) and not element.sign and 0 < element.bits < 1000:
        name, half = f"i{element.bits}", 1 << element.bits - 1
        numbers |= {"all-ones": -1, "lowest": -half, "highest": half - 1}
    elif element is not INDEX:
        return None
    return f"{numbers[neutral]} : {name}" if neutral in numbers else None
