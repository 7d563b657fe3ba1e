"""Seeded C programs that move pointers and compare them as they run to judge `irls alias`.

    python -m tests.differential.pointer_programs FIRST_SEED COUNT

Every pointer always points to a live object, so any sequence of the statements is correct.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from irls.features.aliases.pairs import ask_pairs
from irls.syntax.language import Language
from irls.text.span import Position
from irls.workspace.snapshot import Snapshot
from tests.differential.verdicts import tool

PRELUDE = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct S { int a; int *p; struct S *next; int *pair[2]; int v[3]; } S;
typedef struct { int *first, *second; } Two;
typedef int *(*Pick)(int *, int *);
int input, x, y, z[4], *gp = &x, *gq = &z[1], **gpp = &gp;
S gs = {0, &y, &gs, {&x, &z[2]}}, *gn = &gs;
__attribute__((noinline)) void same(int id, void *p, void *q) { printf("%d %d\\n", id, p == q); }
static int *left(int *a, int *b) { return a; }
static int *right(int *a, int *b) { return b; }
static int *global(int *a, int *b) { return gq; }
Pick pick = left;
static const Pick picks[] = {left, right, global};
static void swap(int **a, int **b) { int *t = *a; *a = *b; *b = t; }
static void set(S *s, int *p) { s->p = p; }
static Two flipped(Two t) { return (Two){t.second, t.first}; }
static int *changed_copy(S s, int *p) { int *old = s.p; s.p = p; return old; }
static S *make(int *p, S *next) {
  S *s = malloc(sizeof *s);
  s->p = s->pair[0] = p, s->pair[1] = &s->a, s->next = next;
  return s;
}
static void bytes(char *to, char *from, size_t n) { while (n--) to[n] = from[n]; }
static int order(const void *a, const void *b) { gq = *(int **)a; return 1; }
"""
EXPRESSIONS = {
    "int": [
        *("&x", "&y", "&z[1]", "&z[2]", "&z[input & 3]", "gp", "gq", "p", "q", "p", "q", "own"),
        *("*{cell}", "{node}->p", "{node}->pair[1]", "{node}->pair[input & 1]", "&{node}->a"),
        *("&{node}->v[1]", "pick({int}, {int})", "picks[1]({int}, {int})", "left({int}, {int})"),
        *("picks[input % 3]({int}, {int})", "(input & 2 ? {int} : {int})"),
        *("flipped((Two){{{int}, {int}}}).first", "changed_copy(*{node}, {int})"),
        *("((int *)(size_t){int})", "((int *)calloc(1, sizeof(int)))"),
    ],
    "cell": ["&gp", "&gq", "gpp", "&q", "&{node}->p", "&{node}->pair[0]"],
    "node": ["(&gs)", "gn", "n", "n", "{node}->next", "make({int}, {node})"],
}
STATEMENTS = [
    *("p = {int};", "q = {int};", "gp = {int};", "n = {node};", "gn = {node};"),
    *("{{ int *t = {int}; *{cell} = t; }}", "{{ S *t = {node}; {node}->next = t; }}"),
    *("swap({cell}, {cell});", "set({node}, {int});", "pick = right;", "gpp = &gn->p;"),
    *("{{ S t = *{node}; *n = t; }}", "memmove({cell}, {cell}, sizeof p);"),
    *("bytes((char *){cell}, (char *){cell}, sizeof p);", "qsort(n->pair, 2, sizeof p, order);"),
    *("if (input & 1) {{ {statement} }}", "for (int i = 0; i < 3; i++) {{ {statement} {check} }}"),
    *["{check}"] * 6,
]
LEVELS = {
    "O0": ("-O0",),
    "O1": ("-O1", "-fno-inline"),
    "O2": ("-O2",),
}
CALL = re.compile(r"@same\(i32 noundef (\d+), ptr[^,%@]* ([%@][\w.]+), ptr[^,%@]* ([%@][\w.]+)\)")


