"""A sample of what `reproducers.py` and `reproduced_values.py` measure in full."""

import pytest

from tests.differential.reproduced_values import comparisons, source
from tests.differential.reproducers import trials


def test_reproducers_from_the_corpus_verify():
    found = trials(count=40, seed=1)
    assert [(one.place, one.reason) for one in found if one.outcome == "broken"] == []
    assert sum(one.outcome == "refused" for one in found) <= 1


@pytest.mark.parametrize(
    ("name", "level", "step"),
    [
        ("sort.c", "-O0", 5),
        ("machine.c", "-O1", 3),
        ("unwinding.cpp", "-O0", 4),
        ("loops.mlir", "", 5),
        ("tensors.mlir", "", 5),
    ],
)
def test_a_reproducer_computes_the_programs_value(name, level, step):
    found = list(comparisons(*source(name, level), step))
    assert len(found) >= 3
    assert [(name, got) for name, _, got in found] == [(name, wanted) for name, wanted, _ in found]
