"""LLVM agrees with what the tests of modules take to be right and wrong."""

import subprocess

import pytest

from tests.support.llvm_bodies import unmarked
from tests.support.llvm_modules import NEWER, REPAIRED, VALID, WRONG, WRONG_SINCE, module
from tests.support.requirements import program

VERDICTS = {
    **dict.fromkeys(VALID, True),
    **dict.fromkeys([*NEWER, *(case for _, case in (*WRONG, *WRONG_SINCE, *REPAIRED))], False),
}


@pytest.mark.parametrize("case", VERDICTS)
def test_llvm_gives_the_same_verdict(case):
    command = [program("llvm-as-22"), "--disable-output"]
    text = unmarked(module(case)).encode()
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    assert (done.returncode == 0) == VERDICTS[case], done.stderr.decode()
