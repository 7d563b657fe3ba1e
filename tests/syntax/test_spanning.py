"""An LLVM string may span lines, but a quote that is left open takes no other statement."""

import pytest

from irls.features.fixes import fix_all
from irls.features.navigation.definition import definition
from irls.rules.registry import ERROR_RULES
from irls.syntax.language import Language
from irls.text.span import Position
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

LAST = "\ndefine i32 @last() {\n  ret i32 %typo\n}\n"


def errors(source):
    reports = document_findings(Snapshot.of(source, Language.LLVM), ERROR_RULES)
    return [(report.rule, report.span.line) for report in reports]


@pytest.mark.parametrize(
    "source",
    [
        '@s = constant [3 x i8] c"a\nb", align 1',
        '@s = constant [30 x i8] c"; /* @no\n}\ndefine void @f() {\n"',
        'module asm "nop\n\n+ nop; @no\n"',
        '!0 = !{!"a\nb", !"c\nd"} /* " \n " */',
        '/* a\n*/ @s = global i8 0, section "a\nb"',
        '@"a\nb" = global i8 0\n@p = global ptr @"a\\0Ab"',
        'attributes #0 = { "a"="b\nc" uwtable }',
        'define void @f(i32 %x) "a\nb" {\n  call void asm "{\n}\nx:", "r"(i32 %x)\n  ret void\n}',
        'warning: a " in a log\n@s = constant [3 x i8] c"a\nb"',
    ],
)
def test_a_string_spans_lines(source):
    assert errors(source + LAST) == [("undefined-name", source.count("\n") + 2)]


def test_what_follows_the_string_keeps_its_place():
    source = 'define void @f(i32 %x) {\n  call void asm "a\n  b", "r"(i32 %x)\n  ret void\n}\n'
    assert definition(Snapshot.of(source, Language.LLVM), Position(2, 15)).start == (0, 19)


def test_a_fix_removes_all_of_the_string():
    source = """\
declare i32 @pure() memory(none) nounwind willreturn
define void @f() {
  %dead = call i32 @pure() "a
b"
  ret void
}
"""
    (edit,) = fix_all(Snapshot.of(source, Language.LLVM), ["dead-value"])
    assert edit == ((2, 0, 4, 0), "")


@pytest.mark.parametrize(
    "below",
    ["", '@s = constant [2 x i8] c", "', 'attributes #0 = { "a"="b" }', '; a 5" disk', '; "a"'],
)
def test_an_open_quote_costs_its_statement(below):
    source = 'define void @f() {\n  call void asm "nop\n  ret void\n}' + LAST + below
    assert errors(source) == [("syntax", 1), ("undefined-name", 5)]
