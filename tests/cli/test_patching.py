import random
import subprocess
from pathlib import Path

from irls.cli.patching import Patch
from irls.text.span import Edit, Span
from tests.support.command import write
from tests.support.requirements import program


def test_new_lines_end_like_their_neighbours():
    edits = [Edit(Span(0, 1, 0, 1), "\n1"), Edit(Span(2, 0, 9, 0), "2\n")]
    assert Patch("\ufeffé\nb\r\nc".encode(), edits).applied() == "\ufeffé\n1\nb\r\n2\r\n".encode()


def test_git_applies_the_diff_of_any_edits():
    chance = random.Random(1)
    diff, expected = b"", {}
    for number in range(200):
        count = chance.randint(1, 40)
        lines = [
            chance.choice(["a", "bb", ""]) + chance.choice(["\n", "\r\n"]) for _ in range(count)
        ]
        content = (
            chance.choice(["", "\ufeff"]) + "".join(lines) + chance.choice(["", "c"])
        ).encode()
        edits = [
            Edit(Span(line, chance.randint(0, 1), line + chance.randint(0, 1), 2), text)
            for line in chance.sample(range(0, count + 1, 2), min(3, count // 2 + 1))
            for text in [chance.choice(["x", "x\n", "\ny\n"])]
        ]
        patch, name = Patch(content, edits), f"{number}.ll"
        write({name: content})
        diff += patch.diff(name)
        expected[name] = patch.applied()
    subprocess.run([program("git"), "apply", "-p0"], input=diff, check=True, capture_output=True)
    assert {name: Path(name).read_bytes() for name in expected} == expected
