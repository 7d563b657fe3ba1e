"""Rewrites irls/dialects/generated/ from the .td files of LLVM 22.

Run it as `python tests/support/regenerate_dialects.py`.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from irls.dialects import packaged
from irls.dialects.ods.importer import to_toml
from irls.dialects.ods.records import definitions

HEADER = "# Generated from MLIR 22's ODS by tests/support/regenerate_dialects.py. Do not edit.\n"
DEFINES_OPS = re.compile(
    r'^\s*defm?\s[^;{]*:\s*\w*(Op|Intr)\w*\s*<|^include ".*Ops\.td"', re.MULTILINE
)


def include_folder():
    return Path(subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip())


def op_files(include):
    files = [include / "mlir/IR/BuiltinOps.td", *sorted((include / "mlir/Dialect").rglob("*.td"))]
    return [
        file
        for file in files
        if file.name.endswith("Ops.td") or DEFINES_OPS.search(file.read_text(encoding="utf-8"))
    ]


def read_definitions(file, include):
    command = ["llvm-tblgen-22", "--dump-json", "-I", include, "-I", file.parent, file]
    done = subprocess.run(command, capture_output=True, check=False)
    # Some files are fragments, which only compile inside the file that includes them.
    return definitions(json.loads(done.stdout)) if done.returncode == 0 else []


def main():
    include = include_folder()
    dialects = defaultdict(list)
    for file in op_files(include):
        for op in read_definitions(file, include):
            dialects[op.dialect].append(op)
    folder = packaged.GENERATED
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.toml"):
        stale.unlink()
    for dialect, ops in dialects.items():
        (folder / f"{dialect}.toml").write_text(HEADER + to_toml(ops), encoding="utf-8")


if __name__ == "__main__":
    main()
