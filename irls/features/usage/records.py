"""A memory report as JSON's objects. Lines count from 1."""

from __future__ import annotations

from irls.analysis.usage.amounts import Amount
from irls.analysis.usage.report import Buffer, Copy, Report
from irls.features.usage.reports import Placed

Record = dict[str, object]


def record(placed: Placed) -> Record:
    report = placed.report
    peaks = [str(one.size) for one in report.peaks] or ["0"]
    return {
        "function": report.function,
        "line": report.span.line + 1,
        "pass": placed.stage,
        "peak_bytes": report.peak_bytes,
        "peak": peaks[0] if len(peaks) == 1 else f"max({', '.join(peaks)})",
        **_total("allocated", report.allocated),
        **_total("copied", report.copied),
        "exact": report.is_exact,
        "peak_line": report.peaks[0].span.line + 1 if report.peaks else None,
        "live_at_peak": _live(report),
        "spaces": [
            {
                "storage": pool.storage,
                "space": pool.space,
                **_total("peak", peak),
                **_total("allocated", allocated),
            }
            for pool, peak, allocated in report.pools
        ],
        "buffers": list(map(_buffer, report.buffers)),
        "copies": list(map(_copy, report.copies)),
        "doubts": [{"line": one.span.line + 1, "message": one.message} for one in report.doubts],
    }


def _total(name: str, amount: Amount) -> Record:
    return {f"{name}_bytes": amount.static, name: str(amount)}


def _size(amount: Amount) -> Record:
    return {"bytes": amount.known, "size": str(amount)}


def _live(report: Report) -> list[Record]:
    return [
        {"buffer": one.buffer, "name": report.buffers[one.buffer].name, **_size(one.size)}
        for peak in report.peaks[:1]
        for one in peak.live
    ]


def _buffer(buffer: Buffer) -> Record:
    return {
        "name": buffer.name,
        "line": buffer.span.line + 1,
        "type": buffer.type,
        "storage": buffer.pool.storage,
        "space": buffer.pool.space,
        **_size(buffer.size),
        "times": buffer.times,
        **_total("allocated", buffer.allocated),
        "first_line": buffer.first_line + 1,
        "last_line": buffer.last_line + 1,
        "last_use": None if buffer.last_use is None else buffer.last_use + 1,
        "end": buffer.fate,
        "callee": buffer.callee,
        "predicted": buffer.is_predicted,
    }


def _copy(copy: Copy) -> Record:
    return {
        "line": copy.span.line + 1,
        "source": copy.source,
        "target": copy.target,
        **_size(copy.size),
        "times": copy.times,
        **_total("copied", copy.copied),
        "callee": copy.callee,
        "hidden": copy.reason is not None,
        "reason": copy.reason,
    }
