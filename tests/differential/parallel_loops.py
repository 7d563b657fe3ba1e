"""Checks `parallel-race` against running every iteration of seeded loops.

python -m tests.differential.parallel_loops --first-seed 0 --count 1000
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product

from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

KINDS = ("scf.parallel", "scf.forall", "affine.parallel", "omp", "gpu", "tensor")
SIDE = 4096
BUFFER = f"memref<{SIDE}x{SIDE}xindex>"
TENSOR = BUFFER.replace("memref", "tensor")
START = f"""\
func.func private @put(%a: {BUFFER}, %r: index, %c: index, %v: index) {{
memref.store %v, %a[%r, %c] : {BUFFER}
return
}}
func.func private @get(%a: {BUFFER}, %r: index, %c: index, %v: index) {{
%x = memref.load %a[%r, %c] : {BUFFER}
return
}}
func.func @f(%a: {BUFFER}, %t: {TENSOR}, %ni: index, %nj: index) {{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index"""


@dataclass
class Index:
    """A sum of counters, perhaps then divided."""

    factors: dict[str, int]
    constant: int
    division: tuple[str, int] | None = None

    def __call__(self, counters):
        total = self.constant + sum(counters[name] * n for name, n in self.factors.items())
        if self.division is None:
            return total
        return total % self.division[1] if self.division[0] == "mod" else total // self.division[1]


@dataclass
class Touch:
    how: str
    """`element`, `vector`, `tile`, `copy` or `call`."""
    writes: bool
    indices: tuple[Index, Index]
    sizes: tuple[int, int] = (1, 1)
    strides: tuple[int, int] = (1, 1)
    inner: int = 1
    """The trips of a sequential loop around it, whose counter is `k`."""
    guard: tuple[str, str, int] | None = None
    after_barrier: bool = False

    def elements(self, counters):
        if self.guard:
            name, relation, limit = self.guard
            value = counters[name]
            if not {"eq": value == limit, "slt": value < limit, "sge": value >= limit}[relation]:
                return
        for k in range(self.inner):
            starts = (index({**counters, "k": k}) for index in self.indices)
            shape = zip(starts, self.sizes, self.strides, strict=True)
            yield from product(*(range(a, a + n * step, step) for a, n, step in shape))


class Loop:
    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.kind = KINDS[seed % len(KINDS)]
        self.ranges = {}
        for name in "ij"[: 2 if self.kind == "gpu" else pick.randint(1, 2)]:
            start, step = pick.choice([(0, 1), (0, 1), (1, 1), (0, 2), (3, 4)])
            start, step = (0, 1) if self.kind == "gpu" else (start, step)
            trips = pick.choice([1, 2, 3, 4, 7, 16, 33] if self.ranges else [1, 3, 5, 8, 40, 130])
            self.ranges[name] = range(start, start + trips * step - pick.randrange(step), step)
        self.is_dynamic = pick.random() < 0.2 and min(map(len, self.ranges.values())) >= 3
        first = self._touch(True)
        self.touches = [first] + [self._near(first) for _ in range(pick.randint(0, 2))]
        self.lines, self.count = [], 0

    def _touch(self, writes):
        """Tiles that fit, but for a slip now and then."""
        pick, is_tensor = self.random, self.kind == "tensor"
        how = pick.choice(["element"] * 3 + ["vector", "tile", "copy", "call"])
        how = "tile" if is_tensor else how
        wide = (
            (1, pick.choice([2, 4]))
            if how == "vector"
            else (pick.randint(1, 3), pick.randint(1, 4))
        )
        sizes = (1, 1) if how in ("element", "call") else wide
        strides = (1, pick.choice([1, 1, 2])) if how in ("tile", "copy") else (1, 1)
        inner = 1 if is_tensor else pick.choice([1, 1, 2, 5])
        factors, reach = ({}, {}), [sizes[0], (sizes[1] - 1) * strides[1] + 1]
        trips = {"k": range(inner), **self.ranges}
        for name in pick.sample(list(trips), len(trips)):
            axis, values = pick.randrange(2), trips[name]
            axis = axis if reach[axis] * len(values) < SIDE // 8 else reach.index(min(reach))
            factor = -(-reach[axis] // values.step)
            factors[axis][name] = pick.choice([factor] * 12 + [0, factor - 1, factor + 1])
            reach[axis] += factor * values.step * (len(values) - 1)
        indices = []
        for axis in range(2):
            divisor = pick.choice([2, 3, 8, reach[axis], max(1, reach[axis] - 1)])
            division = pick.choice([None] * 10 + [("mod", divisor), ("floordiv", divisor % 3 + 1)])
            indices.append(Index(factors[axis], pick.choice([0, 0, 1]), division))
        return Touch(how, writes, tuple(indices), sizes, strides, inner, self._guard())

    def _guard(self):
        name = self.random.choice(list(self.ranges))
        guard = (
            name,
            self.random.choice(["eq", "slt", "sge"]),
            self.random.choice(self.ranges[name]),
        )
        return guard if self.kind != "tensor" and self.random.random() < 0.25 else None

    def _near(self, first):
        pick = self.random
        writes = self.kind == "tensor" or pick.random() < 0.3
        if pick.random() < 0.15:
            touch = self._touch(writes)
        else:
            shifts = [0] * 6 + [1, 2, 30, 700]
            indices = tuple(
                Index(one.factors, one.constant + pick.choice(shifts), one.division)
                for one in first.indices
            )
            touch = Touch(first.how, writes, indices, first.sizes, first.strides, first.inner)
            touch.guard = self._guard()
        touch.after_barrier = self.kind == "gpu" and pick.random() < 0.5
        return touch

    def colliding(self):
        """For each element that is raced on: who touches it, how, and between which barriers."""
        touched = defaultdict(set)
        for member in product(*self.ranges.values()):
            counters, epoch = dict(zip(self.ranges, member, strict=True)), 0
            for touch in self.touches:
                epoch += touch.after_barrier
                for element in touch.elements(counters):
                    touched[element].add((member, touch.writes, epoch))
        return [users for users in touched.values() if len(users) > 1]

    def races(self, one, other):
        is_apart = self.kind == "gpu" and one[0][0] == other[0][0] and one[2] != other[2]
        return one[0] != other[0] and (one[1] or other[1]) and not is_apart

    def _define(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def _number(self, number):
        return self._define(f"arith.constant {number} : index")

    def _index(self, index):
        names = list(index.factors)
        if self.random.random() < 0.5:
            text = " + ".join([*(f"{n} * {index.factors[n]}" for n in names), str(index.constant)])
            text = "({}) {} {}".format(text, *index.division) if index.division else text
            operands = ", ".join(f"%{name}" for name in names)
            return self._define(
                f"affine.apply affine_map<({', '.join(names)}) -> ({text})>({operands})"
            )
        total = self._number(index.constant)
        for name, factor in index.factors.items():
            term = self._define(f"arith.muli %{name}, {self._number(factor)} : index")
            total = self._define(f"arith.addi {total}, {term} : index")
        if index.division:
            op = "remui" if index.division[0] == "mod" else "divsi"
            total = self._define(f"arith.{op} {total}, {self._number(index.division[1])} : index")
        return total

    def _write_touch(self, touch, inserts):
        lines, (rows, columns) = self.lines, touch.sizes
        if touch.after_barrier:
            lines.append("gpu.barrier")
        if touch.guard:
            name, relation, limit = touch.guard
            test = self._define(f"arith.cmpi {relation}, %{name}, {self._number(limit)} : index")
            lines.append(f"scf.if {test} {{")
        if self.kind != "tensor":
            lines.append(f"scf.for %k = %c0 to {self._number(touch.inner)} step %c1 {{")
        at = ", ".join(map(self._index, touch.indices))
        value = self._define(f"arith.addi %own, {self._number(self.count)} : index")
        window = f"[{at}] [{rows}, {columns}] [1, {touch.strides[1]}]"
        tile = f"{rows}x{columns}xindex"
        view = f"memref<{tile}, strided<[{SIDE}, {touch.strides[1]}], offset: ?>>"
        if self.kind == "tensor":
            source = self._define(f"tensor.splat {value} : tensor<{tile}>")
            inserts.append(
                f"tensor.parallel_insert_slice {source} into %o{window} : tensor<{tile}> into "
                + TENSOR
            )
            return
        if touch.how == "element" and touch.writes:
            lines.append(f"memref.store {value}, %a[{at}] : {BUFFER}")
        elif touch.how == "element":
            self._define(f"memref.load %a[{at}] : {BUFFER}")
        elif touch.how == "call":
            name = "put" if touch.writes else "get"
            types = f"({BUFFER}, index, index, index) -> ()"
            lines.append(f"func.call @{name}(%a, {at}, {value}) : {types}")
        elif touch.how == "vector" and touch.writes:
            lanes = self._define(f"vector.broadcast {value} : index to vector<{columns}xindex>")
            lines.append(
                f"vector.transfer_write {lanes}, %a[{at}] : vector<{columns}xindex>, {BUFFER}"
            )
        elif touch.how == "vector":
            self._define(f"vector.load %a[{at}] : {BUFFER}, vector<{columns}xindex>")
        else:
            part = self._define(f"memref.subview %a{window} : {BUFFER} to {view}")
            own = self._define(f"memref.alloca() : memref<{tile}>")
            lines.append(f"linalg.fill ins({value} : index) outs({own} : memref<{tile}>)")
            ends = [(own, f"memref<{tile}>"), (part, view)]
            (source, source_type), (target, target_type) = ends if touch.writes else ends[::-1]
            lines.append(
                f"memref.copy {source}, {target} : {source_type} to {target_type}"
                if touch.how == "copy"
                else f"linalg.copy ins({source} : {source_type}) outs({target} : {target_type})"
            )
        lines += ["}"] * (1 + bool(touch.guard))

    def _frame(self):
        """The lines that open the loop, and those that close it."""
        ranges, counters = self.ranges.values(), ", ".join(f"%{name}" for name in self.ranges)
        is_affine = self.kind == "affine.parallel"
        spell = str if is_affine else self._number
        starts, steps = (
            ", ".join(spell(getattr(one, part)) for one in ranges) for part in ("start", "step")
        )
        ends = [spell(one.stop) for one in ranges]
        if self.is_dynamic:
            ends = [f"symbol(%n{name})" if is_affine else f"%n{name}" for name in self.ranges]
        bounds = f"({starts}) to ({', '.join(ends)}) step ({steps})"
        if self.kind == "gpu":
            return (
                f"gpu.launch blocks(%i, %by, %bz) in (%gx = {ends[0]}, %gy = %c1, %gz = %c1) "
                f"threads(%j, %ty, %tz) in (%sx = {ends[1]}, %sy = %c1, %sz = %c1) {{",
                "gpu.terminator\n}",
            )
        if self.kind == "omp":
            nest = f"omp.loop_nest ({counters}) : index = {bounds} collapse({len(ends)}) {{"
            return "omp.parallel {\nomp.wsloop {\n" + nest, "omp.yield\n}\n}\nomp.terminator\n}"
        if self.kind == "tensor":
            outputs = f"shared_outs(%o = %t) -> {TENSOR}"
            return f"%r = scf.forall ({counters}) = {bounds} {outputs} {{", "}"
        return f"{self.kind} ({counters}) = {bounds} {{", "}"

    def text(self):
        self.lines, self.count, inserts = [], 0, []
        opening, closing = self._frame()
        self.lines.append(opening)
        row = self._define(f"arith.muli %i, {self._number(1000)} : index")
        self.lines.append(
            f"%own = arith.addi {row}, %{'j' if 'j' in self.ranges else 'c0'} : index"
        )
        if self.kind == "tensor":
            self.lines.append("%k = arith.constant 0 : index")
        for touch in self.touches:
            self._write_touch(touch, inserts)
        if inserts:
            self.lines += ["scf.forall.in_parallel {", *inserts, "}"]
        return "\n".join([START, *self.lines, closing, "return\n}\n"])


def verdict(seed):
    """`found`, `clean`, `missed`, `false`, or `misnamed` if the two in the message do not collide.
    A loop whose bounds are arguments is `unproved` where it would be `missed`.
    """
    loop = Loop(seed)
    reports = document_findings(Snapshot.of(loop.text(), Language.MLIR), ["parallel-race"])
    warnings = [one for one in reports if one.severity == "warning"]
    pairs = (pair for users in loop.colliding() for pair in product(users, users))
    racing = ((one[0], other[0]) for one, other in pairs if loop.races(one, other))
    if not warnings:
        is_racy = any(racing)
        return "clean" if not is_racy else "unproved" if loop.is_dynamic else "missed"
    named = [
        {name: int(value) for name, value in re.findall(r"%(\w) = (\d+)", part)}
        for part in re.findall(r"`(%\w = [^`]*)`", warnings[0].message)
    ]
    is_racy = False
    for pair in racing:
        is_racy = True
        members = [dict(zip(loop.ranges, member, strict=True)) for member in pair]
        if all(said.items() <= one.items() for said, one in zip(named, members, strict=True)):
            return "found"
    return "misnamed" if is_racy else "false"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--show", action="store_true", help="print the loops and judge nothing")
    options = parser.parse_args()
    counts = Counter()
    for seed in range(options.first_seed, options.first_seed + options.count):
        if options.show:
            print(Loop(seed).text(), "// -----", sep="")
            continue
        counts[found := verdict(seed)] += 1
        if found in ("false", "misnamed", "missed"):
            print(f"seed {seed}: {found}")
    if counts:
        print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    return int(bool(counts["false"] or counts["misnamed"]))


if __name__ == "__main__":
    raise SystemExit(main())
