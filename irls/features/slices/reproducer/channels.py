"""Drops the loop-carried values, results and block arguments that an MLIR reproducer does not need.

The edits are those of the fix for dead values. LLVM IR needs none: a phi is a statement.
"""

from __future__ import annotations

from collections.abc import Container

from irls.analysis.liveness.dependencies import FOR_REMOVAL
from irls.features.slices.subject import Subject
from irls.ir.graph import Use, Value
from irls.ir.removal import Removal
from irls.ir.rewriter import Rewriter
from irls.text.span import Edit


class Channels:
    def __init__(self, subject: Subject) -> None:
        self._rewriter = Rewriter(subject.body.graph)
        self._view = subject.view
        self._removals: dict[Value | Use, Removal] = {}
        self._removable: dict[Removal, bool] = {}
        for channel in subject.body.analysis(FOR_REMOVAL.dependencies).channels:
            self._removals.update(dict.fromkeys((*channel.values, *channel.uses), channel))

    def of(self, part: Value | Use) -> Removal | None:
        """All that stays or goes with it. None if it cannot go from a statement that stays."""
        removal = self._removals.get(part)
        if removal is not None and removal not in self._removable:
            self._removable[removal] = self._rewriter.can_remove(removal)
        return removal if removal is not None and self._removable[removal] else None

    def edits(self, needed: Container[object]) -> list[Edit]:
        removals = dict.fromkeys(self._removals.values())
        unneeded = (one for one in removals if one.values[0] not in needed)
        edits = self._rewriter.remove([one for one in unneeded if self.of(one.values[0])])
        return [Edit(self._view.absolute(span), text) for span, text in edits]

    def name(self, value: Value, needed: Container[object]) -> str:
        """A member of `%r:3` is counted among those that stay."""
        if value.op is None or "#" not in value.name:
            return value.name
        group = (one for one in value.op.results if one.slot == value.slot)
        kept = [one for one in group if one in needed or self.of(one) is None]
        stem = value.name.rpartition("#")[0]
        return f"{stem}#{kept.index(value)}" if len(kept) > 1 else stem
