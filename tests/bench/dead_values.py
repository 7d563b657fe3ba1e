"""CPU time of the dead-value hints and of the fix, on shapes that strain them and on given files.

python tests/bench/dead_values.py [FILE...]
"""

import gc
import sys
import time
from pathlib import Path

from irls.features.fixes import fix_all
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot


def chain(length, returned):
    adds = "".join(f"%v{n + 1} = arith.addi %v{n}, %v{n} : i32\n" for n in range(length))
    return f"func.func @f(%v0: i32) -> i32 {{\n{adds}return %v{returned} : i32\n}}\n"


def nest(depth):
    opens = "".join(f"%r{n} = scf.execute_region -> i32 {{\n" for n in range(depth))
    closes = "".join(f"}}\nscf.yield %r{n} : i32\n" for n in reversed(range(1, depth)))
    inside = '"acme.effect"() : () -> ()\nscf.yield %x : i32\n'
    return f"func.func @f(%x: i32) {{\n{opens}{inside}{closes}}}\nreturn\n}}\n"


def switch(ways):
    cases = "".join(f",\n{n}: ^end(%x : i32)" for n in range(ways))
    branch = f"cf.switch %x : i32, [\ndefault: ^end(%x : i32){cases}\n]"
    return f"func.func @f(%x: i32) {{\n{branch}\n^end(%y: i32):\nreturn\n}}\n"


def ring(size, visibility):
    def function(name, callee):
        return f"func.func {name}(%x: i32) {{\ncall @f{callee}(%x) : (i32) -> ()\nreturn\n}}\n"

    members = (function(f"private @f{n}", (n + 1) % size) for n in range(size))
    return function(f"{visibility} @main", 0) + "".join(members)


def measure(title, content, language):
    def seconds(work, *rules):
        gc.collect()
        start = time.process_time()
        found = work(Snapshot.of(content, language), rules)
        return time.process_time() - start, len(found)

    reading = min(seconds(document_findings, "syntax")[0] for _ in range(2))
    checking, hints = seconds(document_findings, "syntax", "dead-value")
    fixing, _ = seconds(fix_all, "dead-value")
    times = f"read {reading:5.2f} s   hints +{checking - reading:5.2f} s   fix {fixing:5.2f} s"
    print(f"{title:32}{hints:7} hints   {times}", flush=True)


if __name__ == "__main__":
    gc.disable()
    for path in map(Path, sys.argv[1:]):
        measure(
            path.name, path.read_text(), Language.LLVM if path.suffix == ".ll" else Language.MLIR
        )
    if not sys.argv[1:]:
        measure("live chain of 100,000", chain(100_000, 100_000), Language.MLIR)
        measure("dead chain of 100,000", chain(100_000, 0), Language.MLIR)
        measure("990 nested regions", nest(990), Language.MLIR)
        measure("10,000-way switch", switch(10_000), Language.MLIR)
        measure("called ring of 5,000", ring(5000, ""), Language.MLIR)
        measure("uncalled ring of 5,000", ring(5000, "private"), Language.MLIR)
