"""Small LLVM IR bodies, right and wrong, which the tests of irls and of LLVM's verdicts share.

A case is the inside of one function. ` | ` is a line break, and «» mark where its error is.
"""

MODULE = """\
%pair = type {{ i32, ptr }}
%hidden = type opaque
%holder = type {{ i8, %hidden }}
%word = type i32
@g = global [4 x i32] zeroinitializer
@far = addrspace(3) global i32 0
declare void @sink(...)
declare i32 @number()
declare i32 @personality(...)
define void @f(i1 %c, i32 %i, i64 %l, float %x, ptr %p, <4 x i32> %v, %pair %s) \
personality ptr @personality {{
{body}
ret void
}}
!0 = !{{}}
!1 = !{{i32 0, i32 4}}
!2 = !{{i64 8}}
!3 = !{{!"branch_weights", i32 1, i32 2}}
"""


def module(case):
    """A case that has a `define` is a whole function."""
    body = case.replace(" | ", "\n")
    if "define" in body:
        return f"{body}\ndeclare void @sink(...)\n"
    return MODULE.format(body=body)


def unmarked(text):
    return text.replace("«", "").replace("»", "")


def _cases(text):
    return text.replace("\n    ", " | ").strip().split("\n")


_INVOKE = "invoke void @sink() to label %ok unwind label %pad"
_CLEANUP = f"{_INVOKE} | pad: | %t = cleanuppad within none []"
_SWITCH = f"{_INVOKE} | pad: | %w = catchswitch within none [label %h] unwind to caller | h:"

VALID = _cases(f"""
add nsw nuw i32 %i, u0xFF
add i8 300, -1
add %word %i, 1
fadd fast nnan fast float %x, 0x3FF8000000000000
fadd half 0xH3C00, +1.5
fadd float 0x7FF8000000000000, 0x36A0000000000000
fcmp nnan true <2 x double> <double 1.0, double poison>, zeroinitializer
icmp ult ptr %p, @g
bitcast <4 x i32> %v to i128
bitcast ptr %p to <1 x ptr>
addrspacecast ptr addrspace(3) @far to i32 addrspace(1)*
%q = load i8* addrspace(1)*, ptr %p | load i8*, ptr addrspace(1) %q
select nsz i1 %c, [2 x float] undef, [2 x float] poison
shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 7, i32 poison>
getelementptr %pair, ptr %p, <4 x i32> %v, <4 x i32> splat (i32 1)
getelementptr [4 x i32], ptr @g, i32 0, i64 9
insertvalue {{ i8, [2 x %word] }} undef, i32 %i, 1, 1
alloca inalloca [2x i8], i64 %l, align 4294967296, addrspace(2), !note !0
load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !1
load ptr, ptr %p, !nonnull !0, !align !2, !hint-1 !{{}}
cmpxchg weak volatile ptr %p, ptr null, ptr %p monotonic seq_cst
store [4 x i8] c"\\\\é\\00", ptr %p
store <{{ i8, {{}} }}> <{{ i8 1, {{}} {{}} }}>, ptr %p
store [0 x i8] [], ptr %p
store i64 add (i64 ptrtoint (ptr @g to i64), i64 1), ptr %p
call float @number(i64 %l)
call void (i32, ...) %p(i32 %i, i64 %l) [ "deopt"(i32 1), "mine"(), "mine"() ]
call {{ i32, i32 }} asm sideeffect "", "=r,=&r,=*m,0,~{{memory}}"(ptr elementtype(i32) %p, i32 %i)
callbr void asm "", "!i"() to label %a [label %b] | a: | ret void | b:
switch i32 %i, label %a [ i32 1, label %a ], !prof !3 | a: | phi i8 [ 1, %0 ], [ 257, %0 ]
ret void | dead: | phi i32
indirectbr ptr blockaddress(@f, %a), [label %a] | a:
%e = alloca swifterror ptr | store ptr null, ptr %e | call void %p(i8 1, ptr swifterror %e)
target datalayout = "P1" | define void @f(ptr addrspace(1) %q) {{ | call void %q() | ret void | }}
%r = invoke i32 @number() to label %ok unwind label %pad | pad: | landingpad i8 cleanup
    resume i8 0 | ok: | phi i32 [ %r, %0 ] | add i32 %r, 1
{_SWITCH} | %t = catchpad within %w [i32 1] | call void @sink() [ "funclet"(token %t) ]
    catchret from %t to label %ok | ok:
define i32 @f(i32 %a, ...) {{ | %r = musttail call i32 (i32, ...) @f(i32 %a, ...) | ret i32 %r | }}
define tailcc void @f(i32 %a) {{ | musttail call tailcc void @sink() | ret void | }}
""")

