"""Checks inputs of extreme shape under a 2 GB cap: `python -m tests.bench.extremes [NAME...]`."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from irls.rules.registry import RULE_NAMES

RULES = [name for name in RULE_NAMES if name != "external-verifier"]

CAP = 2 << 30


def function(body, result):
    return f"define ptr @f(ptr %p0, i1 %c, i32 %x) {{\n{body}ret ptr {result}\n}}\n"


def chain(length=100_000):
    steps = "".join(f"%p{n + 1} = getelementptr i8, ptr %p{n}, i64 1\n" for n in range(length))
    return function(f"{steps}store i8 0, ptr %p{length}\n", f"%p{length}")


def selects(depth=5000):
    steps = "".join(
        f"%g{n} = getelementptr i8, ptr %p{n}, i64 {n + 1}\n"
        f"%p{n + 1} = select i1 %c, ptr %g{n}, ptr %p{n}\n"
        for n in range(depth)
    )
    return function(f"{steps}store i8 0, ptr %p{depth}\n", f"%p{depth}")


def switch(ways=10_000):
    cases = "".join(f"i32 {n}, label %b{n}\n" for n in range(ways))
    blocks = "".join(
        f"b{n}:\n%g{n} = getelementptr i8, ptr %p0, i64 {n}\nstore i8 0, ptr %g{n}\nbr label %end\n"
        for n in range(ways)
    )
    incoming = "".join(f", [%g{n}, %b{n}]" for n in range(ways))
    end = f"end:\n%r = phi ptr [%p0, %0]{incoming}\n%v = load i8, ptr %r\n"
    return function(f"switch i32 %x, label %end [\n{cases}]\n{blocks}{end}", "%r")


def cycle(size=5000):
    return "".join(
        f"define internal ptr @f{n}(ptr %p) {{\nstore i8 0, ptr %p\n"
        f"%r = call ptr @f{(n + 1) % size}(ptr %p)\nret ptr %r\n}}\n"
        for n in range(size)
    ) + function("%r = call ptr @f0(ptr %p0)\n", "%r")


def regions(depth):
    opens, closes = "scf.if %c {\n" * depth, "}\n" * depth
    use = "memref.store %c, %m[] : memref<i1>\n"
    return f"func.func @f(%c: i1, %m: memref<i1>) {{\n{opens}{use}{closes}return\n}}\n"


def constant(size=80_000_000):
    value = f'dense<"0x{"AB" * (size // 2)}"> : tensor<{size // 2}xi8>'
    return f"func.func @f() {{\n%c = arith.constant {value}\nreturn\n}}\n"


INPUTS = {
    "chain.ll": chain,
    "selects.ll": selects,
    "regions.mlir": lambda: regions(20_000),
    "regions-at-the-limit.mlir": lambda: regions(990),
    "brackets.mlir": lambda: "%x = acme.op " + "(" * 200_000,
    "brackets.ll": lambda: function("%y = add " + "[" * 200_000 + "\n", "null"),
    "constant.mlir": constant,
    "constant.ll": lambda: '@g = constant [80000000 x i8] c"' + "a" * 80_000_000 + '"\n',
    "switch.ll": switch,
    "cycle.ll": cycle,
}


def run(*words):
    """Seconds, peak megabytes, exit status and output."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "irls", *words],
            stdout=output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        return seconds, usage.ru_maxrss >> 10, os.waitstatus_to_exitcode(status), output.read()


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or INPUTS:
            path = Path(folder, name)
            path.write_text(INPUTS[name]())
            check = ["check", "--no-cache", "--format", "json", "--select", ",".join(RULES)]
            for words in (check, ["facts"]):
                seconds, megabytes, status, output = run(*words, path)
                findings = json.loads(output or "[]") if words is check else []
                first = findings[0]["message"] if findings else ""
                print(
                    f"{name:26}{words[0]:6}{seconds:6.1f} s{megabytes:6} MB  exit {status}  {first}"
                )


if __name__ == "__main__":
    main()
