"""A memory report as a list of lines to go to, for an editor that cannot draw its chart."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from irls.analysis.usage.report import Report
from irls.features.usage.wording import remarks, repeated, spell_copy, spell_range, spell_size
from irls.text.span import Span

_MOST_OF_A_KIND = 200


class Row(NamedTuple):
    kind: Literal["peak", "buffer", "copy", "doubt", "omitted"]
    text: str
    span: Span


def rows(report: Report) -> Iterator[Row]:
    """The peak, the buffers and the copies, each the largest first, and then the doubts."""
    for peak in report.peaks:
        count = f"{len(peak.live)} buffer{'s' * (len(peak.live) != 1)}"
        yield Row("peak", f"peak: {spell_size(peak.size)} in {count}", peak.span)
    at_peak = {report.buffers[one.buffer] for peak in report.peaks[:1] for one in peak.live}
    buffers = []
    for one in sorted(report.buffers, key=lambda one: -one.size.weight):
        facts = [repeated(spell_size(one.size), one.times), str(one.pool)]
        facts += [f"lines {spell_range(one)}", *["live at the peak"] * (one in at_peak)]
        text = f"buffer {one.name}: {', '.join([*facts, *remarks(one)])}"
        buffers.append(Row("buffer", text, one.span))
    copies = [
        Row("copy", f"copy of {repeated(spell_size(c.size), c.times)}: {spell_copy(c)}", c.span)
        for c in sorted(report.copies, key=lambda one: -one.copied.weight)
    ]
    doubts = [Row("doubt", f"not exact: {one.message}", one.span) for one in report.doubts]
    for found in (buffers, copies, doubts):
        yield from found[:_MOST_OF_A_KIND]
        if (left := len(found) - _MOST_OF_A_KIND) > 0:
            yield Row("omitted", f"and {left:,} more; `irls memory` lists them all", report.span)
