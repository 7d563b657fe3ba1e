"""invalid-free: what is freed is not the start of a heap allocation."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import name_of, spell_offsets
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
    for access in memory.accesses.all:
        if access.kind != "free" or (not access.certain and access.op.model.calls is None):
            continue
        objects = memory.aliasing.objects(access)
        wrong = {one: why for one in objects if (why := _why_invalid(memory, access, one))}
        if not wrong:
            continue
        certain = (
            is_sure(memory, access)
            and len(wrong) == len(objects)
            and all(sure for sure, _ in wrong.values())
        )
        if may_be_ruled_out(memory, access, certain) or memory.lifetimes.is_doubtful(access):
            continue
        _, what = next(iter(wrong.values()))
        action = f"{'is' if access.certain else 'may be'} freed{by_callee(access.op)}"
        subject = f"{quoted(access.use.value)} {action}"
        message = f"{subject}, but it {'points' if certain else 'may point'} {what}"
        related = provenance(memory, wrong, access.use)
        yield from report(memory, "invalid-free", certain, access.op, message, related)


def _why_invalid(memory: Memory, access: Access, target: Value) -> tuple[bool, str] | None:
    """Whether freeing an object there is certainly wrong, and what the pointer points to."""
    storage, name = memory.allocations.storage(target), quoted(name_of(target))
    if storage == "stack":
        return True, "to stack memory"
    if storage == "global":
        return True, f"to the global {name}"
    offsets = memory.aliasing.offsets(access, target)
    # A pointer from outside may itself be an interior one, which a negative offset undoes.
    if offsets.low > 0 or (storage == "heap" and offsets.high < 0):
        where = f"to offset {spell_offsets(offsets).lstrip('+')} of {name}, not to its start"
        return (storage == "heap", where) if storage != "unknown" else None
    if storage == "heap" and offsets.members and offsets.stride:
        return False, f"into the middle of {name}"
    return None


RULE = Rule(
    name="invalid-free",
    severity="warning",
    summary="Stack memory, a global or an interior pointer is freed",
    explanation="""\
Only the pointer that an allocator returned may be freed. It is a warning if every object that the
pointer can point into is wrong, and information if some are. A small stack buffer that is freed
only after a comparison shows that it was replaced is fine.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
declare ptr @malloc(i64)
declare void @free(ptr)

define void @skip_header() {
  %block = call ptr @malloc(i64 64)
  %data = getelementptr i8, ptr %block, i64 16
  store i8 0, ptr %data
  call void @free(ptr %data)
  ret void
}
""",
            good="""\
declare ptr @malloc(i64)
declare void @free(ptr)

define void @skip_header() {
  %block = call ptr @malloc(i64 64)
  %data = getelementptr i8, ptr %block, i64 16
  store i8 0, ptr %data
  call void @free(ptr %block)
  ret void
}
""",
        ),
    ),
    check=_check,
)
