"""Judges a skeleton's metadata."""

from __future__ import annotations

from collections.abc import Iterator

from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.written import FaultError
from irls.ir.verify.llvm.metadata import named
from irls.ir.verify.llvm.metadata.grammar import NodeReader, check_once_per_shape
from irls.ir.verify.llvm.module.ends import finish
from irls.ir.verify.llvm.releases import Release, keywords
from irls.syntax.masking import ALIAS, NUMBER
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement
from irls.text.cancellation import checkpoint

_DROPPED_WITH_DEBUG_INFO = ("!llvm.dbg.", "!llvm.gcov")
# What compilers write, and which holds no debug information.
_PLAIN_LISTS = ("!llvm.module.flags", "!llvm.ident", "!llvm.linker.options", "!llvm.errno.tbaa")


def metadata_problems(statements: list[Statement], around: Surroundings) -> Iterator[Problem]:
    """The statements are all that start with `!`."""
    listed: dict[str, list[str]] = {}
    is_readable = True
    for number, statement in enumerate(statements):
        if not number & 4095:
            checkpoint()
        is_numbered = statement.shape[0] == ALIAS
        if not is_numbered:
            name = statement.shape.partition("=")[0].strip()
            listed.setdefault(name, []).extend(one for one in statement.slots if one[0] == "!")
        if problem := check_once_per_shape(statement, _read_definition, around):
            is_readable = False
            yield problem
    if not is_readable:
        return
    complaints = [*named.complaints(listed, around.alias, Release(around.models.pins.llvm))]
    skipped = (*_DROPPED_WITH_DEBUG_INFO, *_PLAIN_LISTS)
    if roots := [one for name in listed if not name.startswith(skipped) for one in listed[name]]:
        from irls.ir.verify.llvm.metadata import debug_info

        complaints += debug_info.complaints(roots, listed.get("!llvm.dbg.cu", []), around.alias)
    numbered = (
        {one.slots[0]: one for one in statements if one.shape[0] == ALIAS} if complaints else {}
    )
    for name, message in dict(complaints).items():
        if name in numbered:
            yield Problem("invalid-operation", message, numbered[name].span)


def _read_definition(nodes: NodeReader) -> None:
    reader = nodes.subject.reader()
    is_named = reader.take().text != ALIAS and not reader.skip(NUMBER)
    reader.expect("=")
    if is_named:
        reader.need("!", "a list of nodes, such as `!{!0}`")
        for inside in reader.group("{").members():
            if inside.peek() not in (ALIAS, "!DIExpression") and inside.peek(1) != NUMBER:
                raise inside.expected("the name of a node, such as `!0`")
            nodes.node(inside)
    else:
        distinct = bool(
            reader.peek()[:1].isalpha()
            and not reader.at_type()
            and reader.word(keywords("distinct"))
        )
        if reader.peek() == ALIAS:
            raise FaultError("a node cannot be another's name: write `!{...}`", reader.take())
        nodes.node(reader, distinct)
    finish(reader)
