"""Dependences through memory, between operations. They err on the side of too many."""

from __future__ import annotations

from irls.analysis.body import Body
from irls.analysis.memory.accesses import Access
from irls.analysis.memory.aliasing import READS, WRITES
from irls.analysis.memory.summaries import memory_of
from irls.ir.graph import Operation

_STEPS_FOR_A_READ = 3000
_STEPS_PAST_BUDGET = 30
_WRITES_BUDGET = 300_000


def reaching_writes(body: Body, read: Operation) -> list[Operation]:
    """Every operation of the unit whose write or unknown effect may reach what `read` reads."""
    return body.analysis(_Dependences).writes(read)


def reached_reads(body: Body, write: Operation) -> list[Operation]:
    return body.analysis(_Dependences).reads(write)


class _Dependences:
    def __init__(self, body: Body) -> None:
        self._memory = memory = memory_of(body)
        self._budget = _WRITES_BUDGET
        self._writes: dict[Operation, list[Operation]] = {}
        self._reads: dict[Operation, list[Operation]] | None = None
        self._vague: list[Operation] = []
        """The reads that `_writers` had to do for."""
        aliasing, accesses = memory.aliasing, memory.accesses
        writes = [one for one in accesses.all if one.kind in WRITES]
        exposed = (
            one.op for one in writes if not all(map(aliasing.is_private, aliasing.objects(one)))
        )
        self._exposed = sorted(accesses.writes_elsewhere.union(exposed), key=_index)
        self._writers = sorted(
            accesses.writes_elsewhere.union(one.op for one in writes), key=_index
        )

    def writes(self, read: Operation) -> list[Operation]:
        if read not in self._writes:
            self._writes[read] = self._find_writes(read)
        return self._writes[read]

    def reads(self, write: Operation) -> list[Operation]:
        memory = self._memory
        if self._reads is None:
            self._reads = {}
            for read in memory.values.graph.operations:
                writes = self.writes(read)
                if writes is self._writers:
                    self._vague.append(read)
                    continue
                for one in writes:
                    self._reads.setdefault(one, []).append(read)
        accesses = memory.aliasing.by_op.get(write, ())
        vague = write in memory.accesses.writes_elsewhere or any(
            one.kind in WRITES for one in accesses
        )
        found = self._reads.get(write, [])
        return found + self._vague if vague and self._vague else found

    def _find_writes(self, read: Operation) -> list[Operation]:
        memory = self._memory
        if read in memory.values.slots.contents:
            return [use.op for use in memory.values.slots.stores(read)[0]]
        found: set[Operation] = set()
        if read in memory.accesses.reads_elsewhere:
            if self._budget < 0:
                return self._writers
            self._budget -= len(self._exposed)
            found.update(self._earlier(read))
        for access in memory.aliasing.by_op.get(read, ()):
            if access.kind in READS:
                if (writes := self._reaching(access)) is None:
                    return self._writers
                found.update(writes)
        return sorted(found, key=_index)

    def _reaching(self, read: Access) -> list[Operation] | None:
        steps = _STEPS_FOR_A_READ if self._budget > 0 else _STEPS_PAST_BUDGET
        reaching = self._memory.reach.writes(read, steps)
        if reaching is None:
            self._budget -= steps
            return None
        self._budget -= len(reaching.others) + 20
        return [access.op for access in reaching.covering] + reaching.others

    def _earlier(self, read: Operation) -> list[Operation]:
        """The writes to memory that has escaped which may run before an operation."""
        order = self._memory.values.order
        start = order.node_of[read.index]
        before, pending = set(), list(start.predecessors) if start else []
        while pending:
            if (node := pending.pop()) not in before:
                before.add(node)
                pending += node.predecessors
        self._budget -= len(before)
        return [
            op
            for op in self._exposed
            if order.node_of[op.index] in before
            or (order.node_of[op.index] is start and op.index < read.index)
        ]


def _index(op: Operation) -> int:
    return op.index
