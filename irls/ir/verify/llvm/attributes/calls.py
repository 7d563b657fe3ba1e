"""Judges the calling convention and the attributes that a call writes."""

from __future__ import annotations

from irls.ir.graph import Operation, Value, ValueKind
from irls.ir.verify.llvm.attributes.grammar import Attribute, Attributes, read_attribute
from irls.ir.verify.llvm.attributes.groups import read_function_attribute
from irls.ir.verify.llvm.attributes.prototypes import Member, Prototype, check_prototype
from irls.ir.verify.llvm.call_parts import MARKS, CallParts, parts_of
from irls.ir.verify.llvm.instructions.written import FaultError, mismatch, quoted
from irls.ir.verify.llvm.intrinsics.catalog import intrinsic_name
from irls.ir.verify.llvm.module.clauses import CONVENTION, FLAGS, RESULT_ATTRIBUTES, read_clauses
from irls.ir.verify.llvm.reading import Subject
from irls.ir.verify.llvm.releases import since
from irls.syntax.masking import SYMBOL
from irls.syntax.problem import Problem

_BEFORE_TYPE = (FLAGS, CONVENTION, RESULT_ATTRIBUTES, "addrspace")
_NEVER_CALLED = {
    **dict.fromkeys(("amdgpu_cs_chain", "amdgpu_cs_chain_preserve"), since(0)),
    **dict.fromkeys(("amdgpu_kernel", "spir_kernel"), since(21)),
}


def check_attributes(subject: Subject) -> None:
    parts, signature = parts_of(subject.form), subject.form.signature
    assert parts is not None and signature is not None
    before = read_clauses(subject.reader(parts.before_type), _BEFORE_TYPE, lambda: False)
    convention = before.word(CONVENTION)
    if convention in _NEVER_CALLED and subject.release.must_be(_NEVER_CALLED[convention]):
        raise FaultError(f"what is `{convention}` cannot be called", before.given[CONVENTION])
    arguments = []
    for nodes, parameter in zip(parts.arguments, signature.parameters, strict=True):
        reader, attributes = subject.reader(nodes), Attributes()
        while reader.peek():
            if attribute := read_attribute(reader, "parameter"):
                attributes[attribute.name] = attribute
        assert parameter.type is not None
        arguments.append(Member(subject.type_at(parameter.type), attributes))
    reader, attributes = subject.reader(parts.after_arguments), Attributes()
    while reader.peek():
        read_function_attribute(reader, attributes)
    result = Member(subject.type_at(parts.returned), before.attributes)
    check_prototype(subject, Prototype(result, arguments, attributes, variadic=False))
    is_direct = parts.callee.text == SYMBOL
    name = intrinsic_name(subject.text(parts.callee)) if is_direct else None
    _check_own(subject, parts, attributes, name)
    _check_arguments(subject, parts, arguments, name)
    if is_direct and name is None:
        _check_tokens(subject, parts)


def _check_own(
    subject: Subject, parts: CallParts, given: Attributes, intrinsic: str | None
) -> None:
    if "align" in given and given["align"].group is None and subject.opcode != "call":
        raise FaultError(f"`{subject.opcode}` cannot have an alignment", given["align"])
    if "preallocated" in given and intrinsic != "call.preallocated.arg":
        message = "only a call of `@llvm.call.preallocated.arg` can itself be `preallocated`"
        raise FaultError(message, given["preallocated"])
    if "speculatable" in given and intrinsic is None:
        subject.is_particular = True
        _check_speculatable(subject, parts, given["speculatable"])


def _check_tokens(subject: Subject, parts: CallParts) -> None:
    """A declaration that has one too is blamed instead."""
    for written in (parts.returned, *parts.parameters):
        if written.fill(subject.slots) == "token":
            subject.is_particular = True
            callee = subject.around.symbol(subject.text(parts.callee))
            signature = callee.op.signature if callee else None
            if signature and "token" not in (*signature.results, *signature.parameters):
                raise mismatch("only an intrinsic takes or gives `token`", written)


def _check_speculatable(subject: Subject, parts: CallParts, attribute: Attribute) -> None:
    name = subject.text(parts.callee) if parts.callee.text == SYMBOL else None
    if name is None and parts.callee.slot < 0:
        return
    if name is not None:
        if (callee := subject.around.symbol(name)) is None or callee.op.signature is None:
            return
        written = callee.op.spelled("function_attributes") or ""
        if callee.op.form.read_attributes(written, subject.around.alias).get("speculatable"):
            return
    message = "a call is `speculatable` only if the function that it names is"
    raise FaultError(message, attribute, defined=name)


def _check_arguments(
    subject: Subject, parts: CallParts, arguments: list[Member], intrinsic: str | None
) -> None:
    for index, (_, given) in enumerate(arguments):
        is_extra = index >= len(parts.parameters)
        if "immarg" in given and intrinsic is None and not is_extra:
            raise FaultError("only an intrinsic's argument can be `immarg`", given["immarg"])
        if (
            "elementtype" in given
            and intrinsic is None
            and parts.callee.text != "asm"
            and not is_extra
        ):
            message = "only an argument of an intrinsic or of assembly can have `elementtype`"
            raise FaultError(message, given["elementtype"])
        if "sret" in given and is_extra and intrinsic is None:
            raise FaultError("an argument that is passed for `...` cannot be `sret`", given["sret"])
        if "preallocated" in given and not is_extra:
            has_bundle = any(subject.text(tag) == '"preallocated"' for tag, _ in parts.bundles)
            subject.is_particular = True
            if has_bundle == (subject.name.text == "musttail"):
                message = 'this needs either a `"preallocated"` bundle or a `musttail` call'
                raise FaultError(message, given["preallocated"])


def check_marked_arguments(op: Operation, parts: CallParts) -> Problem | None:
    for use, nodes in zip(op.group("args"), parts.arguments, strict=False):
        for mark in (node.text for node in nodes if node.text in MARKS):
            if _lacks(use.value, mark):
                source = "an `alloca` or a parameter" if mark == "swifterror" else "an `alloca`"
                message = f"{quoted(use.value.name)} must be {source} that is `{mark}`"
                related = ((use.value.span, "defined here"),) * (use.value.block is not None)
                return Problem("invalid-operation", message, use.span, related)
    return None


def _lacks(value: Value, mark: str) -> bool:
    if value.op is not None:
        return "alloca" in value.op.form.words and (not value.op.has(mark))
    if mark != "swifterror" or value.kind is ValueKind.UNDEFINED:
        return False
    function = value.block.region.op if value.block and not value.block.index else None
    if function is None or function.signature is None:
        return function is None
    return function.parameter_attributes()[value.index].get(mark) is None
