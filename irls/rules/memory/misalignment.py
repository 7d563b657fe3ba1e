"""Compares the alignment that is claimed for an address with what its objects give it."""

from __future__ import annotations

from math import gcd
from typing import NamedTuple

from irls.analysis.body import Body
from irls.analysis.memory.alignment import Aligned, alignment_of
from irls.analysis.memory.summaries import memory_of
from irls.analysis.pointers.naming import name_of, spell_bytes
from irls.analysis.pointers.objects import Address
from irls.analysis.scalar.mem2reg import Term
from irls.analysis.scalar.offsets import Offsets
from irls.ir.graph import Value
from irls.rules.memory.reporting import quoted


class Shortfall(NamedTuple):
    certain: bool
    reason: str
    objects: list[Value]


class Misalignment:
    def __init__(self, body: Body) -> None:
        self._memory = memory_of(body)
        self._aligned: dict[Term, Aligned] = {}
        self._unknown: set[Term] = set()
        """The bases of whose objects no alignment is known, as of most arguments and loads."""

    def of(self, address: Address, claimed: int) -> Shortfall | None:
        memory, (base, offset, _) = self._memory, address
        if base in self._unknown:
            return None
        own = None if offset.terms else self._aligned.get(base)
        if own and own.least >= claimed and not (own.phase + offset.constant) % claimed:
            return None
        targets = memory.origins.of_base(address.base)
        if targets.vague or not memory.values.budget.affords(len(targets.objects), steps_each=5):
            return None
        found: dict[Value, tuple[bool, str]] = {}
        self._unknown.add(base)
        for target, offsets in targets.objects.items():
            if (aligned := self._aligned.get(target)) is None:
                aligned = self._aligned[target] = alignment_of(memory, target)
            if aligned.least > 1 or aligned.most:
                self._unknown.discard(base)
                offsets = offsets.plus(memory.values.inductions.values(address.offset))
                if verdict := self._judge(target, aligned, offsets, claimed):
                    found[target] = verdict
        if not found:
            return None
        real = [one for one in targets.objects if memory.allocations.storage(one) != "null"]
        every = targets.complete and len(found) == len(real)
        certain = every and all(always for always, _ in found.values())
        return Shortfall(certain, next(iter(found.values()))[1], list(found))

    def _judge(
        self, target: Value, aligned: Aligned, offsets: Offsets, claimed: int
    ) -> tuple[bool, str] | None:
        name = quoted(name_of(target))
        modulus = gcd(claimed, aligned.least, offsets.stride)
        if excess := (aligned.phase + offsets.phase) % modulus:
            if aligned.phase:
                return True, f"the address is {excess} past a multiple of {modulus}"
            where = (
                f"{excess} past a multiple of {modulus} bytes"
                if offsets.stride
                else spell_bytes(offsets.phase)
            )
            return True, f"the address is {where} into {name}, which is aligned to {aligned.least}"
        if aligned.most is None or aligned.most >= claimed:
            return None
        # An offset that varies in smaller steps may be just what rounds the address up.
        if offsets.stride % (2 * aligned.most):
            return None
        # An allocator may well give more than it must.
        is_call = target.op is not None and target.op.model.calls is not None
        if is_call:
            return False, f"{name} need only be aligned to {aligned.most}"
        return True, f"{name} is only aligned to {aligned.most}"
