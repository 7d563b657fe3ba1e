"""How objects and offsets are spelled, in lenses, hovers and findings alike."""

from __future__ import annotations

from heapq import nsmallest

from irls.analysis.pointers.inner import Inner
from irls.analysis.scalar.offsets import ANY, UNBOUNDED, Offsets
from irls.dialects import calls, flow
from irls.ir.graph import Value, ValueKind
from irls.text.span import Span

_MEMBERS_SHOWN = 4


def name_of(target: Value) -> str:
    return calls.addressed(target) or target.name


def place_of(target: Value) -> Span | str:
    """A global's name stands for the place that defines it."""
    return calls.addressed(target) or target.span


def kind_of(target: Value) -> str:
    """One word, such as `argument`, `alloca` or `malloc`."""
    op = target.op
    if calls.addressed(target):
        return "global"
    if target.kind is ValueKind.CONSTANT:
        return "constant"
    if isinstance(target, Inner):
        return "heap" if target.is_fresh else "load"
    if op is None:
        return "argument" if flow.is_function_argument(target) else "not followed"
    if name := calls.callee(op):
        plain = calls.plain_name(name)
        return (
            "new" if plain.startswith(("_Znw", "_Zna")) else plain if len(plain) <= 24 else "call"
        )
    dialect, _, rest = op.name.partition(".")
    return rest if rest and dialect in ("ll", "llvm", "memref") else op.name


def in_order(objects: dict[Value, Offsets], most: int) -> list[tuple[Value, Offsets]]:
    """The first few: results in the order of the text, then arguments, then the rest."""
    return nsmallest(most, objects.items(), key=lambda item: _rank(item[0]))


def _rank(target: Value) -> tuple[int, int, int, str]:
    if target.block is None or calls.addressed(target):
        return 2, 0, 0, name_of(target)
    return target.op is None, target.statement.line, target.slot, ""


def spell_offsets(offsets: Offsets) -> str:
    """`+8`, `+{0, 8}`, `+0..60 step 4`, `+≥4` or `+?`; nothing for the start."""
    if offsets.single is not None:
        return f"{offsets.low:+}" if offsets.low else ""
    if offsets.members and len(offsets.members) <= _MEMBERS_SHOWN:
        return "+{" + ", ".join(map(str, offsets.members)) + "}"
    if offsets == ANY:
        return "+?"
    low, high = ("" if abs(bound) >= UNBOUNDED else str(bound) for bound in offsets[:2])
    if not (low or high):
        return f"+{offsets.phase}+{offsets.stride}n" if offsets.phase else f"+{offsets.stride}n"
    text = f"{low}..{high}" if low.startswith("-") else f"+{low}..{high}"
    if not (low and high):
        text = f"+≥{low}" if low else f"+≤{high}"
    return f"{text} step {offsets.stride}" if offsets.stride > 1 else text


def spell_bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count} bytes"
