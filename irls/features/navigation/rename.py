"""Renames within a section, and refuses where the result could mean something else."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.navigation.inner_symbols import InnerSymbols
from irls.features.navigation.occurrences import Names, Target, defining_span
from irls.features.navigation.references import (
    Reference,
    Subject,
    addresses_of,
    bare_comdats,
    lines_naming,
    references_to,
    subject_at,
    unexplained_mention,
    units_of,
)
from irls.features.navigation.scopes import reserved_span
from irls.ir.graph import Block, Operation, Value
from irls.ir.llvm.renumbering import is_numbered, locals_of, new_numbers, respelling
from irls.syntax.extents import LOOP
from irls.syntax.language import Language
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import STRING
from irls.syntax.names import canonical, without_member
from irls.text.span import Edit, Position, Span
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View
from irls.workspace.symbols import Definition

# LLVM cuts the names of locals at 1,024 bytes, which could make two of them one.
_LONGEST_NAME = 1000


class RenameError(Exception):
    """The message tells the user why the name stays as it is."""


def prepare_rename(snapshot: Snapshot, position: Position) -> Span | None:
    """The text that the user is to replace: the name without its sigil or its `#N`."""
    subject = _renamable(snapshot, position)
    if subject is None:
        return None
    span = _without_member(subject, subject.span)
    first = snapshot.text.line(span.line)[span.column]
    is_label = snapshot.language is Language.LLVM and isinstance(subject.target, Block)
    has_sigil = first == "%" if is_label else first != '"'
    return span._replace(column=span.column + has_sigil)


def rename(snapshot: Snapshot, position: Position, typed: str) -> list[Edit]:
    """Edits that do not overlap, in the order of the text."""
    subject = _renamable(snapshot, position)
    if subject is None:
        raise RenameError("There is no defined name here to rename.")
    target, old = subject.target, _name_of(subject.target)
    if typed.strip().removeprefix(old[0]) == old[1:]:
        return []
    new = _spelled(snapshot.language, old, typed)
    if canonical(new) == old:
        return []
    if snapshot.language is Language.LLVM and isinstance(target, Value | Block):
        return sorted(set(_llvm_local(subject, target, new)))
    found = references_to(subject)
    _refuse_clash(subject, _rival(subject, canonical(new), found), new)
    edits = [_respelled(subject, reference.span, new) for reference in found]
    if isinstance(target, Definition | Operation) and old[0] == "@":
        edits += _for_symbol(subject, old, new)
    return sorted(edits)


def _spelled(language: Language, old: str, typed: str) -> str:
    """The new name for `old`, with its sigil, which the user may have left out."""
    sigil = old[0]
    name = typed.strip().removeprefix(sigil)
    if not name:
        raise RenameError("The new name is empty.")
    if len(name.encode(errors="replace")) > _LONGEST_NAME:
        raise RenameError(f"The new name is longer than {_LONGEST_NAME:,} bytes.")
    if advice := language.lexer.broken_rule(old, name):
        if language is Language.LLVM and sigil in "%@" and name.isdecimal():
            advice = "a name: LLVM gives out numbers itself, in the order of the text"
        raise RenameError(f"`{sigil}{name}` is not a legal name. Use {advice}.")
    return sigil + name


def _renamable(snapshot: Snapshot, position: Position) -> Subject | None:
    subject = subject_at(snapshot, position)
    if subject is None:
        return None
    if isinstance(subject.target, Value | Block) and subject.names.body.graph.damaged:
        if subject.view.unit.name == LOOP:
            raise RenameError("The dump of a loop leaves out the rest of its function.")
        raise RenameError("The braces here do not match, so some uses could be missed.")
    _refuse_reserved(snapshot.language, _name_of(subject.target))
    return subject


def _refuse_reserved(language: Language, name: str) -> None:
    if language is Language.LLVM and name[0] in "@!" and name[1:].lstrip('"').startswith("llvm."):
        raise RenameError(f"`{name}` starts with `llvm.`, which LLVM keeps for its own names.")


def _name_of(target: Target) -> str:
    name = (target.symbol if isinstance(target, Operation) else target.name) or "%"
    return canonical(without_member(name))


def _without_member(subject: Subject, span: Span) -> Span:
    name = without_member(subject.view.snapshot.text.slice(span))
    return span._replace(end_column=span.column + len(name))


def _respelled(subject: Subject, span: Span, new: str) -> Edit:
    written = subject.view.snapshot.text.slice(span)
    if written == "comdat":
        return Edit(span, f"comdat({new})")
    if written[0] == '"':
        return Edit(span, new[1:] if new[1] == '"' else f'"{new[1:]}"')
    return Edit(_without_member(subject, span), new)


def _refuse_clash(subject: Subject, rival: Target | None, new: str) -> None:
    if rival is not None:
        span = defining_span(subject.view, rival)
        where = f" on line {span.line + 1}" if span else ""
        raise RenameError(f"`{new}` is already defined{where}.")


def _rival(subject: Subject, new: str, found: list[Reference]) -> Target | None:
    """Whatever already has the new name and would clash with it."""
    target, view = subject.target, subject.view
    if isinstance(target, Block):
        return next((block for block in target.region.blocks if block.name == new), None)
    if isinstance(target, Value):
        graph = subject.names.body.graph
        own = reserved_span(graph, target)
        namesakes = (one for one in graph.values if one.name in (new, f"{new}#0"))
        spans = ((one, reserved_span(graph, one)) for one in namesakes)
        return next((one for one, s in spans if s.start <= own.end and own.start <= s.end), None)
    if isinstance(target, Operation):
        tables = subject.names.body.analysis(InnerSymbols).tables
        return tables[target.parent].get(new) or view.resolve(new)
    if new[0] != "@" or view.module.language is Language.LLVM:
        return view.resolve(new)
    return target.table.definitions.get(new) or _captor(view, target, new, found)


def _captor(view: View, target: Definition, new: str, found: list[Reference]) -> Target | None:
    """A symbol in a nested table that a renamed reference would find first."""
    outer = view.module.symbols.resolve(new, target.table)
    names = Names(view)
    for span, _ in found:
        unit = view.snapshot.view_at(span.line)
        names = names.moved_to(unit)
        is_nested = view.snapshot.text.line(span.line).endswith("::", 0, span.column)
        nearer = None if is_nested else names.resolve(new, unit.relative(span.start))
        if nearer is not None and nearer is not outer:
            return nearer
    return None


def _for_symbol(subject: Subject, old: str, new: str) -> Iterator[Edit]:
    view, target = subject.view, subject.target
    _refuse_reserved(view.module.language, new)
    if view.module.language is Language.MLIR:
        if span := unexplained_mention(view, old):
            raise RenameError(
                f"Line {span.line + 1} also names `{old}`, and may or may not mean this symbol."
            )
    elif isinstance(target, Definition):
        for span in bare_comdats(view, target):
            yield Edit(span, f"comdat(${old[1:]})")
        yield from (_respelled(subject, span, new) for span in _summaries(view, old))
        if is_numbered(old):
            yield from _later_globals(view, int(old[1:]))


def _summaries(view: View, name: str) -> Iterator[Span]:
    """ThinLTO's summary names a global in a string, and LLVM looks it up."""
    skeleton = view.sibling(SKELETON)
    for number in lines_naming(skeleton, name):
        for *_, string in LLVM.find(skeleton.unit.lines[number], f"gv : ( name : {STRING}"):
            if canonical("@" + string.text) == name:
                yield skeleton.absolute(string.span(number))


