"""CPU time of the memory rules and of the `objects` facts on functions of extreme shapes.

python tests/bench/memory_scale.py [SHAPE...]; each is run at two sizes, to show how it grows.
"""

import gc
import sys
import time

from irls.features.facts.records import facts
from irls.rules.registry import ERROR_RULES, HINT_RULES, RULE_NAMES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

RULES = [name for name in RULE_NAMES if name not in (*ERROR_RULES, *HINT_RULES, "hidden-copy")]
DECLARATIONS = "declare ptr @malloc(i64)\ndeclare void @free(ptr)\ndeclare void @opaque(ptr)\n"


def function(*parts):
    lines = "\n".join(part if isinstance(part, str) else "\n".join(part) for part in parts)
    return f"{DECLARATIONS}define void @f(i1 %c, i64 %n) {{\nentry:\n{lines}\nret void\n}}\n"


def chain(n):
    steps = (f"%p{i + 1} = getelementptr i8, ptr %p{i}, i64 1" for i in range(n))
    return function("%p0 = call ptr @malloc(i64 %n)", steps, f"store i8 0, ptr %p{n}")


def selects(n):
    steps = (
        f"%g{i} = getelementptr i8, ptr %p{i}, i64 {i + 1}\n"
        f"%p{i + 1} = select i1 %c, ptr %p{i}, ptr %g{i}\nstore i8 0, ptr %p{i + 1}"
        for i in range(n)
    )
    return function("%p0 = call ptr @malloc(i64 %n)", steps, "call void @free(ptr %p0)")


def selected_objects(n):
    steps = (
        f"%a{i} = call ptr @malloc(i64 4)\n%p{i + 1} = select i1 %c, ptr %p{i}, ptr %a{i}\n"
        f"store i8 0, ptr %p{i + 1}"
        for i in range(n)
    )
    return function("%p0 = call ptr @malloc(i64 4)", steps, f"call void @free(ptr %p{n})")


def switch(n):
    cases = " ".join(f"i64 {i}, label %b{i}" for i in range(1, n))
    arms = (
        f"b{i}:\n%a{i} = call ptr @malloc(i64 4)\n%g{i} = getelementptr i8, ptr %base, i64 {i}\n"
        f"store ptr %g{i}, ptr %slot\nbr label %end"
        for i in range(n)
    )
    incoming = ", ".join(f"[ %a{i}, %b{i} ]" for i in range(n))
    return function(
        "%slot = alloca ptr\n%base = call ptr @malloc(i64 %n)",
        f"switch i64 %n, label %b0 [ {cases} ]",
        arms,
        f"end:\n%p = phi ptr {incoming}\n%q = load ptr, ptr %slot\nstore i8 0, ptr %q",
        "call void @free(ptr %p)\ncall void @free(ptr %base)\nstore i8 0, ptr %p",
    )


def variables(n):
    arms = (
        f"%m{i} = call ptr @malloc(i64 4)\nstore ptr %m{i}, ptr %s{i}\n"
        f"br i1 %c, label %t{i}, label %j{i}\nt{i}:\n%l{i} = load ptr, ptr %s{i}\n"
        f"call void @free(ptr %l{i})\nstore ptr null, ptr %s{i}\nbr label %j{i}\n"
        f"j{i}:\n%k{i} = load ptr, ptr %s{i}\ncall void @free(ptr %k{i})"
        for i in range(n)
    )
    slots = (f"%s{i} = alloca ptr" for i in range(n))
    return function(slots, "br label %loop\nloop:", arms, "br i1 %c, label %loop, label %end\nend:")


