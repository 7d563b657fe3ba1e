"""The layout that a triple implies, against the one that `opt` fills in."""

import re
import subprocess

import pytest

from irls.ir.data_layout import Layout, llvm_layout
from irls.ir.llvm.terms import read
from irls.ir.terms import no_aliases
from tests.support.requirements import program

ARCHITECTURES = """
    aarch64 aarch64_be amdgcn arc arm armeb avr bpfel csky dxil hexagon i386 lanai loongarch32
    loongarch64 m68k mips mips64el msp430 nvptx nvptx64 powerpc powerpc64le r600 riscv32 riscv64
    s390x sparc sparcv9 spirv32 spirv64 thumbv7m ve wasm32 wasm64 x86_64 xcore xtensa
"""
SYSTEMS = """
    aarch64-unknown-linux-gnu_ilp32 arm64-apple-macosx arm64_32-apple-watchos armv7-apple-ios
    armv7k-apple-watchos i386-apple-darwin i386-pc-elfiamcu i686-pc-windows-msvc
    i686-w64-windows-gnu mips64-unknown-linux-gnuabin32 powerpc-ibm-aix powerpc64-ibm-aix
    powerpc64-scei-lv2 s390x-ibm-zos thumbv7m-apple-darwin wasm32-unknown-emscripten
    x86_64-pc-windows-msvc x86_64-unknown-linux-gnux32
"""
TRIPLES = [*(f"{one}-unknown-linux" for one in ARCHITECTURES.split()), *SYSTEMS.split()]
TYPES = [
    *("i1", "i16", "i32", "i64", "i128", "i256", "float", "double", "x86_fp80", "fp128"),
    *(f"<{count} x i16>" for count in (2, 3, 4, 6, 8, 12, 16, 32)),
    *(f"ptr addrspace({space})" for space in (*range(11), 270, 272)),
]


def sizes(target):
    layout = Layout(target, no_aliases)
    return {one: layout.of(read(f"{{ i8, {one} }}")).size for one in TYPES}


@pytest.mark.parametrize("triple", TRIPLES)
def test_sizes_are_those_of_opt(triple):
    module = f'target triple = "{triple}"'
    printed = subprocess.check_output([program("opt-22"), "-S"], input=module, text=True)
    stated = re.search(r'datalayout = "(.*)"', printed)[1]
    assert sizes(llvm_layout("", triple)) == sizes(llvm_layout(stated, ""))
