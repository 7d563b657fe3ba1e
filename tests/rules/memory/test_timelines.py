"""Asynchronous work in a user's dialect, and in generated programs."""

import pytest

from irls.workspace.configuration import load_configuration
from irls.workspace.findings import document_findings
from tests.differential.asynchronous_programs import judge
from tests.support.marked import marked

MODELS = """
[ops."acme.send"]
operands = ["buffer", "after*"]
reads = ["buffer"]
memory = { whole = true }
timeline = { awaits = ["after"], token = -1 }
[ops."acme.wait"]
timeline = { awaits = [0] }
"""


@pytest.mark.parametrize(
    ("awaited", "expected"),
    [("%first", [(5, "parallel-race"), (6, "use-after-free")]), ("%second", [])],
)
def test_a_model_says_what_awaits_and_gives_tokens(tmp_path, awaited, expected):
    (tmp_path / "irls.toml").write_text(MODELS)
    source = f"""
        func.func @f(%a: memref<f32>, %b: memref<f32>, %x: f32) {{
          %id, %first = "acme.send"(%a) : (memref<f32>) -> (i32, !acme.time)
          %second = "acme.send"(%b, %first) : (memref<f32>, !acme.time) -> !acme.time
          "acme.wait"({awaited}) : (!acme.time) -> ()
          memref.dealloc %a : memref<f32>
          memref.store %x, %b[] : memref<f32>
          memref.dealloc %b : memref<f32>
          return
        }}
    """
    found = marked(source, configuration=load_configuration(tmp_path / "irls.toml"))
    reports = document_findings(found.snapshot, ["parallel-race", "use-after-free"])
    assert [(one.span.line, one.rule) for one in reports] == expected


def test_findings_are_at_lines_that_fail_when_the_program_runs():
    verdicts = [judge(seed) for seed in range(150)]
    assert [false for _, _, false in verdicts if false] == []
    assert sum(found for _, found, _ in verdicts) > 0.8 * sum(faulty for faulty, _, _ in verdicts)
