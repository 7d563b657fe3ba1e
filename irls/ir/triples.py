"""The data layout that LLVM gives a module which only names its target."""

from __future__ import annotations

import re

from irls.text.memos import memo

_WIDE = "i64:64-i128:128"
_X86_SPACES = "p270:32:32-p271:32:32-p272:64:64"
_X86_32 = f"p:32:32-{_X86_SPACES}"
_GPU_VECTORS = "v24:32-v48:64-v96:128-v192:256"
_AMD_SPACES = (
    "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32"
)
_VE_VECTORS = "-".join(f"v{128 << doublings}:64" for doublings in range(8))

# The first pattern that matches the start of the triple wins. Only what decides sizes and offsets
# is listed, where it is not LLVM's default.
_LAYOUTS = {
    r"(x86_64|amd64).*x32$": f"{_X86_32}-{_WIDE}",
    r"x86_64|amd64": f"{_X86_SPACES}-{_WIDE}",
    r"i\d86-.*iamcu": f"{_X86_32}-f64:32-f128:32",
    r"i\d86-.*(windows-(gnu|cygnus)|mingw|cygwin)": f"{_X86_32}-{_WIDE}-f80:32",
    r"i\d86-.*(windows|win32)": f"{_X86_32}-{_WIDE}",
    r"i\d86-.*(darwin|macos|ios)": f"{_X86_32}-i128:128-f64:32",
    r"i\d86": f"{_X86_32}-i128:128-f64:32-f80:32",
    r"(aarch64|arm64)(_32-apple|.*ilp32$)": f"{_X86_32}-{_WIDE}",
    r"aarch64|arm64": f"{_X86_SPACES}-{_WIDE}",
    r"(arm|thumb)v7k-apple": "p:32:32-i64:64",
    r"(arm|thumb)(?!v\w+m\b)\w*-apple-(?!.*eabi)": "p:32:32-f64:32-v64:32-v128:32",
    r"arm|thumb|xscale": "p:32:32-i64:64-v128:64",
    r"amdgcn": f"{_AMD_SPACES}-i64:64-{_GPU_VECTORS}",
    r"nvptx64": f"p6:32:32-{_WIDE}-i256:256",
    r"nvptx": f"p:32:32-{_WIDE}-i256:256",
    r"r600|spirv32": f"p:32:32-i64:64-{_GPU_VECTORS}",
    r"spir": f"i64:64-{_GPU_VECTORS}",
    r"dxil": "p:32:32-i1:32-i64:64-v48:16-v96:32-v192:64",
    r"wasm32.*emscripten": f"p:32:32-p10:8:8-p20:8:8-{_WIDE}-f128:64",
    r"wasm32": f"p:32:32-p10:8:8-p20:8:8-{_WIDE}",
    r"wasm64.*emscripten": f"p10:8:8-p20:8:8-{_WIDE}-f128:64",
    r"wasm64": f"p10:8:8-p20:8:8-{_WIDE}",
    r"(powerpc|ppc)64.*aix": f"{_WIDE}-f64:32",
    r"(powerpc|ppc).*aix": "p:32:32-i64:64-f64:32",
    r"(powerpc|ppc)64.*lv2|mips(isa)?64.*abin32$|mipsn32": f"p:32:32-{_WIDE}",
    r"(powerpc|ppc|mips|mipsisa|riscv|loongarch|sparc)64|sparcv9|bpf": _WIDE,
    r"sparc": f"p:32:32-{_WIDE}-f128:64",
    r"powerpc|ppc|mips|riscv32|loongarch32|hexagon|lanai|xtensa": "p:32:32-i64:64",
    r"(s390x|systemz).*zos": "p1:32:32-i64:64-f128:64-v128:64",
    r"s390x|systemz": "i64:64-f128:64-v128:64",
    r"csky": "p:32:32-f64:32-v64:32-v128:32",
    r"arc\b|xcore": "p:32:32-f64:32",
    r"m68k": "p:32:16-i32:16",
    r"msp430": "p:16:16-i32:16-i64:16-f32:16-f64:16",
    r"avr": "p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8",
    r"ve\b": f"i64:64-{_VE_VECTORS}",
}


@memo(32)
def implied_specification(triple: str) -> str:
    """In LLVM's notation. It is empty for a target that LLVM does not know."""
    return next((one for pattern, one in _LAYOUTS.items() if re.match(pattern, triple)), "")
