"""The lens that sums up the copies which bufferization makes in a function."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.features.content import Lens


def lenses(body: Body) -> tuple[Lens, ...]:
    function = body.graph.function
    if function is None or body.graph.damaged or not body.analysis(has_tensors):
        return ()
    from irls.analysis.bufferization.copies import certain_copies
    from irls.analysis.pointers.naming import spell_bytes

    found = certain_copies(body)
    if not found:
        return ()
    sizes = [copy.size for copy in found if copy.size is not None]
    parts = [f"{len(found)} hidden {'copy' if len(found) == 1 else 'copies'}"]
    if sizes:
        parts.append(spell_bytes(sum(sizes)))
    if unsized := len(found) - len(sizes):
        parts.append(f"{unsized} of unknown size")
    if looping := sum(copy.in_loop for copy in found):
        parts.append(f"{looping} in a loop")
    places = dict.fromkeys(copy.obstacle.write.span for copy in found)
    return (Lens(function.symbol_span, " · ".join(parts), tuple(places)),)
