"""Reads metadata nodes strictly. Of the nodes with one shape, only the first is read in full."""

from __future__ import annotations

from collections.abc import Callable

from irls.ir.llvm.forms import form_of
from irls.ir.types import Integer
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.written import FaultError
from irls.ir.verify.llvm.metadata.fields import ENUMERATIONS, LIMITS, NODE_NAMES, fields_of
from irls.ir.verify.llvm.reading import (
    MOST_DIGITS,
    U64,
    Reader,
    Subject,
    either,
    first_fault,
    integer_of,
)
from irls.ir.verify.llvm.releases import keywords, since, word_set
from irls.syntax.masking import ALIAS, BLOCK, NUMBER, STRING
from irls.syntax.problem import Problem
from irls.syntax.statement import Statement
from irls.syntax.templates import Node
from irls.text.memos import memo

Watch = list[tuple[int, int]]
"""The slots that decide whether another node of a shape is right too. A number is if it has at
most so many digits and no sign. A string, which has 0 here, is unless it is empty."""


@memo(16384)
def _watches(_shape: str, _release: int | None) -> list[Watch]:
    """Holds one once a statement of this shape was found right."""
    return []


def check_once_per_shape(
    statement: Statement, read: Callable[[NodeReader], None], around: Surroundings
) -> Problem | None:
    watches, slots = _watches(statement.shape, around.models.pins.llvm), statement.slots
    for watch in watches:
        for slot, digits in watch:
            text = slots[slot]
            if (len(text) > digits or not text.isdecimal()) if digits else text == '""':
                break
        else:
            return None
    if form_of(statement.shape, around.models).error is not None:
        return None
    nodes = NodeReader(Subject(statement, around))
    problem = first_fault(lambda _: read(nodes), nodes.subject, statement)
    if problem is None and not nodes.subject.is_particular:
        watches[:] = [nodes.watch]
    return problem


def at_metadata(reader: Reader) -> bool:
    return reader.peek() == ALIAS or reader.peek()[:1] == "!"


