"""parallel-race: two iterations or threads touch the same bytes in no order, and one writes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from irls.analysis.body import Body
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.parallel.placing import Placed
from irls.analysis.parallel.races import Doubt, Race, races
from irls.analysis.pointers.naming import name_of
from irls.ir.graph import Operation, Value
from irls.rules.memory.reporting import by_callee, provenance, quoted, report
from irls.rules.memory.unawaited import unordered_accesses
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language

_NOUNS = {"iterations": "iteration", "groups": "block", "threads": "thread"}
_DOUBTS = {
    Doubt.NONE: "",
    Doubt.LONG_LOOP: ", if the loop is that long",
    Doubt.DATA: ", if the data lets both get there",
    Doubt.SAME_VALUE: ", though with the same value",
}


def _check(body: Body) -> Iterator[Finding]:
    found = list(_between_iterations(body))
    places = {one.span for one in found}
    yield from found
    yield from (one for one in unordered_accesses(body) if one.span not in places)


def _between_iterations(body: Body) -> Iterator[Finding]:
    if not any(op.regions and op.model.parallel for op in body.graph.operations):
        return
    memory = memory_of(body)
    reported: set[Operation] = set()
    for race in sorted(races(memory), key=lambda one: one.doubt):
        if race.write.site.op not in reported:
            reported.add(race.write.site.op)
            yield from _finding(memory, race)


def _finding(memory: Memory, race: Race) -> list[Finding]:
    earlier, later = sorted(
        (race.write, race.other), key=lambda one: (one.site.op.index, one.site.writes, one.member)
    )
    base, noun = race.write.site.footprint.base, _NOUNS[race.level.members]
    buffer = base if isinstance(base, Value) else base.slot
    name, first, second = quoted(name_of(buffer)), _member(race, earlier), _member(race, later)
    is_tensor = buffer.type.is_tensor
    part = "elements" if is_tensor else "bytes"
    if earlier.site.writes and later.site.writes:
        verb = "insert into" if is_tensor else "write"
        message = f"{noun}s {first} and {second} both {verb} the same {part} of {name}"
    else:
        message = (
            f"{noun} {second} {_verb(later)} {part} of {name} that {noun} {first} {_verb(earlier)}"
        )
    message += by_callee(later.site.op).replace(" by ", ", in ")
    message += _DOUBTS[race.doubt] or ", with no order between them"
    related = [Related(race.level.op.span, f"these {noun}s run in parallel{_given(race)}")]
    if not is_tensor and memory.allocations.storage(buffer) != "unknown":
        related += provenance(memory, [buffer], earlier.site.use, later.site.use)
    if earlier.site.op is not later.site.op:
        related.append(Related(earlier.site.op.span, f"{noun} {first} {_verb(earlier)} here"))
    op = later.site.op
    found = report(memory, "parallel-race", True, op, message, related)
    if race.doubt is Doubt.NONE:
        return found
    return [replace(one, severity="information") for one in found]


def _verb(placed: Placed) -> str:
    return "writes" if placed.site.writes else "reads"


def _member(race: Race, placed: Placed) -> str:
    """The counters that have more than one value. A team's threads have only numbers."""
    parts = [
        f"{term.name} = {placed.point[term]}"
        for dimension, count in zip(placed.site.dimensions, placed.counts, strict=True)
        if dimension in race.level.dimensions and count > 1
        if isinstance(term := dimension.counters[0].term, Value)
    ]
    return f"`{', '.join(parts)}`" if parts else str(placed.member[0])


def _given(race: Race) -> str:
    """The iteration of the loops around the level."""
    site = race.write.site
    outer = site.dimensions[: site.dimensions.index(race.level.dimensions[0])]
    parts = [
        f"{term.name} = {race.write.point[term]}"
        for dimension, count in zip(outer, race.write.counts, strict=False)
        if count > 1 and isinstance(term := dimension.counters[0].term, Value)
    ]
    return f", and collide when `{', '.join(parts)}`" if parts else ""


RULE = Rule(
    name="parallel-race",
    severity="warning",
    summary="Parallel iterations or threads touch the same bytes, and one writes",
    explanation="""\
It covers `scf.parallel`, `scf.forall` with its `tensor.parallel_insert_slice`s, `affine.parallel`,
`gpu.launch` and OpenMP. The message names two iterations whose addresses were computed and found to
overlap. Reductions, atomics, critical sections, barriers and private buffers are fine.

A loop of unknown length is taken to have more than one iteration. It is information if the race
needs a longer loop, if loaded data decides whether an access runs, or if both iterations store the
same value. Each buffer gets one finding in each loop.

It also covers asynchronous work: an `async.execute`, a `gpu` operation with a token, a DMA or an
`nvgpu.device_async_copy`. An access that meets the work's bytes before the wait for it is reported,
if one of the two writes. It is information if some path does wait.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @row_sums(%a: memref<8x8xf32>, %sums: memref<8xf32>) {
  affine.parallel (%i, %j) = (0, 0) to (8, 8) {
    %x = affine.load %a[%i, %j] : memref<8x8xf32>
    %s = affine.load %sums[%i] : memref<8xf32>
    %t = arith.addf %s, %x : f32
    affine.store %t, %sums[%i] : memref<8xf32>
  }
  return
}
""",
            good="""\
func.func @row_sums(%a: memref<8x8xf32>, %sums: memref<8xf32>) {
  affine.parallel (%i) = (0) to (8) {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      %s = affine.load %sums[%i] : memref<8xf32>
      %t = arith.addf %s, %x : f32
      affine.store %t, %sums[%i] : memref<8xf32>
    }
  }
  return
}
""",
        ),
    ),
    check=_check,
)
