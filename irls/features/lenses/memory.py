"""The lens above a pointer or a buffer, which names the objects that it points into."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.pointers.naming import in_order, kind_of, name_of, place_of, spell_offsets
from irls.analysis.pointers.objects import Targets
from irls.analysis.pointers.recognition import Pointers
from irls.analysis.scalar.offsets import Offsets
from irls.features.content import Lens, clipped
from irls.ir.graph import Value, ValueKind
from irls.text.cancellation import checkpoint

_OBJECTS_NAMED = 4
_PLACES_KEPT = 100
_NAME_LENGTH = 40


def lenses(body: Body, show_all: bool) -> tuple[Lens, ...]:
    pointers, found = body.analysis(Pointers), []
    for number, value in enumerate(body.graph.values):
        if not number & 63:
            checkpoint()
        if value.slot < 0 or value not in pointers:
            continue
        targets = memory_as_written(body).origins.of(value)
        if show_all or not _is_obvious(value, targets):
            places = tuple(place_of(one) for one, _ in in_order(targets.objects, _PLACES_KEPT))
            found.append(Lens(value.span, _title(value, targets), places))
    return tuple(sorted(found, key=lambda lens: lens.span))


def _is_obvious(value: Value, targets: Targets) -> bool:
    """It is its own object, or a getelementptr whose own text names the object."""
    op = value.op
    if value in targets.objects or not targets.objects or (op and op.model.addresses):
        return True
    if op is None or op.model.memory is None or op.model.memory.offset != "element":
        return False
    return bool(op.operands) and [name_of(op.operands[0].value)] == list(
        map(name_of, targets.objects)
    )


def _title(value: Value, targets: Targets) -> str:
    named = [_spell(*item) for item in in_order(targets.objects, _OBJECTS_NAMED)]
    if len(targets.objects) > len(named):
        named.append(f"{len(targets.objects) - len(named)} more")
    notes = ["via memory"] * targets.through_memory + ["incomplete"] * (not targets.complete)
    return ", ".join([f"{value.name} → {' | '.join(named) or 'nothing'}", *notes])


def _spell(target: Value, offsets: Offsets) -> str:
    name = clipped(name_of(target), _NAME_LENGTH)
    kind = "" if target.kind is ValueKind.CONSTANT else f"({kind_of(target)})"
    return " ".join(filter(None, (name, kind, spell_offsets(offsets))))
