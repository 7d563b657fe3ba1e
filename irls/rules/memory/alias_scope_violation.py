"""alias-scope-violation: accesses overlap although their scopes say that they do not."""

from __future__ import annotations

from collections.abc import Iterator

from irls.analysis.body import Body
from irls.analysis.budget import Answer
from irls.analysis.cfg.graph import Node
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.dialects.alias_scopes import KEYS, Scopes
from irls.ir.models.memory import NO_DETAILS
from irls.rules.memory.reporting import provenance, quoted, report
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language


def _check(body: Body) -> Iterator[Finding]:
    memory = memory_of(body)
    scoped = [
        one
        for one in memory.accesses.all
        if one.exact and not one.indirect and not KEYS.isdisjoint(one.op.form.attributes)
    ]
    if len(scoped) < 2:
        return
    scopes = Scopes(body.context.alias)
    # By root, and then by the scopes that they are in and apart from.
    earlier: dict[object, dict[object, list[Access]]] = {}
    reported: set[tuple[object, ...]] = set()
    declared, budget = _declarations(memory), body.budget
    for access in scoped:
        root, own = memory.origins.root(access.address.base), _scopes_of(access)
        groups = earlier.setdefault(root, {})
        apart = (
            one for one in budget.some(groups.values()) if scopes.are_disjoint(one[0].op, access.op)
        )
        candidates = budget.some(one for group in apart for one in reversed(group))
        first = next((one for one in candidates if _contradict(memory, one, access)), None)
        # One wrong promise is one fault, however many accesses rest on it.
        if first and (promise := (root, frozenset((own, _scopes_of(first))))) not in reported:
            reported.add(promise)
            yield from _found(memory, first, access, declared)
        groups.setdefault(own, []).append(access)


def _scopes_of(access: Access) -> object:
    return tuple(map(access.op.attribute, KEYS))


def _declarations(memory: Memory) -> set[Node]:
    model_of = memory.values.callees.model_of
    return {
        node
        for node in memory.values.cfg.nodes
        if any((model_of(op).memory or NO_DETAILS).declares_scopes for op in node.operations)
    }


def _runs_with_call(memory: Memory, access: Access, declared: set[Node]) -> bool:
    """Scopes from an inlined call get the verdict that the call would get as a `noalias` one."""
    node = memory.values.cfg.node_of[access.op.index]
    if not declared or node in declared or node is None or access.extent is None:
        return True
    _, extent, start = memory.values.inductions.swept(access.address.offset, access.extent, node)
    return start in declared and not extent.size.terms


def _contradict(memory: Memory, first: Access, second: Access) -> bool:
    if first.op is second.op or "write" not in (first.kind, second.kind):
        return False
    return (
        memory.aliasing.overlap(first, second)
        and memory.values.cfg.reaches(first.op, second.op) is Answer.YES
        and memory.values.conditions.exclude(first.op, second.op) is Answer.NO
    )


def _found(memory: Memory, first: Access, second: Access, declared: set[Node]) -> list[Finding]:
    certain = first.certain and second.certain and memory.values.cfg.precedes(first.op, second.op)
    certain = certain and _runs_with_call(memory, second, declared)
    related = provenance(memory, memory.aliasing.objects(second), first.use, second.use)
    related.append(Related(first.op.span, f"the other access, a {first.kind}, is here"))
    message = (
        f"this {second.kind} through {quoted(second.use.value)} overlaps a {first.kind} through "
        f"{quoted(first.use.value)}, but their alias scopes say that they are disjoint"
    )
    return report(memory, "alias-scope-violation", certain, second.op, message, related)


RULE = Rule(
    name="alias-scope-violation",
    severity="warning",
    summary="Accesses overlap although their alias scopes say that they do not",
    explanation="""\
`!alias.scope` and `!noalias` (`alias_scopes` and `noalias_scopes` in the llvm dialect) let
optimizations reorder two accesses. It is a warning if they overlap, one is a write, and the first
always runs before the second; it is information if it does so on some path. Where the scopes come
from an inlined call, it is also information if that call may skip the accesses, as a loop of
unknown length does. Two reads may overlap freely.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define i32 @forward(ptr %p) {
  %q = getelementptr i32, ptr %p, i64 0
  store i32 1, ptr %p, !alias.scope !0
  %v = load i32, ptr %q, !noalias !0
  ret i32 %v
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
""",
            good="""\
define i32 @forward(ptr %p) {
  %q = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p, !alias.scope !0
  %v = load i32, ptr %q, !noalias !0
  ret i32 %v
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
""",
        ),
    ),
    check=_check,
)
