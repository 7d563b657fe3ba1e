"""Shares results between twins: functions that differ only in the names of symbols and types.

An analysis learns what such a name means only by asking its context. So if a twin gets the same
answers under its own names, its analysis would give the same result, and it borrows that result
instead. Only results without positions are lent, and with no names but a summary's `symbols`.

That saves 11% of the time on cxx-O0.ll, which is mostly instances of C++ templates.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from irls.dialects.calls import function_model
from irls.ir.graph import Graph
from irls.ir.models.operation import Models
from irls.syntax.language import Language
from irls.syntax.stencil import Stencil, stencil_name, stencil_of
from irls.syntax.unit import Unit
from irls.text.memos import memo
from irls.workspace.context import Reads, Recorder, Result

# Twins may still need different results, because their callees or their types differ.
_LENDERS_KEPT = 8
_LONGEST_ANSWERS = 8000

_stencil_of_answer = memo(4096)(stencil_of)

Names = tuple[str, ...]


class _Family:
    """The results that functions with one stencil lend, by task. It lives as long as they do."""

    __slots__ = ("__weakref__", "lenders")

    def __init__(self) -> None:
        self.lenders: dict[Hashable, list[tuple[Names, Result]]] = {}


class Twins:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._families: WeakValueDictionary[bytes, _Family] = WeakValueDictionary()
        self._members: WeakKeyDictionary[Unit, _Family] = WeakKeyDictionary()

    def borrow(self, unit: Unit, task: Hashable, context: Recorder) -> Result | None:
        stencil = unit.stencil
        family = self._families.get(stencil.digest) if stencil else None
        if stencil is None or family is None:
            return None
        for names, result in family.lenders.get(task, ()):
            renaming = _Renaming(self._models, unit.language)
            if renaming.extend(names, stencil.names):
                reads = renaming.ask_again(result.reads, context)
                if reads is not None and (found := renaming.renamed(result.value)):
                    return Result(found[0], reads)
        return None

    def offer(self, graph: Graph, task: Hashable, result: Result) -> None:
        unit, stencil = graph.unit, graph.unit.stencil
        if stencil is None or graph.problems or graph.damaged:
            return
        family = self._members.get(unit)
        if family is None:
            if len(set(stencil.names)) < len(stencil.names) or _names_a_local(graph, stencil):
                return
            family = self._members[unit] = self._families.setdefault(stencil.digest, _Family())
        earlier = family.lenders.get(task, [])
        family.lenders[task] = [(stencil.names, result), *earlier[: _LENDERS_KEPT - 1]]


def _names_a_local(graph: Graph, stencil: Stencil) -> bool:
    """Whether what the stencil took for a type is a value or a block."""
    types = {name for name in stencil.names if name[0] == "%"}
    return bool(types) and not (
        types.isdisjoint([value.name for value in graph.values])
        and types.isdisjoint([mention.target.name for mention in graph.mentions])
    )


class _Renaming:
    """From a lender's names to a borrower's, one to one."""

    def __init__(self, models: Models, language: Language) -> None:
        self._models = models
        self._language = language
        self._forth: dict[str, str] = {}
        self._taken: set[str] = set()

    def extend(self, theirs: Sequence[str], ours: Sequence[str]) -> bool:
        forth, taken, models = self._forth, self._taken, self._models
        for old, new in zip(theirs, ours, strict=True):
            if old in forth:
                if forth[old] != new:
                    return False
            elif new in taken or (old != new and _meaning(old, models) != _meaning(new, models)):
                return False
            else:
                forth[old] = new
                taken.add(new)
        return True

    def ask_again(self, theirs: Reads, context: Recorder) -> Reads | None:
        """None if an answer differs. It keeps their order, so asks only what the analysis would."""
        ours: Reads = {}
        for (question, *arguments), answer in theirs.items():
            if arguments:
                name = arguments[0] = self._rename(arguments[0])
                if name is None or question is Recorder.users:
                    return None
                if question is Recorder.summary_at and not arguments[-1].nameless:
                    return None
            again = ours[question, *arguments] = question(context, *arguments)
            if not self._matches(question, answer, again):
                return None
        return ours

    def renamed(self, value: Any) -> tuple[Any] | None:
        """A result under the borrower's names. None if one of them is not known."""
        if not (theirs := getattr(value, "symbols", ())):
            return (value,)
        ours = tuple(map(self._rename, theirs))
        return None if None in ours else (value._replace(symbols=ours),)

    def _rename(self, name: str) -> str | None:
        if name not in self._forth:
            name = stencil_name(name)
            # A name that stencils leave in, such as `%T`, is the same on both sides.
            if name[0] != "@":
                self.extend([name], [name])
        return self._forth.get(name)

    def _matches(self, question: object, theirs: Any, ours: Any) -> bool:
        if question is Recorder.undefined_names:
            return bool(ours == {self._forth.get(name) for name in theirs})
        if theirs and ours and question is Recorder.header_at:
            return self._is_same_text(theirs, ours)
        if theirs and ours and question is Recorder.alias:
            return self._is_same_text((theirs,), (ours,))
        if question is Recorder.summary_at and ours and bool(getattr(theirs, "symbols", None)):
            is_same = theirs._replace(symbols=ours.symbols) == ours
            return bool(is_same) and self.extend(theirs.symbols, ours.symbols)
        return bool(theirs == ours)

    def _is_same_text(self, theirs: tuple[str, ...], ours: tuple[str, ...]) -> bool:
        if sum(map(len, theirs + ours)) > _LONGEST_ANSWERS:
            return False
        old = _stencil_of_answer(theirs, self._language)
        new = _stencil_of_answer(ours, self._language)
        return old.digest == new.digest and self.extend(old.names, new.names)


@memo(8192)
def _meaning(name: str, models: Models) -> str | int:
    """What renaming must preserve: the name of a known function, or else how deep it nests."""
    if name[0] != "@":
        return 0
    is_known = name.startswith("@llvm.") or function_model(name, models) is not None
    return name if is_known else name.count("::@")