NEWER = _cases("""
add sometime i32 %i, 1
load i32, ptr %p, align 4, latency 3
atomicrmw elementwise add ptr %p, <4 x i32> %v monotonic
atomicrmw umul_wrap ptr %p, i32 1 monotonic
%b = load b32, ptr %p | store b32 %b, ptr %p
fadd float f0x3F800000, -inf
fadd double +nan(0x1), 0x1.8p+3
fadd float %x, 0.1
sitofp nsz i32 %i to float
""")
"""What a release after 22 reads, or may come to."""

RELEASES = [
    ("or disjoint i32 %i, 1", 18, 22),
    ("trunc nuw i64 %l to i32", 19, 22),
    ("icmp samesign ult i32 %i, 1", 20, 22),
    ("getelementptr nuw i8, ptr %p, i64 1", 19, 22),
    ("atomicrmw uinc_wrap ptr %p, i32 1 monotonic", 16, 22),
    ("atomicrmw fadd ptr %p, <2 x half> zeroinitializer monotonic", 19, 22),
    ("load atomic <4 x i32>, ptr %p monotonic, align 16", 22, 22),
    ("ptrtoaddr ptr %p to i64", 22, 22),
    ("add <4 x i32> %v, splat (i32 1)", 18, 22),
    ('alloca target("spirv.Image")', 16, 22),
    ("alloca x86_mmx", 15, 19),
    ("load ptr, ptr %p, !nonnull !2", 15, 15),
    ("%5 = add i32 %i, 1", 18, 22),
    ("store i64 zext (i32 ptrtoint (ptr @g to i32) to i64), ptr %p", 15, 17),
    ("store i64 mul (i64 ptrtoint (ptr @g to i64), i64 3), ptr %p", 15, 20),
    ("store ptr getelementptr ([4 x i32], ptr @g, i32 0, inrange i32 1), ptr %p", 15, 18),
    ("store ptr getelementptr inrange(0, 4) (i8, ptr @g, i32 4), ptr %p", 19, 22),
]
"""With the first and the last of the releases 15 to 22 that read it."""

