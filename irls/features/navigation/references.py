"""Every place that names what the cursor is on. Names do not reach past their section."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from irls.features.navigation.occurrences import (
    Names,
    Target,
    block_addresses,
    blocks_by_name,
    defining_span,
    home_of,
    percent_names,
)
from irls.ir.graph import Block, Operation, Value
from irls.ir.llvm.renumbering import is_numbered
from irls.syntax.language import Language
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.names import canonical, split_reference
from irls.text.cancellation import checkpoint
from irls.text.span import Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.symbols import Definition


class Reference(NamedTuple):
    span: Span
    defines: bool = False


@dataclass(frozen=True, slots=True)
class Subject:
    """What a name stands for. A value, a block or an operation belongs to `names.body`."""

    names: Names
    target: Target
    span: Span
    """The name under the cursor."""
    defines: bool

    @property
    def view(self) -> View:
        return self.names.view


def subject_at(snapshot: Snapshot, position: Position) -> Subject | None:
    view = snapshot.view_at(position.line)
    names = Names(view)
    found = names.at(view.relative(position))
    if found is None:
        return None
    target, span = found.target, view.absolute(found.span)
    if isinstance(target, Block) and (home := home_of(view, target)) is not view:
        names = Names(home)
        target = names.body.analysis(blocks_by_name)[target.name]
    return Subject(names, target, span, found.defines)


def references(snapshot: Snapshot, position: Position) -> list[Reference]:
    """In the order of the text. `%x#1` has its own uses, and `%x:2` those of every member."""
    subject = subject_at(snapshot, position)
    return [] if subject is None else references_to(subject, whole_group=subject.defines)


def references_to(subject: Subject, whole_group: bool = True) -> list[Reference]:
    view, target = subject.view, subject.target
    if isinstance(target, Value):
        found = _to_locals(subject, group_of(target) if whole_group else [target])
    elif isinstance(target, Block):
        found = _to_locals(subject, [target])
        if view.module.language is Language.LLVM:
            found += [Reference(span) for _, span in addresses_of(view, {target.name})]
    elif isinstance(target, Operation):
        found = list(_in_unit(subject.names, target, canonical(target.symbol or "@")))
    else:
        units = map(Names, units_of(view))
        found = [one for names in units for one in _in_unit(names, target, target.name)]
        if target.name[0] == "$" and (owner := view.resolve("@" + target.name[1:])):
            found += map(Reference, bare_comdats(view, owner))
    return sorted(set(found))


def group_of(value: Value) -> list[Value]:
    """The results that share its name, as those of `%x:2` do."""
    if value.op is None or value.slot < 0:
        return [value]
    return [result for result in value.op.results if result.slot == value.slot]


def units_of(view: View) -> Iterator[View]:
    for unit in view.snapshot.views(view.section):
        checkpoint()
        yield unit


def lines_naming(view: View, name: str) -> list[int]:
    """The lines that may spell a name. With an escape, it could be spelled in any way."""
    bare = name[1:].strip('"') if name[0] in "@%$" else name
    return [n for n, line in enumerate(view.unit.lines) if bare in line or "\\" in line]


def addresses_of(view: View, blocks: Collection[str | None]) -> Iterator[tuple[str, Span]]:
    """Where any unit takes the address of one of these blocks of the view's function."""
    function = view.unit.name or "@"
    for unit in units_of(view):
        for number in lines_naming(unit, function):
            for owner, name, span in block_addresses(unit.unit.lines[number], number):
                if owner == function and name in blocks:
                    yield name, unit.absolute(span)


def bare_comdats(view: View, owner: Definition) -> Iterator[Span]:
    """A global's `comdat` with no name after it, which means the comdat with the global's name."""
    index, name = view.module.place(owner)
    home = view.sibling(index)
    last = name.line if index == SKELETON else home.unit.body_line or 0
    for number in range(name.line, last + 1):
        for word, *named in LLVM.find(home.unit.lines[number], "comdat (", "comdat"):
            if not named:
                yield home.absolute(word.span(number))


def unexplained_mention(view: View, name: str) -> Span | None:
    """A symbol of this name that resolves to nothing. A dialect's own rules may still find it."""
    return next((span for _, span in unresolved_mentions(view, name)), None)


def unresolved_mentions(view: View, name: str) -> Iterator[tuple[str, Span]]:
    """Each reference that ends in this name and leads nowhere."""
    for unit in units_of(view):
        names = Names(unit)
        for number in lines_naming(unit, name):
            for reference, span in names.references_on(number):
                if _last_part(reference) == name and not names.resolve(reference, span.start):
                    yield reference, unit.absolute(span)


def _last_part(reference: str) -> str:
    return canonical(split_reference(reference)[-1])


def _to_locals(subject: Subject, targets: Collection[Value | Block]) -> list[Reference]:
    view, wanted = subject.view, set(targets)
    spans = [use.span for one in targets if isinstance(one, Value) for use in one.uses]
    mentions = subject.names.body.graph.mentions
    spans += [statement.slot_span(slot) for statement, slot, one in mentions if one in wanted]
    found = [Reference(view.absolute(span)) for span in spans]
    definition = defining_span(view, subject.target)
    return [*found, Reference(definition, defines=True)] if definition else found


def _in_unit(names: Names, target: Definition | Operation, name: str) -> Iterator[Reference]:
    view = names.view
    numbers = lines_naming(view, name)
    if name[0] == "%" and view.index != SKELETON:
        yield from (Reference(view.absolute(span)) for span in _type_spans(names, name, numbers))
        return
    for count, number in enumerate(numbers):
        if not count & 63:
            checkpoint()
        for reference, span in names.references_on(number):
            if _last_part(reference) == name and names.resolve(reference, span.start) is target:
                yield Reference(view.absolute(span), names.defines(target, span))


def _type_spans(names: Names, name: str, numbers: list[int]) -> list[Span]:
    """Only a function that may have a local of the same name needs its graph."""
    unit = names.view.unit
    written = (one for number in numbers for one in percent_names(unit.lines[number], number))
    spans = [span for text, span in written if canonical(text) == name]
    bare = name[1:].strip('"')
    ambiguous = (
        is_numbered(name)
        or any(span.line <= (unit.body_line or 0) for span in spans)
        or any(unit.lines[span.line][span.end_column :].lstrip()[:1] in ("=", "") for span in spans)
        or any(f"{bare}:" in unit.lines[n] or f'{bare}":' in unit.lines[n] for n in numbers)
    )
    if not spans or not ambiguous:
        return spans
    slots = names.body.graph.type_names
    return [one.slot_span(slot) for one, slot in slots if canonical(one.slots[slot]) == name]
