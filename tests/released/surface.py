"""Lists what a program can rely on, as the running irls shows it. Prints the list when run."""

import json
import re
import tempfile
from pathlib import Path

from tests.lsp.wire import Wire
from tests.support.command import FREED, irls_process

ROOT = Path(__file__).parents[2]
TENSOR = """\
func.func @tensor(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %r : tensor<4xf32>
}
"""
METHOD_NOT_FOUND = -32601


def surface():
    return {*_commands(), *_rules(), *_outputs(), *_configuration(), *_protocol(), *_editor()}


def _commands(*words):
    text = irls_process(*words, "--help").out
    name = " ".join(("irls", *words))
    yield f"command {name}"
    for option in re.findall(r"^  (-.*?)(?:  |$)", text, re.M):
        flags = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", option)
        choices = ",".join(re.findall(r"\{(.*?)\}", option)).split(",")
        yield from (f"flag {name} {flag}" for flag in flags)
        yield from (f"flag {name} {flags[-1]} {choice}" for choice in choices if choice)
    for command in re.findall(r"^    ([a-z]+)(?:  |$)", text, re.M):
        yield from _commands(*words, command)


def _rules():
    return (f"rule {name}" for name in re.findall(r"^([a-z-]+)  ", irls_process("rules").out, re.M))


def _fields(value, path):
    """The path of each key, with the kind of JSON value that it has."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            yield from _fields(member, f"{path}[]")
    elif value is not None:
        yield f"{path} {type(value).__name__}"


def _outputs():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.mlir").write_text(FREED + TENSOR)
        for name in ("json", "sarif", "gitlab"):
            report = irls_process("check", "--no-cache", "--format", name, "a.mlir", cwd=folder)
            yield from _fields(report.findings, f"field check {name} $")
        sliced = irls_process("slice", "a.mlir:3:3", "--format", "json", cwd=folder)
        yield from _fields(sliced.findings, "field slice json $")
        Path(folder, "b.mlir").write_text((ROOT / "docs/examples/decode.mlir").read_text())
        used = irls_process("memory", "b.mlir", "--format", "json", cwd=folder)
        yield from _fields(used.findings, "field memory json $")
        for record in map(json.loads, irls_process("facts", "a.mlir", cwd=folder).out.splitlines()):
            yield from _fields(record, f"field facts {record['kind']} $")


def _configuration():
    pending = [("", json.loads((ROOT / "docs/irls.schema.json").read_text()))]
    for path, schema in pending:
        inner = {**schema.get("properties", {}), **schema.get("$defs", {})}
        inner |= schema.get("definitions", {})
        yield from (f"key {path}{key}" for key in inner)
        pending += [(f"{path}{key}.", member) for key, member in inner.items()]


def _protocol():
    documented = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    with Wire() as wire:
        provides = wire.initialize()
        yield from (f"lsp capability {name}" for name in provides)
        commands = provides["executeCommandProvider"]["commands"]
        yield from (f"lsp command {name}" for name in commands)
        for name in set(re.findall(r"`(irls/[a-z]\w+)`", documented)):
            if wire.request(name, {}).get("error", {}).get("code") != METHOD_NOT_FOUND:
                yield f"lsp request {name}"


def _editor():
    contributes = json.loads((ROOT / "editors/vscode/package.json").read_text())["contributes"]
    yield from (f"vscode command {command['command']}" for command in contributes["commands"])
    yield from (f"vscode setting {name}" for name in contributes["configuration"]["properties"])


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
