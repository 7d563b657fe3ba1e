"""Judges `irls memory` by what generated programs allocate and copy under mlir-runner.

python -m tests.differential.memory_runs [--first-seed 0] [--count 100] [--buffers]
"""

import argparse
import re
import tempfile
from collections import Counter
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from irls.analysis.usage.amounts import NOTHING
from irls.features.usage.reports import reports
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.differential.buffer_programs import buffer_program
from tests.differential.linalg_programs import program
from tests.differential.lowered_programs import Pipeline, translated
from tests.differential.verdicts import BrokenPipelineError, tool

STAGES = ("bufferized", "loops", "cf", "llvm", "LLVM IR")
_LOWERINGS = {
    "loops": "convert-linalg-to-loops,func.func(lower-vector-multi-reduction,lower-vector-mask),"
    "convert-vector-to-scf,expand-strided-metadata",
    "cf": "lower-affine,convert-scf-to-cf",
    "llvm": "convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts",
}
_COUNTER = """
#include <stdio.h>
#include <stdlib.h>
static long live, peak, allocated, copied;
void *counted_malloc(long size) {
  long *block = malloc(size + 64);
  *block = size;
  allocated += size;
  if ((live += size) > peak) peak = live;
  return block + 8;
}
void counted_free(long *data) { live -= data[-8]; free(data - 8); }
void keep(long address) {}
void count_copy(long size) { copied += size; }
/* No size or branch depends on the elements, so they need not be copied. */
void counted_memrefCopy(long size, struct { long rank, *descriptor; } *source, void *target) {
  for (long i = 0; i < source->rank; i++) size *= source->descriptor[3 + i];
  copied += size;
}
void print_counts(void) { printf("%ld %ld %ld\\n", peak, allocated, copied); }
"""


class Counts(NamedTuple):
    """Of the heap: the runner cannot see the stack."""

    peak: int | None
    allocated: int | None
    copied: int | None


def counter_in(folder):
    source, library = Path(folder, "counter.c"), Path(folder, "counter.so")
    source.write_text(_COUNTER)
    tool("clang-22", "-w", "-shared", "-fPIC", source, "-o", library)
    return library


def static_seeds(first, number):
    return list(islice((seed for seed in count(first) if program(seed).is_static), number))


def bufferized(seed):
    """By the seed's own pipeline, with a `@main` that calls the model."""
    made = program(seed)
    pipeline = Pipeline(seed, made)
    pipeline.passes = [one for one in pipeline.passes if one[0] in ("tiled", "bufferized")]
    *_, (_, _, text) = pipeline.lower(made.text)
    # The lowering would add an alignment to the size that it asks for.
    text = re.sub(r"(memref\.alloc\(.*?\) \{)alignment = 64 : i64(, )?", r"\1", text)
    signature = re.search(r"func.func @model\((.*)\) -> (.*) \{", text)
    types = re.split(r"(?:^|, )%\w+: ", signature[1])[1:]
    lines = [f"%a0 = arith.constant {seed % 5} : index", f"%a1 = arith.constant {seed % 2} : i1"]
    for number, type_ in enumerate(types[2:], 2):
        dense = re.sub(r", strided.*", ">", type_)
        lines += [f"%s{number} = memref.alloca() : {dense}"]
        lines += [f"%a{number} = memref.cast %s{number} : {dense} to {type_}"]
    passed = ", ".join(f"%a{number}" for number in range(len(types)))
    lines += [f"%r = call @model({passed}) : ({', '.join(types)}) -> {signature[2]}"]
    main = "\n".join(["func.func @main() {", *lines, "call @print_counts() : () -> ()", "return"])
    return f"{text.rstrip()[:-1]}{main}\n}}\nfunc.func private @print_counts()\n}}\n"


def deallocated(seed):
    """A program that is written on buffers."""
    passes = ("--buffer-deallocation-pipeline", "--convert-bufferization-to-memref")
    return tool("mlir-opt-22", *passes, text=buffer_program(seed)).stdout


