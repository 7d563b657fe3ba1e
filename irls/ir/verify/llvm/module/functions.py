"""Judges the header of a `define` or a `declare`."""

from __future__ import annotations

from irls.ir.types import VOID, Function
from irls.ir.verify.llvm.attributes.grammar import Attributes, read_attribute
from irls.ir.verify.llvm.attributes.prototypes import Member, Prototype, check_prototype
from irls.ir.verify.llvm.instructions.written import FaultError, mismatch, quoted
from irls.ir.verify.llvm.intrinsics.catalog import intrinsic_name, versions
from irls.ir.verify.llvm.metadata.grammar import NodeReader
from irls.ir.verify.llvm.module.clauses import (
    ADDRESS,
    CONVENTION,
    FUNCTION_ATTRIBUTES,
    RESULT_ATTRIBUTES,
    SYMBOL_KINDS,
    Clauses,
    read_clauses,
)
from irls.ir.verify.llvm.module.ends import at_end, finish
from irls.ir.verify.llvm.module.linkage import check_linkage
from irls.ir.verify.llvm.reading import Placed, Reader, Subject
from irls.ir.verify.llvm.releases import since
from irls.syntax.masking import REGION_START, SYMBOL, VALUE
from irls.syntax.templates import Node

_BEFORE_TYPE = (*SYMBOL_KINDS, CONVENTION, RESULT_ATTRIBUTES)
_AFTER_PARAMETERS = (
    *(ADDRESS, "addrspace", FUNCTION_ATTRIBUTES, "section", "partition", "comdat", "align"),
    *("prefalign", "gc", "prefix", "prologue", "personality"),
)
_ONLY_FOR_INTRINSICS = ("metadata", "token", "x86_amx")

