"""How many loads and stores have an object or a path, and how long the lenses are.

python -m tests.bench.paths FILE...

An access is *named* if its origins are complete, and each is an allocation, a global, an argument,
null, or a path that starts only at those. Two kinds are counted apart: those with a *path from a
call*, and those of which an origin is itself a *call's result*. Any other start, such as an
`inttoptr`, makes it *unnamed*. Loads and stores of stack slots are trivially named, so the last
column leaves out all that only touch the stack.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from irls.analysis.memory.summaries import memory_as_written
from irls.analysis.paths.paths import Paths
from irls.analysis.pointers.naming import kind_of
from irls.analysis.walk import closure
from irls.dialects.callees import pick
from irls.features.lenses.gather import views_within
from irls.features.lenses.memory import lenses
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot


def obstacles(body, targets):
    """The kinds of start that are no allocation, global or argument."""
    paths, storage = body.analysis(Paths), memory_as_written(body).allocations.storage
    found = set() if targets.complete else {"incomplete"}
    for one in closure(targets.objects, paths.sources):
        if storage(one) == "unknown" and not paths.sources(one):
            call = "result" if one in targets.objects else "call"
            found.add(call if one.op and one.op.model.calls is not None else kind_of(one))
    return found


def count_accesses(body, counts, causes):
    memory = memory_as_written(body)
    for op in body.graph.operations:
        details = op.model.memory
        if details is None or not (details.loads or details.stores is not None):
            continue
        for use in pick(op, *op.model.reads, *op.model.writes)[:1]:
            targets = memory.origins.of(use.value)
            found = obstacles(body, targets)
            others = found - {"call", "result"}
            verdict = "unnamed" if others else max(found, default="named")
            causes.update(others)
            counts.update(["all", verdict])
            if any(memory.allocations.storage(one) != "stack" for one in targets.objects):
                counts.update(["off stack", f"{verdict} off stack"])


def measure(path, causes):
    language = Language.LLVM if path.suffix == ".ll" else Language.MLIR
    snapshot, counts, longest = Snapshot.of(path.read_text(), language), Counter(), 0
    for view in views_within(snapshot, range(len(snapshot.text))):
        body = view.body
        start = time.process_time()
        memory_as_written(body)
        counts["analysis"] += (analysed := time.process_time()) - start
        titles = [lens.title for lens in lenses(body, show_all=True)]
        counts["lenses"] += time.process_time() - analysed
        longest = max([longest, *map(len, titles)])
        count_accesses(body, counts, causes)
    return counts, longest


def report(title, counts, longest):
    named, calls, results, unnamed = (
        counts[key] / max(counts["all"], 1) for key in ("named", "call", "result", "unnamed")
    )
    off_stack = counts["named off stack"] / max(counts["off stack"], 1)
    print(
        f"{title:24}{counts['all']:7} accesses  named {named:6.1%}  "
        f"path from a call {calls:5.1%}  call's result {results:5.1%}  "
        f"unnamed {unnamed:5.1%}  longest lens {longest:3}  analysis {counts['analysis']:5.2f} s  "
        f"lenses {counts['lenses']:5.2f} s  named off the stack {off_stack:6.1%}",
        flush=True,
    )


if __name__ == "__main__":
    total, causes, longest = Counter(), Counter(), 0
    for path in map(Path, sys.argv[1:]):
        counts, length = measure(path, causes)
        report(path.name, counts, length)
        total.update(counts)
        longest = max(longest, length)
    report("all", total, longest)
    print("unnamed for:", ", ".join(f"{kind} {count}" for kind, count in causes.most_common(10)))
