"""Judges the memory report on tensors by the report on what mlir-opt bufferizes them to.

python -m tests.differential.predicted_memory [--first-seed 0] [--count 100] [--keep DIR]
"""

import argparse
from collections import Counter
from pathlib import Path

from irls.syntax.language import Language
from tests.differential import tensor_programs
from tests.differential.linalg_programs import program
from tests.differential.lowered_programs import Pipeline
from tests.differential.memory_runs import reported, static_seeds
from tests.differential.verdicts import BrokenPipelineError, tool

BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map},canonicalize,cse,canonicalize"
)
# The rest of the usual pipeline only adds the lists in which it keeps its flags.
FREE = (
    "func.func(ownership-based-buffer-deallocation),canonicalize,buffer-deallocation-simplification"
)
CLAIMS = ("allocated and copied", "peak", "all three")


def run(passes, text):
    return tool("mlir-opt-22", f"--pass-pipeline=builtin.module({passes})", text=text).stdout


def layers(seed):
    """Tiled, fused, padded and vectorized by the seed's own pipeline."""
    made = program(seed)
    pipeline = Pipeline(seed, made)
    pipeline.passes = [one for one in pipeline.passes if one[0] == "tiled"]
    return list(pipeline.lower(made.text))[-1][2] if pipeline.passes else made.text


def tangles(seed):
    """Slices, loops, branches and calls at random. What is dead is removed, as a compiler would."""
    return run("canonicalize", tensor_programs.program(seed, unknown_operations=False))


def judge(text):
    """Whether each claim holds for all functions, with the figures."""
    bufferized = run(BUFFERIZE, text)
    freed = run(f"scf-forall-to-for,{FREE}", bufferized)
    # Deallocation also clones a result that the function does not own. That is not predicted.
    freed = freed.replace("bufferization.clone", "memref.cast")
    predicted, spent, held = (reported(one, Language.MLIR) for one in (text, bufferized, freed))
    figures = {
        name: (tuple(counts), (held[name][0].peak, *spent[name][0][1:]))
        for name, (counts, _) in predicted.items()
    }
    totals = all(ours[1:] == theirs[1:] for ours, theirs in figures.values())
    peaks = all(ours[0] == theirs[0] for ours, theirs in figures.values())
    return dict(zip(CLAIMS, (totals, peaks, totals and peaks), strict=True)), figures


def survey(make, seeds, keep=None):
    """How often each claim held, the figures where one did not, and what mlir-opt refused."""
    held, failed, broken = Counter(), {}, []
    for seed in seeds:
        try:
            text = make(seed)
            verdicts, figures = judge(text)
        except BrokenPipelineError:
            broken.append(seed)
            continue
        held.update(claim for claim, holds in verdicts.items() if holds)
        if not all(verdicts.values()):
            failed[seed] = {name: pair for name, pair in figures.items() if pair[0] != pair[1]}
            if keep:
                Path(keep, f"{seed}.mlir").write_text(text)
    return held, failed, broken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="of programs with static shapes")
    parser.add_argument("--tangles", action="store_true", help="use tensor_programs instead")
    parser.add_argument("--keep", metavar="DIR", help="saves the programs that differ")
    options = parser.parse_args()
    first, count = options.first_seed, options.count
    seeds = range(first, first + count) if options.tangles else static_seeds(first, count)
    held, failed, broken = survey(tangles if options.tangles else layers, seeds, options.keep)
    for seed, figures in failed.items():
        print(f"seed {seed}: (peak, allocated, copied) predicted and found: {figures}")
    judged = count - len(broken)
    for claim in CLAIMS:
        print(f"{claim:22}{held[claim]} of {judged}")
    print(f"mlir-opt refused {len(broken)}", *broken)
    raise SystemExit(held[CLAIMS[-1]] < 0.95 * judged)


if __name__ == "__main__":
    main()
