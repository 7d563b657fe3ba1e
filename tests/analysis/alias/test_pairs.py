"""The marked pairs in pairs.ll and pairs.mlir."""

import re
from functools import cache
from pathlib import Path

import pytest

from irls.features.aliases.pairs import ask_pairs
from irls.syntax.language import language_of_name
from irls.text.span import Position
from irls.workspace.snapshot import Snapshot

MARK = re.compile(r" (?:;|//) [AB](%\w+)?(?: (\w+) ([\w-]+))?$")


def marked_pairs():
    for path in sorted(Path(__file__).parent.glob("pairs.*")):
        marks = []
        for number, line in enumerate(path.read_text().split("\n")):
            if mark := MARK.search(line):
                name = re.match(r"\s*(%\w+ = )?", line).end()
                marks.append((Position(number, line.index(mark[1]) if mark[1] else name), mark))
        for (first, _), (second, mark) in zip(marks[::2], marks[1::2], strict=True):
            yield pytest.param(
                path, first, second, *mark.groups()[1:], id=f"{path.name}:{first.line + 1}"
            )


@cache
def snapshot_of(path):
    return Snapshot.of(path.read_text(), language_of_name(path.name))


@pytest.mark.parametrize(("path", "first", "second", "result", "kind"), list(marked_pairs()))
def test_the_answer_is_the_same_either_way_round(path, first, second, result, kind):
    for answer in ask_pairs(snapshot_of(path), [(first, second), (second, first)]):
        assert answer.result == result
        assert kind in [reason.kind for reason in answer.reasons]
        assert all(reason.places for reason in answer.reasons)
