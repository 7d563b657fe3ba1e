"""A sample of real pipelines: operations are matched without their locations and names."""

from collections import Counter
from itertools import chain

import pytest

from tests.differential.located_dumps import generated_c, generated_mlir, judge
from tests.support import requirements


@pytest.mark.parametrize(
    ("make", "seeds"), [(generated_c, (200, 201)), (generated_mlir, (200, 201, 202))]
)
def test_surviving_operations_are_matched(make, seeds):
    for name in ("clang-22", "opt-22", "mlir-opt-22"):
        requirements.program(name)
    count = sum(judge(chain.from_iterable(map(make, seeds))).values(), Counter())
    assert count["survived"] > 1000
    assert count["matched"] >= 0.95 * count["survived"]
    assert count["wrong"] <= 0.01 * count["survived"]
