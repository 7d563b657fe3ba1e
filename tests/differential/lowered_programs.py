"""Lowers generated linalg programs through seeded pipelines, and checks them after every pass.

python -m tests.differential.lowered_programs [--count 100] [--planted]
"""

import random
import tempfile

from irls.syntax.language import Language
from tests.differential import verdicts
from tests.differential.linalg_programs import FAULTS, program
from tests.differential.linalg_schedules import Schedule
from tests.differential.verdicts import Stage, tool

PHASES = ("source", "tiled", "bufferized", "loops", "cf", "llvm", "LLVM IR", "O1", "O2", "O3", "Os")


class Pipeline:
    """The passes for one program, each with its phase."""

    def __init__(self, seed, made):
        self.chance = chance = random.Random(f"pipeline {seed}")
        self.made, self.schedule = made, Schedule(chance)
        self.passes, self.phase = [], "tiled"
        routes = {"scf": 8, "parallel": 2, "openmp": 1, "gpu": 2}
        # Each loop nest becomes hundreds of lines of coroutines.
        routes["async"] = 3 * (len(made.targets) <= 2)
        # The bounds of an affine loop cannot be computed inside an `scf` operation.
        routes["affine"] = 6 * (made.is_static or "scf." not in made.text)
        self.route = chance.choices(list(routes), list(routes.values()))[0]
        self.has_vectors = False
        self.on_tensors()
        self.bufferize()
        self.to_loops()
        self.to_cf()
        self.to_llvm()
        self.level = chance.choice(PHASES[-4:])

    def add(self, *passes):
        self.passes += [(self.phase, one) for one in passes]

    def some(self, most, *passes):
        self.add(*self.chance.sample(passes, self.chance.randint(0, most)))

    def maybe(self, share, *passes):
        if self.chance.random() < share:
            self.add(*passes)

    def scheduled(self, write, *arguments):
        before = len(self.schedule.steps)
        write(*arguments)
        for name in list(self.schedule.steps)[before:]:
            self.add(f"transform-interpreter{{entry-point={name}}}")

    def on_tensors(self):
        chance, schedule, targets = self.chance, self.schedule, self.made.targets
        if "linalg.pack" in self.made.text:
            self.scheduled(schedule.lower_packs)
        if self.route != "affine":
            # Producers first, since fusing a consumer copies them.
            for number in sorted(chance.sample(range(len(targets)), min(len(targets), 2))):
                if chance.random() < 0.6:
                    self.scheduled(schedule.transform, targets[number])
                    if list(schedule.steps)[-1].startswith("vectorize"):
                        self.add("func.func(lower-vector-mask)")
            self.maybe(0.2, "scf-for-loop-peeling", "canonicalize")
        self.some(
            2,
            "canonicalize",
            "cse",
            "linalg-generalize-named-ops",
            "linalg-fuse-elementwise-ops",
            "linalg-fold-unit-extent-dims",
            "fold-tensor-subset-ops",
        )
        if schedule.steps and self.route == "scf" and chance.random() < 0.3:
            self.scheduled(schedule.vectorize_all)
        self.has_vectors = any(name.startswith("vectorize") for name in schedule.steps)
        if self.has_vectors:
            self.maybe(0.5, "loop-invariant-code-motion", "loop-invariant-subset-hoisting")
        self.maybe(0.4, "eliminate-empty-tensors")

    def bufferize(self):
        self.phase = "bufferized"
        options = "bufferize-function-boundaries allow-return-allocs-from-loops"
        if self.chance.random() < 0.7:
            options += " function-boundary-type-conversion=identity-layout-map"
        self.add(f"one-shot-bufferize{{{options}}}")
        self.maybe(0.5, "canonicalize")
        self.some(2, "func.func(buffer-hoisting)", "func.func(buffer-loop-hoisting)", "cse")
        if self.has_vectors and self.chance.random() < 0.4:
            self.scheduled(self.schedule.hoist_transfers)
        self.maybe(0.2, "func.func(promote-buffers-to-stack)")
        self.add("scf-forall-to-for" if self.route == "scf" else "scf-forall-to-parallel")
        if self.chance.random() < 0.85:
            self.add("func.func(ownership-based-buffer-deallocation)", "canonicalize")
            self.maybe(0.9, "buffer-deallocation-simplification")
            self.add("bufferization-lower-deallocations", "canonicalize")
            # It moves a free to after the last use, which would mend that fault.
            if self.chance.random() < 0.3 and self.made.fault != "use-after-free":
                self.add("func.func(optimize-allocation-liveness)")
        self.add("convert-bufferization-to-memref")

    def to_loops(self):
        self.phase = "loops"
        size = self.chance.choice((2, 3, 4, 8))
        if self.route == "affine":
            self.affine_loops(size)
        elif self.route == "scf":
            self.add("convert-linalg-to-loops")
            self.some(
                2,
                "scf-for-loop-peeling",
                "scf-for-loop-specialization",
                "scf-for-loop-range-folding",
                "scf-for-loop-canonicalization",
                "loop-invariant-code-motion",
                "fold-memref-alias-ops",
                f"test-loop-unrolling{{unroll-factor={min(size, 3)}}}",
            )
        else:
            self.parallel_loops(size)
        if self.has_vectors:
            self.add("func.func(lower-vector-multi-reduction)", "func.func(lower-vector-mask)")
            unrolls = self.chance.choice(("true", "false"))
            self.add(f"convert-vector-to-scf{{full-unroll={unrolls}}}")
        self.maybe(0.3, "canonicalize")

    def affine_loops(self, size):
        self.add("convert-linalg-to-affine-loops")
        choices = [
            f"affine-loop-tile{{tile-size={size}}}",
            f"affine-loop-tile{{tile-size={size} separate}}",
            f"affine-loop-unroll{{unroll-factor={min(size, 4)}}}",
            "affine-loop-unroll-jam{unroll-jam-factor=2}",
            "affine-loop-normalize",
            "affine-loop-coalescing",
            "affine-parallelize",
            f"affine-super-vectorize{{virtual-vector-size={size}}}",
        ]
        # These take a view for another buffer, and so move its reads above the writes.
        if not any(word in self.made.text for word in ("_slice", "_shape", ".pad", ".pack")):
            choices += ["affine-loop-fusion", "affine-scalrep", "affine-loop-invariant-code-motion"]
        chosen = self.chance.sample(choices, 2)
        self.has_vectors |= any("vectorize" in one for one in chosen)
        self.add(*(f"func.func({one})" for one in chosen), "lower-affine")

    def parallel_loops(self, size):
        self.add("convert-linalg-to-parallel-loops")
        self.some(
            1,
            "scf-parallel-loop-fusion",
            f"scf-parallel-loop-tiling{{parallel-loop-tile-sizes={size},4}}",
            f"scf-parallel-loop-tiling{{parallel-loop-tile-sizes={size} no-min-max-bounds}}",
        )
        if self.route == "gpu":
            self.add("func.func(gpu-map-parallel-loops)", "convert-parallel-loops-to-gpu")
            self.maybe(0.5, "gpu-launch-sink-index-computations")
            self.add("gpu-kernel-outlining")
            self.maybe(0.5, "func.func(gpu-async-region)")
        elif self.route == "async":
            dispatches = self.chance.choice(("true", "false"))
            options = f"async-dispatch={dispatches} num-workers={size} min-task-size=2"
            self.add(f"async-parallel-for{{{options}}}", "canonicalize", "async-to-async-runtime")
            self.add("async-runtime-ref-counting", "arith-expand")

    def to_cf(self):
        self.phase = "cf"
        self.add("expand-strided-metadata", "lower-affine")
        if self.route == "openmp":
            self.add("convert-scf-to-openmp", "canonicalize")
        self.maybe(0.1, "scf-for-to-while")
        self.add("convert-scf-to-cf")
        self.some(2, "canonicalize", "cse", "sccp")

    def to_llvm(self):
        self.phase = "llvm"
        if self.route == "async":
            self.add("convert-async-to-llvm")
        if self.route == "gpu":
            self.add("gpu.module(convert-gpu-to-nvvm)", "nvvm-attach-target", "gpu-to-llvm")
        if self.has_vectors:
            self.add("convert-vector-to-llvm")
        self.add("convert-to-llvm", "canonicalize")
        if self.route == "gpu":
            self.add("gpu-module-to-binary{format=llvm}")

    def lower(self, text):
        """Yields the phase, the pass and the module after each pass."""
        with tempfile.NamedTemporaryFile("w", suffix=".mlir") as library:
            library.write(self.schedule.text())
            library.flush()
            steps = [f"transform-preload-library{{transform-library-paths={library.name}}}"]
            steps += [f"{one},print-ir" for _, one in self.passes]
            pipeline = f"--pass-pipeline=builtin.module({','.join(steps)})"
            printed = tool("mlir-opt-22", "--mlir-disable-threading", pipeline, text=text).stderr
        dumps = printed.split("// -----// IR Dump //----- //\n")[1:]
        for (phase, one), dump in zip(self.passes, dumps, strict=True):
            # The next pass's remarks follow the module.
            yield phase, one, dump[: dump.index("\n}\n") + 3]


def translated(text):
    return tool("mlir-translate-22", "--mlir-to-llvmir", text=text).stdout


def stages(seed, planted):
    fault = FAULTS[seed % len(FAULTS)] if planted else None
    made = program(seed, fault)
    pipeline, text = Pipeline(seed, made), made.text
    yield Stage("source", "the generator", Language.MLIR, text, fault)
    for phase, one, text in pipeline.lower(made.text):
        yield Stage(phase, one, Language.MLIR, text, fault)
    text = translated(text)
    yield Stage("LLVM IR", "mlir-translate", Language.LLVM, text, fault)
    level = pipeline.level
    text = tool("opt-22", "-S", f"-{level}", "-mtriple=x86_64-linux-gnu", text=text).stdout
    yield Stage(level, f"opt -{level}", Language.LLVM, text, fault)


if __name__ == "__main__":
    verdicts.main(stages, PHASES, __doc__)
