"""Rewrites irls/dialects/generated/ and the verifier's vocabulary from the .td files of LLVM 22.

Run it as `python -m tests.support.regenerate_dialects INCLUDE...`, with the `include` folder of
each earlier release of MLIR, newest first. The constraints then accept what any release does.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from irls.dialects import packaged
from irls.dialects.ods.attributes import vocabulary
from irls.dialects.ods.classes import WITHOUT_ODS
from irls.dialects.ods.importer import to_toml
from irls.dialects.ods.records import definitions
from irls.ir.verify.mlir.ods.vocabulary import FILE as VOCABULARY
from tests.support.merged_releases import merge, union

HEADER = "# Generated from MLIR's ODS by tests/support/regenerate_dialects.py. Do not edit.\n"
DEFINES_OPS = re.compile(
    r'^\s*defm?\s[^;{]*:\s*\w*(Op|Intr)\w*\s*<|^include ".*Ops\.td"', re.MULTILINE
)
# ODS gives these an implicit terminator, but their parsers, which are C++, do not add it.
WRITTEN_TERMINATORS = (
    *("linalg.generic", "linalg.map", "linalg.reduce"),
    *("llvm.mlir.alias", "llvm.mlir.global"),
)
# The parsers of these, which are C++ too, take the required attributes from the dictionary.
DICTIONARY_ONLY = re.compile(r"linalg\.generic|vector\.contract|tosa\.(?!variable).*")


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


def read_release(include):
    """Many files repeat an operation. The largest dump is likeliest to have its terminator too."""
    found = {}
    for op in (op for file in op_files(include) for op in read_definitions(file, include)):
        if op.name not in found or len(op.record.dump) > len(found[op.name].record.dump):
            found[op.name] = op
    return list(found.values())


def write_vocabulary(releases):
    dumps = {id(op.record.dump): op.record.dump for ops in releases for op in ops}
    versions = defaultdict(list, {name: [] for name in WITHOUT_ODS.values() if name[-1] != "*"})
    for dump in dumps.values():
        for name, words in vocabulary(dump).items():
            versions[name].append(words)
    lines = []
    for name, found in sorted(versions.items()):
        words = {key: union(one[key] for one in found) for key in ("cases", "parameters")}
        entry = {key: " ".join(known) for key, known in words.items() if known}
        lines.append(f"{json.dumps(name)}: {json.dumps(entry)}")
    VOCABULARY.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def write(releases):
    constraints = merge(releases)
    for name in WRITTEN_TERMINATORS:
        constraints[name]["ending"] = "exact"
    for op in releases[0]:
        if DICTIONARY_ONLY.fullmatch(op.name) and not op.record.text("assemblyFormat"):
            table = constraints[op.name]
            needed = table["required_if_generic"]
            table["required"] += [name for name in needed if "SegmentSizes" not in name]
            table["required_if_generic"] = [name for name in needed if "SegmentSizes" in name]
    write_vocabulary(releases)
    dialects = defaultdict(list)
    for op in releases[0]:
        dialects[op.dialect].append(op)
    folder = packaged.GENERATED
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.toml"):
        stale.unlink()
    for dialect, ops in dialects.items():
        text = HEADER + to_toml(ops, {op.name: constraints[op.name] for op in ops})
        (folder / f"{dialect}.toml").write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", nargs="+", type=Path, metavar="INCLUDE")
    write([read_release(one) for one in (include_folder(), *parser.parse_args().earlier)])


if __name__ == "__main__":
    main()
