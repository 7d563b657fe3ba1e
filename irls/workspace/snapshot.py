"""An immutable version of a document, and views of its units that know where they are."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar
from weakref import WeakKeyDictionary

from irls.analysis.body import Body
from irls.ir.graph import Graph, Operation
from irls.syntax.language import Language
from irls.syntax.outline import Outline, Section
from irls.syntax.unit import Unit
from irls.text.span import Edit, Position, Span
from irls.text.store import Text
from irls.workspace.cache import Cache
from irls.workspace.configuration import DEFAULT, Configuration
from irls.workspace.module import SKELETON, Module
from irls.workspace.program import Program
from irls.workspace.project.group import Group
from irls.workspace.symbols import Definition

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Any thread may read it. An edit makes a new one that shares all that it left alone."""

    outline: Outline
    configuration: Configuration
    cache: Cache
    modules: WeakKeyDictionary[Section, Module]
    program: Program | None = None
    """The files that it is linked with, itself among them."""
    path: str = ""
    """Its absolute path, if it has a `program`."""

    @classmethod
    def of(
        cls, content: str, language: Language, configuration: Configuration = DEFAULT
    ) -> Snapshot:
        outline = Outline.of(Text.of(content), language)
        return cls(outline, configuration, Cache(configuration.catalog), WeakKeyDictionary())

    @classmethod
    def in_program(cls, program: Program, path: str, configuration: Configuration) -> Snapshot:
        outline = program.outline(path)
        return cls(outline, configuration, program.cache, WeakKeyDictionary(), program, path)

    def edited(self, edit: Edit) -> Snapshot:
        self.cache.forget_bodies()
        outline = self.outline.edited(edit)
        program = self.program and self.program.edited(self.path, outline)
        return replace(self, outline=outline, program=program)

    def linked(self, group: Group, path: str) -> Snapshot:
        """This text, in place of the group's version of the file."""
        self.cache.forget_bodies()
        return replace(self, program=Program(group, self.cache, {path: self.outline}), path=path)

    def linked_snapshots(self) -> list[Snapshot]:
        """The other files of its group that are one module, which is their `module(0)`."""
        if (program := self.program) is None or program.module(self.path) is None:
            return []
        others = (path for path in program.group.members if path != self.path)
        return [
            Snapshot.in_program(program, path, self.configuration)
            for path in others
            if program.module(path) is not None
        ]

    def reconfigured(self, configuration: Configuration) -> Snapshot:
        return Snapshot(
            self.outline, configuration, Cache(configuration.catalog), WeakKeyDictionary()
        )

    def free(self) -> None:
        """For one that no other thread has, once none of its views is in use."""
        while self.modules:
            self.modules.popitem()[1].free()

    @property
    def text(self) -> Text:
        return self.outline.text

    @property
    def language(self) -> Language:
        return self.outline.language

    def module(self, section: int) -> Module:
        program = self.program
        is_linked = program is not None and program.outline(self.path) is self.outline
        if program and is_linked and (linked := program.module(self.path)):
            return linked
        key = self.outline.sections[section]
        found = self.modules.get(key)
        if found is None:
            module = Module(key.header, self.outline.layout(section), self.cache)
            found = self.modules.setdefault(key, module)
        return found

    def view(self, section: int, index: int) -> View:
        return View(self, section, self.module(section), index)

    def view_at(self, line: int) -> View:
        section = self.outline.section_at(line)
        index = self.module(section).layout.function_at(line - self.outline.starts[section])
        return self.view(section, SKELETON if index is None else index)

    def views(self, section: int | None = None, callees_first: bool = False) -> Iterator[View]:
        """Each section's functions, then its skeleton. To analyse them all, take callees first."""
        for number in range(len(self.outline.sections)) if section is None else (section,):
            module = self.module(number)
            order: Iterable[int] = range(len(module.layout.functions))
            if callees_first:
                order = chain.from_iterable(module.calls.groups.values())
            for index in (*order, SKELETON):
                yield View(self, number, module, index)


@dataclass(frozen=True, slots=True)
class View:
    """A unit in a snapshot. It turns the unit's own positions into the document's, and back."""

    snapshot: Snapshot
    section: int
    module: Module
    index: int

    @property
    def unit(self) -> Unit:
        return self.module.unit(self.index)

    @property
    def graph(self) -> Graph:
        return self.module.bodies.graph(self.index)

    @property
    def body(self) -> Body:
        """For this thread only. Read it once: a second read may give a different graph."""
        return self.module.bodies.of(self.index)

    def cached(self, compute: Callable[[Body], T], key: Hashable = None) -> T:
        """`compute(body)`, cached under `key` or else `compute`. It must return plain data."""
        return self.module.run(self.index, compute if key is None else key, compute)

    def line(self, unit_line: int) -> int:
        layout, start = self.module.layout, self.snapshot.outline.starts[self.section]
        if self.index == SKELETON:
            return start + layout.section_line(unit_line)
        return start + layout.starts[self.index] + unit_line

    def absolute(self, span: Span) -> Span:
        return Span(self.line(span.line), span.column, self.line(span.end_line), span.end_column)

    def relative(self, position: Position) -> Position:
        layout = self.module.layout
        line = position.line - self.snapshot.outline.starts[self.section]
        if self.index == SKELETON:
            return Position(layout.skeleton_line(line), position.column)
        return Position(line - layout.starts[self.index], position.column)

    def resolve(self, reference: str, at: Operation | None = None) -> Definition | None:
        """A symbol, alias, type or metadata name, as this unit sees it."""
        return self.module.resolve(reference, self.index, at.index if at else None)

    def place(self, definition: Definition) -> Span:
        """Where the document names a definition."""
        index, span = self.module.place(definition)
        return self.sibling(index).absolute(span)

    def sibling(self, index: int) -> View:
        return View(self.snapshot, self.section, self.module, index)
