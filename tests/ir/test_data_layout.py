"""Sizes and offsets. The expected ones are those of LLVM 22's DataLayout."""

import pytest

from irls.analysis.pointers.buffers import buffer_of
from irls.ir.data_layout import Layout
from irls.ir.llvm import terms as llvm
from irls.ir.mlir import terms as mlir
from irls.ir.types import UNKNOWN
from tests.support.marked import marked


def layout(source):
    body = marked(source).view.body
    return Layout(body.context.data_layout(), body.context.alias)


@pytest.mark.parametrize(
    ("target", "type_", "size"),
    [
        ("", "{ i32, i64 }", 12),
        ("e-i64:64", "{ i32, i64 }", 16),
        ("e-i64:64", "<{ i8, i64 }>", 9),
        ("e-i64:64", "[3 x %inner]", 48),
        ("e-f80:128", "x86_fp80", 16),
        ("e", "i24", 4),
        ("e", "<3 x i32>", 16),
        ("e", "<16 x i1>", 2),
        ("e-p:32:32", "{ i8, ptr }", 8),
        ("e-p1:16:16", "[2 x ptr addrspace(1)]", 4),
        ("e-p1:16:16", "i8 addrspace(1)**", 8),
        ("e", "<vscale x 4 x i32>", None),
        ("e", "%endless", None),
    ],
)
def test_llvm_sizes(target, type_, size):
    found = layout(f"""
        target datalayout = "{target}"
        %inner = type {{ i8, ptr }}
        %endless = type {{ %endless }}
        declare void @f()
    """).of(llvm.read(type_))
    assert (found and found.size) == size


def test_a_name_means_what_its_own_file_says():
    source = "%t = type {{ {} }}\ndeclare void @f()"
    assert [
        layout(source.format(member)).of(llvm.read("[2 x %t]")).size for member in ("i8", "i32")
    ] == [2, 8]


def test_mlir_members_follow_the_module():
    found = layout("""
        module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>} {
          llvm.func @f()
        }
    """).of(mlir.read('!llvm.struct<"s", (i8, ptr, array<3 x i16>, f64)>'))
    assert [offset for offset, _ in found.members] == [0, 4, 8, 16]


@pytest.mark.parametrize(
    ("type_", "strides", "offset"),
    [
        ("memref<?x3x4xf32, 1>", (12, 4, 1), 0),
        ("memref<4x?xf32>", (None, 1), 0),
        ("memref<4x4xf32, strided<[8, ?], offset: 2>>", (8, None), 2),
        ("memref<4x4xf32, affine_map<(i, j) -> (i * 16 + j + 3)>>", (16, 1), 3),
        ("memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>", (None,), None),
    ],
)
def test_strides(type_, strides, offset):
    assert buffer_of(mlir.read(type_))[2:4] == (strides, offset)


def test_what_may_hold_an_address():
    assert all(llvm.read(one).is_plain for one in ("i1", "double", "<4 x float>", "[2 x i8]"))
    assert not any(llvm.read(one).is_plain for one in ("i8*", "<2 x ptr>", "{ i32 }"))
    assert mlir.read("tensor<?x4xbf16>").is_plain
    assert not mlir.read("tensor<4x!tt.ptr<f32>>").is_plain
    assert not UNKNOWN.is_plain


@pytest.mark.parametrize(
    ("header", "size"),
    [
        ('target triple = "wasm32-wasi"', 16),
        ('target triple = "i686-pc-linux-gnu"', 12),
        ('target triple = "avr"', 10),
        ('target datalayout = ""\ntarget triple = "avr"', 10),
        ('target triple = "avr"\ntarget datalayout = "e-p:32:32"', 12),
    ],
)
def test_the_triple_stands_in_for_a_missing_layout(header, size):
    assert layout(f"{header}\ndeclare void @f()").of(llvm.read("{ ptr, i64 }")).size == size


@pytest.mark.parametrize(
    ("outer", "inner", "sizes"),
    [
        ("", "", [8, 8]),
        ('llvm.target_triple = "riscv32-unknown-elf"', "", [4, 8]),
        ("", "dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>", [8, 4]),
        ('llvm.data_layout = "p:16:16", dlti.dl_spec = #dlti.dl_spec<index = 32>', "", [2, 4]),
        ('llvm.data_layout = "p:16:16"', "dlti.dl_spec = #dlti.dl_spec<index = 32>", [2, 4]),
        (
            "dlti.dl_spec = #dlti.dl_spec<index = 16>",
            "dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>",
            [4, 2],
        ),
    ],
)
def test_a_module_refines_the_layout_around_it(outer, inner, sizes):
    found = layout(f"""
        module attributes {{{outer}}} {{
          module attributes {{{inner}}} {{
            func.func @f() {{
              return$0
            }}
          }}
        }}
    """)
    assert [found.of(mlir.read(one)).size for one in ("!llvm.ptr", "index")] == sizes
