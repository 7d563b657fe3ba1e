"""Times the index of a workspace of many small files, and requests while it is built.

python -m tests.bench.workspace [--files N]
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from tests.lsp.wire import Wire, at

FILES_IN_A_FOLDER = 100
SYMBOLS_ASKED_FOR = 200
PAUSE_SECONDS = 0.1
LLVM = """\
@count{n} = global i32 0
declare void @kernel{next}(ptr)
define void @kernel{n}(ptr %p) {{
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr @count{n}
  call void @kernel{next}(ptr %q)
  ret void
}}
"""
MLIR = """\
module {{
  memref.global @count{n} : memref<i32> = dense<0>
  llvm.func @kernel{next}(!llvm.ptr)
  llvm.func @kernel{n}(%p: !llvm.ptr) {{
    llvm.call @kernel{next}(%p) : (!llvm.ptr) -> ()
    llvm.return
  }}
}}
"""


def write_files(root, count):
    """Each calls the next, and every other one is MLIR."""
    (root / ".gitignore").write_text("build/\n*.o\n")
    paths = []
    for n in range(count):
        paths.append(
            root / f"part{n // FILES_IN_A_FOLDER}" / f"file{n}.{'mlir' if n % 2 else 'll'}"
        )
        paths[-1].parent.mkdir(exist_ok=True)
        paths[-1].write_text((MLIR if n % 2 else LLVM).format(n=n, next=(n + 1) % count))
    return paths


def timed(wire, method, params, samples):
    start = time.perf_counter()
    result = wire.result(method, params)
    samples.append(1000 * (time.perf_counter() - start))
    return result


def hover(wire, uri, samples):
    time.sleep(PAUSE_SECONDS)
    assert timed(wire, "textDocument/hover", at(uri, 3, 3), samples)


def processor_seconds(wire):
    fields = Path(f"/proc/{wire.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def show(what, samples):
    cuts = statistics.quantiles(samples, n=20, method="inclusive")
    print(f"{what:24} p50 {cuts[9]:6.1f} ms, p95 {cuts[18]:6.1f} ms, of {len(samples)}")


def measure(wire, root, paths):
    uri, busy, idle, symbols, references = paths[0].as_uri(), [], [], [], []
    wire.initialize({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
    wire.open(uri, paths[0].read_text())
    wire.settle()
    for _ in range(40):
        hover(wire, uri, idle)
    memory, used, start = wire.megabytes(), processor_seconds(wire), time.perf_counter()
    event = {"added": [{"uri": root.as_uri(), "name": "workspace"}], "removed": []}
    wire.notify("workspace/didChangeWorkspaceFolders", {"event": event})
    done = wire.start("irls/waitUntilIdle", None)
    while not any(one.get("id") == done for one in wire.passed):
        hover(wire, uri, busy)
    seconds, used = time.perf_counter() - start, processor_seconds(wire) - used
    print(f"{len(paths):,} files indexed in {seconds:.1f} s, with {used:.1f} s of processor time")
    print(f"resident memory went from {memory:.0f} MB to {wire.megabytes():.0f} MB")
    numbers = [1, len(paths) - 1, *random.Random(0).sample(range(len(paths)), SYMBOLS_ASKED_FOR)]
    hits = 0
    for n in numbers:
        found = timed(wire, "workspace/symbol", {"query": f"kernel{n}"}, symbols)
        hits += [one["location"]["uri"] for one in found[:1]] == [paths[n].as_uri()]
    for _ in range(20):
        params = {**at(uri, 2, 14), "context": {"includeDeclaration": False}}
        (call,) = timed(wire, "textDocument/references", params, references)
        assert call["uri"] == paths[-1].as_uri()
    print(f"the definition came first for {hits} of {len(numbers)} symbols")
    show("hover, idle", idle)
    show("hover, while indexing", busy)
    show("workspace symbols", symbols)
    show("references", references)
    return hits == len(numbers)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--files", type=int, default=30_000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as folder, Wire() as wire:
        found_all = measure(wire, Path(folder), write_files(Path(folder), count))
    raise SystemExit(not found_all)


if __name__ == "__main__":
    main()
