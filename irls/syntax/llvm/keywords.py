"""How LLVM IR spells names, and its structural keywords. Any attribute is accepted unlisted."""

from __future__ import annotations

import re

# A backslash starts a hex escape, so it never hides a quote.
QUOTED = r'"[^"]*+"'
NAME = rf"(?:[-\w$.\\]++|{QUOTED})"
MARGIN = r"[\s\ufeff]*+(?:> ?|[-+](?:\s*+(?=define\b|[@!]))?)?+"
"""What may precede a top-level entity. A diff's sign is an error, but hides no definition."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BINARY = _words("add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor")
CASTS = _words(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr "
    "bitcast addrspacecast"
)
TERMINATORS = _words(
    "ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable"
)
CALL_MARKERS = _words("tail musttail notail")
VOID_OPCODES = (TERMINATORS - _words("invoke callbr catchswitch")) | _words("store fence")
CONSTANT_OPCODES = (
    BINARY
    | CASTS
    | _words(
        "getelementptr select icmp fcmp fneg extractelement insertelement shufflevector "
        "extractvalue insertvalue"
    )
)
OPCODES = (
    TERMINATORS
    | VOID_OPCODES
    | CONSTANT_OPCODES
    | _words("alloca load cmpxchg atomicrmw phi freeze call va_arg landingpad catchpad cleanuppad")
)
TOP_LEVEL = _words(
    "define declare attributes target source_filename module deplibs uselistorder uselistorder_bb"
)
CONTINUATIONS = _words(
    "to unwind catch cleanup filter label personality align section partition comdat gc prefix "
    "prologue nounwind noreturn readonly readnone unnamed_addr local_unnamed_addr addrspace asm "
    "global constant within from inbounds null undef poison zeroinitializer true false c"
)

TYPE_WORD = re.compile(
    r"(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|x86_mmx|x86_amx|label"
    r"|metadata|token|opaque|target)\Z"
)
