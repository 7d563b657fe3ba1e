"""A diagram as numbered lines of its document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from irls.features.slices.model import Diagram
from irls.text.span import Span
from irls.text.store import Text

MAX_LINE_LENGTH = 400
MAX_RUNS = 12


def line_runs(diagram: Diagram) -> str:
    """Such as `1-3, 5`. Only the first few runs are given."""
    runs = [
        [number + 1 for _, number in run]
        for _, run in groupby(
            enumerate(sorted(_own_lines(diagram))), lambda pair: pair[1] - pair[0]
        )
    ]
    spelled = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:MAX_RUNS]]
    return ", ".join(spelled) + (", …" if len(runs) > MAX_RUNS else "")


def _own_lines(diagram: Diagram) -> set[int]:
    return _lines_of(span for node in diagram.nodes for span in node.spans)


def _lines_of(spans: Iterable[Span]) -> set[int]:
    return {number for span in spans for number in range(span.line, span.end_line + 1)}


def listing(diagram: Diagram, text: Text) -> Iterator[str]:
    """`>` marks the root. The slice's lines have a `|`, and those that frame them a `:`."""
    inside, around = _own_lines(diagram), _lines_of(diagram.context)
    numbers = sorted(inside | around)
    width, root = len(str(numbers[-1] + 1)), diagram.nodes[diagram.root].span.line
    for number in numbers:
        line = text.line(number).rstrip()
        line = line if len(line) <= MAX_LINE_LENGTH else line[: MAX_LINE_LENGTH - 1] + "…"
        mark, bar = ">" if number == root else " ", "|" if number in inside else ":"
        yield f"{mark} {number + 1:>{width}} {bar} {line}".rstrip()
