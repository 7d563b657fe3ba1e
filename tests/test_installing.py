"""irls works outside its checkout, installed from a wheel and from a git URL alike."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.command import FREED, UNDEFINED_LL
from tests.support.requirements import ROOT, program

pytestmark = pytest.mark.skipif(
    not os.environ.get("IRLS_REQUIRE_ALL"), reason="needs a package index; set IRLS_REQUIRE_ALL=1"
)


def repository_of_working_tree(folder):
    git = program("git")
    for name in ("irls", "grammar"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "test"]):
        subprocess.run([git, *words], cwd=folder, check=True)
    return folder


def framed(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def reply(server, number):
    while header := server.stdout.readline():
        if header.lower().startswith(b"content-length"):
            length = int(header.split(b":")[1])
        elif not header.strip():
            message = json.loads(server.stdout.read(length))
            if message.get("id") == number and "method" not in message:
                return message["result"]
    raise AssertionError("the server ended")


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_irls_checks_and_serves(origin, tmp_path):
    source = repository_of_working_tree(tmp_path / "source")
    pip = [sys.executable, "-m", "pip", "-q"]
    requirement = f"git+{source.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, source], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    programs = tmp_path / "env" / "bin"
    subprocess.run([*pip, "--python", programs / "python", "install", requirement], check=True)
    shutil.rmtree(source)

    (tmp_path / "a.mlir").write_text(FREED)
    (tmp_path / "b.ll").write_text(UNDEFINED_LL)
    check = [programs / "irls", "check", "--no-cache", "--format", "json", "a.mlir", "b.ll"]
    found = json.loads(subprocess.run(check, cwd=tmp_path, stdout=subprocess.PIPE).stdout)
    assert [finding["rule"] for finding in found] == ["use-after-free", "undefined-name"]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": -1}
    with subprocess.Popen([programs / "irls", "serve"], cwd=tmp_path, **pipes) as server:
        document = {"uri": "untitled:a", "languageId": "mlir", "version": 0, "text": FREED}
        at = {"textDocument": {"uri": "untitled:a"}, "position": {"line": 4, "character": 10}}
        server.stdin.write(
            framed(id=1, method="initialize", params={"processId": None, "capabilities": {}})
            + framed(method="initialized", params={})
            + framed(method="textDocument/didOpen", params={"textDocument": document})
            + framed(id=2, method="textDocument/definition", params=at)
        )
        server.stdin.flush()
        (place,) = reply(server, 2)
    assert place["range"]["start"] == {"line": 2, "character": 2}
