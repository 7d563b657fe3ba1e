"""The verdict on a subscript that is not linear is that of going through every iteration."""

import random
from itertools import product

from tests.support.marked import findings

OPERATORS = {
    "mod": lambda a, b: a % b,
    "floordiv": lambda a, b: a // b,
    "ceildiv": lambda a, b: -(-a // b),
}


def test_against_enumeration():
    verdicts = set()
    for seed in range(150):
        pick = random.Random(seed)
        loops = [range(pick.randint(0, 3), pick.randint(4, 11), pick.randint(1, 3)) for _ in "ij"]
        a, b, c = (pick.randint(-1, 4) for _ in "abc")
        operator, divisor = pick.choice(list(OPERATORS)), pick.randint(2, 9)
        taken = [OPERATORS[operator](a * i + b * j + c, divisor) for i, j in product(*loops)]
        size = max(1, max(taken) + pick.randint(0, 1))
        starts, ends, steps = zip(*((one.start, one.stop, one.step) for one in loops), strict=True)
        index = f"(%i * {a} + %j * {b} + {c}) {operator} {divisor}"
        source = f"""
            func.func @f(%m: memref<{size}xi8>, %x: i8) {{
              affine.parallel (%i, %j) = {starts} to {ends} step {steps} {{
                affine.store %x, %m[{index}] : memref<{size}xi8>
              }}
              return
            }}
        """
        is_outside = min(taken) < 0 or max(taken) >= size
        assert bool(findings(source, "out-of-bounds")) == is_outside, source
        verdicts.add(is_outside)
    assert verdicts == {True, False}
