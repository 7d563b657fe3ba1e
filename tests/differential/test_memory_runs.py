"""A sample of what `memory_runs.py` measures in full."""

import pytest

from tests.differential.memory_runs import STAGES, deallocated, static_seeds, survey
from tests.support import requirements

# Its frees go through `dealloc_helper`, whose tables are followed only while they are memrefs.
_WITH_TABLES = 35
# Lowering drops its pooling window.
_WITH_WINDOW = 236


@pytest.fixture(autouse=True)
def _tools():
    for name in ("mlir-opt-22", "mlir-translate-22", "mlir-runner-22", "clang-22"):
        requirements.program(name)


def test_the_report_equals_what_a_run_counts():
    made, failed, broken = survey([*static_seeds(0, 6), _WITH_WINDOW])
    assert (failed, broken) == ({}, [])
    assert [made[stage, "peak and allocated"] for stage in STAGES] == [7] * len(STAGES)


def test_ownership_is_followed_through_the_tables_of_lowered_deallocations():
    made, failed, broken = survey([_WITH_TABLES])
    assert made and not broken
    assert set(failed) == {(stage, "peak and allocated") for stage in ("llvm", "LLVM IR")}


def test_frees_that_depend_on_flags_are_counted_exactly():
    made, failed, broken = survey((3, 33, 37), deallocated)
    assert (failed, broken) == ({}, [])
    assert made["bufferized", "the same, where @model alone is exact"] == 3
