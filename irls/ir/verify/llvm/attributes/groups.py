"""Attribute groups. A fault that lies within one is reported there, and not at each use."""

from __future__ import annotations

from irls.ir.llvm.forms import form_of
from irls.ir.llvm.terms import read_attributes
from irls.ir.verify.llvm.attributes.function_wide import Objection, objections
from irls.ir.verify.llvm.attributes.grammar import Attribute, Attributes, read_attribute
from irls.ir.verify.llvm.instructions.written import FaultError
from irls.ir.verify.llvm.module.ends import finish
from irls.ir.verify.llvm.reading import Reader, Subject, first_fault
from irls.ir.verify.llvm.releases import Release, Words
from irls.syntax.language import Language
from irls.syntax.masking import ALIAS
from irls.syntax.unit import Unit
from irls.text.memos import memo


def at_group(reader: Reader) -> bool:
    slots = reader.subject.slots
    return reader.peek() == ALIAS and slots[reader.nodes[reader.index].slot][0] == "#"


def read_function_attribute(reader: Reader, found: Attributes, also: Words | None = None) -> None:
    """Adds one attribute, or those of one group."""
    if not at_group(reader):
        if attribute := read_attribute(reader, "function", also):
            found[attribute.name] = attribute
        return
    subject, node = reader.subject, reader.take()
    name = subject.slots[node.slot]
    for one in _members(subject, subject.inquiry.alias(name) or "{}").values():
        found[one.name] = Attribute(
            one.name, node.start, node.end, one.numbers, one.words, one.type, name
        )


@memo(1024)
def _read_before(_text: str, _release: Release) -> list[Attributes]:
    return []


def _members(user: Subject, text: str) -> Attributes:
    kept = _read_before(text, user.release)
    if not kept:
        statement = Unit(Language.LLVM, (f"attributes #0 = {text}",)).statements().top[0]
        if form_of(statement.shape, user.around.models).error is not None:
            return {}
        subject, found = Subject(statement, user.around), Attributes()
        reader = subject.reader(subject.form.nodes[3:])
        is_wrong = first_fault(lambda _: found.update(_read_members(reader)), subject, statement)
        kept[:] = [{} if is_wrong else found]
    return kept[0]


def _read_members(reader: Reader) -> Attributes:
    inside, found = reader.group("{"), Attributes()
    while inside.peek():
        if at_group(inside):
            raise FaultError("a group cannot hold another group", inside.take())
        if attribute := read_attribute(inside, "function", in_group=True):
            found[attribute.name] = attribute
    return found


def check_definition(reader: Reader) -> None:
    subject = reader.subject
    reader.expect("attributes")
    if not at_group(reader):
        raise reader.expected("the number of a group, such as `#0`")
    name = subject.text(reader.take())
    reader.expect("=")
    members = _read_members(reader)
    finish(reader)
    if not reader.last.children:
        raise FaultError(f"`{name}` needs at least one attribute", reader.last)
    for objection in objections(members, subject.release):
        subject.is_particular = True
        if _shows_in_use(objection, name, subject):
            raise FaultError(objection.message, objection.about[-1])


def _shows_in_use(objection: Objection, name: str, subject: Subject) -> bool:
    """LLVM judges a group only with a function or a call, which may add what is missing."""
    around = subject.around
    if (use := around.first_use(name)) is None:
        return False
    shape, slots = use
    form = form_of(shape, around.models)
    written = form.attributes.get("function_attributes")
    if written is None or (form.symbol is not None and slots[form.symbol].startswith("@llvm.")):
        return False
    merged = read_attributes(written.fill(slots), around.alias)
    return objection.cure is None or merged.get(objection.cure) is None
