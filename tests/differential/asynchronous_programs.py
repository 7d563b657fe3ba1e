"""Random programs of tasks, streams and DMAs, judged by running them with happens-before sets.

Run it as `python -m tests.differential.asynchronous_programs --count 1000`.
"""

import argparse
import itertools
import random
from collections import Counter

from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

BUFFERS, ELEMENTS, TAGS = 3, 4, 2
TYPE = f"memref<{ELEMENTS}xf32>"
TAG_TYPE = f"memref<{TAGS}xi32>"


class Run:
    """One execution. A thread is the set of the works that it has waited for."""

    def __init__(self, flags):
        self.flags = flags
        self.values = {f"%c{n}": n for n in range(ELEMENTS)}
        self.values["%ready"] = frozenset()
        self.tags = [frozenset()] * TAGS
        self.history = []
        self.faults = set()
        self.works = itertools.count()

    def touch(self, line, seen, work, buffer, elements, writes):
        for other, *place, wrote in self.history:
            meets = place[0] == buffer and not place[1].isdisjoint(elements)
            if meets and (writes or wrote) and other != work and other not in seen:
                self.faults.add(line)
        if work is not None:
            self.history.append((work, buffer, set(elements), writes))

    def block(self, steps, seen, work=None):
        for step in steps:
            seen = step(self, seen, work)
        return seen