_INVALID_OPERATIONS = _cases(f"""
add «exact» i32 %i, 1
add nsw «nsw» i32 %i, 1
add «5» i32 %i, 1
fadd «nuw» float %x, %x
load volatile «atomic» i32, ptr %p acquire, align 4
«icmp» i32 %i, 1
icmp «oeq» i32 %i, 1
fcmp «lessthan» float %x, %x
icmp «eq» samesign eq i32 %i, 1
atomicrmw «mul» ptr %p, i32 1 monotonic
store i32 1, «volatile» ptr %p
ret «quickly» void
add i32 %i, 1 «nsw»
add i32 %i, 1, «align» 4
add i32 %i, 1 «!note» !0
add i32 %i, 1, «!note !"text"»
getelementptr i8, ptr %p, «1»
call «nsw» i32 @number()
call «fast» i32 @number()
select «nnan» i1 %c, i32 1, i32 2
load i32, ptr %p, align «3»
load i32, ptr %p, align «8589934592»
load i32, ptr %p, «align»
load i32, ptr %p, !note !0, «align» 4
alloca i32, addrspace(1), «align» 4
alloca i32, «addrspace(16777216)»
load i32, ptr %p «acquire», align 4
load «atomic» i32, ptr %p acquire
load atomic i32, ptr %p «release», align 4
«store» atomic i32 1, ptr %p, align 4
cmpxchg ptr %p, i32 1, i32 2 «seq_cst»
cmpxchg ptr %p, i32 1, i32 2 seq_cst «acq_rel»
fence «monotonic»
fence «syncscope» seq_cst
alloca «swifterror» ptr, i32 2
alloca «i0»
alloca <«0» x i32>
alloca «[4 i32]»
alloca [4 x «void»]
alloca <2 x «[1 x i8]»>
alloca {{ i32, «int» }}
alloca {{ i32 «i32» }}
alloca i32 «addrspace»(1)
alloca «void*»
alloca «target»(i32)
call void (i32, «void») %p()
add i32 %i, «1x»
add i32 %i, «!0»
freeze ptr «asm» "", ""
store [1 x i32] [i32 «%i»], ptr %p
store [2 x i32] [i32 1, «2»], ptr %p
store ptr getelementptr (i8, ptr «%p», i64 1), ptr %p
shufflevector <4 x i32> %v, <4 x i32> %v, <4 x i32> «%v»
shufflevector <4 x i32> %v, <4 x i32> %v, <1 x i32> <i32 «8»>
getelementptr %pair, ptr %p, i32 0, i32 «2»
getelementptr %pair, ptr %p, i32 0, i32 «%i»
getelementptr i32, ptr %p, i32 0, i32 «0»
getelementptr %pair, ptr %p, i32 0, <2 x i32> «<i32 0, i32 1>»
extractvalue [2 x i8] undef, «2»
extractvalue %pair %s, 0, «0»
call void (...) @sink(«...»)
call void @sink() [ "deopt"(), «"deopt"»() ]
call void @sink() [ "kcfi"«()» ]
call void @sink() [ "funclet"(i32 «%i») ]
call void asm inteldialect «sideeffect» "", ""()
call i32 asm "", «"r,=r"»(i32 1)
call void asm "", «"r,"»(i32 1)
call void asm "", "*m"(ptr «%p»)
callbr void asm "", «""»() to label %a [label %b] | a: | ret void | b:
«callbr» void @sink() to label %a [] | a:
switch i8 0, label %a [ i8 1, label %a i8 «257», label %a ] | a:
switch i32 0, label %a [ i32 «%i», label %a ] | a:
store i32 1, ptr %p, «!range !1»
load i64, ptr %p, «!range !1»
load i32, ptr %p, «!range !{{i32 0, i32 4, i32 4, i32 8}}»
load i32, ptr %p, «!range !{{i32 1, i32 1}}»
load ptr, ptr %p, «!align !{{i64 3}}»
load ptr, ptr %p, «!dereferenceable !1»
fadd float %x, %x, «!fpmath !{{float 0.0}}»
br label %a, «!prof !3» | a:
«#dbg_value»(i32 %i, !0, !0)
#dbg_value(i32 %i, «i32 1», !0, !0)
br label %a | «#dbg_label(!0, !0)» | a:
entry: | br label «%entry» | a:
entry: | store ptr blockaddress(@f, «%entry»), ptr %p
store ptr getelementptr inrange«(4, 4)» (i8, ptr @g, i32 4), ptr %p
%e = alloca swifterror ptr | store ptr «%e», ptr %p
define void @f(ptr swifterror %e) {{ | call void @sink(ptr «%e») | ret void | }}
br label %a | a: | add i32 1, 2 | «phi» i32 [ 1, %0 ]
br i1 %c, label %a, label %b | a: | br label %b | b: | «%r» = phi i32 [ 1, %a ]
    %t = phi i32 [ 1, %a ]
br label %a | b: | ret void | a: | phi i32 [ 1, %0 ], [ 2, «%b» ]
br i1 %c, label %a, label %a | a: | «%r» = phi i32 [ 1, %0 ]
br i1 %c, label %a, label %a | a: | phi i32 [ 1, %0 ], [ «%i», %0 ]
invoke void @sink() to label %ok unwind label «%pad» | pad: | ret void | ok:
{_INVOKE} | pad: | «landingpad» i8 | ret void | ok:
{_INVOKE} | pad: | add i8 1, 1 | «landingpad» i8 cleanup | ret void | ok:
{_INVOKE} | pad: | landingpad i8 cleanup | ret void | ok: | br label «%pad» | a:
{_CLEANUP} | catchret from «%t» to label %ok | ok:
{_INVOKE} | pad: | catchswitch within none [label «%ok»] unwind to caller | ok:
{_SWITCH} | catchpad within «none» [] | ret void | ok:
{_CLEANUP} | «cleanupret» from %t unwind label %pad | ok:
{_CLEANUP} | br i1 %c, label %a, label %b | a: | cleanupret from %t unwind to caller
    b: | «cleanupret» from %t unwind label %d | d: | cleanuppad within none [] | unreachable | ok:
{_CLEANUP} | «cleanupret» from %t unwind label %d | d: | %u = cleanuppad within none []
    cleanupret from %u unwind label %pad | ok:
define void @f() {{ | «resume» i8 0 | }}
define void @f() {{ | «musttail» call void @f() | unreachable | }}
define i8 @f() {{ | «musttail» call i8 @f() | ret i8 0 | }}
define void @f() {{ | «musttail» call void @f(i8 1) | ret void | }}
define void @f() {{ | «musttail» call fastcc void @f() | ret void | }}
define void @f(i8 inreg %a) {{ | «musttail» call void @f(i8 %a) | ret void | }}
define tailcc void @f(i8 inreg %a) {{ | «musttail» call tailcc void @sink() | ret void | }}
""")

