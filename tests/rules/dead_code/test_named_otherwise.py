"""A private function stays if anything that irls cannot explain may name it."""

import pytest

from irls.syntax.language import Language
from tests.support.fixing import fixed

LLVM = "define internal void @helper(i32 %unused) {\n  ret void\n}\n"
MLIR = "func.func private @helper(%unused: i32) {\n  return\n}\n"


def in_main(statement):
    return f"func.func @main() {{\n  {statement}\n  return\n}}\n"


@pytest.mark.parametrize(
    "text",
    [
        "$helper = comdat any\n@table = global i8 0, comdat($helper)\n" + LLVM,
        '$"helper" = comdat any\n@table = global i8 0, comdat($"helper")\n' + LLVM,
        "$table = comdat any\n@table = global i8 0, comdat\n"
        + LLVM.replace(") {", ") comdat($table) {"),
        "$table = comdat any\n@table = global i8 0, comdat\n"
        + LLVM.replace(") {", ") comdat ($table) {"),
        'module asm "jmp helper@PLT"\n' + LLVM,
        'module asm "nop\\0A\\09jmp\\09helper"\n' + LLVM,
        '; asm "\nmodule asm"jmp helper"\n' + LLVM,
        'module asm "jmp .Lhelper"\n' + LLVM.replace("internal", "private"),
        'module asm "jmp L_helper"\n' + LLVM.replace("internal", "private"),
        'module asm "jmp helper"\n' + LLVM.replace("@helper", '@"\\01helper"'),
        'module asm "jmp \\22a b\\22"\n' + LLVM.replace("@helper", '@"a b"'),
        'module asm "jmp caf\\C3\\A9"\n' + LLVM.replace("@helper", '@"caf\\C3\\A9"'),
        'define void @f() {\n  call void asm sideeffect\n    "call a$$b", ""()\n  ret void\n}\n'
        + LLVM.replace("@helper", "@a$b"),
        'define void @f() "probe-stack" = "helper" {\n  ret void\n}\n' + LLVM,
        'define void @f() {\n  call void asm sideeffect "bl _helper", ""()\n  ret void\n}\n' + LLVM,
        'define void @f() #0 {\n  ret void\n}\nattributes #0 = { "probe-stack"="helper" }\n' + LLVM,
    ],
)
def test_llvm_function_stays(text):
    assert fixed(text, Language.LLVM) == text


@pytest.mark.parametrize(
    "text",
    [
        MLIR + "acme.export @helper\n",
        MLIR + 'acme.export @helper as("entry")\n',
        "acme.export @helper\nmodule {\n" + MLIR + "}\n",
        "acme.library @lib {\nmodule {\n" + MLIR + "}\n}\n" + in_main("acme.run @lib::@helper"),
        "module {\n" + MLIR + "}\n" + in_main("acme.run @helper"),
        MLIR + in_main('emitc.call_opaque "helper"() : () -> ()'),
        MLIR + in_main('llvm.inline_asm has_side_effects "call\\09helper", "" : () -> ()'),
        MLIR + in_main('llvm.inline_asm has_side_effects "call\\thelper", "" : () -> ()'),
        MLIR + in_main('acme.alloc("helper")'),
        MLIR + 'func.func @f(%x: i32 loc("x")) attributes {acme.next = "helper"} {\n  return\n}\n',
        'module attributes {acme.entry = "helper"} {\n' + MLIR + "}\n",
    ],
)
def test_mlir_function_stays(text):
    assert fixed(text, Language.MLIR) == text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (Language.LLVM, '@s = constant [6 x i8] c"helper"\n!0 = !{!"helper"}\n; helper\n' + LLVM),
        (Language.MLIR, MLIR + in_main('acme.op "helpers" loc("helper") // "helper"')),
        (Language.MLIR, MLIR + in_main('acme.op loc(callsite("a"("b":1:1) at "helper"))')),
    ],
)
def test_data_comments_and_locations_keep_nothing(language, text):
    assert "@helper" not in fixed(text, language)
