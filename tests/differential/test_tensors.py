"""The tensor analyses and rules against MLIR itself, on a quick sample of generated programs."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from irls.analysis.bufferization.copies import copies
from irls.analysis.bufferization.empties import avoidable_allocations
from irls.dialects.catalog import BUILTIN
from irls.dialects.tensors.tables import table_of
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot
from tests.differential.tensor_agreement import SEPARATOR, score
from tests.differential.tensor_programs import program
from tests.support import requirements

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"


def lines_making(operation, flag, text):
    """The lines that a pass makes such an operation for, and those of the modules that it took."""
    printing = ["--split-input-file", "--mlir-print-debuginfo", "--mlir-print-local-scope"]
    command = [requirements.program("mlir-opt-22"), flag, *printing]
    printed = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    made, taken = set(), set()
    for line in printed.splitlines():
        if place := re.search(r'loc\("<stdin>":(\d+):', line):
            number = int(place[1]) - 1
            taken.add(number)
            if operation in line:
                made.add(number)
    return made, taken


@pytest.fixture(scope="module")
def sample():
    text = SEPARATOR.join(program(seed, unknown_operations=False) for seed in range(60))
    return text, [(view, view.body) for view in Snapshot.of(text, Language.MLIR).views()]


def test_every_operand_agrees_with_the_oracle():
    result = score(SEPARATOR.join(map(program, range(80))))
    assert result.invalid == []
    assert result.total["copied"] > 300
    assert result.misses == []


def test_the_generic_form_agrees_too():
    command = [requirements.program("mlir-opt-22"), "--split-input-file", "--mlir-print-op-generic"]
    custom = SEPARATOR.join(program(seed, unknown_operations=False) for seed in range(80, 110))
    result = score(subprocess.check_output(command, input=custom, text=True))
    assert result.total["copied"] > 100
    assert result.misses == []


def test_rare_operations_agree_with_the_oracle():
    result = score(Path(__file__).with_name("rare_tensor_operations.mlir").read_text())
    assert (result.invalid, result.refused, result.misses) == ([], 0, [])


def test_exactly_the_operations_that_upstream_bufferizes_have_a_table():
    listing = subprocess.check_output([requirements.oracle("mlir-oracle"), "--list-ops"], text=True)
    for op in map(json.loads, listing.splitlines()):
        model = BUILTIN.op(op["name"])
        if not model.function and not model.calls:
            expected = "BufferizableOpInterface" in op["interfaces"]
            assert (table_of(model) is not None) == expected, op["name"]


def test_copies_are_where_upstream_makes_them(sample):
    text, units = sample
    made, taken = lines_making("memref.copy", BUFFERIZE, text)
    # These copy by their nature, or for reasons of layout.
    copying = re.compile(r"insert_slice|alloc_tensor|yield|condition|collapse_shape|func\.call")
    lines = text.splitlines()
    comparable = {number for number in taken if not copying.search(lines[number])}
    ours = {view.line(use.op.span.line) for view, body in units for use in copies(body)}
    assert len(made & comparable) > 50
    assert ours & comparable == made & comparable


def test_avoidable_allocations_are_those_that_upstream_eliminates(sample):
    text, units = sample
    made, taken = lines_making("tensor.extract_slice", "--eliminate-empty-tensors", text)
    lines = text.splitlines()
    eliminated = {number for number in made if "tensor.empty" in lines[number]}
    ours = {
        view.line(found.use.value.span.line)
        for view, body in units
        if view.line(0) in taken
        for found in avoidable_allocations(body)
    }
    assert len(eliminated) > 10
    assert ours == eliminated
