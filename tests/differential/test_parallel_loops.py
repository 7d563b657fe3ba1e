"""A sample of the seeded parallel loops."""

from collections import Counter

from tests.differential.parallel_loops import verdict


def test_the_verdict_is_that_of_running_every_iteration():
    counts = Counter(map(verdict, range(150)))
    assert counts.keys() <= {"found", "clean", "unproved"}
    assert min(counts["found"], counts["clean"]) > 30
