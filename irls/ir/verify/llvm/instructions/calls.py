"""Holds a call to the function type that it writes. That may differ from the callee's own."""

from __future__ import annotations

from irls.ir.types import VOID, Function, as_type
from irls.ir.verify.llvm.instructions import kinds
from irls.ir.verify.llvm.instructions.assembly import check_assembly
from irls.ir.verify.llvm.instructions.computations import check_fast_math
from irls.ir.verify.llvm.instructions.kinds import ELLIPSIS, LABEL, METADATA, TOKEN, Prototype
from irls.ir.verify.llvm.instructions.written import FaultError, Written, counted, mismatch
from irls.syntax.masking import STRING, SYMBOL, VALUE
from irls.syntax.names import string_value
from irls.syntax.pieces import words
from irls.syntax.templates import split_list

_SINGLE_BUNDLES = words(
    "deopt gc-transition gc-live funclet cfguardtarget preallocated ptrauth kcfi "
    "clang.arc.attachedcall convergencectrl"
)
_BUNDLE_SIZES = {"funclet": 1, "cfguardtarget": 1, "preallocated": 1, "kcfi": 1, "ptrauth": 2}


def prototype(written: Written) -> Prototype:
    """A call that writes only its result's type takes the others from its arguments."""
    stated = written.types[0].type
    if isinstance(stated, Function):
        return Prototype(stated.inputs, as_type(stated.results[0]))
    return Prototype(tuple([one.type for one in written.group("args")]), stated)


def check_call(written: Written) -> None:
    stated, callee = written.types[0], written.operands[0].nodes[0]
    inputs, result = type_ = prototype(written)
    if result in (LABEL, METADATA):
        raise mismatch(f"a function cannot return `{result.word}`", stated.where)
    check_fast_math(written, result)
    if isinstance(stated.type, Function):
        _check_arguments(written, type_)
    if (ellipsis := written.form.ellipsis) and written.name.text != "musttail":
        raise FaultError("only a `musttail` call passes on `...`", ellipsis)
    if callee.text == "asm":
        check_assembly(written, type_)
    elif callee.text == VALUE:
        for special in (TOKEN, METADATA):
            if special in inputs or special is result:
                message = f"a call through a pointer cannot pass or return `{special.word}`"
                raise mismatch(message, callee)
    _check_bundles(written, is_direct=callee.text == SYMBOL)


def _check_arguments(written: Written, type_: Prototype) -> None:
    stated, arguments = written.types[0], written.group("args")
    is_variadic = type_.inputs[-1:] == (ELLIPSIS,)
    parameters = type_.inputs[: len(type_.inputs) - is_variadic]
    if len(arguments) < len(parameters) or (len(arguments) > len(parameters) and not is_variadic):
        takes = "at least " * is_variadic + counted(len(parameters), "argument")
        message = f"{stated.quoted} takes {takes}, but the call passes {len(arguments)}"
        raise mismatch(message, stated.where)
    for argument, parameter in zip(arguments, parameters, strict=False):
        written.demand_same(argument, as_type(parameter), f"as {stated.quoted} takes")
    if written.form.named and type_.result is VOID:
        raise FaultError(f"this `{written.opcode}` has no result to name", written.name)


def _check_bundles(written: Written, is_direct: bool) -> None:
    if (bundles := written.form.bundles) is None:
        return
    seen, remaining = set(), written.group("bundles")
    for bundle in split_list(bundles.children) or [[bundles]]:
        if [node.text for node in bundle] != [STRING, "("]:
            raise FaultError('expected an operand bundle, such as `"deopt"(i32 0)`', bundle[0])
        tag, size = string_value(written.text(bundle[0])), len(split_list(bundle[1].children))
        operands, remaining = remaining[:size], remaining[size:]
        if tag in seen and tag in _SINGLE_BUNDLES:
            raise FaultError(f'a call has at most one `"{tag}"` bundle', bundle[0])
        seen.add(tag)
        if size != _BUNDLE_SIZES.get(tag, size):
            message = f'`"{tag}"` takes {counted(_BUNDLE_SIZES[tag], "operand")}, not {size}'
            raise FaultError(message, bundle[1])
        if tag in ("ptrauth", "kcfi") and operands:
            written.demand_same(operands[0], kinds.INT32, f'as `"{tag}"` takes')
            if operands[0].nodes[0].text == VALUE:
                raise FaultError(f'`"{tag}"` needs a constant here', operands[0].nodes[0])
        if tag == "ptrauth":
            written.demand_same(operands[-1], kinds.INT64, 'as `"ptrauth"` takes')
            if is_direct:
                raise FaultError('a direct call cannot have a `"ptrauth"` bundle', bundle[0])
