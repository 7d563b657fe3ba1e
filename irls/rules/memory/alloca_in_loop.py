"""alloca-in-loop: the stack grows with each iteration."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.cfg.trips import constant_trips, loop_bounds
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.repeating import Loop, Repeating
from irls.analysis.memory.summaries import memory_of
from irls.dialects import calls
from irls.ir.graph import Operation, Value
from irls.ir.models.memory import NO_DETAILS
from irls.rules.memory.reporting import quoted
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    growth, cfg = _Growth(memory), memory.values.cfg
    for node in cfg.nodes[1:] if memory.is_settled else ():
        for op in node.operations:
            if op.model.allocates != "stack" or not op.results or not op.results[0].uses:
                continue
            if (op.model.memory or NO_DETAILS).reclaimed:
                continue
            loop = growth.loop_of(op, node) or growth.counted_region_of(op, node)
            if loop and not memory.foregone.by_constants(op):
                yield _finding(memory, op, loop)


class _Growth:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._values = memory.values
        self._loops = Repeating(memory)

    def loop_of(self, op: Operation, node: Node) -> Loop | None:
        """The innermost that runs an allocation again before its memory is released."""
        for loop in self._loops.around(node):
            if self._is_scoped(op, loop) or self._is_restored(op, loop):
                return None
            if loop.may_repeat:
                return None if self._loops.may_run_once(op, node, loop) else loop
        return None

    def counted_region_of(self, op: Operation, node: Node) -> Loop | None:
        """A counted loop whose model has no edges, such as the one that OpenMP's threads share."""
        around, cfg = node.within, self._values.cfg
        if around is None or not loop_bounds(around) or not around.regions[0].blocks:
            return None
        members = {one for one in cfg.node_of[around.index + 1 : around.last + 1] if one}
        loop = Loop(cfg.first[around.regions[0].blocks[0]], [], members, None, around)
        if self._is_scoped(op, loop) or self._is_restored(op, loop):
            return None
        is_once = constant_trips(around) in (0, 1) or self._loops.may_run_once(op, node, loop)
        return None if is_once else loop

    def _is_scoped(self, op: Operation, loop: Loop) -> bool:
        """Whether a region in the loop releases the stack, or may get a stack of its own."""
        for around in op.ancestors():
            is_inside = self._values.cfg.node_of[around.index] in loop.members
            if not is_inside and around is not loop.op:
                return False
            details = around.model.memory or NO_DETAILS
            if details.scope or around.model.parallel is not None or details.asynchronous:
                return True
            if not around.model.flow and around is not loop.op:
                return True
        return False

    def _is_restored(self, op: Operation, loop: Loop) -> bool:
        """A restore to what was saved after the allocation does not release it."""
        cfg = self._values.cfg
        releasing = (
            cfg.node_of[restore.index] in loop.members and not (save and cfg.precedes(op, save))
            for restore, save in self._restores
        )
        return self._values.budget.any(releasing) is not Answer.NO

    @cached_property
    def _restores(self) -> list[tuple[Operation, Operation | None]]:
        """Each with its save, if that is known."""
        found = []
        for op in self._values.graph.operations:
            if self._stack_effect(op) == "restore":
                given = op.operands if op.model.calls is None else calls.arguments(op)
                saved = self._memory.origins.address(given[0].value).base if given else None
                save = saved.op if isinstance(saved, Value) else None
                found.append((op, save if save and self._stack_effect(save) == "save" else None))
        return found

    def _stack_effect(self, op: Operation) -> str | None:
        return (self._values.callees.model_of(op).memory or NO_DETAILS).stack


def _finding(memory: Memory, op: Operation, loop: Loop) -> Finding:
    size = memory.allocations.size(op.results[0])
    amount = f" by {size.known:,} bytes" if size and size.known and size.known > 1 else ""
    count = f"each of {loop.trips:,} iterations" if loop.trips else "each iteration"
    message = (
        f"{quoted(op.results[0])} is allocated in a loop, so the stack grows{amount} in {count}"
    )
    ends = (latch.operations[-1] for latch in loop.latches if latch.operations)
    place = loop.op or next(ends, None)
    related = (Related(place.span, "this loop does not restore the stack"),) if place else ()
    return Finding("alloca-in-loop", "information", message, op.span, related)


RULE = Rule(
    name="alloca-in-loop",
    severity="information",
    summary="The stack grows with each iteration of a loop",
    explanation="""\
Stack memory is released when the function returns, so a long loop that allocates some overflows the
stack. Lifetime markers do not release it. Move the allocation out of the loop, or put it between
`llvm.stacksave` and `llvm.stackrestore`, or in a `memref.alloca_scope`.

`scf.for` and `affine.for` are declared to be allocation scopes, but upstream's lowering to branches
does not restore the stack, so they are reported. So is `omp.loop_nest`. `scf.parallel` and its like
are not: lowered to OpenMP or to a GPU, each iteration has its own stack memory.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func private @consume(memref<64xf32>)

func.func @rows(%n: index) {
  affine.for %i = 0 to %n {
    %row = memref.alloca() : memref<64xf32>
    func.call @consume(%row) : (memref<64xf32>) -> ()
  }
  return
}
""",
            good="""\
func.func private @consume(memref<64xf32>)

func.func @rows(%n: index) {
  %row = memref.alloca() : memref<64xf32>
  affine.for %i = 0 to %n {
    func.call @consume(%row) : (memref<64xf32>) -> ()
  }
  return
}
""",
        ),
    ),
    check=_check,
)
