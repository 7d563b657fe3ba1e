"""LLVM and MLIR judge the fixes: the result verifies, and a program prints what it did before."""

import json
import os
import re
import subprocess

import pytest

from irls.features.facts.records import facts
from irls.rules.registry import HINT_RULES
from irls.syntax.language import Language
from irls.text.source import decode
from irls.text.store import Text
from irls.workspace.snapshot import Snapshot
from tests.support.dead_programs import random_program
from tests.support.fixing import each_fix, fixed
from tests.support.requirements import corpus, oracle, program

SEEDS = range(int(os.environ.get("IRLS_FIX_SEEDS", "4")))
# Every file is fixed if this is 1.
STRIDE = int(os.environ.get("IRLS_FIX_STRIDE", "15"))
LOWERING = (
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)


def attempt(name, *arguments, text):
    content = text.encode(errors="surrogateescape")
    return subprocess.run(
        [program(name), *arguments], input=content, capture_output=True, timeout=60
    )


def run(name, *arguments, text):
    done = attempt(name, *arguments, text=text)
    assert done.returncode == 0, f"{done.stderr.decode()}\n{text}"
    return done.stdout.decode()


def verifier(language):
    if language is Language.LLVM:
        return "llvm-as-22", "--disable-output"
    return "mlir-opt-22", "--split-input-file", "--allow-unregistered-dialect", "-o", os.devnull


def output_of(text, language):
    if language is Language.LLVM:
        return run("lli-22", "-O0", text=text)
    lowered = run("mlir-opt-22", *LOWERING, text=text)
    return run("mlir-runner-22", "-e", "main", "--entry-point-result=i32", text=lowered)


def in_llvm_dialect(text):
    lowered = run("mlir-opt-22", *LOWERING, text=text)
    return re.sub(r"llvm\.func (@f\d)", r"llvm.func internal \1", lowered)


def in_llvm_ir(text):
    return run("mlir-translate-22", "--mlir-to-llvmir", text=in_llvm_dialect(text))


def in_generic_form(text):
    return run("mlir-opt-22", "--mlir-print-op-generic", text=text)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("spell", [str, in_generic_form, in_llvm_dialect, in_llvm_ir])
def test_a_fixed_program_prints_the_same(seed, spell):
    language = Language.LLVM if spell is in_llvm_ir else Language.MLIR
    before = spell(random_program(seed))
    after = fixed(before, language)
    assert len(after) < len(before)
    assert output_of(after, language) == output_of(before, language)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_single_fix_verifies(seed):
    outcomes = [text for _, text in each_fix(random_program(seed), Language.MLIR)]
    assert outcomes
    run(*verifier(Language.MLIR), text="\n// -----\n".join(outcomes))


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_each_single_fix_assembles(seed):
    outcomes = each_fix(in_llvm_ir(random_program(seed)), Language.LLVM)
    assert outcomes
    for _, text in outcomes:
        run(*verifier(Language.LLVM), text=text)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_value_that_mlir_calls_live_is_called_dead(seed):
    text = random_program(seed)
    answers = map(json.loads, run(oracle("mlir-oracle"), "-", text=text).splitlines())
    theirs = {one["value"]: one["live"] for one in answers if one["kind"] == "live"}
    ours = {one["value"]: one["live"] for one in facts(Snapshot.of(text, Language.MLIR), ["live"])}
    assert not all(ours.values())
    assert [place for place, is_live in ours.items() if theirs[place] and not is_live] == []


@pytest.mark.parametrize("language", Language)
def test_fixed_corpus_files_still_verify(language):
    suffix = "ll" if language is Language.LLVM else "mlir"
    changed = 0
    for path in sorted(corpus().rglob(f"*.{suffix}"))[::STRIDE]:
        before = decode(path.read_bytes())
        after = fixed(before, language, HINT_RULES)
        if (
            after != str(Text.of(before))
            and not attempt(*verifier(language), text=before).returncode
        ):
            changed += 1
            done = attempt(*verifier(language), text=after)
            assert done.returncode == 0, f"{path}: {done.stderr.decode()}"
    print(f"{changed} fixed {suffix} files verify")
    assert changed
