"""A sample of what `lowered_programs.py` and `lowered_runs.py` measure in full."""

import pytest

from tests.differential.linalg_programs import FAULTS
from tests.differential.lowered_programs import stages
from tests.differential.lowered_runs import outcome
from tests.differential.verdicts import survey
from tests.support import requirements


@pytest.fixture(autouse=True)
def _tools():
    for name in ("mlir-opt-22", "mlir-translate-22", "opt-22", "clang-22", "llvm-config-22"):
        requirements.program(name)


def test_correct_programs_are_quiet_after_every_pass():
    tally = survey(stages, range(20))
    assert (tally.warnings, tally.broken) == ([], [])
    assert tally.stages > 300


def test_planted_faults_are_found_after_bufferization():
    tally = survey(stages, range(2 * len(FAULTS)), planted=True)
    assert tally.broken == []
    assert [fault for fault in FAULTS if not tally.warned[fault, "bufferized"]] == []


def test_the_sanitizer_tells_a_program_from_its_faulty_twin():
    assert (outcome(1), outcome(1, "use-after-free")) == ("sound", "unsound")
