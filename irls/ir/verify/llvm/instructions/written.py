"""An instruction or a constant as its text has it, which is all that most checks look at."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from irls.ir.llvm.cursor import Cursor, MalformedError
from irls.ir.llvm.form import LlvmForm, OperandForm
from irls.ir.llvm.instructions import InstructionReader
from irls.ir.llvm.misspellings import did_you_mean, explained
from irls.ir.llvm.result_types import read_type
from irls.ir.llvm.terms import read, spell
from irls.ir.spelled_types import SpelledTypes
from irls.ir.types import UNKNOWN, VOID, Type
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.instructions.kinds import Kind, understood
from irls.ir.verify.llvm.releases import NEWEST, OLDEST
from irls.ir.verify.spelling import near_misses
from irls.syntax.problem import Problem, Repair
from irls.syntax.statement import Fragment, Statement, Stretch
from irls.syntax.templates import Node
from irls.text.span import Edit

_LONGEST_QUOTE = 80
_NATURAL = re.compile("[0-9]{1,78}|u0x[0-9A-Fa-f]{1,64}")


class Between(NamedTuple):
    start: int
    end: int


def stretch(nodes: Sequence[Stretch]) -> Between:
    return Between(nodes[0].start, nodes[-1].end)


class FaultError(Exception):
    """Ends the check of a statement, so that it gets one error."""

    def __init__(
        self,
        message: str,
        where: Stretch,
        rule: Literal[
            "invalid-operation", "type-mismatch", "unknown-operation"
        ] = "invalid-operation",
        replacement: str | None = None,
        defined: str | None = None,
    ) -> None:
        """`replacement` is the right text for `where`. `defined` is a name to relate it to."""
        super().__init__(message)
        self.message = message
        self._where = where
        self._rule = rule
        self._replacement = replacement
        self._defined = defined

    def problem(self, statement: Statement) -> Problem:
        span, text = statement.span_of(self._where), self._replacement
        related = ((self._defined, "defined here"),) if self._defined else ()
        repair = Repair(f"Change to {quoted(text)}", (Edit(span, text),)) if text else None
        return Problem(self._rule, self.message, span, related, repair)


def mismatch(
    message: str, where: Stretch, replacement: str | None = None, defined: str | None = None
) -> FaultError:
    return FaultError(message, where, "type-mismatch", replacement, defined)


def misspelt(message: str, node: Node, known: Collection[str]) -> FaultError:
    meant = near_misses(node.text, known)
    only = meant[0] if len(meant) == 1 else None
    return FaultError(message + did_you_mean(meant), node, replacement=only)


def quoted(text: str) -> str:
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}…`"


def named(type_: Type) -> str:
    """For a type that the statement does not write."""
    return quoted(spell(type_) or "target(…)")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


class Typed(NamedTuple):
    """A type as it is written, with the operand that it is the type of, if any."""

    type: Type
    spelling: str
    where: Stretch
    operand: OperandForm | None = None

    @property
    def quoted(self) -> str:
        return quoted(self.spelling)

    @property
    def nodes(self) -> Sequence[Node]:
        """Those of the operand's value."""
        return self.operand.nodes if self.operand else ()


class Inquiry:
    """Notes what a check asks about the rest of the file, to tell when its verdict holds again."""

    def __init__(self, around: Surroundings) -> None:
        self.around = around
        self.answers: dict[str, str | None] = {}
        self.symbols: list[tuple[int, Fragment]] = []
        """The slot and the written type of each global, which is left for the caller to look up."""

    def alias(self, name: str) -> str | None:
        answer = self.answers[name] = self.around.alias(name)
        return answer


class Written:
    def __init__(self, form: LlvmForm, slots: list[str], inquiry: Inquiry) -> None:
        self.form = form
        self.slots = slots
        self.inquiry = inquiry
        self.opcode = form.opcode
        self.pin = inquiry.around.models.pins.llvm
        self.flags = {node.text: node for node in form.flags}

    @cached_property
    def types(self) -> list[Typed]:
        return [self.typed(fragment) for fragment in self.form.types]

    @cached_property
    def operands(self) -> list[Typed]:
        return [
            self.typed(one.type, one) if one.type else Typed(UNKNOWN, "", stretch(one.nodes), one)
            for one in self.form.operands
        ]

    def typed(self, fragment: Fragment, operand: OperandForm | None = None) -> Typed:
        text = fragment.fill(self.slots)
        return Typed(understood(read(text), self.inquiry.alias), text, fragment, operand)

    def result(self) -> Type:
        if self.form.result_type is None:
            return VOID
        spelled = SpelledTypes(read_type, self.inquiry.alias)
        type_, _ = spelled[self.form.result_type(self.slots, [], spelled)]
        return understood(type_, self.inquiry.alias)

    @property
    def name(self) -> Node:
        """The opcode, or the `tail` before it."""
        return self.form.nodes[0]

    @property
    def knows_every_word(self) -> bool:
        return self.pin is not None and self.pin <= NEWEST

    @property
    def may_rely_on_pointees(self) -> bool:
        """Before release 14, a typed pointer made the type in `byval(T)` and the like needless."""
        return "*" in self.form.shape and (self.pin or 0) < OLDEST

    def text(self, *nodes: Node) -> str:
        if len(nodes) == 1 and nodes[0].slot >= 0:
            return self.slots[nodes[0].slot]
        return Fragment(self.form.shape, nodes[0].start, nodes[-1].end).fill(self.slots)

    def natural(self, node: Node) -> int | None:
        """The value of a token that is a whole number with no sign."""
        text = self.slots[node.slot] if node.slot >= 0 else node.text
        if not _NATURAL.fullmatch(text):
            return None
        return int(text[3:], 16) if text[0] == "u" else int(text)

    def group(self, role: str) -> list[Typed]:
        return [one for one in self.operands if one.operand and one.operand.role == role]

    def members(self, nodes: Sequence[Node], around: Node) -> Written:
        """A list of values with their types, which reading the statement has passed over."""
        form = LlvmForm(self.form.model, self.form.shape, [around])
        cursor = Cursor(list(nodes), form.shape, around)
        reader = InstructionReader(form, cursor, self.inquiry.around.models)
        try:
            while cursor.peek():
                reader.typed(None)
                if cursor.peek():
                    cursor.expect(",")
        except MalformedError as malformed:
            error, respelling = explained(malformed, cursor.nodes)
            raise FaultError(error.message, error, replacement=respelling) from None
        return Written(form, self.slots, self.inquiry)

    def demand(self, found: Typed, kind: Kind, what: str = "") -> None:
        if found.type is not UNKNOWN and not kind.admits(found.type):
            subject = what or f"`{self.opcode}`"
            message = f"{subject} needs {kind.description} here, not {found.quoted}"
            raise mismatch(message, found.where)

    def demand_same(self, found: Typed, expected: Type, why: str, spelling: str = "") -> None:
        if found.type is not expected and UNKNOWN not in (found.type, expected):
            wanted = quoted(spelling) if spelling else named(expected)
            raise mismatch(f"expected {wanted}, {why}, not {found.quoted}", found.where)

    def require(self, what: str, where: Stretch, since: int = 0, until: int | None = None) -> None:
        """A pinned release must be among those that have something."""
        if self.pin is not None and self.pin < since:
            when = f"in LLVM {since}" if since <= NEWEST else f"after LLVM {NEWEST}"
            raise FaultError(f"LLVM {self.pin} does not have {what}, which came {when}", where)
        if self.pin is not None and until is not None and self.pin > until:
            message = (
                f"LLVM {self.pin} does not have {what}, which LLVM {until} was the last to have"
            )
            raise FaultError(message, where)
