"""Seeded programs that pass static buffers through loops, branches and calls, and free none.

MLIR's deallocation pipeline then adds frees that depend on flags and on aliasing.
"""

import random

_TYPES = ("memref<4xf32>", "memref<3x5xf32>")
_CONSTANTS = [f"%c{number} = arith.constant {number} : index" for number in range(13)]


def buffer_program(seed):
    """`@main` calls `@model`, which may call the functions before it."""
    writer = _Writer(random.Random(f"buffers {seed}"))
    for number in range(writer.chance.randint(0, 2)):
        writer.function(f"helper{number}")
    writer.lines += ["func.func @model() {", *_CONSTANTS]
    writer.block([writer.allocation(one) for one in _TYPES], ["%c3"], 3)
    writer.lines += ["return", "}", "func.func @main() {", "call @model() : () -> ()"]
    writer.lines += ["call @print_counts() : () -> ()", "return", "}"]
    return "\n".join([*writer.lines, "func.func private @print_counts()", ""])


class _Writer:
    """A buffer is its name and its type. `numbers` are the counters in scope."""

    def __init__(self, chance):
        self.chance, self.lines, self.count, self.callees = chance, [], 0, []

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def value(self, operation):
        name = self.name()
        self.lines.append(f"{name} = {operation}")
        return name

    def like(self, type_, buffers):
        return self.chance.choice([one for one in buffers if one[1] == type_][-3:])[0]

    def function(self, name):
        given, result = [(self.name(), one) for one in _TYPES], self.chance.choice(_TYPES)
        listed = ", ".join(map(": ".join, given))
        self.lines += [f"func.func @{name}({listed}, %n: index) -> {result} {{", *_CONSTANTS]
        returned = self.like(result, self.block(given, ["%n"], 1))
        self.lines += [f"return {returned} : {result}", "}"]
        self.callees.append((name, result))

    def block(self, buffers, numbers, depth):
        buffers = list(buffers)
        for _ in range(self.chance.randint(1, 3)):
            type_ = self.chance.choice(_TYPES)
            kinds = [self.copy, self.copy, *[self.call] * bool(self.callees)]
            kinds += [self.counted, self.counted, self.branch, self.repeat] * bool(depth)
            buffers.append(self.chance.choice(kinds)(type_, buffers, numbers, depth - 1))
        return buffers

    def allocation(self, type_):
        return self.value(f"memref.alloc() : {type_}"), type_

    def copy(self, type_, buffers, *_):
        new = self.allocation(type_)
        self.lines.append(f"memref.copy {self.like(type_, buffers)}, {new[0]} : {type_} to {type_}")
        return new

    def call(self, _, buffers, numbers, __):
        name, result = self.chance.choice(self.callees)
        passed = ", ".join([*(self.like(one, buffers) for one in _TYPES), numbers[-1]])
        signature = f"({', '.join(_TYPES)}, index) -> {result}"
        return self.value(f"func.call @{name}({passed}) : {signature}"), result

    def body(self, type_, buffers, numbers, depth, more=""):
        yielded = self.like(type_, self.block(buffers, numbers, depth))
        self.lines.append(f"scf.yield {yielded}{more} : {type_}{', index' * bool(more)}")

    def counted(self, type_, buffers, numbers, depth):
        counter, carried = self.name(), self.name()
        end = self.chance.choice([numbers[-1], *(f"%c{n}" for n in (0, 1, 2, 5, 12))])
        bounds = f"{counter} = %c0 to {end} step %c{self.chance.randint(1, 3)}"
        carrying = f"iter_args({carried} = {self.like(type_, buffers)}) -> {type_}"
        result = self.value(f"scf.for {bounds} {carrying} {{")
        self.body(type_, [*buffers, (carried, type_)], [*numbers, counter], depth)
        self.lines.append("}")
        return result, type_

    def branch(self, type_, buffers, numbers, depth):
        tested = self.chance.choice(numbers)
        if self.chance.random() < 0.4:
            tested = self.value(f"arith.remui {tested}, %c2 : index")
        relation = self.chance.choice(("slt", "eq", "sge"))
        holds = self.value(f"arith.cmpi {relation}, {tested}, %c{self.chance.randrange(4)} : index")
        result = self.value(f"scf.if {holds} -> {type_} {{")
        for closing in ("} else {", "}"):
            self.body(type_, buffers, numbers, depth)
            self.lines.append(closing)
        return result, type_

    def repeat(self, type_, buffers, numbers, depth):
        """Its counter goes up by a step or doubles."""
        result, before, counter, carried, inner = (self.name() for _ in range(5))
        types, first = f"{type_}, index", self.like(type_, buffers)
        head = f"scf.while ({before} = {first}, {counter} = %c1) : ({types}) -> ({types})"
        self.lines.append(f"{result}:2 = {head} {{")
        holds = self.value(f"arith.cmpi slt, {counter}, %c{self.chance.randrange(10)} : index")
        self.lines += [f"scf.condition({holds}) {before}, {counter} : {types}", "} do {"]
        self.lines.append(f"^bb0({carried}: {type_}, {inner}: index):")
        following = self.value(f"arith.{self.chance.choice(('addi', 'muli'))} {inner}, %c2 : index")
        self.body(type_, [*buffers, (carried, type_)], [*numbers, inner], depth, f", {following}")
        self.lines.append("}")
        return f"{result}#0", type_
