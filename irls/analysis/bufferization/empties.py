"""Empty tensors that are filled and then inserted, and could be a slice of the destination."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.bufferization.chain import walk_back
from irls.analysis.bufferization.conflicts import SAME_INDEXING
from irls.analysis.bufferization.one_shot import OneShot
from irls.analysis.bufferization.subsets import Insertion, insertion
from irls.analysis.cfg.graph import Cfg
from irls.dialects.tensors.tables import is_placeholder, restricted_buffer
from irls.ir.graph import Use


class Avoidable(NamedTuple):
    use: Use
    """Of the empty tensor. A part of the destination could take its place here."""
    inserted: Insertion


def avoidable_allocations(body: Body) -> Iterator[Avoidable]:
    """After upstream's empty-tensor elimination."""
    tensors = body.analysis(OneShot)
    aliasing = tensors.aliasing
    for inserted in filter(None, map(insertion, aliasing.operands)):
        source, destination = inserted.source, inserted.destination
        if not destination.value.type.is_tensor and not restricted_buffer(source.op):
            continue
        # A copy of a whole tensor is there on purpose, unless it only names a destination.
        if source not in aliasing.accesses or not (
            inserted.box or aliasing.accesses[source].pinned
        ):
            continue
        if not tensors.decisions.is_in_place(source):
            continue
        chain = walk_back(aliasing, source, is_placeholder, SAME_INDEXING, tensors.decisions)
        needed = [use.value for use in source.op.operands if use is not source]
        for use in (use for use in chain.visited if use.value in chain.found):
            empty = use.value
            fits = empty.type.scalar is source.value.type.scalar
            ready = all(body.analysis(Cfg).available(value, use.op) for value in needed)
            if fits and ready and empty not in needed:
                yield Avoidable(use, inserted)
