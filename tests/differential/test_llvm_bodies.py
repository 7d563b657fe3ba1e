"""LLVM agrees with what the tests of the verifier take to be right and wrong."""

import subprocess

import pytest

from tests.support.llvm_bodies import NEWER, RELEASES, REPAIRED, VALID, WRONG, module, unmarked
from tests.support.requirements import program

VERDICTS = {
    **dict.fromkeys([*VALID, *(right for _, right in REPAIRED)], True),
    **dict.fromkeys([*NEWER, *(case for _, case in WRONG), *(case for case, _ in REPAIRED)], False),
    **{case: last == 22 for case, _, last in RELEASES},
}


@pytest.mark.parametrize("case", VERDICTS)
def test_llvm_gives_the_same_verdict(case):
    command = [program("llvm-as-22"), "--disable-output"]
    text = unmarked(module(case)).encode()
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    assert done.returncode == (0 if VERDICTS[case] else 1), done.stderr.decode()
