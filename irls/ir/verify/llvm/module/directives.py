"""Judges the top-level statements that define no symbol and no metadata."""

from __future__ import annotations

from irls.ir.types import Named
from irls.ir.verify.llvm.instructions.kinds import parts_within
from irls.ir.verify.llvm.instructions.written import FaultError, mismatch, quoted
from irls.ir.verify.llvm.module.data_layout import layout_fault
from irls.ir.verify.llvm.module.ends import finish
from irls.ir.verify.llvm.reading import Placed, Reader, Subject, is_word
from irls.ir.verify.llvm.releases import NEWEST, keywords, since, until, word_set
from irls.syntax.masking import STRING, SYMBOL, VALUE
from irls.syntax.names import canonical
from irls.syntax.templates import Node, walk


def check_target(reader: Reader) -> None:
    """Also `source_filename`."""
    what = reader.take().text
    if what == "target":
        what = reader.word(keywords("datalayout triple")) or ""
    if not what:
        return
    reader.expect("=")
    text = reader.string()
    if what == "datalayout" and (message := layout_fault(text, reader.subject.release)):
        raise FaultError(message, reader.last)
    finish(reader)


def check_assembly(reader: Reader) -> None:
    reader.expect("module")
    reader.expect("asm")
    takes_more = reader.subject.release.may_be(since(NEWEST + 1))
    if takes_more:
        reader.skip("(")
    reader.need(STRING, "a string")
    while takes_more and reader.skip(STRING):
        pass
    finish(reader)


def check_comdat(reader: Reader) -> None:
    reader.index = 2
    reader.expect("comdat")
    if not (reader.subject.release.may_be(until(12)) and reader.skip("noduplicates")):
        reader.word(keywords("any exactmatch largest nodeduplicate samesize"))
    finish(reader)


def check_type_definition(reader: Reader) -> None:
    subject = reader.subject
    reader.expect("type")
    if not subject.form.named:
        raise FaultError("a type needs a name, as in `%name = type`", reader.last)
    if not reader.skip("opaque"):
        _check_recursion(subject, reader.checked_type(), reader.nodes[1 : reader.index])
    finish(reader)


def _check_recursion(subject: Subject, written: Placed, nodes: list[Node]) -> None:
    used = [node for node in walk(nodes) if node.text == VALUE]
    is_struct = nodes[0].text in "{<" and not nodes[1:]
    if not used or (is_struct and not subject.release.must_be(since(20))):
        return
    subject.is_particular = True
    own = Named(canonical(subject.slots[0]))
    if is_struct and own in parts_within(written.type, subject.around.alias):
        raise mismatch(f"{quoted(own.name)} contains itself, so it would have no end", written)
    for node in () if is_struct else used:
        if canonical(subject.text(node)) == own.name:
            raise FaultError("only a struct can be defined in terms of itself", node)


def check_use_order(reader: Reader) -> None:
    subject = reader.subject
    if reader.take().text == "uselistorder_bb":
        function = reader.need(SYMBOL, "a function")
        target = subject.around.symbol(subject.text(function))
        if target is not None and not target.has_body:
            raise FaultError(f"{subject.shown(function)} has no blocks here", function)
        reader.expect(",")
        if subject.text(reader.need(VALUE, "a block"))[1:].isdecimal():
            raise FaultError("the block must have a name", reader.last)
    else:
        reader.checked_type()
        reader.skip_member()
    reader.expect(",")
    order = [inside.integer() for inside in reader.group("{").members()]
    if len(order) < 2 or sorted(order) != list(range(len(order))):
        raise FaultError("expected two or more numbers from 0 up, each once", reader.last)
    if order == sorted(order):
        raise FaultError("this is the order that the uses have anyway", reader.last)


def check_summary(reader: Reader) -> None:
    """Only the words of an entry of a ThinLTO summary."""
    reader.index = 3
    kinds = keywords("gv module typeid typeidCompatibleVTable flags blockcount")
    if reader.word(kinds) is None:
        return
    known = {**word_set("keyword"), **word_set("summary")}
    for node in walk(reader.nodes[reader.index :]):
        if is_word(node.text):
            reader.subject.is_among(node, known, "a keyword of summaries")