_TYPE_MISMATCHES = _cases(f"""
add banana «float» %x, 1
add i64 %l, «%i»
%a = add i64 «%i», 1 | mul i32 %a, %a | sub i64 %i, 1
br label %a | a: | phi i32 [ 0, %0 ], [ %n, %a ] | «%n» = load i64, ptr %p | br label %a | b:
br label %a | a: | phi i32 [ «%l», %0 ]
#dbg_value(!DIArgList(i64 «%i»), !0, !DIExpression(), !0)
fadd «i32» %i, %i
icmp eq «float» %x, %x
trunc i32 %i to «i64»
zext <4 x i32> %v to «i64»
fpext half 0.0 to «bfloat»
ptrtoint «i64» %l to i64
bitcast i32 %i to «double»
bitcast ptr %p to «i64»
bitcast ptr %p to «ptr addrspace(1)»
bitcast «%pair» %s to i128
addrspacecast ptr %p to «i8*»
select «i32» %i, i32 1, i32 2
select i1 %c, i32 1, «i64» 2
select <2 x i1> undef, «<4 x i32>» %v, <4 x i32> %v
select i1 %c, «token» none, token none
extractelement «i32» %i, i32 0
insertelement <4 x i32> %v, «i64» %l, i32 0
shufflevector <4 x i32> %v, <4 x i32> %v, «<2 x i64>» zeroinitializer
getelementptr i8, «i64» %l, i64 1
getelementptr i8, ptr %p, «float» %x
getelementptr i8, <2 x ptr> undef, «<4 x i32>» %v
getelementptr «%hidden», ptr %p, i64 1
extractvalue «<4 x i32>» %v, 0
insertvalue %pair %s, «i32» %i, 1
alloca «%holder»
alloca «void»
alloca i8, «float» %x
load i32, «i64» %l
load atomic «i24», ptr %p acquire, align 4
store atomic «%pair» %s, ptr %p release, align 4
cmpxchg ptr %p, i32 1, «i64» 2 seq_cst seq_cst
cmpxchg ptr %p, «float» %x, float %x seq_cst seq_cst
atomicrmw fadd ptr %p, «i32» 1 seq_cst
add i32 %i, «1.0»
add i32 %i, «true»
add i32 %i, «null»
add «i64» %l, @g
fadd float %x, «0x3FB999999999999A»
fadd float %x, «0xH3C00»
fadd half 0.0, «1.0e10»
freeze «void» undef
store «[3 x i32]» [i32 1, i32 2], ptr %p
store [2 x i32] [i32 1, «i64» 2], ptr %p
store [2 x i32] «<i32 1, i32 2>», ptr %p
store %pair «<{{ i32 1, ptr null }}>», ptr %p
store %pair {{ i32 1, ptr «1» }}, ptr %p
store «[2 x i16]» c"ab", ptr %p
add <4 x i32> %v, splat («i64» 1)
store «i32» ptrtoint (ptr @g to i64), ptr %p
store i64 bitcast (ptr @g to «i64»), ptr %p
call «void (i32)» @sink()
call void (i32, ...) @sink(«i64» %l)
call void «%i»()
call addrspace(1) void «%p»()
%q = addrspacecast ptr %p to ptr addrspace(1) | call void «%q»()
target datalayout = "p:32:32" | define void @f() {{ | ptrtoaddr ptr null to «i64» | ret void | }}
call void «%p»(token none)
call i32 @number(«metadata !0»)
call «i32» asm "", "=r,=r"()
call void asm "", «"r"»()
br «i32» %i, label %a, label %a | a:
switch i32 %i, label %a [ «i64» 1, label %a ] | a:
indirectbr «i64» %l, []
load i32, ptr %p, «!nonnull !0»
{_INVOKE} | pad: | landingpad i8 catch «i8» 0 | ret void | ok:
{_INVOKE} | pad: | landingpad i8 cleanup | resume «i32» 0 | ok:
define i64 @f(i1 %c) {{ | br i1 %c, label %a, label %b | a: | ret «i32» 1 | b: | ret i32 2 | }}
define i32 @f() {{ | ret «void» | }}
""")