def _later_globals(view: View, gone: int) -> Iterator[Edit]:
    for unit in units_of(view):
        names = Names(unit)
        for number in (n for n, line in enumerate(unit.unit.lines) if "@" in line):
            for name, span in names.references_on(number):
                if name[0] == "@" and is_numbered(name) and int(name[1:]) > gone:
                    yield Edit(unit.absolute(span), f"@{int(name[1:]) - 1}")


def _llvm_local(subject: Subject, target: Value | Block, new: str) -> Iterator[Edit]:
    view, graph = subject.view, subject.names.body.graph
    rivals = (one for one in locals_of(graph) if one.name == canonical(new))
    _refuse_clash(subject, next(rivals, None), new)
    names: dict[Value | Block, str] = {target: new}
    if is_numbered(target.name):
        if broken := next((one for one in graph.problems if one.rule == "syntax"), None):
            line = view.line(broken.span.line) + 1
            raise RenameError(f"Fix the error on line {line} first: it leaves the numbers unsure.")
        names |= new_numbers(graph, {target})
    for span, text in respelling(graph, names):
        yield Edit(view.absolute(span), text)
    blocks = {one.name: name for one, name in names.items() if isinstance(one, Block)}
    for old, span in addresses_of(view, blocks) if blocks else ():
        yield Edit(span, blocks[old])
