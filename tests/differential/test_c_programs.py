"""A sample of the generated C and C++ programs: quiet when correct, and not when faulty."""

from dataclasses import replace

import pytest

from tests.differential.c_programs.generator import FAULTS, program
from tests.differential.c_programs.sanitizer import CLEAN, REPORTS, sanitizer_reports
from tests.differential.c_programs.stages import stages
from tests.differential.verdicts import survey
from tests.support import requirements


@pytest.fixture(autouse=True)
def _tools():
    for name in ("clang-22", "clang++-22", "opt-22"):
        requirements.program(name)


def test_the_sanitizer_tells_correct_programs_from_faulty_ones():
    assert set(sanitizer_reports([program(seed) for seed in range(50)]).values()) == {CLEAN}
    found = sanitizer_reports([program(seed, planted=True) for seed in range(50)])
    known = [one for one in found if one.fault in REPORTS]
    confirmed = [one.fault for one in known if found[one] in REPORTS[one.fault]]
    assert len(confirmed) >= 0.8 * len(known)
    assert set(confirmed) == set(REPORTS)


def test_the_sanitizer_sees_a_fault_that_needs_a_flag_and_a_failed_allocation():
    source = """int run(int flags, int count) {
      char *p = malloc(1), *q = p ? realloc(p, 2) : 0;
      if (!q && flags == 6) free(p);
      free(q ? q : p);
      return 0;
    }
    """
    faulty = replace(program(0), language="c", source=source, names=("run",))
    assert sanitizer_reports([faulty]) == {faulty: "double-free"}


def test_the_edits_between_passes_give_each_pass_its_text():
    edited = [stage for stage in stages(1) if stage.snapshot]
    assert len(edited) > 20
    for stage in edited:
        assert str(stage.snapshot.text) == stage.text


def test_planted_faults_are_found_before_and_after_optimization():
    first_seeds = {program(seed, planted=True).fault: seed for seed in range(49, -1, -1)}
    tally = survey(stages, [*first_seeds.values(), 31], planted=True)
    assert tally.broken == []
    found = {fault for (fault, _), count in tally.warned.items() if count}
    assert found == set(FAULTS)
    for phase in ("O0", "O2"):
        assert sum(tally.warned[fault, phase] for fault in FAULTS) >= 5


def test_correct_programs_get_no_warning_at_any_stage():
    tally = survey(stages, range(10))
    assert tally.broken == []
    assert tally.stages > 400
    assert tally.warnings == []
