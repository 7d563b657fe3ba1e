"""Calls like `printf`: variadic functions whose model only reads a string, their format."""

from __future__ import annotations

from irls.analysis.memory.access import Access
from irls.analysis.pointers.values import Values
from irls.dialects import calls
from irls.ir.attributes import String
from irls.ir.graph import Operation, Use, ValueKind
from irls.ir.llvm import terms as llvm
from irls.ir.models.operation import OpModel

_MODIFIERS = b"0123456789$#-+ '.*hlLqjztI"


def takes_format(values: Values, call: Operation, model: OpModel) -> bool:
    if model.memory is None or model.memory.string is None or model.writes or model.prototype:
        return False
    header = values.callees.header(call)
    return bool(header and header.form.signature and header.form.signature.variadic)


def formatting(values: Values, call: Operation, model: OpModel) -> list[Access] | None:
    """None if the format is not known, or has a `%n`, which writes."""
    passed, place = calls.arguments(call), model.memory and model.memory.string
    if not isinstance(place, int) or place >= len(passed):
        return None
    text = _constant_string(values, passed[place])
    if text is None or any(one.lstrip(_MODIFIERS)[:1] == b"n" for one in text.split(b"%")[1:]):
        return None
    found = []
    for number, use in enumerate(passed):
        value = use.value
        if value.type.is_plain or (value.kind is ValueKind.CONSTANT and not value.op):
            continue
        access = Access("unknown" if number < place else "read", use, certain=number == place)
        access.computes = False
        found.append(access)
        if number > place:
            found.append(Access("capture", use, certain=False))
    return found


def _constant_string(values: Values, use: Use) -> bytes | None:
    value, op = use.value, use.value.op
    # Older IR, and the `llvm` dialect, go through a getelementptr. All of the string counts.
    if op is not None and op.model.views is not None and op.operands:
        value = op.operands[0].value
    name = calls.addressed(value)
    symbol = values.context.symbol(name, value.op) if name else None
    if symbol is None or not symbol.op.has("constant"):
        return None
    initializer = symbol.op.operand("initializer")
    text = llvm.read(initializer.value.name) if initializer else symbol.op.attribute("value")
    return text.value if isinstance(text, String) else None
