"""Random C programs that move pointers about, in loops, branches and callees, and print them.

Every pointer is valid at all times, so each program is correct.
"""

import random

PRELUDE = """#include "marks.h"
typedef struct N { struct N *a, *b; long n; } N;
typedef struct { N *a, *b; } Two;
typedef N *(*F)(N *, N *, int);
unsigned long state = 1;
static int coin(void) { state = state * 6364136223846793005u + 1; return state >> 63; }
static N *made(N *a, N *b) { N *n = malloc(sizeof *n); n->a = a; n->b = b; return n; }
static void swap(N **p, N **q) { N *t = *p; *p = *q; *q = t; }
static Two two(N *a, N *b) { Two t = {a, b}; return t; }
static N *second(N n) { return n.b; }
static N *apply(F f, N *p, N *q, int k) { return f(p, q, k); }
static void hidden(N *p) { p->a = p->b; }
static void (*volatile unknown)(N *) = hidden;
"""
HELPERS = 4


class Program:
    """Helpers that call earlier ones, and a function that ends their chain."""

    def __init__(self, seed):
        self.random, self.name = random.Random(seed), f"s{seed}"
        self.callable, self.names = [], []

    def text(self):
        name = self.name
        lines = [
            f"N {name}g = {{&{name}g, &{name}g}}, {name}h = {{&{name}g, &{name}h}};",
            f"N *{name}p = &{name}h;",
        ]
        for number in range(HELPERS):
            self.names = ["p", "q", "t"]
            lines += [f"N *{name}f{number}(N *p, N *q, int k) {{", "N *t = p, c; int i; Two w;"]
            lines += [*self.statements(self.random.randint(1, 4)), f"return {self.pointer()};", "}"]
            self.callable.append(f"{name}f{number}")
        self.names = ["p", "q", "t", "(&u)", "(&v)"]
        lines += [f"void {name}(int k) {{", "N u, v, c, *p = &u, *q = &v, *t = made(p, q);"]
        lines += [f"int i; Two w; u.a = q, u.b = t, v.a = &{name}g, v.b = p, {name}p = t;"]
        reset = f"{name}g.a = {name}g.b = {name}h.a = &{name}h, {name}h.b = &{name}g;"
        lines.append(reset)
        for _ in range(4):
            lines += self.statements(2)
            lines += [f"EITHER({self.pointer()}, {self.pointer()});" for _ in range(3)]
        return "\n".join([*lines, "}"])

    def pointer(self):
        choice, name = self.random.choice, self.name
        start = choice([*self.names, *self.names, f"(&{name}g)", f"(&{name}h)", f"{name}p"])
        return start + "".join(choice(["->a", "->b"]) for _ in range(choice([0, 0, 1, 1, 2])))

    def place(self):
        choice = self.random.choice
        field = self.pointer() + choice(["->a", "->b"])
        return choice([field, field, field, choice("pqt"), f"{self.name}p"])

    def statements(self, count, depth=0):
        return [line for _ in range(count) for line in self.statement(depth)]

    def statement(self, depth):
        choice, pointer, place = self.random.choice, self.pointer, self.place
        kind = self.random.randrange(20)
        if kind < 3 and depth < 2:
            heads = ["if (k)", "if (coin())", "if (!k)", f"if ({pointer()} == {pointer()})"]
            head = choice(heads + ["for (i = 0; i < 2; i++)"] * 2 * (not depth))
            return [head + " {", *self.statements(choice([1, 2]), depth + 1), "}"]
        if kind < 9 and self.callable:
            f, given = choice(self.callable), f"{pointer()}, {pointer()}, {choice('01k')}"
            either = f"(k ? {f} : {choice(self.callable)})({given})"
            call = choice([f"{f}({given})"] * 4 + [f"apply({f}, {given})", either])
            return [f"{{ N *r = {call}; {place()} = r; }}"]
        return [
            choice(
                [
                    *[f"{place()} = {pointer()};"] * 8,
                    f"{place()} = made({pointer()}, {pointer()});",
                    f"swap(&{place()}, &{place()});",
                    f"c = *{pointer()}; {place()} = {pointer()}; *{pointer()} = c;",
                    f"c.a = {pointer()}; c.b = {pointer()}; c.n = 0; *{pointer()} = c;",
                    f"memmove({pointer()}, {pointer()}, sizeof(N));",
                    f"w = two({pointer()}, {pointer()}); {place()} = w.{choice('ab')};",
                    f"{place()} = second(*{pointer()});",
                    f"*(k ? &{place()} : &{place()}) = {pointer()};",
                    f"((N **){pointer()})[k] = {pointer()};",
                    f"{pointer()}->n++;",
                    choice([f"unknown({pointer()});", f"{place()} = k ? {pointer()} : t;"]),
                ]
            )
        ]


def source(seeds):
    calls = "".join(f"s{seed}(k & 1); " for seed in seeds)
    main = f"int main(void) {{ for (int k = 0; k < 8; k++) {{ {calls}}} }}"
    return "\n".join([PRELUDE, *(Program(seed).text() for seed in seeds), main, ""])
