"""The `Context` of one unit: answers from its module, recorded so that they can be asked again."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from irls.analysis.body import Body, Holes, Summarizer, Symbol, Users
from irls.ir.graph import Operation
from irls.ir.models.operation import Models
from irls.syntax.language import Language
from irls.text.span import Span
from irls.workspace.captures import holes_of
from irls.workspace.symbols import Definition

if TYPE_CHECKING:
    from irls.workspace.module import Module

T = TypeVar("T")

Reads = dict[tuple[Any, ...], object]
"""Each question, as a method of `Questions` and its arguments, with its answer."""


class Result(NamedTuple):
    value: Any
    reads: Reads


class Questions:
    """Answers are plain values. `at` is the index of an operation in the skeleton."""

    __slots__ = ("index", "module")

    def __init__(self, module: Module, index: int) -> None:
        self.module = module
        self.index = index

    def still_hold(self, reads: Reads) -> bool:
        return all(question[0](self, *question[1:]) == answer for question, answer in reads.items())

    def definition(self, reference: str, at: int | None) -> Definition | None:
        return self.module.resolve(reference, self.index, at)

    def header(self, reference: str, at: int | None) -> tuple[str, ...] | None:
        definition = self.definition(reference, at)
        return self.module.header_lines(definition) if definition else None

    def summary(self, summarizer: Summarizer[T], reference: str, at: int | None) -> T | None:
        definition = self.definition(reference, at)
        if definition is None or definition.function is None:
            return None
        return self.module.summaries.of(summarizer, definition.function)

    def users(self, reference: str) -> Users:
        definition = self.definition(reference, None)
        return self.module.users(definition) if definition else Users((), elsewhere=True)

    def is_named_otherwise(self, symbol: str) -> bool:
        return symbol in self.module.unexplained

    def alias(self, name: str) -> str | None:
        return self.module.alias(name)

    def data_layout(self) -> str:
        module = self.module
        if module.language is Language.LLVM:
            return (module.alias("target") or "").strip('"')
        table = module.table_of(self.index)
        while table.outer is not None and table.owner is not None:
            header = table.owner.statement.text
            if "dlti.dl_spec" in header or "llvm.data_layout" in header:
                return header
            table = table.outer
        return ""

    def is_undefined(self, reference: str, at: int | None) -> bool:
        module = self.module
        is_symbol = reference[0] == "@"
        if (is_symbol and "::" in reference) or not module.is_whole:
            return False
        if self.definition(reference, at) is not None:
            return False
        return not is_symbol or module.table_of(self.index, at).is_strict

    def undefined_names(self) -> frozenset[str]:
        module = self.module
        if not module.is_whole:
            return frozenset()
        resolved = module.table_of(self.index).resolved
        names = module.unit(self.index).global_names
        return frozenset(
            [name for name in names if name not in resolved and self.is_undefined(name, None)]
        )

    def is_defined_around(self, value: str) -> bool:
        values = self.module.symbols.skeleton.graph.values
        return any(one.name.partition("#")[0] == value for one in values)

    def holes(self) -> Holes:
        return holes_of(self.module)

    def in_dump(self) -> bool:
        return self.module.header.dump is not None

    def redefinitions(self) -> tuple[tuple[Span, str], ...]:
        return self.module.redefinitions(self.index)


class Recorder:
    def __init__(self, module: Module, index: int) -> None:
        self._questions = Questions(module, index)
        self._in_skeleton = index < 0
        self.reads: Reads = {}

    def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        key = (question, *arguments)
        if key not in self.reads:
            self.reads[key] = question(self._questions, *arguments)
        answer: T = self.reads[key]  # type: ignore[assignment]
        return answer

    def _place(self, at: Operation | None) -> int | None:
        return at.index if at is not None and self._in_skeleton else None

    @property
    def models(self) -> Models:
        return self._questions.module.cache.models

    def symbol(self, reference: str, at: Operation | None = None) -> Symbol | None:
        place = self._place(at)
        self._ask(Questions.header, reference, place)
        definition = self._questions.definition(reference, place)
        return self._questions.module.symbol(definition) if definition else None

    def summary(
        self, summarizer: Summarizer[T], reference: str, at: Operation | None = None
    ) -> T | None:
        return self._ask(Questions.summary, summarizer, reference, self._place(at))

    def users(self, reference: str) -> Users:
        return self._ask(Questions.users, reference)

    def is_named_otherwise(self, symbol: str) -> bool:
        return self._ask(Questions.is_named_otherwise, symbol)

    def alias(self, name: str) -> str | None:
        return self._ask(Questions.alias, name)

    def is_defined_around(self, value: str) -> bool:
        return self._ask(Questions.is_defined_around, value)

    def holes(self) -> Holes:
        return self._ask(Questions.holes)

    def in_dump(self) -> bool:
        return self._ask(Questions.in_dump)

    def data_layout(self) -> str:
        return self._ask(Questions.data_layout)

    def is_undefined(self, reference: str, at: Operation | None = None) -> bool:
        return self._ask(Questions.is_undefined, reference, self._place(at))

    def undefined_names(self) -> frozenset[str]:
        return self._ask(Questions.undefined_names)

    def redefinitions(self) -> tuple[tuple[Span, str], ...]:
        return self._ask(Questions.redefinitions)


def reads_of(body: Body) -> Reads:
    assert isinstance(body.context, Recorder)
    return body.context.reads
