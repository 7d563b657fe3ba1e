"""The share of the faults in planted.c that irls finds, of those that AddressSanitizer confirms.

python tests/bench/sanitizer.py
"""

import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from irls.rules.registry import HINT_RULES, RULE_NAMES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

RULES = [name for name in RULE_NAMES if name not in HINT_RULES]


def programs():
    common, *parts = re.split(
        r"^//// ", Path(__file__).with_name("planted.c").read_text(), flags=re.M
    )
    for part in parts:
        title, _, source = part.partition("\n")
        yield title, common + source


def clang(source, *flags):
    command = ["clang-22", "-w", "-x", "c", "-", *flags]
    return subprocess.run(
        command, input=source, text=True, stdout=subprocess.PIPE, check=True
    ).stdout


def sanitizer_objects(source, flags, folder):
    clang(source, *flags, "-O0", "-fsanitize=address", "-o", f"{folder}/program")
    settings = {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0"}
    run = subprocess.run([f"{folder}/program"], capture_output=True, env=settings, check=False)
    return b"AddressSanitizer" in run.stderr


def findings(source, flags):
    """In clang's output, and in the same imported into the llvm dialect."""
    text = clang(source, *flags, "-O0", "-S", "-emit-llvm", "-o", "-")
    imported = subprocess.check_output(
        ["mlir-translate-22", "--import-llvm"], input=text, text=True
    )
    for language, content in ((Language.LLVM, text), (Language.MLIR, imported)):
        reports = document_findings(Snapshot.of(content, language), RULES)
        yield language.name, [(report.rule, report.severity) for report in reports]


def main():
    totals = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for title, source in programs():
            if not sanitizer_objects(source, ["-DFAULT"], folder) or sanitizer_objects(
                source, [], folder
            ):
                raise SystemExit(f"AddressSanitizer does not tell the twins of `{title}` apart")
            totals["programs"] += 1
            for language, found in findings(source, ["-DFAULT"]):
                severities = [severity for rule, severity in found if rule == title.split()[0]]
                verdict = max(severities, default="missed")
                totals[f"{language} {verdict}"] += 1
                if verdict != "warning" or len(found) > 1:
                    print(f"{title} ({language}): {verdict} {found}")
            for language, found in findings(source, []):
                totals[f"{language} twins with a finding"] += bool(found)
                if found:
                    print(f"{title} ({language}): its correct twin gets {found}")
    for label, count in sorted(totals.items()):
        print(f"{count:4} {label}")


if __name__ == "__main__":
    main()
