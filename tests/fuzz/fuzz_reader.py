"""Fuzzes one language's reader, the analyses and the rules with atheris (`pip install atheris`).

    python -m tests.fuzz.fuzz_reader mlir SEED_FOLDER -max_total_time=600 -timeout=10

An exception, or an input that takes longer than the timeout, stops the run and is saved.
"""

import logging
import sys

import atheris

with atheris.instrument_imports(include=["irls"], enable_loader_override=False):
    from irls.features.facts.records import facts
    from irls.ir.llvm import builder as _llvm  # noqa: F401
    from irls.ir.mlir import builder as _mlir  # noqa: F401
    from irls.syntax.language import Language
    from irls.syntax.llvm import lexicon as _llvm_lexicon  # noqa: F401
    from irls.syntax.mlir import lexicon as _mlir_lexicon  # noqa: F401
    from irls.workspace.findings import document_findings, selected_rules
    from irls.workspace.snapshot import Snapshot

LANGUAGE = Language(sys.argv.pop(1))


class Raise(logging.Handler):
    """irls logs a failure and carries on, which would hide it from the fuzzer."""

    def emit(self, record):
        raise SystemError(record.getMessage()) from record.exc_info[1]


def read(data):
    snapshot = Snapshot.of(data.decode("utf-8", "surrogateescape"), LANGUAGE)
    document_findings(snapshot, selected_rules(snapshot.configuration, hints=True))
    list(facts(snapshot))


logging.getLogger("irls").addHandler(Raise(logging.ERROR))
atheris.Setup(sys.argv, read)
atheris.Fuzz()
