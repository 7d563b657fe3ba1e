"""Judges global variables, aliases and ifuncs."""

from __future__ import annotations

from irls.ir.llvm.terms import definition
from irls.ir.types import UNKNOWN, Array, Function, Integer, Pointer, Shaped, Struct, Type
from irls.ir.verify.llvm.attributes.grammar import Attributes
from irls.ir.verify.llvm.attributes.groups import read_function_attribute
from irls.ir.verify.llvm.instructions.kinds import parts_within, understood, unsized_part
from irls.ir.verify.llvm.instructions.written import FaultError, mismatch, stretch
from irls.ir.verify.llvm.metadata.grammar import NodeReader
from irls.ir.verify.llvm.module.clauses import (
    ADDRESS,
    LINKAGE,
    SYMBOL_KINDS,
    Clauses,
    read_arguments,
    read_clauses,
)
from irls.ir.verify.llvm.module.ends import at_end, finish
from irls.ir.verify.llvm.module.linkage import DECLARING, check_linkage
from irls.ir.verify.llvm.reading import Placed, Reader, Subject, is_word
from irls.ir.verify.llvm.releases import keywords, since
from irls.syntax.llvm.keywords import CONSTANT_OPCODES
from irls.syntax.masking import ALIAS, NUMBER, STRING, SYMBOL
from irls.syntax.names import canonical
from irls.syntax.templates import Node, split_list, walk

_KINDS = ("global", "constant", "alias", "ifunc")
_BEFORE_KIND = (*SYMBOL_KINDS, "thread_local", ADDRESS, "addrspace", "externally_initialized")
_PROPERTIES = (
    "section partition align code_model comdat no_sanitize_address no_sanitize_hwaddress "
    "sanitize_memtag sanitize_address_dyninit"
)
_WITHOUT_VALUES = ("void", "label", "metadata", "token", "x86_amx")
_LITERALS = ("zeroinitializer", "null", "undef", "poison", "true", "false", "c")
_STRUCTORS = ("@llvm.global_ctors", "@llvm.global_dtors")
_USED = ("@llvm.used", "@llvm.compiler.used")


def check_global(subject: Subject) -> None:
    reader = subject.reader()
    clauses = read_clauses(reader, _BEFORE_KIND, lambda: reader.peek() in _KINDS)
    kind = reader.take("`global`, `constant`, `alias` or `ifunc`")
    if kind.text in ("alias", "ifunc"):
        _check_alias(reader, clauses, kind.text)
    else:
        _check_variable(reader, clauses, kind, canonical(subject.slots[0]))


def _check_alias(reader: Reader, clauses: Clauses, what: str) -> None:
    subject = reader.subject
    for keyword in ("addrspace", "externally_initialized"):
        if keyword in clauses.given:
            message = f"only a variable can have `{keyword}`"
            raise FaultError(message, clauses.given[keyword])
    reader.checked_type()
    reader.expect(",")
    if reader.peek() not in CONSTANT_OPCODES:
        written = reader.checked_type()
        if written.type is not UNKNOWN and not isinstance(written.type, Pointer):
            message = f"an {what} stands for a pointer, not for {subject.shown(written)}"
            raise mismatch(message, written)
    reader.value()
    _read_properties(reader, clauses, "partition", takes_metadata=what == "ifunc")
    finish(reader, f"`,` or the end of the {what}")
    check_linkage(subject, clauses, what, is_declaration=False)


