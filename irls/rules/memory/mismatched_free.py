"""mismatched-free: memory is freed by another family than the one that allocated it."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.access import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.dialects.families import spelled_pair
from irls.ir.graph import Value
from irls.rules.memory.reporting import (
    by_callee,
    is_sure,
    may_be_ruled_out,
    provenance,
    quoted,
    report,
)
from irls.rules.rule import Example, Finding, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    for free in memory.ownership.frees:
        if not free.certain and free.op.model.calls is None:
            continue
        objects = memory.aliasing.objects(free)
        made = {one: by for one in objects if (by := memory.ownership.family_of_object(one))}
        family = memory.ownership.family_of_free(free) if made else None
        wrong = {one: by for one, by in made.items() if family and by != family}
        if family is None or not wrong or _may_be_partners(memory, free, wrong):
            continue
        certain = is_sure(memory, free) and len(wrong) == len(objects)
        if may_be_ruled_out(memory, free, certain) or memory.lifetimes.is_doubtful(free):
            continue
        message = _message(memory, free, family, next(iter(wrong.values())), certain)
        related = provenance(memory, wrong, free.use)
        yield from report(memory, "mismatched-free", certain, free.op, message, related)


def _may_be_partners(memory: Memory, free: Access, objects: dict[Value, str]) -> bool:
    ops = (free.op, *(one.op for one in objects if one.op))
    return any(map(memory.ownership.may_be_inlined, ops))


def _message(memory: Memory, free: Access, family: str, allocator: str, certain: bool) -> str:
    used, needed = spelled_pair(family), spelled_pair(allocator)
    how = f"with {quoted(used[1])}" if used else f"as memory of the family {quoted(family)}"
    summary = memory.accesses.calls.get(free.op)
    callee = by_callee(free.op) if summary and summary.from_body else ""
    if memory.lifetimes.reallocates(free):
        callee, how = "", f"by a reallocation of the family {quoted(family)}"
    source = f"the family {quoted(allocator)}"
    if needed:
        source = f"{quoted(needed[0])}, which needs {quoted(needed[1])}"
    action = f"{'is' if free.certain else 'may be'} freed{callee} {how}"
    comes = "comes" if certain or not free.certain else "may come"
    return f"{quoted(free.use.value)} {action}, but it {comes} from {source}"


RULE = Rule(
    name="mismatched-free",
    severity="warning",
    summary="Memory is freed by another family than the one that allocated it",
    explanation="""\
`malloc` needs `free`, `new` needs `delete`, `new[]` needs `delete[]`, the aligned forms need their
own, and `memref.alloc` and `gpu.alloc` each need their `dealloc`. Either side may be in a callee.
The family comes from a model's `family` key, or from LLVM's `"alloc-family"` attribute.

A file that defines one of the library's allocators gets no finding about calls, since an inlined
`operator new` leaves a `malloc` that `operator delete` rightly frees.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @scratch() {
  %device = gpu.alloc() : memref<64xf32>
  memref.dealloc %device : memref<64xf32>
  return
}
""",
            good="""\
func.func @scratch() {
  %device = gpu.alloc() : memref<64xf32>
  gpu.dealloc %device : memref<64xf32>
  return
}
""",
        ),
    ),
    check=_check,
)
