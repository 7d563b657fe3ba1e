"""Whether a call to a function with a library's name is a call to that library."""

from __future__ import annotations

from irls.dialects import calls
from irls.dialects.declarations import Declarations, Symbol
from irls.dialects.promises import function_attributes
from irls.ir.graph import Operation
from irls.ir.models.operation import OpModel
from irls.ir.types import UNKNOWN, VOID, Float, Type, as_type

_CXX_OPERATORS = ("_Zn", "_Zd", "??")


def is_library_call(
    call: Operation, model: OpModel, symbol: Symbol | None, context: Declarations
) -> bool:
    header = symbol.op if symbol else None
    if header is not None and header.model.known and not header.model.function:
        return False
    if not _fits(model, *_call_types(call, context)):
        return False
    declared = _written_types(header, context) if header else None
    if declared is not None and not _fits(model, *declared):
        return False
    return not _is_disowned(call, model.name, header, context)


def _is_disowned(
    call: Operation, name: str, header: Operation | None, context: Declarations
) -> bool:
    # Clang declares C++'s operators `nobuiltin`, and marks `new` and `delete` `builtin`.
    if function_attributes(call, context).get("builtin") is not None:
        return False
    if not call.is_llvm and name.startswith(_CXX_OPERATORS):
        header = None  # The import into MLIR keeps the first mark and drops the second.
    if any(op and function_attributes(op, context).get("nobuiltin") for op in (call, header)):
        return True
    caller = next((op for op in call.ancestors() if op.model.function), None)
    return any(
        stated.strip('"') in ("no-builtins", f"no-builtin-{name}")
        for op in filter(None, (call, header, caller))
        for stated in function_attributes(op, context).by_name
    )


def _call_types(call: Operation, context: Declarations) -> tuple[list[Type], list[Type]]:
    passed = calls.arguments(call)
    written = _written_types(call, context)
    if written is not None and len(written[1]) == len(passed):
        return written
    return [one.type for one in call.results], [use.value.type for use in passed]


def _written_types(op: Operation, context: Declarations) -> tuple[list[Type], list[Type]] | None:
    """Its results and parameters. C's `f()` says nothing of them."""
    signature = op.signature
    if signature is None or (signature.variadic and not signature.parameters):
        return None
    results, parameters = (
        [as_type(op.form.read(text or "", context.alias)) for text in spelled]
        for spelled in (signature.results, signature.parameters)
    )
    # What follows `...` counts as one more parameter.
    return results, parameters + [UNKNOWN] * signature.variadic


def _fits(model: OpModel, results: list[Type], parameters: list[Type]) -> bool:
    found, prototype = [*(results or [VOID]), *parameters], model.prototype
    if not results and not model.allocates:
        # Front ends often declare `memcpy` and its like without the result that they never use.
        prototype = ("void", *prototype[1:])
    return len(found) == len(prototype) and all(map(_is_a, found, prototype))


def _is_a(type_: Type, kind: str) -> bool:
    if type_ is UNKNOWN:
        return True
    if kind == "ptr":
        return type_.is_pointer
    if kind == "int":
        return type_.is_integer
    return isinstance(type_, Float) if kind == "float" else type_ is VOID
