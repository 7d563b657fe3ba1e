"""Sets irls beside `opt -passes=lint` and `clang --analyze` on the faults planted in C and C++.

    python -m tests.bench.peers [FIRST_SEED [COUNT]]

irls and lint read the same IR, after SROA and after inlining. The analyzer reads the source. A tool
has found a fault if it says more of that kind than it does of the program without the fault.
"""

import re
import sys
from collections import Counter

from irls.syntax.language import Language
from tests.differential.c_programs.compiling import compiled
from tests.differential.c_programs.generator import FAULTS, program
from tests.differential.c_programs.stages import has_fault
from tests.differential.c_programs.writer import PRELUDE
from tests.differential.verdicts import Stage, reports, tool

PHASES = ("sroa", "inlined")
# How each peer words the faults that it knows.
LINT = {
    "out-of-bounds": "Buffer overflow",
    "null-dereference": "Null pointer dereference|Address one pointer",
    "misaligned-access": "address is misaligned",
    "alloca-in-loop": "Static alloca outside of entry block",
    "call-mismatch": "Call (argument|return)|calling convention",
    "undefined-behavior": "Division by zero",
}
ANALYZER = {
    "use-after-free": "Use of memory after it is",
    "double-free": "Attempt to (free|release) (already )?released|Use of memory after it is",
    "out-of-bounds": r"security\.ArrayBound|OutOfBounds|overflows the destination",
    "invalid-free": "which is not memory allocated by|is offset by",
    "mismatched-free": "MismatchedDeallocator",
    "memory-leak": "Potential (memory )?leak",
    "null-dereference": r"core\.NullDereference",
    "call-mismatch": "is called with fewer",
    "attribute-violation": r"core\.NonNullParamChecker",
    "undefined-behavior": r"core\.DivideZero|UndefinedBinaryOperatorResult.*overflow",
}


def _by_kind(wordings, output):
    lines = output.splitlines()
    return Counter(
        fault for fault, wording in wordings.items() for line in lines if re.search(wording, line)
    )


def _said(one):
    """By each tool: how many findings of each kind. irls's notes are a column of their own."""
    found, lint = [], ""
    for phase in PHASES:
        text = compiled(one.source, one.language, phase)
        found += reports(Stage(phase, phase, Language.LLVM, text))
        lint += tool("opt-22", "-passes=lint", "-disable-output", text=text).stderr
    analyzer = tool(
        *("clang-22", "--analyze", "--analyzer-output", "text-minimal", "-x", one.language, "-"),
        *("-Xclang", "-analyzer-checker=security.ArrayBound", "-fno-caret-diagnostics"),
        text=PRELUDE + one.source,
    ).stderr
    return {
        "irls, a warning": Counter(each.rule for each in found if each.severity == "warning"),
        "irls, any finding": Counter(each.rule for each in found),
        "`opt -passes=lint`": _by_kind(LINT, lint),
        "`clang --analyze`": _by_kind(ANALYZER, analyzer),
    }


def main(first_seed=0, count=260):
    planted, found, alarmed = Counter(), Counter(), Counter()
    for seed in range(first_seed, first_seed + count):
        faulty = program(seed, planted=True)
        if not has_fault(faulty, PHASES[0]):
            continue
        planted[faulty.fault] += 1
        without, with_fault = _said(program(seed)), _said(faulty)
        for name, said in with_fault.items():
            found[faulty.fault, name] += said[faulty.fault] > without[name][faulty.fault]
            alarmed[name] += bool(without[name])
    rows = [["Fault", "Planted", *alarmed], ["---"] * (len(alarmed) + 2)]
    rows += [[f"`{one}`", planted[one], *(found[one, name] for name in alarmed)] for one in FAULTS]
    rows.append(["Correct twins with such a finding", planted.total(), *alarmed.values()])
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
