import pytest

from irls.features.fixes.lit import is_lit_test
from irls.syntax.language import Language


@pytest.mark.parametrize(
    "line",
    [
        "; RUN: opt %s",
        "\ufeff//RUN: mlir-opt %s\r",
        "  ret void ; CHECK: ret",
        ";; AVX2: vaddps",
        "// gfx90a-NEXT: return",
        "// CHECK-COUNT-2: return",
        "// TILE{LITERAL}: [[0]]",
        '"a.b"() : () -> () // expected-error {{no}}',
        "// expected-remark-re @below {{.*}}",
    ],
)
def test_a_directive_makes_a_lit_test(line):
    assert is_lit_test(f"\n{line}\n", Language.MLIR if "//" in line else Language.LLVM)


@pytest.mark.parametrize(
    "line",
    [
        "; Function Attrs: nounwind",
        "// TODO: tile this",
        "// SPDX-License-Identifier: MIT",
        '@s = constant [9 x i8] c"; RUN: it"',
        "RUN:  ; preds = %CHECK",
    ],
)
def test_remarks_strings_and_labels_do_not(line):
    assert not is_lit_test(f"\n{line}\n", Language.MLIR if "//" in line else Language.LLVM)
