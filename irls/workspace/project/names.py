"""The symbols that a file may define, declare and use, found without parsing it.

Each set may hold too much, never too little. It says which files are worth reading.
"""

from __future__ import annotations

from typing import NamedTuple

from irls.syntax.language import Language
from irls.syntax.llvm.lexer import LLVM
from irls.syntax.masking import STRING
from irls.syntax.mlir.lexer import MLIR
from irls.syntax.names import canonical, global_names, split_reference
from irls.syntax.outline import Outline
from irls.syntax.unit import Unit
from irls.text.cancellation import checkpoint
from irls.text.store import PAGE_LINES
from irls.workspace.symbols import Indexes

MAX_DUMP_LINES = 200_000
"""No pass dump is searched that starts further away than this."""

_COLUMNS_OF_A_LINKAGE = 200


class Introduced(NamedTuple):
    defined: frozenset[str]
    declared: frozenset[str]


def searched_sections(outline: Outline) -> range:
    """The later dumps of a long log mostly repeat the earlier ones."""
    last = outline.section_at(MAX_DUMP_LINES) if outline.is_dump else len(outline.sections) - 1
    return range(last + 1)


def introduced_symbols(outline: Outline, indexes: Indexes) -> Introduced:
    defined: set[str] = set()
    declared: set[str] = set()
    for section in searched_sections(outline):
        checkpoint()
        layout = outline.layout(section)
        for unit in layout.functions:
            if unit.has_body:
                defined.add(unit.name or "@")
            # In generic form, a declaration has an empty region.
            if not unit.has_body or (unit.language is Language.MLIR and len(unit.lines) <= 2):
                declared.add(unit.name or "@")
        skeleton = layout.frame.skeleton
        if outline.language is Language.MLIR:
            named = _named_in(skeleton)
            defined |= named
            declared |= named
            continue
        for name, (line, _, end) in indexes.skeleton(skeleton).entries.items():
            if name[0] == "@":
                rest = skeleton.lines[line][end : end + _COLUMNS_OF_A_LINKAGE]
                is_variable = rest.lstrip().startswith("=")
                is_external = not is_variable or any(LLVM.find(rest, "external", "extern_weak"))
                (declared if is_external else defined).add(name)
    return Introduced(frozenset(defined), frozenset(declared))


def named_symbols(outline: Outline) -> set[str]:
    """Wherever they are written."""
    found: set[str] = set()
    for first in range(0, outline.stop(searched_sections(outline)[-1]), PAGE_LINES):
        checkpoint()
        found |= global_names(outline.text.lines(first, first + PAGE_LINES), outline.language)
    return {canonical(name) for name in found if name[0] == "@" and "::@" not in name}


def _named_in(skeleton: Unit) -> set[str]:
    """Any operation may define a symbol, and only its model tells."""
    references = (name for name in skeleton.global_names if name[0] == "@")
    found = {canonical(part) for name in references for part in split_reference(name)}
    for line in skeleton.lines:
        if "sym_name" in line:
            stated = MLIR.find(line, f"sym_name = {STRING}")
            found.update(canonical("@" + name.text) for *_, name in stated)
    return found
