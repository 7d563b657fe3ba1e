"""The memory report on tensors equals the report on what mlir-opt bufferizes them to."""

from tests.differential.memory_runs import static_seeds
from tests.differential.predicted_memory import CLAIMS, layers, survey
from tests.support.requirements import program

PROGRAMS = 40


def test_the_prediction_holds_for_95_percent_of_generated_programs():
    program("mlir-opt-22")
    held, failed, broken = survey(layers, static_seeds(0, PROGRAMS))
    assert not broken
    assert held[CLAIMS[-1]] >= 0.95 * PROGRAMS, failed
