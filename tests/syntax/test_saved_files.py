"""However a file was saved, it reads the same."""

import re

import pytest

from irls.features.facts.records import facts
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language, language_of_text
from irls.text.source import decode
from irls.workspace.findings import document_findings, selected_rules
from irls.workspace.snapshot import Snapshot
from tests.support import programs

LOG = b"""\
[12/40] Building CXX object lib/Pass.cpp.o
input.mlir:3:8: warning: something is off {here
  %0 = acme.op %1 : i32
       ^
Args: opt -S input.ll
"""
VARIANTS = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "tabs": lambda text: re.sub(rb"(?m)^ +", b"\t", text),
    "flush": lambda text: re.sub(rb"(?m)^ +", b"", text),
    "trailing blanks": lambda text: text.replace(b"\n", b" \t\n"),
    "no last line end": lambda text: text.rstrip(),
    "stray bytes": lambda text: text.replace(b"in a comment", b"\xff\x00\x01\x11\xe2\x80\xa8"),
    "log above": lambda text: LOG + text,
}
SOURCES = {Language.MLIR: programs.MLIR, Language.LLVM: programs.LLVM}


def reading(content, language):
    """Everything but columns, with lines counted from the last of the IR."""
    text = decode(content).rstrip()
    snapshot = Snapshot.of(text, language)
    end = len(snapshot.text)
    records = re.sub(r"'(\d+):\d+", lambda m: f"'{end - int(m[1])}", repr(list(facts(snapshot))))
    reports = document_findings(snapshot, selected_rules(snapshot.configuration, hints=True))
    return records, [(one.rule, end - one.span.line) for one in reports]


@pytest.mark.parametrize("language", Language)
def test_the_clean_file_has_no_error(language):
    assert document_findings(Snapshot.of(SOURCES[language], language), ERROR_RULES) == []
    assert language_of_text(SOURCES[language].split("\n")) is language


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_like_the_clean_file(language, variant):
    clean = SOURCES[language].encode()
    assert reading(VARIANTS[variant](clean), language) == reading(clean, language)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    ("stray", "cause"), [("\xa0", "no-break space"), ("\x1b[1m", "terminal's colour code")]
)
def test_an_invisible_character_is_named(language, stray, cause):
    source = re.sub(r"(%late =) ", rf"\1{stray}", SOURCES[language])
    (error,) = document_findings(Snapshot.of(source, language), ERROR_RULES)
    assert cause in error.message
