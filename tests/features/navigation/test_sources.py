import pytest

from irls.features.navigation.sources import source_places
from tests.support.marked import marked

ALIASES = """
#a = loc("a.py":1:2)
#b = loc("name"("b\\20c.py":3:4 to :9))
#cycle = loc(fused[#cycle, #a])
#scope = #acme.scope<"not.py":9:9>
"""
METADATA = """
!1 = !DIFile(filename: "a\\5Cb.c", directory: "/src")
!2 = distinct !DISubprogram(name: "line: 9", scope: !1, file: !1, line: 3, scopeLine: 4)
!3 = !DILexicalBlockFile(scope: !2, discriminator: 1)
!4 = !DILocation(line: 5, column: 6, scope: !3)
!5 = !DILocation(line: 7, scope: !2, inlinedAt: !4)
!6 = !DILocation(line: 0, scope: !2)
!7 = distinct !DILocation(line: 1, scope: !7, inlinedAt: !7)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "g", file: !1, line: 2)
"""
A, B = ("", "a.py", 1, 2), ("", "b c.py", 3, 4)


@pytest.mark.parametrize(
    ("source", "places"),
    [
        ('%0 = acme.$0op : i8 loc("a.py":1:2)', [A]),
        ("acme.op l$0oc(callsite(#b at #a))", [B, A]),
        ("acme.$0op loc(fused<#scope>[#cycle])", [A]),
        ("func.$0func @f(%x: i8 loc(#b)) {\n  return loc(#b)\n} loc(#a)", [A]),
        ('func.func @f(%x: i8 loc("a.$0py":1:2)) {\n} loc(#b)', [A]),
        ('#c = loc("a.$0py":1:2)', [A]),
        ("acme.$0op loc(unknown)", []),
        ("acme.op : i$08 loc(#a)", []),
    ],
)
def test_mlir(source, places):
    case = marked(source + ALIASES)
    assert source_places(case.snapshot, case.cursor) == places


@pytest.mark.parametrize(
    ("source", "places"),
    [
        ("define void @f() {\n  %p = ph$0i i8 [ 0, %a ], !dbg !4\n}", [(5, 6)]),
        ("define void @f() {\n  ret void, !d$0bg !5\n}", [(7, 0), (5, 6)]),
        (
            "define void @f() {\n  in$0voke void @f()\n    to label %a unwind label %b, !dbg !4\n}",
            [(5, 6)],
        ),
        ("define void @f() {\n  #dbg_$0value(i8 0, !9, !DIExpression(), !4)\n}", [(5, 6)]),
        ("de$0fine void @f() !dbg !2 {\n  ret void, !dbg !4\n}", [(3, 0)]),
        ("@g = glo$0bal i8 0, !dbg !8", [(2, 0)]),
        ("!0 = !DILoc$0ation(line: 8, scope: !2)", [(8, 0)]),
        ("define void @f() {\n  r$0et void, !dbg !6\n}", []),
        ("define void @f() {\n  r$0et void, !dbg !7\n}", []),
        ("define void @f() {\n  r$0et void, !dbg !99\n}", []),
    ],
)
def test_llvm(source, places):
    case = marked(source + METADATA)
    assert source_places(case.snapshot, case.cursor) == [("/src", "a\\b.c", *at) for at in places]