def stages(text):
    passes = ",".join(f"{one},print-ir" for one in _LOWERINGS.values())
    printed = tool("mlir-opt-22", f"--pass-pipeline=builtin.module({passes})", text=text).stderr
    texts = [text, *printed.split("// -----// IR Dump //----- //\n")[1:]]
    return dict(zip(STAGES, [*texts, translated(texts[-1])], strict=True))


def pinned(text):
    """Lowering drops a buffer that is only asked for its shape, unless its address is taken."""
    pin = r"\g<0>\n\1_at = memref.extract_aligned_pointer_as_index \1 : \2 -> index\n"
    pin += r"func.call @keep(\1_at) : (index) -> ()"
    text = re.sub(r"(%alloc\w*) = memref\.alloc\(.* : (memref<.*)", pin, text)
    return f"{text.rstrip()[:-1]}func.func private @keep(index)\n}}\n"


def run(lowered, counter):
    text = re.sub(r"@(malloc|free|memrefCopy)\b", r"@counted_\1", lowered)
    copy = r'"llvm.intr.memcpy"\(%\w+, %\w+, (%\w+)\)'
    text = re.sub(copy, r"llvm.call @count_copy(\1) : (i64) -> ()\n\g<0>", text)
    text = f"{text.rstrip()[:-1]}llvm.func @count_copy(i64)\n}}\n"
    options = ("-O0", "--entry-point-result=void", f"--shared-libs={counter}")
    return Counts(*map(int, tool("mlir-runner-22", *options, text=text).stdout.split()))


def reported(text, language):
    """For each function, its counts and whether they are said to be exact."""
    found = {}
    for report, _ in reports(Snapshot.of(text, language), lambda _: True):
        heap = [one for one in report.pools if one.pool.storage == "heap"]
        peak, allocated = heap[0][1:] if heap else (NOTHING, NOTHING)
        counts = Counts(peak.known, allocated.known, report.copied.known)
        found[report.function] = counts, report.is_exact
    return found


def judge(text, counter):
    """Yields a stage, a claim about it, and whether the run bears that out."""
    texts = stages(text)
    runs = dict.fromkeys(STAGES, run(texts["llvm"], counter))
    if texts["bufferized"].count("memref.alloc(") != texts["cf"].count("memref.alloc("):
        runs["bufferized"] = run(stages(pinned(texts["bufferized"]))["llvm"], counter)
    for (stage, text), counted in zip(texts.items(), runs.values(), strict=True):
        found = reported(text, Language.LLVM if stage == "LLVM IR" else Language.MLIR)
        (called, _), (alone, is_exact) = found["@main"], found["@model"]
        yield stage, "peak and allocated", called[:2] == counted[:2]
        if is_exact:
            yield stage, "the same, where @model alone is exact", alone[:2] == counted[:2]
        # Before these a `linalg.copy` counts, and after them a strided copy is a library's work.
        if stage in ("loops", "cf"):
            yield stage, "copied", called.copied == counted.copied


def survey(seeds, generate=bufferized):
    """How often each claim was made, the seeds on which it failed, and those that did not run."""
    made, failed, broken = Counter(), {}, []
    with tempfile.TemporaryDirectory() as folder:
        counter = counter_in(folder)
        for seed in seeds:
            try:
                verdicts = list(judge(generate(seed), counter))
            except BrokenPipelineError as error:
                broken.append((seed, str(error)))
                continue
            for stage, claim, holds in verdicts:
                made[stage, claim] += 1
                if not holds:
                    failed.setdefault((stage, claim), []).append(seed)
    return made, failed, broken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="of programs with static shapes")
    parser.add_argument("--buffers", action="store_true", help="use `buffer_programs.py`")
    options = parser.parse_args()
    first, number = options.first_seed, options.count
    if options.buffers:
        made, failed, broken = survey(range(first, first + number), deallocated)
    else:
        made, failed, broken = survey(static_seeds(first, number))
    for (stage, claim), number in sorted(made.items(), key=lambda one: STAGES.index(one[0][0])):
        seeds = failed.get((stage, claim), [])
        print(f"{stage:11}{claim:40}{number - len(seeds)} of {number}", *seeds)
    for seed, error in broken:
        print(f"seed {seed} did not run: {error}")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
