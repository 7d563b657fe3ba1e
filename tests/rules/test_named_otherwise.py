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
        'module asm "jmp helper@PLT"\n' + LLVM,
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
    ],
)
def test_data_comments_and_locations_keep_nothing(language, text):
    assert "@helper" not in fixed(text, language)
