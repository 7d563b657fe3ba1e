"""Races `irls serve` against mlir-lsp-server on the large inputs: `python -m tests.bench.race`.

Prints each figure's median over the runs, and marks the ratios that miss their targets.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from tests.support.requirements import shared

ROWS = (
    "edit to definition ms",
    "edit to diagnostic ms",
    "open to definition ms",
    "open to last diagnostic ms",
    "peak MB",
)
# Each file with what it is compared to, and the highest ratio allowed in each row.
TARGETS = {
    "cxx-O0.mlir": ("peer", (0.02, 0.15, 0.5, 3, 1)),
    "cxx-O2.mlir": ("peer", (0.05, 0.7, 0.7, None, None)),
    "model.mlir": ("peer", (0.25, 2, 2, None, None)),
    "cxx-O0.ll": ("cxx-O0.mlir", (1.5,) * 5),
    "cxx-O2.ll": ("cxx-O2.mlir", (1.5,) * 5),
    "cxx-O2-g.ll": ("cxx-O2.ll", (2, 2, None, None, None)),
    "cxx-O0-x10.ll": ("cxx-O0.ll", (2, 2, None, None, None)),
}


def race(path, runs):
    server = shlex.join([sys.executable, "-m", "irls", "serve"])
    command = [sys.executable, shared("tools/race"), path, "--server", server, "--json"]
    results = [json.loads(subprocess.check_output(command)) for _ in range(runs)]
    return {
        role: [statistics.median(result[role][row] for result in results) for row in ROWS]
        for role in results[0]
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=list(TARGETS))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    inputs = Path(subprocess.check_output(shared("tools/make-inputs"), text=True).strip())
    figures = {}
    for name in options.files:
        against, limits = TARGETS[name]
        result = race(inputs / name, options.runs)
        ours = figures[name] = result["server"]
        theirs = (
            result.get(against)
            or figures.get(against)
            or race(inputs / against, options.runs)["server"]
        )
        print(f"{name:30}{'irls':>10}{against:>14}     ratio")
        for row, mine, other, limit in zip(ROWS, ours, theirs, limits, strict=True):
            missed = f"  misses {limit}" if limit and mine / other > limit else ""
            print(f"  {row:28}{mine:10.1f}{other:14.1f}{mine / other:10.3f}{missed}", flush=True)


if __name__ == "__main__":
    main()
