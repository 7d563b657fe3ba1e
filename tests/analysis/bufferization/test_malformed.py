"""Half-edited programs must get answers, or none, but never an exception."""

import random
import re

import pytest

from irls.features.content import cursor_at
from irls.features.facts.records import facts
from irls.features.hover import tensors as tensor_hover
from irls.features.lenses import tensors as tensor_lenses
from irls.rules.tensors import avoidable_allocation, hidden_copy
from irls.rules.tensors.noalias_violation import restrict_violations
from irls.rules.tensors.uninitialized_read import uninitialized_tensors
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.differential.tensor_programs import program

CHECKS = (
    hidden_copy.RULE.check,
    avoidable_allocation.RULE.check,
    uninitialized_tensors,
    restrict_violations,
    tensor_lenses.lenses,
)


def mangled(text, chance):
    names = re.findall(r"%\w+|\^\w+", text) or ["%x"]
    lines = text.splitlines()
    for _ in range(6):
        number = chance.randrange(len(lines))
        line = lines[number]
        lines[number] = chance.choice(
            [
                "",
                line[: chance.randrange(len(line) + 1)],
                line.replace("tensor<8xf32>", chance.choice(["f32", "tensor<*xf32>", "tensor"]), 1),
                re.sub(r"(?<=[ (])%\w+", lambda _: chance.choice(names), line),
                re.sub(r"%\w+(, | = )", "", line, count=1),
                f"{line}\n{chance.choice(lines)}",
            ]
        )
    return "\n".join(lines)


def exercise(text):
    snapshot = Snapshot.of(text, Language.MLIR)
    records = list(facts(snapshot, ["definitions", "inplace"]))
    assert 2 * sum(record["kind"] == "inplace" for record in records) == len(records)
    for view in snapshot.views():
        for check in CHECKS:
            assert all(found.span.line < len(view.unit.lines) for found in check(view.body))
        for use in [use for op in view.graph.operations for use in op.operands][::3]:
            cursor = cursor_at(snapshot, view.absolute(use.span).start)
            assert all(section.title for section in tensor_hover.sections(cursor))


@pytest.mark.parametrize("seed", range(40))
def test_a_mangled_program(seed):
    exercise(mangled(program(seed), random.Random(seed)))
