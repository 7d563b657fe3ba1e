"""misaligned-access: an access claims more alignment than its address has."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import chain
from math import gcd

from irls.analysis.body import Body
from irls.analysis.memory.alignment import Claim, assumptions, claimed_by, claims
from irls.analysis.memory.memory import Memory
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import spell_bytes
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.linear import ZERO
from irls.dialects import calls
from irls.ir.graph import Operation
from irls.rules.memory.dead_paths import DeadPaths
from irls.rules.memory.misalignment import Misalignment, Shortfall
from irls.rules.memory.reporting import provenance, quoted, report
from irls.rules.rule import Example, Finding, Related, Rule
from irls.syntax.language import Language

_EARLIER_KEPT = 4


def _check(body: Body) -> Iterator[Finding]:
    memory, reported = memory_of(body), set[Operation]()
    node_of, misalignment = memory.values.cfg.node_of, body.analysis(Misalignment)
    earlier: dict[Hashable, list[Claim]] = {}

    def place(claim: Claim) -> tuple[int, int]:
        node = node_of[claim.use.op.index]
        return node.number if node else -1, claim.use.op.index

    for claim in sorted(chain(claims(memory), assumptions(memory), _slots(memory)), key=place):
        op, related = claim.use.op, list[Related]()
        found = misalignment.of(claim.address, claim.alignment) or _in_loop(memory, claim)
        if found is None:
            others = earlier.setdefault((claim.address.base, claim.address.offset.terms), [])
            if (other := _contradicted(memory, claim, others)) is None:
                continue
            found, related = _contradiction(claim, other)
        if op not in reported and not _is_excused(body, claim, found):
            reported.add(op)
            name = calls.callee(op)
            who = quoted(name) if name else "this"
            message = f"{who} needs an alignment of {claim.alignment}, but {found.reason}"
            related += provenance(memory, found.objects, claim.use)
            certain = found.certain and claim.certain
            yield from report(memory, "misaligned-access", certain, op, message, related)


def _slots(memory: Memory) -> Iterator[Claim]:
    """The loads and stores of variables, which mostly spell their slot's own alignment."""
    mem2reg = memory.values.mem2reg
    for slot in mem2reg.promoted:
        own = slot.op.spelled("alignment") if slot.op else None
        for use in slot.uses:
            if use.op.spelled("alignment") != own and use.op in mem2reg.explained:
                yield Claim(use, Address(slot, ZERO), claimed_by(memory, use) or 1)


def _in_loop(memory: Memory, claim: Claim) -> Shortfall | None:
    """An address that steps by less than its alignment cannot have that twice in a row."""
    values, (base, offset, _) = memory.values, claim.address
    if len(offset.terms) > 1:
        return None
    counter, factor = next(iter(offset.terms), (base, 1))
    induction, node = values.inductions.of(counter), values.cfg.node_of[claim.use.op.index]
    if induction is None or node is None or not induction.step * factor % claim.alignment:
        return None
    home = values.mem2reg.definition(base) if offset.terms else None
    if home is not None and home[0].number >= induction.header.number:
        return None
    trips = values.inductions.trips(induction, node)
    if trips is None or (not trips.terms and trips.constant < 2):
        return None
    step = spell_bytes(abs(induction.step * factor))
    return Shortfall(not trips.terms, f"the address moves by {step} in each iteration", [])


def _contradicted(memory: Memory, claim: Claim, others: list[Claim]) -> Claim | None:
    """An earlier claim about the same pointer that cannot hold as well. Adds this one to them."""
    offset, op = claim.address.offset.constant, claim.use.op
    for other in others:
        distance = offset - other.address.offset.constant
        if distance % gcd(claim.alignment, other.alignment) and (
            other.use.op is op or memory.values.cfg.precedes(other.use.op, op)
        ):
            return other
    if claim.certain:
        others[:] = [one for one in others[-_EARLIER_KEPT:] if one.alignment > claim.alignment]
        others.append(claim)
    return None


def _contradiction(claim: Claim, other: Claim) -> tuple[Shortfall, list[Related]]:
    distance = claim.address.offset.constant - other.address.offset.constant
    where = f"{spell_bytes(abs(distance))} {'after' if distance > 0 else 'before'}"
    reason = f"its address is {where} one that is aligned to {other.alignment}"
    related = Related(other.use.op.span, f"an alignment of {other.alignment} is claimed here")
    return Shortfall(True, reason, []), [related]


def _is_excused(body: Body, claim: Claim, found: Shortfall) -> bool:
    dead, op, (base, _, through_memory) = body.analysis(DeadPaths), claim.use.op, claim.address
    if base in found.objects and not (through_memory or claim.in_callee):
        return dead.is_marked(op)
    # Among several objects, a test of the address may pick those that are aligned.
    is_chosen = found.objects and base not in found.objects
    return dead.may_be_ruled_out(op) or bool(
        is_chosen and not found.certain and dead.is_conditional(op)
    )


RULE = Rule(
    name="misaligned-access",
    severity="warning",
    summary="An access claims more alignment than its address has",
    explanation="""\
Loads, stores, atomics, `memcpy` and its like, memref and vector accesses with an `alignment`, and
`memref.assume_alignment` are undefined on an address with less alignment than they state. So are
those in a callee that run in every call. It is a warning if:

- the stack slot, the allocation or the global that is defined here states less alignment;
- the offset does not fit the alignment of the object, or of an earlier access to the same pointer;
- a loop of known length steps the address by less than that alignment.

It is information if the length of the loop or the access is not known, if only some of the
pointer's objects are affected, or if `malloc` or its like need not give that much. An address that
the program rounds up is not judged, nor is an access that gets `out-of-bounds`.
""",
    examples=(
        Example(
            Language.LLVM,
            bad="""\
define void @spill(<4 x float> %v) {
  %slot = alloca [4 x float], align 4
  store <4 x float> %v, ptr %slot, align 16
  ret void
}
""",
            good="""\
define void @spill(<4 x float> %v) {
  %slot = alloca [4 x float], align 16
  store <4 x float> %v, ptr %slot, align 16
  ret void
}
""",
        ),
        Example(
            Language.MLIR,
            bad="""\
func.func @put(%v: vector<4xf32>) -> memref<8xf32> {
  %at = arith.constant 2 : index
  %m = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %m[%at] {alignment = 16} : memref<8xf32>, vector<4xf32>
  return %m : memref<8xf32>
}
""",
            good="""\
func.func @put(%v: vector<4xf32>) -> memref<8xf32> {
  %at = arith.constant 4 : index
  %m = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %m[%at] {alignment = 16} : memref<8xf32>, vector<4xf32>
  return %m : memref<8xf32>
}
""",
        ),
    ),
    check=_check,
    yields_to=("out-of-bounds", "null-dereference"),
)
