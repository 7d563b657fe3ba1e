"""A document's sections and symbols as a tree. In a large file no function's body is parsed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from irls.features.dumps import changed_nothing, section_title
from irls.features.navigation.inner_symbols import InnerSymbols, may_define_symbols
from irls.features.navigation.items import Item, Kind, describe, entry_item, function_item
from irls.syntax.language import Language
from irls.syntax.masking import BLOCK
from irls.text.cancellation import checkpoint
from irls.text.span import Span
from irls.workspace.dumps import dump_of
from irls.workspace.module import SKELETON
from irls.workspace.snapshot import Snapshot, View

MAX_ITEMS = 10_000
MAX_LINES_WITH_BLOCKS = 5_000
MAX_LINES_LAID_OUT = 200_000
"""Of a file with several sections. The later ones are only named."""

_MAX_SKELETON_LINES_PARSED = 50_000
UNCHANGED = "changed nothing"


def outline(snapshot: Snapshot, limit: int = MAX_ITEMS) -> list[Item]:
    count = len(snapshot.outline.sections)
    if section_title(snapshot, 0) is None:
        return _nest(_bounded(snapshot, 0, limit))
    sections = []
    room = limit - count
    for section in range(min(count, limit)):
        checkpoint()
        span = section_span(snapshot, section)
        notes = [UNCHANGED] if is_unchanged(snapshot, section) else []
        items = []
        if room > 0 and span.line < MAX_LINES_LAID_OUT:
            items = _bounded(snapshot, section, room)
            room -= len(items)
        elif span.line < MAX_LINES_LAID_OUT:
            notes.append("contents not listed")
        else:
            notes.append("contents not listed or compared")
        header = Span(span.line, 0, span.line, len(snapshot.text.line(span.line)))
        title = section_title(snapshot, section) or f"Section {section + 1}"
        if items or snapshot.outline.sections[section].header.written:
            sections.append(Item(title, Kind.SECTION, ", ".join(notes), span, header, _nest(items)))
    if count > limit:
        sections.append(_notice("sections", section_span(snapshot, limit)))
    return sections


def is_unchanged(snapshot: Snapshot, section: int) -> bool:
    """Comparing dumps lays them out, so far into a file only a dump's own word counts."""
    if snapshot.outline.starts[section] < MAX_LINES_LAID_OUT:
        return changed_nothing(snapshot, section)
    dump = dump_of(snapshot, section)
    return dump is not None and dump.unchanged


def section_span(snapshot: Snapshot, section: int) -> Span:
    last = snapshot.outline.stop(section) - 1
    return Span(snapshot.outline.starts[section], 0, last, len(snapshot.text.line(last)))


def symbols_of(snapshot: Snapshot, section: int) -> Iterator[Item]:
    """Functions first. Numbered metadata, attribute groups and locations are no help in a list."""
    skeleton = snapshot.view(section, SKELETON)
    module = skeleton.module
    for index in range(len(module.layout.functions)):
        if not index & 63:
            checkpoint()
        yield function_item(skeleton.sibling(index))
    if module.language is Language.MLIR:
        if len(skeleton.unit.lines) > _MAX_SKELETON_LINES_PARSED:
            return
        operations = module.graph(SKELETON).operations
        yield from (describe(skeleton, op) for op in operations if op.form.symbol is not None)
    sigils = "@%" if module.language is Language.LLVM else "!#"
    for name in module.symbols.skeleton.entries:
        if name[0] in sigils and not (item := entry_item(skeleton, name)).detail.startswith("loc("):
            yield item


def _bounded(snapshot: Snapshot, section: int, limit: int) -> list[Item]:
    items = list(islice(_contents(snapshot, section), limit + 1))
    if len(items) > limit:
        end = section_span(snapshot, section).end
        items[-1] = _notice("symbols", Span(*end, *end))
    return items


def _contents(snapshot: Snapshot, section: int) -> Iterator[Item]:
    yield from symbols_of(snapshot, section)
    if len(snapshot.text) <= MAX_LINES_WITH_BLOCKS:
        for view in snapshot.views(section):
            if may_define_symbols(view):
                for table in view.body.analysis(InnerSymbols).tables.values():
                    yield from (describe(view, op) for op in table.values())
            if view.index != SKELETON:
                yield from _blocks(view)


def _blocks(view: View) -> Iterator[Item]:
    """The labelled blocks of the function's own body."""
    top = view.unit.statements().top
    body = top[0].regions[0] if top and top[0].regions else []
    starts = [index for index, statement in enumerate(body) if statement.shape[0] == BLOCK]
    for first, stop in zip(starts, [*starts[1:], len(body)], strict=False):
        label = body[first]
        span = view.absolute(label.span.through(body[stop - 1].span))
        yield Item(label.slots[0], Kind.BLOCK, "", span, view.absolute(label.slot_span(0)))


def _notice(what: str, span: Span) -> Item:
    return Item(f"… more {what} are not listed", Kind.NOTICE, "the outline is cut", span, span)


def _nest(items: list[Item]) -> list[Item]:
    top: list[Item] = []
    around: list[Item] = []
    for item in sorted(items, key=lambda one: (one.span.start, -one.span.end_line)):
        while around and (around[-1].span.end < item.span.end or item.kind is Kind.NOTICE):
            around.pop()
        (around[-1].children if around else top).append(item)
        # Protocols and editors recurse on this tree.
        if len(around) < 30:
            around.append(item)
    return top
