"""LLVM agrees with what the tests of the verifier take to be right and wrong."""

import subprocess

import pytest

from tests.support import llvm_bodies as bodies
from tests.support import llvm_modules as modules
from tests.support.requirements import program

OF_BODIES = {
    **dict.fromkeys([*bodies.VALID, *(right for _, right in bodies.REPAIRED)], True),
    **dict.fromkeys([*bodies.NEWER, *(case for _, case in bodies.WRONG)], False),
    **{case: False for case, _ in bodies.REPAIRED},
    **{case: last == 22 for case, _, last in bodies.RELEASES},
}
OF_MODULES = {
    **dict.fromkeys(modules.VALID, True),
    **dict.fromkeys(modules.NEWER, False),
    **{case: False for _, case in (*modules.WRONG, *modules.WRONG_SINCE, *modules.REPAIRED)},
}


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        pytest.param(bodies.unmarked(module(case)), is_valid, id=case)
        for module, verdicts in ((bodies.module, OF_BODIES), (modules.module, OF_MODULES))
        for case, is_valid in verdicts.items()
    ],
)
def test_llvm_gives_the_same_verdict(text, is_valid):
    command = [program("llvm-as-22"), "--disable-output"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    assert done.returncode == (0 if is_valid else 1), done.stderr.decode()
