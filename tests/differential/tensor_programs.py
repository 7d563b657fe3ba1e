"""Seeded, valid tensor programs: slices, fills, loops, branches and calls."""

import random
from contextlib import contextmanager

WHOLE, HALF, DYNAMIC, SQUARE = "tensor<8xf32>", "tensor<4xf32>", "tensor<?xf32>", "tensor<2x4xf32>"
_VECTORS = {WHOLE: "vector<8xf32>", HALF: "vector<4xf32>"}
_IDENTITY, _FIRST = "affine_map<(d) -> (d)>", "affine_map<(d) -> (d floordiv 2)>"
_DEEPEST = 3


def program(seed, unknown_operations=True):
    """The text of one module."""
    return _Writer(random.Random(seed), unknown_operations).module()


class _Writer:
    def __init__(self, chance, unknown_operations):
        self.chance = chance
        self.lines = []
        self.tensors = []
        self.indices = []
        self.functions = []
        self.count = self.depth = 0
        self.makers = {
            self.empty: 3,
            self.constant: 1,
            self.fill: 5,
            self.insert: 4,
            self.extract: 5,
            self.generic: 5,
            self.named: 3,
            self.extract_slice: 4,
            self.insert_slice: 3,
            self.update_slice: 4,
            self.reshape: 2,
            self.select: 2,
            self.transfer: 3,
            self.allocate: 1,
            self.call: 4,
            self.unknown: int(unknown_operations),
        }
        self.nests = {self.loop: 4, self.branch: 4, self.switch: 1, self.repeat: 1}
        self.nests |= {self.parallel: 2, self.region: 1}

    def module(self):
        for number in range(self.chance.randint(1, 3)):
            self.function(f"@f{number}")
        return "\n".join(self.lines) + "\n"

    def function(self, symbol):
        chance = self.chance
        parameters = [WHOLE, *self.types(0, 2)]
        results = self.types(0, 2)
        if chance.random() < 0.1:
            accesses = ["", *(f' {{bufferization.access = "{a}"}}' for a in ("read", "write"))]
            listed = ", ".join(type_ + chance.choice(accesses) for type_ in parameters)
            self.emit(f"func.func private {symbol}({listed}) -> ({', '.join(results)})")
            self.functions.append((symbol, parameters, results))
            return
        self.tensors = [(self.name(), type_) for type_ in parameters]
        self.indices = ["%c0", "%c4", "%n"]
        listed = ", ".join(
            f"{name}: {type_}" + " {bufferization.writable = false}" * (chance.random() < 0.15)
            for name, type_ in self.tensors
        )
        recursive = chance.random() < 0.05
        self.functions += [(symbol, parameters, results)] * recursive
        with self.scope(f"func.func {symbol}({listed}) -> ({', '.join(results)}) {{"):
            for value in (0, 1, 4):
                self.emit(f"%c{value} = arith.constant {value} : index")
            self.emit("%x = arith.constant 1.0 : f32")
            self.emit(f"%y = tensor.extract {self.tensors[0][0]}[%c0] : {WHOLE}")
            self.emit("%c = arith.cmpf olt, %x, %y : f32")
            self.emit("%n = arith.select %c, %c1, %c4 : index")
            self.operations(2, 10)
            if chance.random() < 0.15:
                self.blocks()
            self.end("return", results)
        self.functions += [(symbol, parameters, results)] * (not recursive)

    def blocks(self):
        """A loop or a triangle of blocks."""
        self.emit(f"cf.br ^head({self.pick(WHOLE)} : {WHOLE})")
        self.emit(f"^head({self.define(WHOLE)}: {WHOLE}):")
        self.operations(0, 3)
        self.emit(f"cf.cond_br %c, ^body, ^exit({self.pick(WHOLE)} : {WHOLE})")
        visible = list(self.tensors)
        self.emit("^body:")
        self.operations(1, 4)
        self.emit(f"cf.br {self.chance.choice(['^head', '^exit'])}({self.pick(WHOLE)} : {WHOLE})")
        self.tensors = visible
        self.emit(f"^exit({self.define(WHOLE)}: {WHOLE}):")
        self.operations(0, 3)

    def emit(self, line):
        self.lines.append("  " * self.depth + line)

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def define(self, type_):
        self.tensors.append((self.name(), type_))
        return self.tensors[-1][0]

    def make(self, type_, text):
        self.emit(f"{self.define(type_)} = {text}")
        return self.tensors[-1][0]

    def types(self, least, most):
        return self.chance.choices([WHOLE, HALF], [3, 1], k=self.chance.randint(least, most))

    def type(self):
        return self.types(1, 1)[0]

    def pick(self, type_):
        """Mostly a recent tensor, so that chains grow."""
        names = [name for name, other in self.tensors if other == type_]
        if not names:
            return self.extract_slice()[0]
        return names[-1] if self.chance.random() < 0.4 else self.chance.choice(names)

    def index(self):
        return self.chance.choice(self.indices)

    def part(self):
        return f"[{self.chance.choice(['0', '4', *self.indices])}] [4] [1]"

    @contextmanager
    def scope(self, header, footer="}"):
        tensors, indices = list(self.tensors), list(self.indices)
        self.emit(header)
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(footer)
        self.tensors, self.indices = tensors, indices

    def operations(self, least, most):
        makers = self.makers | (self.nests if self.depth < _DEEPEST else {})
        for _ in range(self.chance.randint(least, most)):
            self.chance.choices(list(makers), list(makers.values()))[0]()

    def end(self, terminator, types):
        names = ", ".join(map(self.pick, types))
        self.emit(f"{terminator} {names} : {', '.join(types)}" if types else terminator)

    @contextmanager
    def results(self, types):
        """Gives `%a, %b = `, and defines those names afterwards."""
        named = [(self.name(), type_) for type_ in types]
        yield ", ".join(name for name, _ in named) + " = " * bool(types)
        self.tensors += named

    def carried(self, types):
        """The header `%a = %init, ...`, and its arguments."""
        initial = [self.pick(type_) for type_ in types]
        named = [(self.name(), type_) for type_ in types]
        return ", ".join(f"{a} = {b}" for (a, _), b in zip(named, initial, strict=True)), named

    def empty(self):
        type_ = self.type()
        self.make(type_, f"tensor.empty() : {type_}")

    def constant(self):
        type_ = self.type()
        self.make(type_, f"arith.constant dense<2.0> : {type_}")

    def allocate(self):
        type_ = self.type()
        copy = f" copy({self.pick(type_)})" if self.chance.random() < 0.5 else ""
        self.make(type_, f"bufferization.alloc_tensor(){copy} : {type_}")

    def fill(self, type_=None):
        t = type_ or self.type()
        self.make(t, f"linalg.fill ins(%x : f32) outs({self.pick(t)} : {t}) -> {t}")

    def insert(self, type_=None):
        t = type_ or self.type()
        self.make(t, f"tensor.insert %x into {self.pick(t)}[{self.index()}] : {t}")

    def extract(self):
        type_ = self.type()
        kind = self.chance.choice(["extract {}[%c0]"] * 4 + ["dim {}, %c0"])
        self.emit(f"{self.name()} = tensor.{kind.format(self.pick(type_))} : {type_}")

    def generic(self, type_=None):
        t, chance = type_ or self.type(), self.chance
        source, destination, a, b, sum_ = self.pick(t), self.pick(t), *(self.name() for _ in "abc")
        maps = f"[{chance.choice([_IDENTITY, _IDENTITY, _FIRST])}, {_IDENTITY}]"
        self.make(t, f'linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}}')
        self.emit(f"    ins({source} : {t}) outs({destination} : {t}) {{")
        self.emit(f"^bb0({a}: f32, {b}: f32):")
        self.emit(
            f"  {sum_} = arith.addf {chance.choice([a, a, '%x'])}, {chance.choice([b, '%x'])} : f32"
        )
        self.emit(f"  linalg.yield {sum_} : f32")
        self.emit(f"}} -> {t}")

    def named(self, type_=None):
        t = type_ or self.type()
        a, b, out = (self.pick(t) for _ in range(3))
        forms = [
            f"linalg.add ins({a}, {b} : {t}, {t}) outs({out} : {t}) -> {t}",
            f"linalg.copy ins({a} : {t}) outs({out} : {t}) -> {t}",
            f"linalg.map {{ arith.mulf }} ins({a}, {b} : {t}, {t}) outs({out} : {t})",
            f"linalg.softmax dimension(0) ins({a} : {t}) outs({out} : {t}) -> {t}",
        ]
        self.make(t, self.chance.choice(forms))

    def extract_slice(self):
        whole, part = self.pick(WHOLE), self.part()
        name = self.make(HALF, f"tensor.extract_slice {whole}{part} : {WHOLE} to {HALF}")
        return name, whole, part

    def insert_slice(self):
        type_ = self.chance.choice([HALF, HALF, WHOLE])
        part = self.part() if type_ == HALF else "[0] [8] [1]"
        operands = f"{self.pick(type_)} into {self.pick(WHOLE)}{part}"
        self.make(WHOLE, f"tensor.insert_slice {operands} : {type_} into {WHOLE}")

    def compute_half(self):
        for _ in range(self.chance.randint(0, 2)):
            self.chance.choice([self.fill, self.insert, self.generic, self.named])(HALF)
        return next(name for name, type_ in reversed(self.tensors) if type_ == HALF)

    def update_slice(self):
        _, whole, part = self.extract_slice()
        if self.chance.random() < 0.3:
            self.make(HALF, f"tensor.empty() : {HALF}")
        source = self.compute_half()
        self.make(WHOLE, f"tensor.insert_slice {source} into {whole}{part} : {HALF} into {WHOLE}")

    def reshape(self):
        whole = self.pick(WHOLE)
        if self.chance.random() < 0.5:
            cast = self.make(DYNAMIC, f"tensor.cast {whole} : {WHOLE} to {DYNAMIC}")
            self.make(WHOLE, f"tensor.cast {cast} : {DYNAMIC} to {WHOLE}")
        else:
            shape = f"[[0, 1]] output_shape [2, 4] : {WHOLE} into {SQUARE}"
            square = self.make(SQUARE, f"tensor.expand_shape {whole} {shape}")
            self.make(WHOLE, f"tensor.collapse_shape {square} [[0, 1]] : {SQUARE} into {WHOLE}")

    def select(self):
        t = self.type()
        self.make(t, f"arith.select %c, {self.pick(t)}, {self.pick(t)} : {t}")

    def transfer(self):
        source, target, vector = self.type(), self.type(), self.name()
        shape = _VECTORS[self.type()]
        read = f"{self.pick(source)}[{self.index()}], %x : {source}, {shape}"
        self.emit(f"{vector} = vector.transfer_read {read}")
        written = f"{self.pick(target)}[{self.index()}] : {shape}, {target}"
        self.make(target, f"vector.transfer_write {vector}, {written}")

    def call(self):
        if self.functions:
            symbol, parameters, results = self.chance.choice(self.functions)
            passed = ", ".join(map(self.pick, parameters))
            signature = f"({', '.join(parameters)}) -> ({', '.join(results)})"
            with self.results(results) as names:
                self.emit(f"{names}func.call {symbol}({passed}) : {signature}")

    def unknown(self):
        type_, results = self.type(), self.types(0, 1)
        operand = self.pick(type_)
        with self.results(results) as names:
            self.emit(f'{names}"acme.op"({operand}) : ({type_}) -> ({", ".join(results)})')

    def loop(self):
        types, counter = self.types(1, 2), self.name()
        header, arguments = self.carried(types)
        bounds = f"%c0 to {self.chance.choice(['%n', '%c4', '%c1', '%c0'])} step %c1"
        header = f"scf.for {counter} = {bounds} iter_args({header}) -> ({', '.join(types)}) {{"
        with self.results(types) as names, self.scope(names + header):
            self.tensors += arguments
            self.indices.append(counter)
            self.operations(0, 4)
            self.end("scf.yield", types)

    def arms(self, types, *headers):
        for header in headers:
            with self.scope(header):
                self.operations(0, 3)
                self.end("scf.yield", types)

    def branch(self):
        types = self.types(0, 2)
        with self.results(types) as names:
            self.arms(types, f"{names}scf.if %c -> ({', '.join(types)}) {{", "else {")

    def switch(self):
        type_ = self.type()
        with self.results([type_]) as names:
            self.emit(f"{names}scf.index_switch %n -> {type_}")
            self.arms([type_], "case 1 {", "case 2 {", "default {")

    def region(self):
        type_ = self.type()
        with self.results([type_]) as names:
            self.arms([type_], f"{names}scf.execute_region -> {type_} {{")

    def repeat(self):
        types = self.types(1, 2)
        header, arguments = self.carried(types)
        listed = ", ".join(types)
        with self.results(types) as names:
            with self.scope(f"{names}scf.while ({header}) : ({listed}) -> ({listed}) {{"):
                self.tensors += arguments
                self.operations(0, 2)
                self.end("scf.condition(%c)", types)
            with self.scope("do {"):
                self.emit(f"^bb0({', '.join(f'{self.define(t)}: {t}' for t in types)}):")
                self.operations(0, 3)
                self.end("scf.yield", types)

    def parallel(self):
        header, arguments = self.carried([WHOLE])
        thread, shared = self.name(), arguments[0][0]
        bound = self.chance.choice(["2", "2", "%n", "1"])
        header = f"scf.forall ({thread}) in ({bound}) shared_outs({header}) -> ({WHOLE}) {{"
        with self.results([WHOLE]) as names, self.scope(names + header):
            self.tensors += arguments
            self.operations(0, 2)
            part = f"{shared}[{thread}] [4] [1]"
            self.make(HALF, f"tensor.extract_slice {part} : {WHOLE} to {HALF}")
            source = self.compute_half()
            with self.scope("scf.forall.in_parallel {"):
                self.emit(
                    f"tensor.parallel_insert_slice {source} into {part} : {HALF} into {WHOLE}"
                )