def loops(n):
    steps = (
        f"l{i + 1}:\n%p{i + 1} = phi ptr [ %p{i}, %l{i} ], [ %q{i}, %l{i + 1} ]\n"
        f"store i8 0, ptr %p{i + 1}\n%q{i} = getelementptr i8, ptr %p{i + 1}, i64 1\n"
        f"br i1 %c, label %l{i + 1}, label %l{i + 2}"
        for i in range(n)
    )
    start = "%p0 = call ptr @malloc(i64 %n)\nbr label %l0\nl0:\nbr label %l1"
    return function(start, steps, f"l{n + 1}:\ncall void @free(ptr %p0)")


def one_cycle(n):
    steps = (
        f"%g{i} = getelementptr i8, ptr %p{i}, i64 {i + 1}\n"
        f"%p{i + 1} = select i1 %c, ptr %p{i}, ptr %g{i}"
        for i in range(n)
    )
    head = f"%a = alloca [9 x i8]\nbr label %l\nl:\n%p0 = phi ptr [ %a, %entry ], [ %p{n}, %l ]"
    return function(head, steps, "store i8 0, ptr %p0\nbr i1 %c, label %l, label %end\nend:")


def fields(n):
    stores = (
        f"%g{i} = getelementptr ptr, ptr %a, i64 {i}\nstore ptr %b, ptr %g{i}" for i in range(n)
    )
    loads = (f"%l{i} = load ptr, ptr %g{i}\n%v{i} = load i8, ptr %l{i}" for i in range(n))
    return function(f"%a = alloca [{n} x ptr]\n%b = alloca i8", stores, loads)


def faults(n):
    uses = (f"call void @free(ptr %p)\nstore i8 0, ptr %p ; {i}" for i in range(n))
    return function("%p = call ptr @malloc(i64 4)", uses)


def call_cycle(n):
    return DECLARATIONS + "".join(
        f"define void @f{i}(ptr %p) {{\nstore i8 0, ptr %p\n%q = getelementptr i8, ptr %p, i64 1\n"
        f"call void @f{(i + 1) % n}(ptr %q)\nret void\n}}\n"
        for i in range(n)
    )


def nested_regions(n):
    buffer = "memref<4xf32>"
    opening = (
        f"%r{i} = scf.for %i{i} = %n to %n step %n iter_args(%a{i + 1} = %a{i}) -> {buffer} {{\n"
        f"memref.store %v, %a{i + 1}[%i{i}] : {buffer}\n"
        for i in range(n)
    )
    closing = (
        f"scf.yield {f'%r{i}' if i < n else f'%a{n}'} : {buffer}\n}}\n" for i in range(n, 0, -1)
    )
    head = f"func.func @f(%n: index, %v: f32) {{\n%a0 = memref.alloc() : {buffer}\n"
    return f"{head}{''.join(opening)}{''.join(closing)}memref.dealloc %r0 : {buffer}\nreturn\n}}\n"


SIZES = {
    chain: 100_000,
    selects: 5_000,
    selected_objects: 5_000,
    switch: 10_000,
    variables: 3_000,
    loops: 5_000,
    one_cycle: 5_000,
    fields: 8_000,
    faults: 5_000,
    call_cycle: 5_000,
    nested_regions: 990,
}


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(shape, size):
    text = shape(size)
    snapshot = Snapshot.of(text, Language.MLIR if text.startswith("func") else Language.LLVM)
    errors, found = [], []
    reading = seconds(lambda: errors.extend(document_findings(snapshot, ERROR_RULES)))
    rules = seconds(lambda: found.extend(document_findings(snapshot, RULES)))
    objects = seconds(lambda: sum(1 for _ in facts(snapshot, ["objects"])))
    assert not errors, errors[0]
    assert all(report.rule in (*RULES, "unfinished") for report in found), found[0]
    times = f"reading {reading:5.2f}  rules {rules:5.2f}  facts {objects:5.2f}"
    print(f"{shape.__name__:17}{size:7}  {times}  findings {len(found)}", flush=True)


if __name__ == "__main__":
    gc.disable()
    for shape, size in SIZES.items():
        if shape.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            measure(shape, size // 4)
            measure(shape, size)
            gc.collect()
