"""Seeded chains of tensor and linalg layers that are correct for all their arguments.

Each layer maps a matrix to a matrix. A size is static, an argument, or a constant behind a `?`.
"""

import random
from contextlib import contextmanager
from dataclasses import dataclass, field

FAULTS = (
    "out-of-bounds", "use-after-free", "double-free", "uninitialized-read", "parallel-race",
    "memory-leak", "alloca-in-loop", "undefined-behavior",
)  # fmt: skip
_MANUAL = "{bufferization.manual_deallocation}"
_SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 16, 17, 24, 33)


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int | str, ...]
    """A dynamic size is the name of its value."""

    @property
    def type(self):
        return f"tensor<{''.join(f'{_static(size)}x' for size in self.shape)}f32>"

    def __str__(self):
        return f"{self.name} : {self.type}"


@dataclass(frozen=True)
class Target:
    """A structured operation that a schedule may transform."""

    tag: str
    """The name of an attribute that it alone has."""
    kind: str
    parallel: int
    reductions: int
    operands: int


@dataclass
class Program:
    text: str = ""
    targets: list[Target] = field(default_factory=list)
    inputs: list[Tensor] = field(default_factory=list)
    """The arguments of `@model` after `%n: index, %flag: i1`. Their dynamic sizes are `%n`."""
    result: str = "f32"
    is_static: bool = True
    fault: str | None = None


def program(seed, fault=None):
    """With a fault, all sizes are static, so that no argument avoids it."""
    return _Writer(random.Random(f"program {seed}"), fault).model()


def _static(size):
    return size if isinstance(size, int) else "?"


def _listed(items):
    return ", ".join(map(str, items))


def _operands(tensors):
    return f"{_listed(t.name for t in tensors)} : {_listed(t.type for t in tensors)}"


