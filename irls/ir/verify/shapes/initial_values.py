"""The initial value of a global buffer."""

from __future__ import annotations

from irls.ir.attributes import Typed
from irls.ir.types import Opaque, Shaped
from irls.ir.verify.mlir.comparing import differ
from irls.ir.verify.mlir.literals import dense_fault
from irls.ir.verify.mlir.wording import quoted
from irls.ir.verify.shapes.reading import Reading
from irls.ir.verify.shapes.subjects import Subject

_VALUE = "initial_value"


def initializes(reading: Reading, buffer: Subject) -> None:
    # The custom form writes the type, `=`, and a literal that takes its type from that.
    text = (reading.op.spelled(_VALUE) or "").rpartition("=")[2].strip()
    value, message = reading.stated(_VALUE), None
    if isinstance(value, Typed) and isinstance(literal := value.type, Shaped):
        if literal.shape != buffer.shape or differ(literal.element, buffer.element.type):
            message = f"expected a literal with the shape and the elements of {buffer.quoted}"
    elif text.startswith("dense<") and text.endswith(">") and isinstance(value, Opaque):
        body = text[len("dense<") : -1]
        message = dense_fault(body, buffer.type, buffer.spelling, buffer.element.spelling)
    elif text.isidentifier() and text not in ("uninitialized", "unit"):
        message = f"expected `uninitialized` or a literal, found {quoted(text)}"
    if message:
        raise reading.fault(message, _VALUE, of_types=not text.isidentifier())