class Program:
    """Each method writes lines, and returns a step that does in a `Run` what they do."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.family = self.random.choice(["async", "gpu", "dma"])
        self.token = "!gpu.async.token" if self.family == "gpu" else "!async.token"
        self.names = itertools.count()
        buffers = "".join(f"%m{n}: {TYPE}, " for n in range(BUFFERS))
        self.lines = [f"func.func @f({buffers}%x: f32, %p: i1, %q: i1, %ready: {self.token}) {{"]
        self.lines += [f"%c{n} = arith.constant {n} : index" for n in range(ELEMENTS)]
        self.lines.append(f"%tag = memref.alloca() : {TAG_TYPE}")
        self.steps = self.block(["%ready"], [f"%c{n}" for n in range(ELEMENTS)], 0, 7)
        self.steps.append(self.whole(f"memref.dealloc %m0 : {TYPE}", 0))
        self.lines += ["return", "}"]

    def emit(self, line):
        self.lines.append(line)
        return len(self.lines) - 1

    def name(self):
        return f"%v{next(self.names)}"

    def block(self, tokens, indices, depth, count):
        makers = [self.access, self.start, self.start, self.wait, self.wait]
        makers += [self.branch, self.loop] * (depth < 2)
        return [self.random.choice(makers)(tokens, indices, depth) for _ in range(count)]

    def whole(self, text, buffer):
        line = self.emit(text)

        def step(run, seen, work):
            run.touch(line, seen, work, buffer, range(ELEMENTS), True)
            return seen

        return step

    def access(self, tokens, indices, depth):
        buffer, index = self.random.randrange(BUFFERS), self.random.choice(indices[-5:])
        writes = self.random.random() < 0.5
        head = "memref.store %x," if writes else f"{self.name()} = memref.load"
        line = self.emit(f"{head} %m{buffer}[{index}] : {TYPE}")

        def step(run, seen, work):
            run.touch(line, seen, work, buffer, [run.values[index]], writes)
            return seen

        return step

    def start(self, tokens, indices, depth):
        if self.family == "dma":
            return self.transfer(indices)
        name, after = self.name(), self.random.sample(tokens[-2:], self.random.randrange(2))
        listed = f"[{after[0]}]" if after else ""
        if self.family == "gpu":
            buffer = self.random.randrange(BUFFERS)
            text = f"{name} = gpu.memset async {listed} %m{buffer}, %x : {TYPE}, f32"
            body = [self.whole(text, buffer)]
        else:
            self.emit(f"{name} = async.execute {listed} {{")
            makers = self.random.choices([self.access, self.access, self.wait], k=2)
            body = [make(tokens, indices, depth) for make in makers]
            self.lines += ["async.yield", "}"]
        tokens.append(name)

        def step(run, seen, _):
            work, before = next(run.works), seen.union(*(run.values[one] for one in after))
            run.values[name] = run.block(body, before, work) | {work}
            return seen

        return step

    def transfer(self, indices):
        source, target = self.random.sample(range(BUFFERS), 2)
        index, tag = self.random.choice(indices[-5:]), self.random.randrange(TAGS)
        line = self.emit(
            f"memref.dma_start %m{source}[{index}], %m{target}[{index}], %c1, %tag[%c{tag}]"
            f" : {TYPE}, {TYPE}, {TAG_TYPE}"
        )

        def step(run, seen, _):
            work = next(run.works)
            run.touch(line, seen, work, source, [run.values[index]], False)
            run.touch(line, seen, work, target, [run.values[index]], True)
            run.tags[tag] |= {work}
            return seen

        return step

    def wait(self, tokens, indices, depth):
        token, tag = self.random.choice(tokens[-2:]), self.random.randrange(TAGS)
        if self.family == "dma":
            self.emit(f"memref.dma_wait %tag[%c{tag}], %c1 : {TAG_TYPE}")
            return lambda run, seen, _: seen | run.tags[tag]
        is_gpu = self.family == "gpu"
        self.emit(f"gpu.wait [{token}]" if is_gpu else f"async.await {token} : {self.token}")
        return lambda run, seen, _: seen | run.values[token]

    def region(self, tokens, indices, depth):
        steps = self.block(tokens, indices, depth + 1, self.random.randrange(4))
        yielded = self.random.choice(tokens[-2:])
        self.emit(f"scf.yield {yielded} : {self.token}")
        return steps, yielded

    def branch(self, tokens, indices, depth):
        name, flag = self.name(), self.random.choice(["%p", "%q"])
        self.emit(f"{name} = scf.if {flag} -> {self.token} {{")
        taken = self.region([*tokens], indices, depth)
        self.emit("} else {")
        other = self.region([*tokens], indices, depth)
        self.emit("}")
        tokens.append(name)

        def step(run, seen, _):
            steps, yielded = taken if run.flags[flag] else other
            seen = run.block(steps, seen)
            run.values[name] = run.values[yielded]
            return seen

        return step

    def loop(self, tokens, indices, depth):
        name, counter, carried = self.name(), self.name(), self.name()
        trips, first = self.random.randrange(1, ELEMENTS), self.random.choice(tokens[-2:])
        self.emit(
            f"{name} = scf.for {counter} = %c0 to %c{trips} step %c1"
            f" iter_args({carried} = {first}) -> {self.token} {{"
        )
        steps, yielded = self.region([*tokens, carried], [*indices, counter], depth)
        self.emit("}")
        tokens.append(name)

        def step(run, seen, _):
            run.values[name] = run.values[first]
            for number in range(trips):
                run.values |= {counter: number, carried: run.values[name]}
                seen = run.block(steps, seen)
                run.values[name] = run.values[yielded]
            return seen

        return step

    def faults(self):
        """The lines that meet unfinished work, for some values of the two flags."""
        found = set()
        for flags in itertools.product([False, True], repeat=2):
            run = Run(dict(zip(["%p", "%q"], flags, strict=True)))
            run.block(self.steps, frozenset())
            found |= run.faults
        return found


def judge(seed):
    """Whether it has a fault, whether one is reported, and the findings at lines without one."""
    program = Program(seed)
    snapshot = Snapshot.of("\n".join(program.lines), Language.MLIR)
    reports = document_findings(snapshot, ["use-after-free", "parallel-race"])
    faults = program.faults()
    false = [one for one in reports if one.span.line not in faults]
    return bool(faults), len(false) < len(reports), false


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    options, counts = parser.parse_args(), Counter()
    for seed in range(options.first_seed, options.first_seed + options.count):
        is_faulty, is_found, false = judge(seed)
        counts.update(programs=1, faulty=is_faulty, found=is_found)
        counts.update(f"false {one.severity}" for one in false)
        for one in false:
            print(f"seed {seed}, line {one.span.line + 1}: {one.severity}: {one.message}")
    print(dict(counts))


if __name__ == "__main__":
    main()
