"""Chooses the names under which a diff shows the earlier of two functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from irls.features.dumps.matching.heirs import Heirs
from irls.features.dumps.matching.nodes import Kind, Node
from irls.features.dumps.matching.pairing import Pairing
from irls.syntax.language import Language
from irls.syntax.llvm import lexer as llvm_lexer
from irls.syntax.mlir import lexer as mlir_lexer
from irls.syntax.names import without_member
from irls.text.cancellation import checkpoint

_NUMBERED = {
    Language.LLVM: re.compile(llvm_lexer.NUMBERED_LOCAL),
    Language.MLIR: re.compile(mlir_lexer.NUMBERED_LOCAL),
}
_PRINTER_SUFFIX = re.compile(r"_\d+\Z")

_Named = tuple[int, str]
"""A node, and one of the names that it defines."""


def names_of(node: Node) -> list[str]:
    return list(dict.fromkeys(map(without_member, node.values)))


def earlier_names(pairing: Pairing, language: Language) -> list[dict[str, str]]:
    """For each old node, what to call each of its names.

    What a printer numbered takes the number that it has later. Any other name that both have stays.
    """
    old, new = pairing.old.nodes, pairing.new.nodes
    before, after = ({name for node in nodes for name in names_of(node)} for nodes in (old, new))
    is_numbered = _NUMBERED[language].fullmatch
    given = {name for name in before if not is_numbered(name)}
    # Two functions that were written apart have few names in common, and those are in the way.
    keeps_given = language is Language.LLVM and 2 * len(given & after) >= len(given)
    wanted = dict(_later_names(pairing))

    def stays(named: _Named) -> bool:
        name = named[1]
        if is_numbered(name):
            return False
        if language is Language.MLIR and _stem(name) == _stem(wanted.get(named, name)):
            return False
        return keeps_given or name in after

    every = [(index, name) for index, node in enumerate(old) for name in names_of(node)]
    chosen = {named: named[1] for named in every if stays(named)}
    reserved = set(chosen.values())
    chosen |= {
        one: name for one, name in wanted.items() if one not in chosen and name not in reserved
    }
    taken = set(chosen.values())
    found: list[dict[str, str]] = [{} for _ in old]
    for index, name in every:
        found[index][name] = chosen.get((index, name)) or (_gone(name) if name in taken else name)
    return found


def _later_names(pairing: Pairing) -> Iterator[tuple[_Named, str]]:
    """Those of each node's partner, or else of a new node that its users now use."""
    old, new = pairing.old.nodes, pairing.new.nodes
    links, inherited = Heirs(pairing).links, set()
    for index, heir in enumerate(pairing.old.partners):
        if not index & 255:
            checkpoint()
        if heir < 0:
            link = links.get(index)
            if link is None or isinstance(link.target, str) or link.target in inherited:
                continue
            heir = link.target
            if pairing.new.partners[heir] >= 0 or link.is_guess:
                continue
            inherited.add(heir)
        for name, later in zip(names_of(old[index]), names_of(new[heir]), strict=False):
            yield (index, name), later


def _stem(name: str) -> str:
    """MLIR's printer tells `%alloc` from `%alloc_3`, and numbers them anew in each dump."""
    return _PRINTER_SUFFIX.sub("", name)


def _gone(name: str) -> str:
    return f'{name[:-1]}.old"' if name[-1] == '"' else f"{name}.old"


def names_by_line(
    nodes: Sequence[Node], names: Sequence[dict[str, str]]
) -> dict[int, dict[str, str]]:
    """MLIR's sibling regions use names again, so each line has its own."""
    found: dict[int, dict[str, str]] = {}
    for index, node in enumerate(nodes):
        used = [names[one] for one in node.operands if isinstance(one, int)]
        lines = node.lines
        if node.kind is Kind.ARGUMENT and (span := node.span):
            lines = [span.line]
        for line in lines:
            on_line = found.setdefault(line, {})
            for meanings in used:
                on_line.update(meanings)
        if lines:
            found[lines[0]].update(names[index])
    return found
