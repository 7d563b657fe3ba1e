"""How a memory report's figures are worded, in its text, its chart and its lens alike."""

from __future__ import annotations

from irls.analysis.usage.amounts import Amount
from irls.analysis.usage.report import Buffer, Copy, Report

UNITS = ("B", "KiB", "MiB", "GiB", "TiB", "PiB")


def spell_size(size: Amount | int) -> str:
    """`512 B`, `1.5 KiB`, or `4 * %n + 16 B`."""
    if isinstance(size, Amount):
        if size.terms:
            return f"{size} B"
        size = size.constant
    power = max(size.bit_length() - 1, 0) // 10
    if power >= len(UNITS):
        return f"over 1024 {UNITS[-1]}"
    return f"{size / 1024**power:.2f}".rstrip("0").rstrip(".") + f" {UNITS[power]}"


def repeated(size: str, times: int) -> str:
    return f"{size} \N{MULTIPLICATION SIGN}{times}" if times > 1 else size


def spell_peak(report: Report) -> str:
    sizes = [spell_size(one.size) for one in report.peaks] or ["0 B"]
    return sizes[0] if len(sizes) == 1 else f"max({', '.join(sizes)})"


def totals(report: Report) -> str:
    return (
        f"peak {spell_peak(report)}, {spell_size(report.allocated)} allocated, "
        f"{spell_size(report.copied)} copied{' (not exact)' * bool(report.doubts)}"
    )


def spell_range(buffer: Buffer) -> str:
    first, last = buffer.first_line + 1, buffer.last_line + 1
    return str(first) if first == last else f"{first}-{last}"


def remarks(buffer: Buffer) -> list[str]:
    found = [buffer.type] if buffer.type else []
    if buffer.callee and buffer.callee not in buffer.name:
        found.append(f"from {buffer.callee}")
    if buffer.is_predicted:
        found.append("predicted")
    if buffer.fate in ("returned", "kept"):
        found.append("returned" if buffer.fate == "returned" else "not freed")
    if buffer.last_use is not None and buffer.last_use + 1 < buffer.last_line:
        found.append(f"last used at {buffer.last_use + 1}")
    return found


def spell_copy(copy: Copy) -> str:
    if copy.callee:
        return f"inside {copy.callee}"
    ends = " to ".join(filter(None, (copy.source, copy.target)))
    return f"{ends}, hidden: {copy.reason}" if copy.reason else ends
