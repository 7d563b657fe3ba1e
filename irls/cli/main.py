"""The `irls` command."""

from __future__ import annotations

import argparse
import gc
import json
import sys
from pathlib import Path

from irls.features.facts import KINDS, facts
from irls.syntax.language import Language, language_of_name
from irls.text.source import decode
from irls.workspace.configuration import DEFAULT
from irls.workspace.findings import document_findings, selected_rules
from irls.workspace.snapshot import Snapshot


def main() -> None:
    gc.set_threshold(50_000, 20, 100)
    parser = argparse.ArgumentParser(prog="irls")
    parser.add_argument("command", choices=["check", "facts"])
    parser.add_argument("--format", default="text")
    parser.add_argument("--kinds", default=",".join(KINDS))
    parser.add_argument("paths", nargs="+")
    options = parser.parse_args()
    found = []
    for path in options.paths:
        snapshot = Snapshot.of(decode(Path(path).read_bytes()), language_of_name(path) or Language.MLIR)
        if options.command == "facts":
            for record in [{"kind": "file", "path": path}, *facts(snapshot, options.kinds.split(","))]:
                print(json.dumps(record))
            continue
        for report in document_findings(snapshot, selected_rules(DEFAULT, hints=False)):
            line, rule, message = report.span.line + 1, report.rule, report.message
            found.append(dict(path=path, line=line, rule=rule, severity=report.severity, message=message))
    if options.command == "check":
        print(json.dumps(found) if options.format == "json" else "\n".join(map(str, found)))
    sys.exit(bool(found))