_SYNTAX = _cases("""
br label %a | a: | phi i32 [ 1, %0 ] «[ 1, %0 ]»
br label %a | a: | phi i32 [ 1, %0«,» %0 ]
indirectbr ptr %p, [label %a «label» %a] | a:
br label %next | «next»
""")

_DOMINANCE = _cases("""
%r = invoke i32 @number() to label %ok unwind label %pad | pad: | landingpad i8 cleanup
    add i32 «%r», 1 | ret void | ok:
br label %a | b: | %n = add i8 1, 1 | ret void | a: | add i32 «%n», 1
""")

WRONG = [
    *(("invalid-operation", case) for case in _INVALID_OPERATIONS),
    *(("type-mismatch", case) for case in _TYPE_MISMATCHES),
    *(("syntax", case) for case in _SYNTAX),
    ("undefined-name", "store ptr blockaddress(@f, «%nowhere»), ptr %p"),
    *(("dominance", case) for case in _DOMINANCE),
]

REPAIRED = [
    ("«retrun» void | a:", "ret void | a:"),
    ("%r = «tai» call i32 @number()", "%r = tail call i32 @number()"),
    ("%r = «atomicrw» add ptr %p, i8 1 seq_cst", "%r = atomicrmw add ptr %p, i8 1 seq_cst"),
    ("load i32, «pt» %p", "load i32, ptr %p"),
    ("br label %a | a: | phi «flot» [ %x, %0 ]", "br label %a | a: | phi float [ %x, %0 ]"),
    ("call void @sink(ptr «nul», i8 1)", "call void @sink(ptr null, i8 1)"),
    ("br «labl» %a | a:", "br label %a | a:"),
    ("getelementptr «inbound» i8, ptr %p, i8 1", "getelementptr inbounds i8, ptr %p, i8 1"),
    (
        "load i8, ptr getelementptr «inbouns» (i8, ptr @g, i8 1)",
        "load i8, ptr getelementptr inbounds (i8, ptr @g, i8 1)",
    ),
    ("load i32, ptr %p, «algin» 4", "load i32, ptr %p, align 4"),
    ("fence «seq_cs»", "fence seq_cst"),
    ("alloca [2 x «doubel»]", "alloca [2 x double]"),
    ("alloca «ptr*»", "alloca ptr"),
    ("add i64 «%i», 1", "add i32 %i, 1"),
    ("load i32, «ptr» @far", "load i32, ptr addrspace(3) @far"),
    ("fadd float %x, «1»", "fadd float %x, 1.0"),
    ("store ptr «0», ptr %p", "store ptr null, ptr %p"),
    ('store «[3 x i8]» c"abc\\00", ptr %p', 'store [4 x i8] c"abc\\00", ptr %p'),
    (
        "getelementptr %pair, ptr %p, i64 0, «i64» 1",
        "getelementptr %pair, ptr %p, i64 0, i32 1",
    ),
    ("br label %a | a: | phi i8 [ 1, «%a» ]", "br label %a | a: | phi i8 [ 1, %0 ]"),
    (
        "br label %a | a: | br label «%a» | b: | phi i8 [ 1, %a ]",
        "br label %a | a: | br label %b | b: | phi i8 [ 1, %a ]",
    ),
    (
        "br label «%b» | a: | phi i8 [ 1, %0 ] | br label %b | b: | phi i8 [ 1, %a ]",
        "br label %a | a: | phi i8 [ 1, %0 ] | br label %b | b: | phi i8 [ 1, %a ]",
    ),
    ("«fence seq_cst» ; why | a:", "fence seq_cst ; why | br label %a | a:"),
    (
        "«fence seq_cst» | a: | ret void | b: | phi i8 [ 1, %0 ]",
        "fence seq_cst | br label %b | a: | ret void | b: | phi i8 [ 1, %0 ]",
    ),
    ("define void @f() { «fence seq_cst» }", "define void @f() { fence seq_cst ret void }"),
    ("define void @f() { | «a»: | }", "define void @f() { | a: |   ret void | }"),
]
