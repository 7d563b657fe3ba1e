"""Random MLIR programs that print, end, and compute much that they never need."""

import random

_BINARY = ("addi", "subi", "muli", "xori", "andi", "ori")


def random_program(seed):
    return _Writer(random.Random(seed)).program()


class _Writer:
    def __init__(self, chance):
        self.chance = chance
        self.lines = ["func.func private @putchar(i32) -> i32"]
        self.functions = []
        self.count = 0

    def program(self):
        for index in range(self.chance.randint(2, 5)):
            self.function(f"@f{index}", self.chance.randint(0, 3), self.chance.randint(0, 3))
        self.lines.append("func.func @main() -> i32 {")
        values = self.branches(self.constants())
        for _ in range(2):
            values += self.call(values)
        self.prints(values)
        self.lines += ["return %zero : i32", "}", ""]
        return "\n".join(self.lines)

    def names(self, count):
        self.count += count
        return [f"%v{number}" for number in range(self.count - count, self.count)]

    def some(self, values, count):
        return [self.chance.choice(values[-6:]) for _ in range(count)]

    def listed(self, items):
        return self.chance.choice((", ", ", ", ",\n  ", ", // and\n  ")).join(items)

    def types(self, count):
        return self.listed(["i32"] * count)

    def typed(self, values, count):
        return f"{self.listed(self.some(values, count))} : {self.types(count)}" if count else ""

    def arguments(self, names):
        return self.listed(f"{name}: i32" for name in names)

    def results(self, count):
        """What goes before the operation, and the values that it defines."""
        written, values = [], []
        while len(values) < count:
            [name], size = self.names(1), self.chance.randint(1, count - len(values))
            written.append(f"{name}:{size}" if size > 1 else name)
            values += [f"{name}#{member}" for member in range(size)] if size > 1 else [name]
        return (", ".join(written) + " = " if count else ""), values

    def constants(self):
        self.lines += [f"%i{n} = arith.constant {n} : index" for n in (0, 1, 2)]
        self.lines += ["%zero = arith.constant 0 : i32", "%one = arith.constant 1 : i32"]
        self.lines.append("%mask = arith.constant 63 : i32")
        [name] = self.names(1)
        self.lines.append(f"{name} = arith.constant {self.chance.randint(2, 99)} : i32")
        return ["%one", name]

    def function(self, name, parameters, results):
        names = self.names(parameters)
        visibility = "private " if self.chance.random() < 0.85 else ""
        arrow = f" -> ({self.types(results)})" if results else ""
        self.lines.append(f"func.func {visibility}{name}({self.arguments(names)}){arrow} {{")
        values = self.branches(self.constants() + names)
        self.lines += [f"return {self.typed(values, results)}", "}", ""]
        self.functions.append((name, parameters, results))

    def branches(self, values):
        values = self.operations(values, 2)
        if self.chance.random() < 0.4:
            return values
        side, join = (self.names(self.chance.randint(1, 3)) for _ in range(2))
        # MLIR's parser takes no `%r#1` among the operands of a switch's successors.
        plain = [value for value in values if "#" not in value]
        to_side = f"^side({self.typed(plain, len(side))})"
        to_join = f"^join({self.typed(plain, len(join))})"
        if self.chance.random() < 0.5:
            self.lines.append(f"cf.cond_br {self.condition(values)}, {to_side}, {to_join}")
        else:
            self.lines.append(
                f"cf.switch {values[-1]} : i32, [\ndefault: {to_side},\n1: {to_join}\n]"
            )
        self.lines.append(f"^side({self.arguments(side)}):")
        inside = self.operations(values + side, 1)
        self.lines.append(f"cf.br ^join({self.typed(inside, len(join))})")
        self.lines.append(f"^join({self.arguments(join)}):")
        return self.operations(values + join, 1)

    def operations(self, values, depth):
        kinds = [self.binary] * 4 + [self.prints, self.call, self.call]
        nested = [self.loop, self.loop, self.choice, self.switch, self.repeat] if depth else []
        for _ in range(self.chance.randint(1, 2 + depth)):
            kind = self.chance.choice(kinds + nested)
            values = values + (kind(values, depth - 1) if kind in nested else kind(values))
        return values

    def binary(self, values):
        [name], operands = self.names(1), self.listed(self.some(values, 2))
        self.lines.append(f"{name} = arith.{self.chance.choice(_BINARY)} {operands} : i32")
        return [name]

    def condition(self, values):
        [name] = self.names(1)
        self.lines.append(f"{name} = arith.cmpi slt, {', '.join(self.some(values, 2))} : i32")
        return name

    def prints(self, values):
        low, letter, status = self.names(3)
        self.lines.append(f"{low} = arith.andi {self.some(values, 1)[0]}, %mask : i32")
        self.lines.append(f"{letter} = arith.addi {low}, %mask : i32")
        self.lines.append(f"{status} = func.call @putchar({letter}) : (i32) -> i32")
        return []

    def call(self, values):
        if not self.functions:
            return []
        name, parameters, count = self.chance.choice(self.functions)
        head, results = self.results(count)
        type_ = f"({self.types(parameters)}) -> ({self.types(count)})"
        self.lines.append(
            f"{head}func.call {name}({self.listed(self.some(values, parameters))}) : {type_}"
        )
        return results

    def region(self, values, depth, count, dialect="scf"):
        self.lines.append(f"{dialect}.yield {self.typed(self.operations(values, depth), count)}")

    def bindings(self, names, values):
        return self.listed(f"{name} = {self.some(values, 1)[0]}" for name in names)

    def loop(self, values, depth):
        count, dialect = self.chance.randint(1, 3), self.chance.choice(("scf", "affine"))
        (head, results), (index, *carried) = self.results(count), self.names(count + 1)
        bounds = "%i0 to %i2 step %i1" if dialect == "scf" else "0 to 2"
        carries = f"iter_args({self.bindings(carried, values)}) -> ({self.types(count)})"
        self.lines.append(f"{head}{dialect}.for {index} = {bounds} {carries} {{")
        self.region(values + carried, depth, count, dialect)
        self.lines.append("}")
        return results

    def choice(self, values, depth):
        count, condition = self.chance.randint(1, 3), self.condition(values)
        head, results = self.results(count)
        self.lines.append(f"{head}scf.if {condition} -> ({self.types(count)}) {{")
        for closer in ("} else {", "}"):
            self.region(values, depth, count)
            self.lines.append(closer)
        return results

    def switch(self, values, depth):
        count, [index] = self.chance.randint(1, 2), self.names(1)
        head, results = self.results(count)
        self.lines.append(f"{index} = arith.index_cast {self.some(values, 1)[0]} : i32 to index")
        self.lines.append(f"{head}scf.index_switch {index} -> {self.types(count)}")
        for opener in ("case 1 {", "default {"):
            self.lines.append(opener)
            self.region(values, depth, count)
            self.lines.append("}")
        return results

    def repeat(self, values, depth):
        """The first value of each list counts the rounds."""
        before, after = (self.names(self.chance.randint(2, 3)) for _ in range(2))
        (head, results), (again, following) = self.results(len(after)), self.names(2)
        bindings = f"{before[0]} = %zero, {self.bindings(before[1:], values)}"
        type_ = f"({self.types(len(before))}) -> ({self.types(len(after))})"
        self.lines.append(f"{head}scf.while ({bindings}) : {type_} {{")
        self.lines.append(f"{again} = arith.cmpi sle, {before[0]}, %one : i32")
        passed = self.listed([before[0], *self.some(values + before, len(after) - 1)])
        self.lines.append(f"scf.condition({again}) {passed} : {self.types(len(after))}")
        self.lines += ["} do {", f"^bb0({self.arguments(after)}):"]
        self.lines.append(f"{following} = arith.addi {after[0]}, %one : i32")
        inside = self.operations(values + after, depth)
        passed = self.listed([following, *self.some(inside, len(before) - 1)])
        self.lines += [f"scf.yield {passed} : {self.types(len(before))}", "}"]
        return results
