"""Times the outline and a first definition in a 100 MB pass dump: `python -m tests.bench.dump`."""

import re
import subprocess
import sys
import time
from pathlib import Path

from tests.support.requirements import shared

SIZE = 100_000_000
PASSES = ",".join(["llvm.func(cse),symbol-dce,llvm.func(canonicalize),strip-debuginfo"] * 12)
RESULT = re.compile(r"\s+(%\w+) = ")


def make_dump(inputs):
    """Dumps of single functions and of the whole module alternate in it."""
    path = inputs / "dump.mlir"
    if not path.exists():
        flags = [f"--pass-pipeline=builtin.module({PASSES})", "--mlir-print-ir-after-all"]
        command = ["mlir-opt-22", inputs / "cxx-O2.mlir", *flags]
        printed = subprocess.run(command, capture_output=True, check=True).stderr
        path.write_bytes(printed[: printed.index(b"// -----//", SIZE)])
    return path


def first_use(lines):
    for number in range(len(lines) // 2, len(lines)):
        result = RESULT.match(lines[number])
        if result and (use := re.search(rf"{result[1]}\b", lines[number + 1])):
            return (number + 1, use.start() + 1), (number, result.start(1))
    raise SystemExit("no value is used on the line after its definition")


def main():
    sys.path.append(str(shared("tools")))
    from lsp_client import Client

    path = make_dump(Path(subprocess.check_output(shared("tools/make-inputs"), text=True).strip()))
    text = path.read_text()
    use, expected = first_use(text.split("\n"))
    print(f"{len(text) / 1e6:.0f} MB, {text.count('// -----//')} dumps")
    servers = {"irls": [sys.executable, "-m", "irls", "serve"], "peer": ["mlir-lsp-server-22"]}
    for name, command in servers.items():
        with Client(command, timeout=600) as client:
            start = time.perf_counter()
            uri = client.open(path, text)
            outline = client.request("textDocument/documentSymbol", {"textDocument": {"uri": uri}})
            found = client.definitions(uri, *use)
            seconds = time.perf_counter() - start
            verdict = "right" if found == [expected] else f"wrong: {found}"
            megabytes = client.peak_megabytes()
            print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB, {len(outline)} items, {verdict}")


if __name__ == "__main__":
    main()
