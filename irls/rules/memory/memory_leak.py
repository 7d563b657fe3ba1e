"""memory-leak: an allocation is lost without being freed."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.losses import Loss, Losses
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.ir.graph import Operation, Value
from irls.rules.memory.reporting import by_callee, quoted
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language

_UNFREED_BEFORE_DEALLOCATION = 3


def _check(body: Body) -> Iterator[Finding]:
    if body.graph.function is None:
        return
    memory = memory_of(body)
    owed = [op for op in _allocations(memory) if memory.ownership.is_owed(op.results[0])]
    if not owed or not memory.is_settled or memory.values.cfg.pruning.resumed:
        return
    # Deallocation comes after bufferization.
    if any(value.type.is_tensor for value in body.graph.values):
        return
    if _is_mostly_unfreed(memory, owed) and body.context.awaits_deallocation():
        return
    for op, loss in Losses(memory).among(owed):
        if not memory.origins.exhausted and not memory.foregone.by_constants(op):
            message = _message(memory, op, op.results[0], loss)
            yield Finding("memory-leak", "information", message, op.span, tuple(_story(loss)))


def _is_mostly_unfreed(memory: Memory, owed: list[Operation]) -> bool:
    """Then the few frees were written by hand, or came from some other pass."""
    if len(owed) < _UNFREED_BEFORE_DEALLOCATION:
        return False
    by_object = memory.aliasing.by_object
    accesses = (by_object.get(op.results[0], ()) for op in owed)
    kinds = [{one.kind for one in each if not _builds_descriptor(one.op)} for each in accesses]
    unfreed = sum(one <= {"read", "write"} for one in kinds)
    return unfreed >= _UNFREED_BEFORE_DEALLOCATION and unfreed > sum("free" in one for one in kinds)


def _builds_descriptor(op: Operation) -> bool:
    """As a lowered `memref.alloc` does, which rounds the address and puts it in a structure."""
    details = op.model.memory
    return details is not None and (details.arithmetic == "address" or details.member == "insert")


def _allocations(memory: Memory) -> Iterator[Operation]:
    callees, summaries = memory.values.callees, memory.accesses.calls
    for node in memory.values.cfg.nodes:
        for op in node.operations:
            if op.model.calls is None:
                is_heap = op.model.allocates == "heap"
            elif op in summaries:
                is_heap = summaries[op].fresh is not None
            else:
                is_heap = callees.model_of(op).allocates == "heap"
            if is_heap and op.results and not _only_frees(memory, op):
                yield op


def _only_frees(memory: Memory, op: Operation) -> bool:
    """`realloc(p, 0)` is an old way to write `free(p)`."""
    if not any(map(memory.lifetimes.reallocates, memory.aliasing.by_op.get(op, ()))):
        return False
    size = memory.allocations.size(op.results[0])
    return size is not None and size.known == 0


def _message(memory: Memory, op: Operation, target: Value, loss: Loss) -> str:
    cfg = memory.values.cfg
    node = cfg.node_of[op.index]
    subject = f"{quoted(target)} is allocated{by_callee(op)}"
    if loss.reallocation:
        return f"{subject}, and is lost if its reallocation fails"
    repeats = node is not None and cfg.in_one_cycle(node, node)
    if not loss.is_ever_handed_over:
        return f"{subject}{' in each iteration' if repeats else ''}, and is never freed"
    return f"{subject}{' in a loop' if repeats else ''}, and is not freed on some path"


def _story(loss: Loss) -> Iterator[Related]:
    if loss.reallocation:
        yield Related(loss.reallocation.span, "this frees nothing if it returns null")
    if loss.branch:
        yield Related(loss.branch.span, "only one way from here frees it or hands it on")
    if loss.end:
        yield Related(loss.end.span, "it is lost here")


RULE = Rule(
    name="memory-leak",
    severity="information",
    summary="An allocation is lost without being freed",
    explanation="""\
On a path that can run, the function returns or a loop drops the last pointer to an allocation that
was not freed, returned, stored or passed to something that may keep it. Allocations and frees may
be in callees. A path that exits, aborts or unwinds out of the function does not count, nor does one
past a branch that may record who owns the memory.

IR that has not been through deallocation gets no finding. So a `memref.alloc`, or a `malloc` that
was lowered from MLIR, counts only if the file frees such memory somewhere. A function is passed
over if it has tensors left, or if it never frees most of its allocations, and at least three.
An allocation whose model has no `family` counts only if its function frees it on another path.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @probe(i1 %failed) {
  %buffer = call ptr @malloc(i64 64)
  br i1 %failed, label %early, label %done
early:
  ret i32 -1
done:
  call void @free(ptr %buffer)
  ret i32 0
}
""",
            good="""\
declare ptr @malloc(i64)
declare void @free(ptr)

define i32 @probe(i1 %failed) {
  %buffer = call ptr @malloc(i64 64)
  br i1 %failed, label %early, label %done
early:
  call void @free(ptr %buffer)
  ret i32 -1
done:
  call void @free(ptr %buffer)
  ret i32 0
}
""",
        ),
    ),
    check=_check,
)