_KERNELS = ("amdgpu_kernel", "spir_kernel", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve")
_SHADERS = (*_KERNELS, "amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs")
_WITHOUT_VARARGS = (*_SHADERS, "fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device")


def check_header(subject: Subject) -> None:
    reader = subject.reader()
    is_declaration = reader.take().text == "declare"
    if is_declaration:
        _read_attachments(reader)
    before = read_clauses(reader, _BEFORE_TYPE, reader.at_type)
    result = Member(reader.checked_type(), before.attributes)
    name = reader.need(SYMBOL, "the function's `@name`")
    parameters, ellipsis = _read_parameters(reader.group(), is_declaration)

    def ends() -> bool:
        return reader.peek()[0] in ("!", REGION_START) or at_end(reader)

    after = read_clauses(reader, _AFTER_PARAMETERS, ends)
    if not is_declaration:
        _read_attachments(reader)
        reader.need(REGION_START, "`{` and the function's body")
    elif reader.peek()[:1] == "!" and not at_end(reader):
        message = "a declaration's metadata goes right after `declare`"
        raise FaultError(message, reader.take())
    finish(reader, "the end of the function")
    clauses = Clauses(before.given | after.given, after.attributes)
    prototype = Prototype(result, parameters, after.attributes, ellipsis is not None)
    check_linkage(subject, clauses, "function", is_declaration)
    intrinsic = intrinsic_name(subject.text(name))
    if intrinsic is not None and not is_declaration:
        raise FaultError("a name that starts with `llvm.` is an intrinsic's, and has no body", name)
    if is_declaration and "personality" in clauses.given:
        raise FaultError("a declaration has no `personality`", clauses.given["personality"])
    _check_types(subject, prototype, intrinsic is not None)
    # LLVM replaces the attributes of an intrinsic that it knows.
    if intrinsic is None or not versions(intrinsic, subject.release):
        check_prototype(subject, prototype)
        _check_attributes(subject, prototype, clauses, intrinsic is not None)
    if CONVENTION in clauses.given:
        _check_convention(subject, clauses.given[CONVENTION], prototype, ellipsis)


def _read_attachments(reader: Reader) -> None:
    while reader.peek()[:1] == "!" and reader.peek() != "!":
        reader.take()
        NodeReader(reader.subject).node(reader)


def _read_parameters(reader: Reader, is_declaration: bool) -> tuple[list[Member], Node | None]:
    subject, parameters = reader.subject, list[Member]()
    names = set()
    for _ in reader.members():
        if reader.skip("..."):
            reader.finish("`)` after `...`")
            return parameters, reader.last
        written, attributes = reader.checked_type(), Attributes()
        while reader.peek() not in ("", ",", VALUE):
            if attribute := read_attribute(reader, "parameter"):
                attributes[attribute.name] = attribute
        parameters.append(Member(written, attributes))
        # A definition's names are judged with those of its body.
        if reader.skip(VALUE) and is_declaration:
            if (name := subject.text(reader.last)) in names:
                raise FaultError(f"two parameters are named {quoted(name)}", reader.last)
            names.add(name)
    return parameters, None


def _check_types(subject: Subject, prototype: Prototype, is_intrinsic: bool) -> None:
    def refuse(written: Placed, why: str) -> None:
        raise mismatch(why % subject.shown(written), written)

    result = prototype.result.written
    if isinstance(result.type, Function) or result.type.word in ("label", "metadata"):
        refuse(result, "a function cannot return %s")
    if result.type.word in _ONLY_FOR_INTRINSICS and not is_intrinsic:
        refuse(result, "only an intrinsic can return %s")
    for written, _ in prototype.parameters:
        is_label = written.type.word == "label" and subject.release.must_be(since(21))
        if written.type is VOID or isinstance(written.type, Function) or is_label:
            refuse(written, "a parameter cannot be of the type %s")
        if written.type.word in _ONLY_FOR_INTRINSICS and not is_intrinsic:
            refuse(written, "only an intrinsic can take %s")


def _check_attributes(
    subject: Subject, prototype: Prototype, clauses: Clauses, is_intrinsic: bool
) -> None:
    attributes = prototype.attributes
    if builtin := attributes.get("builtin"):
        raise FaultError("`builtin` is an attribute of a call, not of a function", builtin)
    if (table := attributes.get("jumptable")) and clauses.word(ADDRESS) != "unnamed_addr":
        raise FaultError("a function with `jumptable` must be `unnamed_addr`", table)
    result = prototype.result.written
    for _, given in prototype.parameters:
        if "elementtype" in given:
            message = "`elementtype` is an attribute of an argument, not of a parameter"
            raise FaultError(message, given["elementtype"])
        if "immarg" in given and not is_intrinsic:
            raise FaultError("only an intrinsic's parameter can be `immarg`", given["immarg"])
        if "sret" in given and result.type is not VOID:
            message = f"a function with `sret` returns `void`, not {subject.shown(result)}"
            raise mismatch(message, result)


def _check_convention(
    subject: Subject, keyword: Node, prototype: Prototype, ellipsis: Node | None
) -> None:
    convention, result, parameters = keyword.text, prototype.result.written, prototype.parameters
    if convention in _KERNELS and result.type is not VOID:
        message = f"a function that is `{convention}` returns `void`, not {subject.shown(result)}"
        raise mismatch(message, result)
    if convention in _WITHOUT_VARARGS and ellipsis is not None:
        raise FaultError(f"a function that is `{convention}` cannot take `...`", ellipsis)
    if convention == "x86_intrcc" and parameters and "byval" not in parameters[0].attributes:
        message = "the first parameter of an interrupt handler must be `byval`"
        raise FaultError(message, parameters[0].written)
    if convention in _SHADERS:
        refused = (
            ("sret",)
            if convention == "spir_kernel"
            else ("sret", "byval", "preallocated", "inalloca")
        )
        for _, attributes in parameters:
            for name in attributes.keys() & set(refused):
                message = f"a function that is `{convention}` cannot have a `{name}` parameter"
                raise FaultError(message, attributes[name])
