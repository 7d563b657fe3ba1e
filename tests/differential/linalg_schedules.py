"""Seeded scripts of the transform dialect, which tile, pad and vectorize a program's layers."""

_OP = "!transform.any_op"
_TILES = (2, 3, 4, 4, 5, 8)
_PACK_RESULTS = {
    "pack": ("tensor.pad", "tensor.expand_shape", "linalg.transpose"),
    "unpack": ("tensor.empty", "linalg.transpose", "tensor.collapse_shape", "tensor.extract_slice"),
}


class Schedule:
    """Each step is a sequence of its own, so that the IR between two steps can be checked."""

    def __init__(self, chance):
        self.chance = chance
        self.steps = {}

    def text(self):
        sequences = [
            f"transform.named_sequence @{name}(%root: {_OP} {{transform.readonly}}) {{\n"
            + "".join(f"  {line}\n" for line in lines)
            + "  transform.yield\n}\n"
            for name, lines in self.steps.items()
        ]
        return f"module attributes {{transform.with_named_sequence}} {{\n{''.join(sequences)}}}\n"

    def step(self, name, matching, *lines):
        """The lines act on `%op`."""
        match = f"%op = transform.structured.match {matching} in %root : {_signature(1)}"
        self.steps[f"{name}_{len(self.steps)}"] = [match, *lines]

    def on_function(self, name, *lines):
        self.step(name, 'ops{["func.func"]}', *lines)

    def lower_packs(self):
        for name, results in _PACK_RESULTS.items():
            own = f'!transform.op<"linalg.{name}">'
            types = ", ".join(f'!transform.op<"{result}">' for result in results)
            lowering = f"transform.structured.lower_{name} %own : ({own}) -> ({types})"
            self.step(
                f"lower_{name}",
                f'ops{{["linalg.{name}"]}}',
                f"%own = transform.cast %op : {_OP} to {own}",
                f"%new:{len(results)} = {lowering}",
            )

    def transform(self, target):
        ways = [self.tile, self.tile, self.distribute, self.fuse]
        if target.kind in ("matmul", "generic", "add", "fill", "transpose") and target.parallel < 3:
            ways += [self.mask, self.mask]
        if target.kind in ("matmul", "generic", "add"):
            ways += [self.pad, self.pad]
        if target.kind in ("matmul", "generic") and target.reductions:
            ways += [self.split_reduction]
        self.chance.choice(ways)(target)

    def on(self, target, name, *lines):
        self.step(name, f"attributes {{{target.tag}}}", *lines)

    def sizes(self, count):
        """At most three loops are tiled, and at least one."""
        tiled = self.chance.sample(range(count), self.chance.randint(1, min(count, 3)))
        return [self.chance.choice(_TILES) * (loop in tiled) for loop in range(count)]

    def tile(self, target, sizes=None):
        sizes = sizes or self.sizes(target.parallel + target.reductions)
        loops = sum(map(bool, sizes))
        tiling = f"transform.structured.tile_using_for %op tile_sizes {sizes}"
        self.on(target, "tile", f"%tiled, %loops:{loops} = {tiling} : {_signature(loops + 1)}")

    def tile_all(self, target):
        sizes = self.chance.choices(_TILES[:4], k=target.parallel + target.reductions)
        self.tile(target, sizes)
        return sizes

    def distribute(self, target):
        how = self.chance.choice(("tile_sizes", "num_threads"))
        tiling = f"transform.structured.tile_using_forall %op {how} {self.sizes(target.parallel)}"
        self.on(target, "distribute", f"%new:2 = {tiling} : {_signature(2)}")

    def fuse(self, target):
        sizes = self.sizes(target.parallel)
        results = sum(map(bool, sizes)) + 1
        fusing = f"transform.structured.fuse %op tile_sizes {sizes}"
        self.on(target, "fuse", f"%new:{results} = {fusing} : {_signature(results)}")

    def split_reduction(self, target):
        sizes = [0] * target.parallel + [self.chance.choice(_TILES)]
        tiling = f"transform.structured.tile_reduction_using_for %op by tile_sizes = {sizes}"
        self.on(target, "split_reduction", f"%new:4 = {tiling} : {_signature(4)}")

    def mask(self, target):
        sizes = self.tile_all(target)
        self.on(
            target, "vectorize", f"transform.structured.vectorize %op vector_sizes {sizes} : {_OP}"
        )

    def pad(self, target):
        sizes = self.tile_all(target)
        values = ", ".join(["0.0 : f32"] * target.operands)
        options = f"padding_values = [{values}], padding_dimensions = {list(range(len(sizes)))}"
        padding = f"transform.structured.pad %op pad_to_multiple_of {sizes} {{{options}}}"
        self.on(target, "pad", f"%new:3 = {padding} : {_signature(3)}")

    def vectorize_all(self):
        options = self.chance.choice(("", "{vectorize_padding}"))
        vectorizing = f"transform.structured.vectorize_children_and_apply_patterns %op {options}"
        self.on_function("vectorize", f"%new = {vectorizing} : {_signature(1)}")

    def hoist_transfers(self):
        hoisting = "transform.structured.hoist_redundant_vector_transfers %op"
        self.on_function("hoist_transfers", f"%new = {hoisting} : {_signature(1)}")


def _signature(results):
    return f"({_OP}) -> ({', '.join([_OP] * results)})"
