"""The arithmetic of offsets and extents, against the sets of bytes that they stand for."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from irls.analysis.budget import Answer, Budget
from irls.analysis.scalar.extents import extent_of, meet
from irls.analysis.scalar.offsets import ANY, UNBOUNDED, exactly, offsets_of, strided

SHAPES = st.tuples(
    st.integers(1, 4), st.lists(st.tuples(st.integers(1, 4), st.integers(-12, 12)), max_size=2)
)
NUMBERS = st.sets(st.integers(-40, 40), min_size=1, max_size=24)

BUDGET = Budget(10**6)


def bytes_of(size, dimensions):
    steps = [[index * stride for index in range(count)] for count, stride in dimensions]
    return set(map(sum, product(range(size), *steps)))


def holds(offsets, number):
    if offsets.members:
        return number in offsets.members
    return offsets.low <= number <= offsets.high and number % offsets.stride == offsets.phase


@settings(max_examples=300, deadline=None)
@given(SHAPES, SHAPES, st.integers(-20, 20), st.integers(1, 3), st.integers(1, 9))
def test_extents_meet_exactly_when_they_share_a_byte(first, second, start, count, step):
    distances = range(start, start + count * step, step)
    expected = any(
        byte + distance in bytes_of(*first) for byte in bytes_of(*second) for distance in distances
    )
    for distance in (offsets_of(distances), strided(start, distances[-1], step, start)):
        assert meet(extent_of(*first), extent_of(*second), distance, BUDGET) is Answer.of(expected)


@settings(deadline=None)
@given(NUMBERS, NUMBERS, st.integers(-3, 3))
def test_no_operation_loses_an_offset(first, second, factor):
    one, other = offsets_of(first), offsets_of(second)
    assert all(holds(one.plus(other), a + b) for a in first for b in second)
    assert all(holds(one.times(factor), a * factor) for a in first)
    assert all(holds(one.widened(one.joined(other)), a) for a in first | second)


def test_an_endless_stride_skips_the_other_field():
    field, every_element = extent_of(4, []), strided(4, UNBOUNDED, 8, 4)
    assert meet(field, field, every_element.plus(exactly(-800)), BUDGET) is Answer.NO
    assert meet(field, field, every_element.plus(exactly(-802)), BUDGET) is Answer.YES
    assert meet(field, field, ANY, BUDGET) is Answer.YES
