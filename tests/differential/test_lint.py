"""One small input for each check of `opt -passes=lint`, through both it and irls."""

import subprocess

import pytest

from irls.rules.registry import HINT_RULES, RULE_NAMES
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.requirements import program

RULES = [name for name in RULE_NAMES if name not in HINT_RULES]

MODULE = """\
@fixed = constant i32 0
declare void @use(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.stackrestore.p0(ptr)
define i32 @plain(i32 %n) {{
  ret i32 %n
}}
define void @copied(ptr byval(i64) %p) {{
  ret void
}}
define void @made(ptr sret(i64) %p) {{
  ret void
}}
define void @apart(ptr noalias %a, ptr noalias %b) {{
  store i8 0, ptr %a
  store i8 1, ptr %b
  ret void
}}
define {result} @f(i32 %n, ptr %p, <2 x i32> %v, ...) {attributes} {{
  %a = alloca i32, align 4
  store i32 0, ptr %a
  {statement}
  br label %next
next:
  ret {returned}
}}
"""
BLOCK = "blockaddress(@f, %next)"

# A part of lint's message, a statement that gets it, and the rule that must report that statement.
CERTAIN = [
    ("calling convention differ", "call fastcc i32 @plain(i32 1)", "call-mismatch"),
    ("argument count mismatches", "call i32 @plain()", "call-mismatch"),
    ("argument type mismatches", "call i32 @plain(float 1.0)", "call-mismatch"),
    (
        "return type mismatches",
        "%r = call ptr @plain(i32 1)\ncall void @use(ptr %r)",
        "call-mismatch",
    ),
    ("not present on both", "call void @copied(ptr %p)", "call-mismatch"),
    ("not present on both", "call i32 @plain(i32 inreg 1)", "call-mismatch"),
    ("does not have same argument", "call void @copied(ptr byval(i8) %p)", "call-mismatch"),
    ("noalias argument aliases", "call void @apart(ptr %p, ptr %p)", "noalias-violation"),
    ("keyword references alloca", "tail call void @use(ptr %a)", "stack-escape"),
    ("Null pointer", "store i32 0, ptr null", "null-dereference"),
    ("Null pointer", "call void null()", "null-dereference"),
    ("Null pointer", "atomicrmw add ptr null, i32 1 seq_cst", "null-dereference"),
    ("Null pointer", "va_arg ptr null, i32", "null-dereference"),
    ("Null pointer", "call void @llvm.va_start.p0(ptr null)", "null-dereference"),
    ("Null pointer", "call void @made(ptr sret(i64) null)", "attribute-violation"),
    ("Undef pointer", "load i32, ptr undef", "undefined-behavior"),
    ("Undef pointer", "call void poison()", "undefined-behavior"),
    ("Write to read-only", "store i32 1, ptr @fixed", "write-to-constant"),
    ("Write to text", "store i32 1, ptr @plain", "undefined-behavior"),
    ("Write to text", f"store i32 1, ptr {BLOCK}", "undefined-behavior"),
    ("Load from block address", f"load i32, ptr {BLOCK}", "undefined-behavior"),
    ("Call to block address", f"call void {BLOCK}()", "undefined-behavior"),
    ("non-blockaddress", "indirectbr ptr @plain, [label %next]\nrest:", "undefined-behavior"),
    ("no destinations", "indirectbr ptr %p, []\nrest:", "undefined-behavior"),
    ("Buffer overflow", "store i64 0, ptr %a, align 4", "out-of-bounds"),
    ("Buffer overflow", "call void @made(ptr sret(i64) %a)", "attribute-violation"),
    ("is misaligned", "store i32 0, ptr %a, align 8", "misaligned-access"),
    (
        "is misaligned",
        "call void @llvm.memcpy.p0.p0.i64(ptr align 8 %a, ptr %p, i64 4, i1 false)",
        "misaligned-access",
    ),
    ("Division by zero", "sdiv i32 %n, 0", "undefined-behavior"),
    ("Division by zero", "udiv i32 %n, undef", "undefined-behavior"),
    ("Division by zero", "srem <2 x i32> %v, <i32 1, i32 0>", "undefined-behavior"),
    ("Division by zero", "urem <2 x i32> %v, zeroinitializer", "undefined-behavior"),
]

