"""Links a lost store to the new operation that does its work elsewhere, such as a `memcpy`.

No user tells what replaced an operation without a result, but both are computed from some of the
same values.
"""

from __future__ import annotations

from collections import Counter

from irls.analysis.walk import walk
from irls.features.dumps.matching.leftovers import NEIGHBOURS_SEARCHED, Leftovers
from irls.features.dumps.matching.nodes import Kind
from irls.features.dumps.matching.pairing import Pairing, Side
from irls.text.cancellation import checkpoint

_INPUTS_SEARCHED = 12
_GAPS_APART = 40


def merged_effects(gone: Leftovers, made: Leftovers, pairing: Pairing) -> dict[int, int]:
    """From old nodes to new ones. Several may have become one."""
    old_side, new_side = pairing.old, pairing.new
    users: dict[int, list[int]] = {}
    for new in (index for index in made.all if new_side.nodes[index].writes):
        for source in _addresses(new_side, new):
            users.setdefault(new_side.partners[source], []).append(new)
    found = {}
    for old in (index for index in gone.all if users and old_side.nodes[index].writes):
        shared = Counter(
            new
            for source in _addresses(old_side, old)
            for new in users.get(source, ())[:NEIGHBOURS_SEARCHED]
            # One with the same text would have been its partner, if it were related.
            if new_side.nodes[new].content != old_side.nodes[old].content
        )
        apart = {new: abs(new_side.gaps[new] - old_side.gaps[old]) for new in shared}
        near = [new for new in shared if apart[new] <= _GAPS_APART]
        if near:
            found[old] = min(near, key=lambda new: (-shared[new], apart[new]))
    return found


def _addresses(side: Side, index: int) -> list[int]:
    """The nearest values with a partner that a node is computed from."""
    checkpoint()

    def visit(at: int) -> list[int]:
        node = side.nodes[at]
        is_followed = node.kind is Kind.OPERATION and len(seen) < _INPUTS_SEARCHED
        return [one for one in node.operands if isinstance(one, int)] if is_followed else []

    seen: dict[int, int | None] = {}
    walk([index], visit, nearest_first=True, seen=seen)
    return [one for one in seen if side.partners[one] >= 0]
