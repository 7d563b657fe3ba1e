"""A diagram as numbered lines of its document."""

from __future__ import annotations

from collections.abc import Iterator

from irls.features.slices.model import Diagram
from irls.text.store import Text

MAX_LINE_LENGTH = 400


def listing(diagram: Diagram, text: Text) -> Iterator[str]:
    """`>` marks the root. The slice's lines have a `|`, and those that frame them a `:`."""
    inside = {
        n for node in diagram.nodes for s in node.spans for n in range(s.line, s.end_line + 1)
    }
    around = {n for span in diagram.context for n in range(span.line, span.end_line + 1)}
    numbers = sorted(inside | around)
    width, root = len(str(numbers[-1] + 1)), diagram.nodes[diagram.root].span.line
    for number in numbers:
        line = text.line(number).rstrip()
        line = line if len(line) <= MAX_LINE_LENGTH else line[: MAX_LINE_LENGTH - 1] + "…"
        mark, bar = ">" if number == root else " ", "|" if number in inside else ":"
        yield f"{mark} {number + 1:>{width}} {bar} {line}".rstrip()