# These give poison or undef, are legal, or depend on the target.
NOT_CERTAIN = [
    ("Shift count out of range", "shl i32 %n, 32"),
    ("extractelement index", "extractelement <2 x i32> %v, i32 2"),
    ("insertelement index", "insertelement <2 x i32> %v, i32 0, i32 2"),
    ("xor(undef, undef)", "xor i32 undef, undef"),
    ("sub(undef, undef)", "sub i32 undef, undef"),
    ("noalias argument", "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)"),
    ("return type mismatches", "call void @plain(i32 1)"),
    ("Null pointer", "store volatile i32 0, ptr null"),
    ("Null pointer", "store i32 0, ptr addrspace(3) null"),
    ("Null pointer", "call void @llvm.stackrestore.p0(ptr null)"),
    ("Undef pointer", "store i1 true, ptr poison"),
    ("All-ones pointer", "store i8 0, ptr inttoptr (i64 -1 to ptr)"),
    ("Address one pointer", "store i8 0, ptr inttoptr (i64 1 to ptr)"),
    ("Load from function body", "load i8, ptr @plain"),
    ("Static alloca outside", "br label %late\nlate:\nalloca i32"),
    ("unreachable immediately preceded", "add i32 %n, 1\nunreachable\nrest:"),
]


def module(statement, result="void", returned="void", attributes=""):
    return MODULE.format(
        statement=statement, result=result, returned=returned, attributes=attributes
    )


def lint(text):
    command = [program("opt-22"), "-passes=lint", "-disable-output"]
    return subprocess.run(command, input=text, capture_output=True, text=True).stderr


def findings(text):
    reports = document_findings(Snapshot.of(text, Language.LLVM), RULES)
    return [(text.split("\n")[one.span.line].strip(), one.severity, one.rule) for one in reports]


def test_the_module_around_the_statements_is_clean():
    assert lint(module("")) == ""
    assert findings(module("")) == []


@pytest.mark.parametrize(("message", "statement", "rule"), CERTAIN)
def test_a_certain_fault_is_a_warning(message, statement, rule):
    text = module(statement)
    assert message in lint(text)
    assert findings(text) == [(statement.split("\n")[0], "warning", rule)]


@pytest.mark.parametrize(
    ("message", "text", "rule"),
    [
        ("with noreturn attribute", module("", attributes="noreturn"), "attribute-violation"),
        ("Returning alloca", module("", "ptr", "ptr %a"), "stack-escape"),
    ],
    ids=["noreturn", "alloca"],
)
def test_a_wrong_return_is_a_warning(message, text, rule):
    assert message in lint(text)
    assert [(line[:3], *rest) for line, *rest in findings(text)] == [("ret", "warning", rule)]


@pytest.mark.parametrize(("message", "statement"), NOT_CERTAIN)
def test_what_is_not_certain_gets_nothing(message, statement):
    text = module(statement)
    assert message in lint(text)
    assert findings(text) == []


def test_a_write_to_a_constant_address_space_is_a_warning_on_amdgpu_alone():
    store = "store i32 1, ptr addrspace(4) %p"
    anywhere = f"define void @f(ptr addrspace(4) %p) {{\n{store}\nret void\n}}\n"
    amdgpu = f'target triple = "amdgcn-amd-amdhsa"\n{anywhere}'
    assert "const addrspace" in lint(amdgpu)
    assert findings(amdgpu) == [(store, "warning", "undefined-behavior")]
    assert (lint(anywhere), findings(anywhere)) == ("", [])
