"""The `Context` of one unit. It records its answers, to tell later whether they have changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from irls.analysis.body import Body, Captures, Summarizer, Users
from irls.dialects.declarations import Symbol
from irls.dialects.launches import Kernel, sorts_of
from irls.ir.data_layout import DataLayout, llvm_layout, mlir_layout
from irls.ir.graph import Operation
from irls.ir.terms import Aliases
from irls.syntax.language import Language
from irls.syntax.names import without_member
from irls.text.span import Span
from irls.workspace.declarations import SKELETON, Declarations
from irls.workspace.symbols import Definition

T = TypeVar("T")
Question = TypeVar("Question", bound=Callable[..., object])

_LINES_OF_A_SHORT_KERNEL = 300

Reads = dict[tuple[Any, ...], object]
"""Maps a method of `Recorder` and its arguments to the answer, which is plain data."""


class Result(NamedTuple):
    value: Any
    reads: Reads


def _recorded(question: Question) -> Question:
    def ask(self: Recorder, *arguments: object) -> object:
        key = (ask, *arguments)
        if key not in self.reads:
            self.reads[key] = question(self, *arguments)
        return self.reads[key]

    return cast(Question, ask)


class Recorder:
    """A record holds no part of a graph, so a `place` is the index of a skeleton's operation."""

    def __init__(
        self,
        module: Declarations,
        index: int,
        summary_of: Callable[[Summarizer[Any], int], Any],
        linked_summary: Callable[[Summarizer[Any], Definition], Any] | None = None,
    ) -> None:
        self.models = module.models
        self.language = module.language
        self.reads: Reads = {}
        self._module = module
        self._index = index
        self._summary_of = summary_of
        self._linked_summary = linked_summary

    def confirms(self, reads: Reads) -> bool:
        """Whether it gives the same answers."""
        return all(question[0](self, *question[1:]) == answer for question, answer in reads.items())

    def _place(self, at: Operation | None) -> int | None:
        return at.index if at is not None and self._index == SKELETON else None

    def symbol(self, reference: str, at: Operation | None = None) -> Symbol | None:
        place = self._place(at)
        self.header_at(reference, place)
        definition = self._module.resolve(reference, self._index, place)
        return self._module.symbol(definition) if definition else None

    @_recorded
    def header_at(self, reference: str, place: int | None) -> tuple[str, ...] | None:
        definition = self._module.resolve(reference, self._index, place)
        return self._module.header_lines(definition) if definition else None

    def summary(
        self, summarizer: Summarizer[T], reference: str, at: Operation | None = None
    ) -> T | None:
        return self.summary_at(reference, self._place(at), summarizer)

    @_recorded
    def summary_at(self, reference: str, place: int | None, summarizer: Summarizer[T]) -> T | None:
        definition = self._module.function_behind(reference, self._index, place)
        if definition is not None and self._linked_summary and summarizer.linkable:
            linked: T | None = self._linked_summary(summarizer, definition)
            if linked is not None:
                return linked
        if definition is None or definition.function is None:
            return None
        summary: T | None = self._summary_of(summarizer, definition.function)
        return summary

    def kernel(self, reference: str, at: Operation | None = None) -> Kernel | None:
        return self._kernel_at(reference, self._place(at))

    @_recorded
    def _kernel_at(self, reference: str, place: int | None) -> Kernel | None:
        module = self._module
        definition = module.function_behind(reference, self._index, place)
        if definition is None or definition.function is None:
            return None
        symbol = module.symbol(definition)
        sorts = sorts_of(symbol.op, module.alias) if symbol and symbol.has_body else None
        is_short = len(module.unit(definition.function).lines) <= _LINES_OF_A_SHORT_KERNEL
        return None if sorts is None else Kernel(sorts, is_short)

    @_recorded
    def users(self, reference: str) -> Users:
        definition = self._module.resolve(reference, self._index)
        return self._module.users(definition) if definition else Users((), elsewhere=True)

    @_recorded
    def is_only_read(self, reference: str) -> bool:
        definition = self._module.resolve(reference, self._index)
        return definition is not None and self._module.is_only_read(definition)

    @_recorded
    def families_freed(self) -> frozenset[str]:
        return self._module.allocators.families_freed

    @_recorded
    def awaits_deallocation(self) -> bool:
        return self._module.allocators.awaits_deallocation

    @_recorded
    def replaces_allocator(self) -> bool:
        return self._module.allocators.replaces_allocator

    @_recorded
    def is_named_otherwise(self, symbol: str) -> bool:
        return symbol in self._module.unexplained

    @_recorded
    def alias(self, name: str) -> str | None:
        return self._module.alias(name)

    @_recorded
    def derived(self, name: str, derive: Callable[[str, Aliases], T]) -> T:
        return self._module.symbols.skeleton.derived(name, derive)

    @_recorded
    def first_use(self, name: str) -> tuple[str, list[str]] | None:
        return self._module.first_use(name)

    @_recorded
    def data_layout(self) -> DataLayout:
        module = self._module
        if module.language is Language.LLVM:
            stated, triple = ((module.alias(one) or "").strip('"') for one in ("target", "triple"))
            return llvm_layout(stated, triple)
        table, owners = module.table_of(self._index), []
        while table.outer is not None and table.owner is not None:
            owners.append(table.owner)
            table = table.outer
        return mlir_layout(owners[::-1], module.alias)

    @_recorded
    def wide_character_size(self) -> int | None:
        return self._module.symbols.skeleton.wide_character_size

    @_recorded
    def allows_interposition(self) -> bool:
        return self._module.symbols.skeleton.allows_interposition

    def is_undefined(self, reference: str, at: Operation | None = None) -> bool:
        return self._is_undefined_at(reference, self._place(at))

    @_recorded
    def _is_undefined_at(self, reference: str, place: int | None) -> bool:
        return self._module.is_undefined(reference, self._index, place)

    @_recorded
    def undefined_names(self) -> frozenset[str]:
        module, index = self._module, self._index
        if not module.is_whole:
            return frozenset()
        resolved, names = module.table_of(index).resolved, module.unit(index).global_names
        return frozenset(
            [name for name in names if name not in resolved and module.is_undefined(name, index)]
        )

    @_recorded
    def is_defined_around(self, value: str) -> bool:
        values = self._module.symbols.skeleton.graph.values
        return any(without_member(one.name) == value for one in values)

    @_recorded
    def captures(self) -> Captures:
        return self._module.captures()

    @_recorded
    def in_dump(self) -> bool:
        return self._module.header.dump is not None

    @_recorded
    def in_mid_pass(self) -> bool:
        dump = self._module.header.dump
        return dump is not None and dump.is_mid_pass

    @_recorded
    def redefinitions(self) -> tuple[tuple[Span, str], ...]:
        return self._module.redefinitions(self._index)


def reads_of(body: Body) -> Reads:
    assert isinstance(body.context, Recorder)
    return body.context.reads
