"""`irls check` with the user's own verifier."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from irls.cli.formats import FORMATS
from irls.cli.runner import one_file
from tests.support.command import CLEAN, DEAD, PROCESS, UNDEFINED, UNDEFINED_LL, found, irls, write
from tests.support.verifiers import PRODUCT, REJECTS_MULI, Hanging, mock

REJECTED = [("a.mlir", "external-verifier")]
IGNORED = PRODUCT.replace("%x : i32\n", "%x : i32 // irls: ignore[external-verifier]\n")


@pytest.fixture
def flag(tmp_path):
    write({"a.mlir": PRODUCT})
    return f"--mlir-verifier={mock(tmp_path, REJECTS_MULI)}"


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_its_error(name, flag):
    result = irls("check", flag, "--format", name)
    assert result.status == 1
    assert "mock-opt: no products" in result.out
    assert "external-verifier" in result.out


def test_it_runs_on_its_language_and_on_standard_input(flag):
    write({"b.ll": UNDEFINED_LL + "; muli"})
    assert found(flag) == [*REJECTED, ("b.ll", "undefined-name")]
    assert found(flag, "-", stdin=PRODUCT) == [("<stdin>", "external-verifier")]


def test_workers_run_it_too(flag):
    write({f"{number:02}.mlir": PRODUCT for number in range(12)})
    assert len(found(flag, "-j", "2")) == 13


def test_only_a_mistake_that_irls_has_not_reported_is_added(flag):
    write({"a.mlir": PRODUCT.replace("%x, %x", "%x, %z"), "b.mlir": UNDEFINED + PRODUCT})
    assert [rule for _, rule in found(flag, "a.mlir")] == ["undefined-name"]
    assert [rule for _, rule in found(flag, "b.mlir")] == ["undefined-name", "external-verifier"]
    assert found(flag, "a.mlir", "--select", "external-verifier") == REJECTED


def test_naming_it_selects_it_unless_the_command_line_ignores_it(flag):
    assert found(flag, "--select", "syntax") == REJECTED
    assert found(flag, "--ignore", "external-verifier") == []
    write({"irls.toml": 'ignore = ["external-verifier"]\nseverity.external-verifier = "hint"'})
    result = irls("check", flag, "--format", "json")
    assert (result.status, result.findings[0]["severity"]) == (0, "hint")
    assert "needs --mlir-verifier" in irls("check", "--select", "external-verifier").err


def test_an_ignore_comment_is_judged_only_when_it_ran(flag):
    write({"a.mlir": IGNORED, "b.mlir": IGNORED.replace("muli", "addi")})
    assert found(flag, "--unused-ignores") == [("b.mlir", "unused-ignore")]
    assert found("--unused-ignores") == []
    assert found("--mlir-verifier", "no-such-opt", "--unused-ignores") == []


def test_a_baseline_holds_its_errors_and_keeps_them_while_it_does_not_run(flag):
    for words in ([flag], [], ["--mlir-verifier", "no-such-opt"]):
        irls("check", *words, "--write-baseline", "baseline.json")
        assert found(flag, "--baseline", "baseline.json") == []
    write({"a.mlir": CLEAN})
    irls("check", flag, "--write-baseline", "baseline.json")
    assert json.loads(Path("baseline.json").read_text())["findings"] == []


def test_the_cache_saves_irlss_work_and_never_stands_in_for_the_verifier(tmp_path, monkeypatch):
    write({"a.mlir": PRODUCT})
    flag = f"--mlir-verifier={mock(tmp_path, 'source=$HERE/plugin; . $source')}"
    verdicts = (("exit 0", []), (REJECTS_MULI, REJECTED))
    for _ in range(2):
        for script, expected in verdicts:
            (tmp_path / "plugin").write_text(script)
            assert found(flag) == expected
        assert found() == []
        monkeypatch.setattr(one_file, "_reports", None)


def test_after_a_fix_it_is_given_the_fixed_text(flag):
    write({"a.mlir": DEAD + PRODUCT})
    (finding,) = irls("check", flag, "--fix", "--format", "json").findings
    assert "muli" in Path("a.mlir").read_text().splitlines()[finding["line"] - 1]
    assert finding["line"] == 5


def test_a_pass_dump_is_left_out_with_a_note(flag):
    write({"a.mlir": "// -----// IR Dump After CSE (cse) //----- //\n" + PRODUCT})
    result = irls("check", flag)
    assert result.status == 0
    assert "a.mlir is a pass dump, so `mock-opt` is not run on it" in result.err


@pytest.mark.parametrize(
    ("script", "problem"),
    [(None, "is not on PATH"), ("head -c 20 >&2; kill -SEGV $$", "crashed: func.func @")],
)
def test_a_failure_is_told_once_and_fails_the_run(script, problem, tmp_path):
    write({"a.mlir": CLEAN, "b.mlir": UNDEFINED, "c.mlir": PRODUCT})
    command = mock(tmp_path, script) if script else "mock-opt"
    result = irls("check", "--mlir-verifier", command, "--fail-on", "never")
    assert result.status == 2
    assert "undefined-name" in result.out
    assert result.err.count("mock-opt") == 1
    assert f"a.mlir and 2 more are not verified: the verifier `mock-opt` {problem}" in result.err


def test_the_time_limit(tmp_path):
    write({"a.mlir": CLEAN})
    command = mock(tmp_path, "sleep 600")
    result = irls("check", "--mlir-verifier", command, "--verifier-timeout", "1")
    assert result.status == 2
    assert "a.mlir is not verified: the verifier `mock-opt` did not finish in 1 s" in result.err


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_it_ends_with_irls_and_leaves_no_folder(name, tmp_path):
    write({"a.mlir": CLEAN + "// hang"})
    hanging = Hanging(tmp_path)
    with subprocess.Popen([*PROCESS, "check", "--mlir-verifier", hanging.command]) as process:
        hanging.await_start()
        process.send_signal(signal.Signals[name])
    hanging.await_end()
    assert not hanging.folder.exists()


@pytest.mark.parametrize(("given", "problem"), [("bin/opt", "is relative"), ("", "a program")])
def test_a_command_that_is_refused(given, problem):
    result = irls("check", "--llvm-verifier", given)
    assert (result.status, problem in result.err) == (2, True)


@pytest.mark.parametrize(
    "files",
    [
        {"irls.toml": '[verifier]\nmlir = "my-opt"'},
        {"irls.toml": 'mlir-verifier = "my-opt"'},
        {"pyproject.toml": '[tool.irls]\nverifier.llvm = "llvm-as"'},
    ],
)
def test_a_configuration_cannot_name_it(files):
    write({"a.mlir": CLEAN} | files)
    result = irls("check")
    assert result.status == 2
    assert "a file in a repository cannot name a program to run" in result.err


@pytest.mark.parametrize(
    "names", [["--mlir-verifier=mock-opt b.mlir"], ["--mlir-verifier", "mock-opt"]]
)
def test_a_files_name_cannot_name_it(names, tmp_path, monkeypatch):
    mock(tmp_path / "bin", 'touch "$HERE/ran"')
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    write(dict.fromkeys([*names, "a.mlir"], CLEAN))
    result = irls("check", *names, "a.mlir")
    assert (result.status, "is also the name of a file" in result.err) == (2, True)
    assert not (tmp_path / "bin" / "ran").exists()


def test_an_error_of_irls_that_is_silenced_hides_none_of_its_errors(flag):
    write(
        {"a.mlir": "// irls: ignore-file[undefined-name]\n" + PRODUCT.replace("%x, %x", "%x, %z")}
    )
    assert found(flag) == REJECTED