def _check_variable(reader: Reader, clauses: Clauses, kind: Node, name: str) -> None:
    subject, linkage = reader.subject, clauses.word(LINKAGE)
    written = reader.checked_type()
    _check_type(subject, written, linkage)
    value = [] if linkage in DECLARING else reader.value()
    _read_properties(reader, clauses, _PROPERTIES, takes_metadata=True)
    while not at_end(reader):
        if not value and _at_initializer(reader):
            message = f"what is `{linkage}` is defined elsewhere, and has no initializer"
            raise FaultError(message, reader.take())
        if reader.peek() in _PROPERTIES.split() and reader.peek() not in (
            "align",
            "sanitize_memtag",
        ):
            raise reader.expected("`,`")
        read_function_attribute(reader, Attributes())
    check_linkage(subject, clauses, "variable", is_declaration=not value)
    if linkage == "common" and kind.text == "constant":
        raise FaultError("what is `common` cannot be `constant`", kind, replacement="global")
    if linkage == "common" and _is_not_zero(subject, value):
        raise FaultError("what is `common` must start as zero", stretch(value))
    if name in (*_STRUCTORS, *_USED):
        if value and linkage != "appending":
            raise FaultError(f"`{name}` must be `appending`", clauses.given.get(LINKAGE, kind))
        _check_list(subject, name, written, value)


def _check_type(subject: Subject, written: Placed, linkage: str) -> None:
    type_, shown, alias = written.type, subject.shown(written), subject.inquiry.alias
    if isinstance(type_, Function) or type_.word in _WITHOUT_VALUES:
        raise mismatch(f"a variable cannot be of the type {shown}", written)
    if any(isinstance(part, Shaped) and part.scalable for part in parts_within(type_, alias)):
        raise mismatch(f"a variable needs a fixed size, and {shown} is scalable", written)
    needs_size = linkage not in DECLARING and subject.release.must_be(since(21))
    if needs_size and unsized_part(type_, alias):
        raise mismatch(f"{shown} has no size, so it can have no initializer", written)
    if linkage == "appending" and type_ is not UNKNOWN and not isinstance(type_, Array):
        raise mismatch(f"only an array can be `appending`, not {shown}", written)


def _at_initializer(reader: Reader) -> bool:
    text = reader.peek()
    return text in _LITERALS or not (is_word(text) or text in (ALIAS, STRING))


def _is_not_zero(subject: Subject, value: list[Node]) -> bool:
    subject.is_particular = True
    if value[0].text == NUMBER:
        mantissa = subject.text(value[0]).lower().partition("e")[0]
        return any(digit in mantissa for digit in "123456789")
    return value[0].text in ("true", "undef", "poison", SYMBOL)


def _read_properties(reader: Reader, clauses: Clauses, known: str, takes_metadata: bool) -> None:
    while reader.skip(","):
        if takes_metadata and reader.peek()[:1] == "!" and reader.peek() != "!":
            reader.take()
            NodeReader(reader.subject).node(reader)
        elif word := reader.word(keywords(known), f"a property, such as `{known.split()[0]}`"):
            clauses.given[word] = reader.last
            read_arguments(reader)
        else:
            reader.skip_member()


def _check_list(subject: Subject, name: str, written: Placed, value: list[Node]) -> None:
    """One of the arrays that LLVM itself reads."""
    if not isinstance(written.type, Array):
        return
    subject.is_particular = True
    element = understood(
        definition(written.type.element, subject.around.alias), subject.around.alias
    )
    if element is UNKNOWN:
        return
    fits = _is_structor(element) if name in _STRUCTORS else isinstance(element, Pointer)
    if not fits:
        wanted = "`{ i32, ptr, ptr }`" if name in _STRUCTORS else "pointers"
        message = f"`{name}` is an array of {wanted}, not {subject.shown(written)}"
        raise mismatch(message, written)
    if name in _STRUCTORS or not value or not written.type.length:
        return
    members = split_list(value[0].children) if value[0].text == "[" else []
    for member in [value] if value[0].text.isalpha() else members:
        symbols = [subject.text(node) for node in walk(member) if node.text == SYMBOL]
        if not symbols or symbols[0][1:].isdecimal():
            where = stretch(member)
            raise FaultError(f"`{name}` lists named symbols, not {subject.shown(where)}", where)


def _is_structor(element: Type) -> bool:
    members = element.members or () if isinstance(element, Struct) else ()
    if len(members) != 3 or members[0] is not Integer(32, ""):
        return False
    return all(isinstance(one, Pointer) for one in members[1:])
