"""Rewrites irls/dialects/projects/ from the .td files of projects other than MLIR itself.

Run it as `python -m tests.support.regenerate_projects PROJECT=FOLDER...`, where FOLDER is the one
that the project's `include` lines start from. Only the projects that are named are rewritten.

The models have no `constraints`. Users have other releases of these projects than the one that was
read, so the models serve the analyses and hold the IR to nothing.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from irls.dialects import packaged
from irls.dialects.ods.importer import to_toml
from irls.dialects.ods.records import definitions
from tests.support.regenerate_dialects import include_folder


class Project(NamedTuple):
    title: str
    licence: str
    files: tuple[str, ...]
    """The files that define its operations, as patterns under its folder."""
    dialects: tuple[str, ...]
    """Those to keep. A file may include the operations of others."""
    memories: tuple[str, ...] = ()
    """Its resources that are the memory that an operand points to."""


PROJECTS = {
    "iree": Project(
        "IREE",
        "Apache-2.0 WITH LLVM-exception",
        ("iree/compiler/Dialect/*/IR/*Ops.td",),
        (
            *("flow", "stream", "hal", "vm", "util"),
            *("iree_tensor_ext", "iree_linalg_ext", "iree_encoding"),
        ),
    ),
    "stablehlo": Project(
        "StableHLO",
        "Apache-2.0",
        ("stablehlo/dialect/StablehloOps.td", "stablehlo/dialect/ChloOps.td"),
        ("stablehlo", "chlo"),
    ),
    "torch-mlir": Project(
        "Torch-MLIR",
        "Apache-2.0 WITH LLVM-exception",
        ("torch-mlir/Dialect/Torch/IR/TorchOps.td",),
        ("torch",),
    ),
    "triton": Project(
        "Triton",
        "MIT",
        ("triton/Dialect/Triton/IR/*Ops.td", "triton/Dialect/Triton*GPU/IR/*Ops.td"),
        ("tt", "ttg", "ttng"),
        memories=("GlobalMemory", "SharedMemory", "TensorMemory"),
    ),
    "flang": Project(
        "Flang",
        "Apache-2.0 WITH LLVM-exception",
        ("flang/Optimizer/Dialect/FIROps.td", "flang/Optimizer/HLFIR/HLFIROps.td"),
        ("fir", "hlfir"),
    ),
}


# MLIR 22's `Resource` takes a name alone. Later ones add C++ that tells its effects apart.
RESOURCE_WITH_CODE = re.compile(r'(\bResource<\s*"[^"]*"),\s*\[\{.*?\}\]', re.DOTALL)


def copy_for_mlir_22(folder, copy):
    for file in folder.rglob("*.td"):
        target = copy / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(RESOURCE_WITH_CODE.sub(r"\1", file.read_text(encoding="utf-8")), "utf-8")


def with_one_memory(dump, memories):
    for name in dump["!instanceof"].get("MemoryEffect", ()):
        if dump[name]["resource"].rpartition("::")[2] in memories:
            dump[name]["resource"] = "DefaultResource"
    return dump


def read_operations(project, folder):
    found = {}
    for file in sorted(file for pattern in project.files for file in folder.glob(pattern)):
        includes = (f"-I{one}" for one in (folder, file.parent, include_folder()))
        dump = subprocess.check_output(["llvm-tblgen-22", "--dump-json", *includes, file])
        records = with_one_memory(json.loads(dump), project.memories)
        found |= {op.name: op for op in definitions(records)}
    return list(found.values())


def model_files(project, folder):
    """The text of each dialect's file."""
    by_dialect = defaultdict(list)
    with tempfile.TemporaryDirectory() as copy:
        copy_for_mlir_22(folder, Path(copy))
        for op in read_operations(project, Path(copy)):
            by_dialect[op.dialect].append(op)
    if missing := [name for name in project.dialects if name not in by_dialect]:
        raise SystemExit(f"{folder} has no operations of {', '.join(missing)}")
    header = (
        f"# Generated from {project.title}'s ODS ({project.licence})\n"
        "# by tests/support/regenerate_projects.py. Do not edit.\n"
    )
    return {name: header + to_toml(by_dialect[name], {}) for name in project.dialects}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="PROJECT=FOLDER")
    for source in parser.parse_args().sources:
        name, _, folder = source.partition("=")
        if name not in PROJECTS or not folder:
            parser.error(f"{source}: expected one of {', '.join(PROJECTS)}, then `=` and a folder")
        packaged.PROJECTS.mkdir(exist_ok=True)
        for dialect, text in model_files(PROJECTS[name], Path(folder)).items():
            (packaged.PROJECTS / f"{dialect}.toml").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
