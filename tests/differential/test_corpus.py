"""Holds the floors of agreement with LLVM and MLIR 22 over the corpus."""

import json
import shlex
import subprocess
import sys

from tests.support.requirements import corpus, oracle, program, shared

FLOORS = {
    "mlir use": 99.9,
    "ll use": 99.8,
    "mlir valid": 99.5,
    "ll valid": 99.5,
    "mlir foreign": 99,
    "mlir named": 99.8,
    "mlir objects": 99.5,
    "ll objects": 99.7,
    "ll offset": 99.5,
    "mlir definitions": 99.5,
    "mlir inplace": 99,
    "mlir copied": 97,
    "mlir live": 99.9,
    "mlir dead": 95,
}
SLIP_FLOORS = {
    "mlir caught": 92,
    "ll caught": 97,
    "mlir placed": 95,
    "ll placed": 95,
    "mlir quiet": 100,
    "ll quiet": 100,
}


def test_agreement_stays_above_its_floors():
    oracle("mlir-oracle")
    irls = shlex.join([sys.executable, "-m", "irls"])
    command = [sys.executable, shared("tools/agree"), corpus(), "--irls", irls, "--json"]
    scores = json.loads(subprocess.check_output(command))
    shares = {row: 100 * right / total for row, (right, total) in scores.items()}
    assert {row: shares[row] for row, floor in FLOORS.items() if shares[row] < floor} == {}


def test_slips_are_caught_and_valid_edits_are_not():
    program("mlir-opt-22")
    irls = shlex.join([sys.executable, "-m", "irls"])
    options = ("--irls", irls, "--count", "250", "--seed", "3", "--json")
    command = [sys.executable, shared("tools/mistakes"), corpus(), *options]
    scores = json.loads(subprocess.check_output(command))
    shares = {row: 100 * right / total for row, (right, total) in scores.items()}
    assert {row: shares[row] for row, floor in SLIP_FLOORS.items() if shares[row] < floor} == {}