class NodeReader:
    def __init__(self, subject: Subject, in_function: bool = False) -> None:
        self.subject = subject
        self.watch: Watch = []
        self.in_function = in_function
        """Then a list of values may name local ones."""

    def node(self, reader: Reader, distinct: bool = False) -> None:
        """A reference, a tuple or a specialised node."""
        if reader.peek() == "!" and reader.peek(1) == "{":
            reader.take()
            self._list(reader)
        elif reader.peek()[:1] == "!" and reader.peek() != "!":
            self.specialised(reader, distinct)
        elif reader.skip("!"):
            self._integer(reader, *LIMITS["u32"], "`{` or the number of a node")
        else:
            reader.need(ALIAS, "a metadata node, such as `!0` or `!{}`")

    def _list(self, reader: Reader) -> None:
        for inside in reader.group("{").members():
            self._operand(inside)

    def _operand(self, reader: Reader) -> None:
        if reader.peek() == "!" and reader.peek(1) == STRING:
            reader.index += 2
        elif at_metadata(reader):
            self.node(reader)
        elif not reader.skip("null"):
            self._constant(reader)

    def _constant(self, reader: Reader) -> None:
        if not reader.at_type():
            raise reader.expected('metadata, such as `!0`, `!"text"`, `i32 1` or `null`')
        first = reader.index
        written = reader.checked_type()
        if written.type.word == "metadata":
            message = "inside metadata, `metadata` is not written before an operand"
            raise FaultError(message, written)
        is_plain = isinstance(written.type, Integer) and reader.nodes[first].slot < 0
        if is_plain and reader.peek() == NUMBER and self._at_whole_number(reader):
            self._integer(reader, None, None)
        else:
            self.subject.is_particular |= reader.peek() not in ("true", "false")
            reader.index = first
            reader.constant()

    def _at_whole_number(self, reader: Reader) -> bool:
        return integer_of(self.subject.text(reader.nodes[reader.index])) is not None

    def _integer(self, reader: Reader, least: int | None, most: int | None, what: str = "") -> int:
        value = reader.integer(least, most, what)
        if reader.last.slot >= 0:
            digits = MOST_DIGITS if most is None else len(str(most)) - 1
            self.watch.append((reader.last.slot, digits))
            self.subject.is_particular |= not digits
        return value

    def specialised(self, reader: Reader, distinct: bool) -> None:
        subject, head = self.subject, reader.take()
        is_known = subject.is_among(head, NODE_NAMES, "a kind of node, such as `!DIFile`", "!")
        inside = reader.group()
        if not is_known:
            return
        if head.text == "!DIExpression":
            self._expression(inside)
        elif head.text != "!DIArgList":
            self._check_whole(head, self._fields(head, inside), distinct)
        elif not self.in_function and subject.release.must_be(since(18)):
            raise FaultError("`!DIArgList` can only stand inside a function", head)

    def _expression(self, reader: Reader) -> None:
        for _ in reader.members():
            if reader.at_integer():
                self._integer(reader, 0, U64)
            # ROCm's compilers have operations of their own.
            elif reader.peek().startswith("DIOp"):
                reader.skip_member()
            else:
                prefix = "DW_ATE_" if reader.peek().startswith("DW_ATE_") else "DW_OP_"
                reader.word(word_set(prefix), "an operation such as `DW_OP_deref`", prefix)

    def _fields(self, head: Node, reader: Reader) -> dict[str, list[Node]]:
        """The value of each. One that irls does not know is under the empty name."""
        subject, fields = self.subject, fields_of(head.text[1:])
        found: dict[str, list[Node]] = {}
        for _ in reader.members():
            if reader.peek(1) != ":":
                raise reader.expected("the name of a field and `:`")
            label = reader.take()
            reader.take()
            # At the start of a line, a field's name is masked like a label.
            subject.is_particular |= label.text == BLOCK
            name, first = subject.text(label), reader.index
            if not subject.is_among(label, fields.releases, f"a field of `{head.text}`"):
                name = ""
                reader.skip_member()
            elif name in found:
                raise FaultError(f"`{name}` is given twice", label)
            else:
                self._value(reader, name, fields.kinds[name])
            found[name] = reader.nodes[first : reader.index]
        missing = [name for name in fields.required if name not in found]
        if missing and "" not in found:
            raise FaultError(f"`{head.text}` needs the field `{missing[0]}`", head)
        return found

    def _value(self, reader: Reader, name: str, kinds: str) -> None:
        kind, _, otherwise = kinds.partition("|")
        is_number = reader.at_integer()
        kind = otherwise if otherwise and not is_number else kind
        if kind in LIMITS:
            self._integer(reader, *LIMITS[kind])
        elif kind in ENUMERATIONS:
            self._enumerator(reader, kind)
            while kind.lower().endswith("flags") and reader.skip("|"):
                self._enumerator(reader, kind)
        elif kind == "bool":
            if not (reader.skip("true") or reader.skip("false")):
                raise reader.expected("`true` or `false`")
        elif kind == "list":
            self._list(reader)
        elif kind == "string":
            reader.need(STRING, "a string")
        elif kind == "text":
            if not reader.string():
                raise FaultError(f"`{name}` cannot be empty", reader.last)
            self.watch.append((reader.last.slot, 0))
        elif kind == "node" and reader.peek() == "null":
            raise FaultError(f"`{name}` cannot be `null`", reader.take())
        else:
            self._operand(reader)

    def _enumerator(self, reader: Reader, kind: str) -> None:
        prefix, largest, members = ENUMERATIONS[kind]
        if reader.at_integer() and largest is not None:
            self._integer(reader, 0, largest)
        elif members:
            reader.word(keywords(members), either(prefix + one for one in members.split()), prefix)
        else:
            reader.word(word_set(prefix), f"a name that starts with `{prefix}`", prefix)

    def _check_whole(self, head: Node, found: dict[str, list[Node]], distinct: bool) -> None:
        subject, kind = self.subject, head.text
        if not distinct and (
            kind in ("!DICompileUnit", "!DIAssignID") or self._defines(kind, found)
        ):
            what = "the definition of a function" if kind == "!DISubprogram" else f"`{kind}`"
            raise FaultError(f"{what} must be `distinct`", head, replacement=f"distinct {kind}")
        if kind == "!DIFile" and ("checksum" in found) != ("checksumkind" in found):
            raise FaultError("`checksum` and `checksumkind` go together", head)
        if kind == "!DICompileUnit" and "" not in found:
            if ("language" in found) == ("sourceLanguageName" in found):
                message = f"`{kind}` needs either `language` or `sourceLanguageName`"
                raise FaultError(message, head)
            if "sourceLanguageVersion" in found and "language" in found:
                raise FaultError("`sourceLanguageVersion` needs `sourceLanguageName`", head)
        if kind == "!DIEnumerator" and "isUnsigned" in found and "value" in found:
            value = found["value"][0]
            if found["isUnsigned"][0].text == "true" and subject.text(value)[0] == "-":
                raise FaultError("an unsigned enumerator cannot be negative", value)

    def _defines(self, kind: str, found: dict[str, list[Node]]) -> bool:
        if kind != "!DISubprogram":
            return False
        if "spFlags" in found:
            return any(node.text == "DISPFlagDefinition" for node in found["spFlags"])
        return "isDefinition" not in found or found["isDefinition"][0].text == "true"
