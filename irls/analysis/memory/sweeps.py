"""What an access covers over the loops around it, for comparing it with one outside them."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

from irls.analysis.cfg.graph import Node
from irls.analysis.memory.access import Access
from irls.analysis.pointers.values import Values
from irls.analysis.scalar.linear import Linear, unknown


def swept(
    values: Values, access: Access, is_held: Callable[[Node], bool] = lambda header: False
) -> tuple[Access, Node]:
    """The access over all iterations of its loops, and the node where the outermost starts.

    The counter of a loop that `is_held` keeps its one value.
    """
    node, inductions = values.cfg.node_of[access.op.index], values.inductions
    assert node is not None
    if not access.address.offset.terms or access.extent is None:
        return access, node

    def hidden(term: object) -> Linear:
        counter = inductions.of(term)
        return unknown(_Held(term) if counter and is_held(counter.header) else term)

    before = access.address.offset.substituted(hidden)
    assert before is not None
    offset, extent, start = inductions.swept(before, access.extent, node)
    shown = offset.substituted(lambda term: unknown(term.term if type(term) is _Held else term))
    assert shown is not None
    whole = copy(access)
    whole.address, whole.extent = access.address._replace(offset=shown), extent
    return whole, start


class _Held:
    """Stands for a counter, which is then not known to be one."""

    def __init__(self, term: object) -> None:
        self.term = term
