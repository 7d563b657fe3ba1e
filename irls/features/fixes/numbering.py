"""Decides when removing LLVM's numbered values means that the others need new numbers.

Since LLVM 18 the numbers may have gaps, so mostly they stay as they are.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from irls.ir.graph import Block, Graph
from irls.ir.llvm.renumbering import Local, blocks_of, is_numbered, locals_of
from irls.syntax.llvm.keywords import NAME
from irls.syntax.names import canonical

_SIGNS_OF_AGE = (
    re.compile(r"\*(?<=\w\*)[ ,)*]"),
    re.compile(r"; <label>:"),
    re.compile(r"clang version (?:\d|1[0-7])\."),
)
_ADDRESSED = re.compile(rf"blockaddress\(\s*(@{NAME})")
_USE_ORDER = re.compile(r"\n\s*uselistorder")


class Numbering:
    """What the whole of a file means for the numbers in each of its functions."""

    def __init__(self, content: str) -> None:
        self._is_old = any(sign.search(content) for sign in _SIGNS_OF_AGE)
        self._addressed = {canonical(name) for name in _ADDRESSED.findall(content)}
        self._orders_uses = "uselistorder" in content and bool(_USE_ORDER.search(content))

    def forbids_edits(self, graph: Graph) -> bool:
        """Text elsewhere may list a value's uses, or name a block by its number."""
        if self._orders_uses:
            return True
        blocks = blocks_of(graph)[1:] if graph.unit.name in self._addressed else []
        return any(is_numbered(block.name) for block in blocks)

    def must_close_gaps(self, graph: Graph, removed: Collection[Local]) -> bool:
        if not any(is_numbered(local.name) for local in removed):
            return False
        mentioned = {mention.target for mention in graph.mentions}
        shifted = False
        for local in filter(lambda one: is_numbered(one.name), locals_of(graph)):
            if isinstance(local, Block):
                is_written, is_used = local.label is not None, local in mentioned
            else:
                is_written, is_used = local.slot >= 0, local in mentioned or bool(local.uses)
            if local in removed:
                shifted = True
            elif shifted and (self._is_old or (is_used and not is_written)):
                # A number that is not written is the one after the last that stays.
                return True
            elif is_written:
                shifted = False
        return False
