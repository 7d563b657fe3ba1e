"""Runs lowered programs under AddressSanitizer, to show that a warning on one would be false.

python -m tests.differential.lowered_runs [--first-seed 0] [--count 100]
"""

import argparse
import math
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.differential.linalg_programs import program
from tests.differential.lowered_programs import Pipeline, translated
from tests.differential.verdicts import BrokenPipelineError, tool

_SIZES = (1, 5, 8)
# New memory reads as NaN, so a result that depends on it shows.
_SETTINGS = {
    "ASAN_OPTIONS": "detect_leaks=0:symbolize=0:malloc_fill_byte=255:max_malloc_fill_size=1000000"
}
_DRIVER = """
#include <stdio.h>
#include <stdlib.h>
typedef struct { float *base, *data; long offset, sizes[2], strides[2]; } Matrix;
Matrix *input(long rows, long columns) {
  Matrix *m = malloc(sizeof *m);
  float *data = malloc(rows * columns * sizeof *data);
  for (long i = 0; i < rows * columns; i++) data[i] = i % 5;
  *m = (Matrix){data, data, 0, {rows, columns}, {columns, 1}};
  return m;
}
double sum(Matrix m) {
  double total = 0;
  for (long i = 0; i < m.sizes[0]; i++)
    for (long j = 0; j < m.sizes[1]; j++)
      total += (i + 2 * j + 1) * m.data[m.offset + i * m.strides[0] + j * m.strides[1]];
  return total;
}
float _mlir_ciface_model();
int main(int count, char **arguments) {
  Matrix result;
  for (int i = 1; i < count; i++) {
    long n = atol(arguments[i]);
    printf("%f\\n", CALL);
  }
}
"""


def outcome(seed, fault=None):
    """`sound`, `unsound` if the sanitizer objects or a result is NaN, or `not run`."""
    made = program(seed, fault)
    pipeline = Pipeline(seed, made)
    if pipeline.route in ("gpu", "openmp"):
        return "not run"
    source = made.text.replace(" {\n", " attributes {llvm.emit_c_interface} {\n", 1)
    try:
        *_, (_, _, lowered) = pipeline.lower(source)
    except BrokenPipelineError:
        return "not run"
    marking = ("-passes=forceattrs", "-force-attribute=sanitize_address")
    marked = tool("opt-22", "-S", *marking, text=translated(lowered)).stdout
    libraries = tool("llvm-config-22", "--libdir").stdout.strip()
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lm", "-lmlir_c_runner_utils"]
    linking += ["-lmlir_async_runtime"] * (pipeline.route == "async")
    with tempfile.TemporaryDirectory() as folder:
        driver, model, binary = (Path(folder, name) for name in ("driver.c", "model.ll", "model"))
        driver.write_text(_DRIVER.replace("CALL", _call(made)))
        model.write_text(marked)
        tool("clang-22", "-w", "-fsanitize=address", driver, model, *linking, "-o", binary)
        command = [binary, *map(str, _SIZES)]
        try:
            run = subprocess.run(command, capture_output=True, text=True, env=_SETTINGS, timeout=5)
        except subprocess.TimeoutExpired:
            # MLIR's async runtime can deadlock when its tasks outnumber the cores.
            if pipeline.route == "async":
                return "not run"
            raise
    is_sound = run.returncode == 0 and not any(math.isnan(float(n)) for n in run.stdout.split())
    return "sound" if is_sound else "unsound"


def _call(made):
    inputs = [f"input{one.shape}".replace("'%n'", "n") for one in made.inputs]
    arguments = ", ".join(["n", "(int)(n % 2)", *inputs])
    if made.result == "f32":
        return f"_mlir_ciface_model({arguments})"
    return f"(_mlir_ciface_model(&result, {arguments}), sum(result))"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    outcomes = {seed: outcome(seed) for seed in seeds}
    print(", ".join(f"{count} {name}" for name, count in Counter(outcomes.values()).items()))
    if unsound := [seed for seed in seeds if outcomes[seed] == "unsound"]:
        raise SystemExit(f"unsound: {unsound}")


if __name__ == "__main__":
    main()