class _Writer:
    def __init__(self, chance, fault):
        self.chance, self.fault = chance, fault
        self.made = Program(is_static=chance.random() < 0.65 or fault is not None, fault=fault)
        self.lines, self.constants = [], set()
        self.count, self.depth = 0, 1
        self.keeping_shape = (self.activation, self.add, self.center, self.update, self.by_rows)
        self.accumulating = (self.matmul, self.convolution, self.pooling, self.center)

    def model(self):
        chance = self.chance
        layers = [*self.keeping_shape, *self.accumulating, self.matmul, self.transpose, self.slice]
        layers += [self.pad, self.concatenate, self.repeat, self.branch, self.pack]
        x = self.source((self.size(), self.size()))
        *first, last = chance.choices(layers, k=chance.choice((1, 1, 2, 2, 3)))
        for layer in first:
            x = layer(x)
        if self.fault == "uninitialized-read":
            x = chance.choice(self.accumulating)(x, start=self.empty)
        else:
            x = last(x)
        endings = [self.sum_in_buffer]
        if self.fault in (None, "out-of-bounds", "uninitialized-read"):
            endings += [self.sum_in_tensor]
        if self.fault in (None, "uninitialized-read"):
            endings += [self.whole, self.whole]
        self.emit(f"return {chance.choice(endings)(x)} : {self.made.result}")
        arguments = _listed(["%n: index", "%flag: i1", *self.made.inputs])
        lines = [f"func.func @model({arguments}) -> {self.made.result} {{"]
        lines += [f"  {line}" for line in sorted(self.constants)]
        self.made.text = "\n".join([*lines, *self.lines, "}", ""])
        return self.made

    # Text

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, line):
        self.lines.append("  " * self.depth + line)

    def value(self, operation):
        name = self.name()
        self.emit(f"{name} = {operation}")
        return name

    def tensor(self, shape, operation):
        """`operation` has `$type` for the type of its result."""
        return Tensor(self.value(operation.replace("$type", Tensor("", shape).type)), shape)

    @contextmanager
    def region(self, closing="}"):
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(closing)

    def index(self, size):
        if isinstance(size, str):
            return size
        self.constants.add(f"%c{size} = arith.constant {size} : index")
        return f"%c{size}"

    def number(self, number):
        self.constants.add(f"%f{number} = arith.constant {number}.0 : f32")
        return f"%f{number}"

    def tag(self, kind, parallel, reductions, operands):
        tag = f"layer{len(self.made.targets)}"
        self.made.targets.append(Target(tag, kind, parallel, reductions, operands))
        return tag

    # Sizes and sources

    def size(self):
        size = self.chance.choice(_SIZES)
        return size if self.made.is_static else self.chance.choice((size, "%n", self.index(size)))

    def plus(self, size, more):
        if isinstance(size, int) and isinstance(more, int):
            return size + more
        return self.value(f"arith.addi {self.index(size)}, {self.index(more)} : index")

    def half(self, size):
        """Rounded up, so that a static size stays positive."""
        if isinstance(size, int):
            return (size + 1) // 2
        return self.value(f"arith.divui {self.plus(size, 1)}, {self.index(2)} : index")

    def empty(self, shape):
        dynamic = _listed(size for size in shape if isinstance(size, str))
        return self.tensor(shape, f"tensor.empty({dynamic}) : $type")

    def filled(self, shape, number=0):
        scalar, empty = self.number(number), self.empty(shape)
        tag = self.tag("fill", len(shape), 0, 2)
        return self.tensor(
            shape, f"linalg.fill {{{tag}}} ins({scalar} : f32) outs({empty}) -> $type"
        )

    def source(self, shape):
        kind = self.chance.choice(("argument", "argument", "constant", "fill", "counted"))
        dynamic = {size for size in shape if isinstance(size, str)}
        if kind == "argument" and dynamic <= {"%n"}:
            self.made.inputs.append(Tensor(self.name(), shape))
            return self.made.inputs[-1]
        if kind == "constant" and not dynamic:
            rows = [[float(self.chance.randrange(4)) for _ in range(shape[1])]] * shape[0]
            elements = rows if shape[0] * shape[1] <= 40 else 2.0
            return self.tensor(shape, f"arith.constant dense<{elements}> : $type")
        if kind == "fill":
            return self.filled(shape, 1)
        with self.generic([], self.empty(shape)) as (result, _):
            column = self.value("linalg.index 1 : index")
            integer = self.value(f"arith.index_cast {column} : index to i32")
            self.emit(f"linalg.yield {self.value(f'arith.sitofp {integer} : i32 to f32')} : f32")
        return result

    @contextmanager
    def generic(self, inputs, output):
        """Over a matrix. A vector is indexed by the row, so a vector as output is a reduction."""
        tensors, reduces = [*inputs, output], len(output.shape) == 1
        maps = _listed(f"affine_map<(i, j) -> ({_listed('ij'[: len(t.shape)])})>" for t in tensors)
        iterators = f'"parallel", "{"reduction" if reduces else "parallel"}"'
        tag = self.tag("generic", 2 - reduces, int(reduces), len(tensors))
        ins = f"ins({_operands(inputs)}) " if inputs else ""
        result = self.tensor(
            output.shape,
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}} "
            f"{ins}outs({output}) attrs = {{{tag}}} {{",
        )
        elements = [self.name() for _ in tensors]
        self.emit(f"^bb0({_listed(f'{element}: f32' for element in elements)}):")
        with self.region(f"}} -> {output.type}"):
            yield result, elements

    def combine(self, operation, inputs, output):
        """Applies the operation to the elements of the first two operands."""
        with self.generic(inputs, output) as (result, (first, second, *_)):
            self.emit(f"linalg.yield {self.value(f'{operation} {first}, {second} : f32')} : f32")
        return result

    def named(self, kind, loops, inputs, output, attributes=""):
        tag = self.tag(kind, *loops, len(inputs) + 1)
        operands = f"ins({_operands(inputs)}) outs({output})"
        return self.tensor(output.shape, f"linalg.{kind} {{{attributes}{tag}}} {operands} -> $type")

    def extracted(self, x, offsets, shape, strides=(1, 1)):
        where = f"[{_listed(offsets)}] [{_listed(shape)}] [{_listed(strides)}]"
        return self.tensor(shape, f"tensor.extract_slice {x.name}{where} : {x.type} to $type")

    def inserted(self, part, x, offsets, strides=(1, 1)):
        where = f"[{_listed(offsets)}] [{_listed(part.shape)}] [{_listed(strides)}]"
        types = f"{part.type} into $type"
        return self.tensor(
            x.shape, f"tensor.insert_slice {part.name} into {x.name}{where} : {types}"
        )

    def padded(self, x, low, high):
        shape = tuple(map(self.plus, x.shape, map(sum, zip(low, high, strict=True))))
        result = self.tensor(shape, f"tensor.pad {x.name} low{list(low)} high{list(high)} {{")
        self.emit(f"^bb0({self.name()}: index, {self.name()}: index):")
        with self.region(f"}} : {x.type} to {result.type}"):
            self.emit(f"tensor.yield {self.number(0)} : f32")
        return result

    # Layers. `start` makes the accumulator.

    def activation(self, x):
        output = x if self.chance.random() < 0.3 else self.empty(x.shape)
        with self.generic([x], output) as (result, (element, _)):
            largest = self.value(f"arith.maximumf {element}, {self.number(1)} : f32")
            self.emit(f"linalg.yield {largest} : f32")
        return result

    def add(self, x):
        return self.named("add", (2, 0), [x, self.source(x.shape)], self.empty(x.shape))

    def center(self, x, start=None):
        sums = self.combine("arith.addf", [x], (start or self.filled)(x.shape[:1]))
        return self.combine("arith.subf", [x, sums], self.empty(x.shape))

    def matmul(self, x, start=None):
        rows, inner = x.shape
        weights = self.source((inner, columns := self.size()))
        return self.named("matmul", (2, 1), [x, weights], (start or self.filled)((rows, columns)))

    def windowed(self, x, window, stride=1):
        """The input, padded if the window might not fit, and the shape of the output."""
        pairs = list(zip(x.shape, window, strict=True))
        if all(isinstance(size, int) and size >= width for size, width in pairs):
            return x, tuple((size - width) // stride + 1 for size, width in pairs)
        shape = x.shape if stride == 1 else tuple(map(self.half, x.shape))
        return self.padded(x, [w // 2 for w in window], [(w - 1) // 2 for w in window]), shape

    def convolution(self, x, start=None):
        window = (self.chance.randint(1, 3), self.chance.randint(2, 3))
        x, shape = self.windowed(x, window)
        inputs = [x, self.source(window)]
        return self.named("conv_2d", (2, 2), inputs, (start or self.filled)(shape))

    def pooling(self, x, start=None):
        window, stride = (self.chance.randint(2, 3),) * 2, self.chance.randint(1, 2)
        x, shape = self.windowed(x, window, stride)
        groups, sizes = "[[0, 1], [2, 3]]", (1, *x.shape, 1)
        image = self.tensor(
            sizes,
            f"tensor.expand_shape {x.name} {groups} output_shape [{_listed(sizes)}] "
            f": {x.type} into $type",
        )
        pooled = self.named(
            f"pooling_nhwc_{self.chance.choice(('max', 'sum', 'min'))}",
            (4, 2),
            [image, self.empty(window)],
            (start or self.filled)((1, *shape, 1)),
            f"strides = dense<{stride}> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>, ",
        )
        collapse = f"tensor.collapse_shape {pooled.name} {groups} : {pooled.type} into $type"
        return self.tensor(shape, collapse)

    def transpose(self, x):
        output, tag = self.empty(x.shape[::-1]), self.tag("transpose", 2, 0, 2)
        operands = f"ins({x}) outs({output})"
        return self.tensor(
            output.shape, f"linalg.transpose {operands} permutation = [1, 0] {{{tag}}}"
        )

    def slice(self, x):
        rows, columns = x.shape
        if isinstance(rows, int) and self.chance.random() < 0.6:
            skipped = self.chance.randrange(rows)
            return self.activation(self.extracted(x, (skipped, 0), (rows - skipped, columns)))
        return self.activation(self.extracted(x, (0, 0), (rows, self.half(columns)), (1, 2)))

    def update(self, x):
        shape, strides = (self.half(x.shape[0]), x.shape[1]), (self.chance.randint(1, 2), 1)
        part = self.activation(self.extracted(x, (0, 0), shape, strides))
        return self.inserted(part, x, (0, 0), strides)

    def pad(self, x):
        return self.padded(x, *(self.chance.choices(range(3), k=2) for _ in range(2)))

    def concatenate(self, x):
        rows, columns = x.shape
        other = self.source((more := self.size(), columns))
        joined = self.empty((self.plus(rows, more), columns))
        return self.inserted(other, self.inserted(x, joined, (0, 0)), (rows, 0))

    def pack(self, x):
        if not self.made.is_static:
            return self.pad(x)
        tiles = self.chance.choices((2, 3, 4, 8), k=2)
        counts = (-(-size // tile) for size, tile in zip(x.shape, tiles, strict=True))
        blocks, layout = (
            self.empty((*counts, *tiles)),
            f"inner_dims_pos = [0, 1] inner_tiles = {tiles}",
        )
        packed = self.tensor(
            blocks.shape,
            f"linalg.pack {x.name} padding_value({self.number(0)} : f32) {layout} "
            f"into {blocks.name} : {x.type} -> $type",
        )
        packed = self.named("add", (4, 0), [packed, packed], self.empty(packed.shape))
        into = f"into {self.empty(x.shape).name} : {packed.type} -> $type"
        return self.tensor(x.shape, f"linalg.unpack {packed.name} {layout} {into}")

    @contextmanager
    def loop(self, end, initial, type_):
        counter, carried = self.name(), self.name()
        bounds = f"{self.index(0)} to {self.index(end)} step {self.index(1)}"
        carrying = f"iter_args({carried} = {initial}) -> ({type_})"
        result = self.value(f"scf.for {counter} = {bounds} {carrying} {{")
        with self.region():
            yield result, counter, carried

    def by_rows(self, x):
        with self.loop(x.shape[0], self.empty(x.shape).name, x.type) as (result, row, carried):
            part = self.activation(self.extracted(x, (row, 0), (1, x.shape[1])))
            self.emit(f"scf.yield {self.inserted(part, Tensor(carried, x.shape), (row, 0))}")
        return Tensor(result, x.shape)

    def repeat(self, x):
        with self.loop(self.chance.choice((1, 2, 3, "%n")), x.name, x.type) as (result, _, carried):
            layer = self.chance.choice(self.keeping_shape)
            self.emit(f"scf.yield {layer(Tensor(carried, x.shape))}")
        return Tensor(result, x.shape)

    def branch(self, x):
        result = self.tensor(x.shape, "scf.if %flag -> ($type) {")
        with self.region("} else {"):
            self.emit(f"scf.yield {self.chance.choice(self.keeping_shape)(x)}")
        with self.region():
            self.emit(f"scf.yield {x}")
        return result

    # Endings, which return the name of the result

    def whole(self, x):
        self.made.result = x.type
        return x.name

    def sum_in_tensor(self, x):
        return self.summed(x, "tensor.extract", x.name, x.type)

    def sum_in_buffer(self, x):
        # Folding a size into the type drops the attribute, and the buffer is then freed twice.
        if any(isinstance(size, str) and size != "%n" for size in x.shape):
            return self.sum_in_tensor(x)
        type_ = x.type.replace("tensor", "memref")
        dynamic = _listed(size for size in x.shape if isinstance(size, str))
        buffer = self.value(f"memref.alloc({dynamic}) {_MANUAL} : {type_}")
        self.emit(
            f"bufferization.materialize_in_destination {x.name} in writable {buffer} "
            f": ({x.type}, {type_}) -> ()"
        )
        free = f"memref.dealloc {buffer} {_MANUAL} : {type_}"
        if self.fault == "use-after-free":
            self.emit(free)
        if self.fault == "parallel-race":
            self.racing(x, buffer, type_)
        elif self.fault in ("memory-leak", "alloca-in-loop", "undefined-behavior"):
            self.through_scratch(buffer, type_)
        total = self.summed(x, "memref.load", buffer, type_)
        for _ in range({"use-after-free": 0, "double-free": 2}.get(self.fault, 1)):
            self.emit(free)
        return total

    def racing(self, x, buffer, type_):
        """A sum whose index leaves out a parallel dimension."""
        zero, one, two = map(self.index, range(3))
        row, turn = self.name(), self.name()
        bounds = f"({zero}, {zero}) to ({self.index(x.shape[0])}, {two}) step ({one}, {one})"
        self.emit(f"scf.parallel ({row}, {turn}) = {bounds} {{")
        with self.region():
            place = f"{buffer}[{row}, {zero}] : {type_}"
            old = self.value(f"memref.load {place}")
            new = self.value(f"arith.addf {old}, {self.number(1)} : f32")
            self.emit(f"memref.store {new}, {place}")

    def through_scratch(self, buffer, type_):
        """Each iteration copies the buffer to a new one, and doubles an element from there."""
        zero, one, counter = self.index(0), self.index(1), self.name()
        self.emit(f"scf.for {counter} = {zero} to %n step {one} {{")
        with self.region():
            making = "alloca()" if self.fault == "alloca-in-loop" else f"alloc() {_MANUAL}"
            scratch, row = self.value(f"memref.{making} : {type_}"), zero
            self.emit(f"memref.copy {buffer}, {scratch} : {type_} to {type_}")
            if self.fault == "undefined-behavior":
                row = self.value(f"arith.divui {counter}, {zero} : index")
            old = self.value(f"memref.load {scratch}[{row}, {zero}] : {type_}")
            new = self.value(f"arith.addf {old}, {old} : f32")
            self.emit(f"memref.store {new}, {buffer}[{zero}, {zero}] : {type_}")
            if self.fault == "undefined-behavior":
                self.emit(f"memref.dealloc {scratch} {_MANUAL} : {type_}")

    def summed(self, x, read, name, type_):
        rows, columns = x.shape
        if self.fault == "out-of-bounds":
            rows += 1
        with self.loop(rows, self.number(0), "f32") as (total, row, above):
            with self.loop(columns, above, "f32") as (subtotal, column, before):
                element = self.value(f"{read} {name}[{row}, {column}] : {type_}")
                self.emit(f"scf.yield {self.value(f'arith.addf {before}, {element} : f32')} : f32")
            self.emit(f"scf.yield {subtotal} : f32")
        return total