class Writer:
    def __init__(self, seed):
        self.random, self.checks, self.depth = random.Random(seed), 0, 0
        # Each program leaves most kinds out, or everything would point to everything.
        self.statements = [*self.random.sample(STATEMENTS, 7), "{check}"]
        self.expressions = {
            kind: self.random.sample(listed, len(listed) // 2)
            for kind, listed in EXPRESSIONS.items()
        }

    def __getitem__(self, kind):
        if kind == "check":
            self.checks += 1
            number, kind = self.checks, self.random.choice(["int", "int", "node"])
            return f"{{ void *a = {self[kind]}, *b = {self[kind]}; same({number}, a, b); }}"
        listed = self.statements if kind == "statement" else self.expressions[kind]
        if self.depth > 2:
            listed = [one for one in EXPRESSIONS.get(kind, ["p = q;"]) if "{" not in one]
        self.depth += 1
        text = self.random.choice(listed).format_map(self)
        self.depth -= 1
        return text

    def body(self, count):
        return "".join(f"  {self['statement']}\n" for _ in range(count))

    def program(self):
        call = self.random.choice(["", "", "for (int i = 0; i < 2; i++) "])
        return (
            f"{PRELUDE}void step(int *p, int *q, S *n) {{\n  int *own = malloc(sizeof(int));\n"
            f"{self.body(8)}}}\nint main(int count, char **words) {{\n  input = atoi(words[1]);\n"
            "  int a, b, *p = &a, *q = &b, *own = &a;\n  S s = {0, &b, &s, {&a, &y}}, *n = &s;\n"
            f"{self.body(8)}  {call}step({self['int']}, {self['int']}, {self['node']});\n"
            f"{self.body(4)}}}\n"
        )


def observed(module):
    """For each comparison, the outcomes that it had on any input."""
    outcomes = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        tool("clang-22", "-w", "-x", "ir", "-", "-o", program, text=module)
        for number in range(6):
            printed = subprocess.run([program, str(number)], capture_output=True, check=True).stdout
            for check, is_same in map(bytes.split, printed.splitlines()):
                outcomes[int(check)].add(is_same == b"1")
    return outcomes


def judge(seed, level):
    """Counts the answers by mode and result, and lists those that a run contradicts."""
    source = Writer(seed).program()
    module = tool(
        "clang-22", "-w", "-xc", "-", "-S", "-emit-llvm", "-o-", *LEVELS[level], text=source
    ).stdout
    outcomes, snapshot = observed(module), Snapshot.of(module, Language.LLVM)
    calls = [(n, call) for n, line in enumerate(module.split("\n")) if (call := CALL.search(line))]
    # An optimizer may copy a comparison, and then the outcomes are those of all copies.
    copies = Counter(re.findall(r"call void @same\(i32 noundef (%?\d+)", module))
    calls = [(n, call) for n, call in calls if copies[call[1]] == 1 and "%" not in "".join(copies)]
    pairs = [(Position(n, call.start(2)), Position(n, call.start(3))) for n, call in calls]
    counts, wrong = Counter(), []
    for is_whole in (False, True):
        for (line, call), answer in zip(calls, ask_pairs(snapshot, pairs, is_whole), strict=True):
            counts["whole" if is_whole else "alone", answer.result] += 1
            if {"no": True, "must": False}.get(answer.result) in outcomes[int(call[1])]:
                wrong.append(
                    f"seed {seed} -{level} line {line + 1}, comparison {call[1]}: {answer}"
                )
    return counts, wrong


def survey(seeds):
    counts, wrong = Counter(), []
    for seed in seeds:
        more, found = judge(seed, list(LEVELS)[seed % len(LEVELS)])
        counts, wrong = counts + more, wrong + found
    return counts, wrong


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    counts, wrong = survey(range(first, first + count))
    print(*wrong, sorted(counts.items()), f"{len(wrong)} contradicted", sep="\n")
    raise SystemExit(bool(wrong))
