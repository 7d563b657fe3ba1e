"""A call of an intrinsic, as the rules of particular ones see it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property

from irls.ir.attributes import Dictionary
from irls.ir.graph import Operation, Use, Value, ValueKind
from irls.ir.llvm.terms import read
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.llvm.call_parts import CallParts, parts_of
from irls.ir.verify.llvm.instructions.written import Between, FaultError, mismatch, quoted
from irls.ir.verify.llvm.intrinsics.catalog import intrinsic_name, versions
from irls.ir.verify.llvm.intrinsics.patterns import FunctionType
from irls.ir.verify.llvm.reading import either, integer_of, slips
from irls.ir.verify.llvm.releases import Release
from irls.syntax.names import string_value
from irls.syntax.statement import Stretch

_TRUTH = {"true": 1, "false": 0, "zeroinitializer": 0}


class Call:
    """Its types fit a signature of the intrinsic, and none of them is unknown."""

    def __init__(
        self, op: Operation, parts: CallParts, name: str, type_: FunctionType, around: Surroundings
    ) -> None:
        self.op = op
        self.parts = parts
        self.name = name
        self.result = type_.result
        self.types = type_.parameters
        self.around = around
        self.release = Release(around.models.pins.llvm)

    @cached_property
    def arguments(self) -> list[Use]:
        return self.op.group("args")

    @cached_property
    def attributes(self) -> tuple[Dictionary, ...]:
        return self.op.parameter_attributes()

    @property
    def caller(self) -> Operation:
        assert self.op.parent is not None
        return self.op.parent

    def integer(self, index: int) -> int | None:
        """Of a literal, as it is written."""
        value = self.arguments[index].value
        if value.kind is not ValueKind.CONSTANT:
            return None
        return _TRUTH.get(value.name, integer_of(value.name))

    def _place(self, index: int) -> Stretch:
        assert self.op.form.signature is not None
        type_ = self.op.form.signature.parameters[index].type
        nodes = self.parts.values[index]
        assert type_ is not None
        return Between(type_.start, nodes[-1].end if nodes else type_.end)

    def fault(self, predicate: str) -> FaultError:
        return FaultError(f"`@llvm.{self.name}` {predicate}", self.parts.callee)

    def wrong(self, index: int, wanted: str) -> FaultError:
        place = self._place(index)
        return FaultError(self._needs(wanted, self.op.statement.text_of(place)), place)

    def wrong_type(self, index: int, wanted: str) -> FaultError:
        """-1 is the result."""
        assert self.op.form.signature is not None
        place = self.parts.returned if index < 0 else self.op.form.signature.parameters[index].type
        assert place is not None
        return mismatch(self._needs(wanted, self.op.statement.text_of(place)), place)

    def _needs(self, wanted: str, found: str) -> str:
        return f"`@llvm.{self.name}` needs {wanted}, not {quoted(found)}"

    def demand(self, index: int, wanted: str, holds: Callable[[int], object]) -> None:
        """Of an argument, if it is a literal integer."""
        if (value := self.integer(index)) is not None and not holds(value):
            raise self.wrong(index, wanted)

    def demand_word(self, index: int, words: Collection[str], may_grow: bool = False) -> None:
        """Of an argument such as `metadata !"oeq"`."""
        word = read(self.arguments[index].value.name.removeprefix("metadata").strip()).word
        is_certain = not may_grow or self.release.is_known or not word or slips(word, words)
        if word not in words and is_certain:
            raise self.wrong(index, either(f'!"{one}"' for one in words))

    def comes_from(self, value: Value, *names: str) -> bool:
        """Whether it is the result of one of these intrinsics, or may be."""
        if value.kind is ValueKind.UNDEFINED or (value.op and value.op.form.error):
            return True
        callee = value.op.operand("callee") if value.op else None
        name = intrinsic_name(callee.value.name) if callee else None
        return any(one.name in names for one in versions(name or "", self.release))


Rule = Callable[[Call], None]


def bundles_of(op: Operation) -> list[tuple[str, list[Use]]]:
    """The tag and the operands of each."""
    found, operands, parts = [], op.group("bundles"), parts_of(op.form)
    for tag, count in parts.bundles if parts else ():
        found.append((string_value(op.statement.slots[tag.slot]), operands[:count]))
        operands = operands[count:]
    return found
