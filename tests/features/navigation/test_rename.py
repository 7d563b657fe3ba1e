import re

import pytest

from irls.features.navigation.rename import RenameError, prepare_rename, rename
from tests.features.navigation.edits import applied
from tests.support.marked import marked

# «old|new» is text that the rename changes. The cursor is in the first of them.
_CHANGE = re.compile(r"«([^|]*)\|([^»]*)»")

CASES = {
    "group": ("y", "«%$0x|%y»:2 = acme.two\nacme.use «%x|%y»#1, «%x|%y», %xx"),
    "tied result": (
        "y",
        "«%$0t|%y» = acme.one\n%r = flow.dispatch.workgroups(«%t|%y») : (i8) -> «%t|%y» =\n"
        "(%t: i8) {\n  flow.return\n}",
    ),
    "with its sigil": ("%7", "«%$0x|%7» = acme.one"),
    "as in a sibling region": (
        "v",
        "acme.if {\n  %v = acme.one\n} else {\n  «%$0w|%v» = acme.one\n}\n%v = acme.one",
    ),
    "block": ("b", "func.func @f() {\n  cf.br «^$0a|^b»\n«^a|^b»:\n  cf.br «^a|^b»\n}"),
    "nested symbol": (
        "top",
        "func.func private @top()\nmodule @m {\n  func.func private «@$0f|@top»()\n}\n"
        "acme.op {a = @m::«@f|@top», b = @top}",
    ),
    "symbol table": (
        "n",
        "module «@$0m|@n» {\n  func.func private @f()\n}\nacme.op {a = «@m|@n»::@f}",
    ),
    "generic symbol": (
        '"a b"',
        '"func.func"() ({\n  "func.call"() {callee = «@f|@"a b"»} : () -> ()\n'
        '}) {sym_name = «"$0f"|"a b"»} : () -> ()',
    ),
    "symbol inside a function": (
        "k",
        "func.func private @g()\nfunc.func @f() {\n  call @g() : () -> ()\n  module {\n"
        "    func.func «@$0g|@k»() {\n      call «@g|@k»() : () -> ()\n    }\n  }\n}",
    ),
    "aliases": ("u", "«!$0t|!u» = i8\n#t = 1\nfunc.func private @f(tensor<4x«!t|!u»>, !t.other)"),
    "numbered value": (
        "sum",
        "define i8 @f(i8) {\n  «%$02|%sum» = add i8 %0, 1\n"
        "  br label «%3|%2»\n«3|2»:  ; preds = %1\n"
        "  «%4|%3» = phi i8 [ «%2|%sum», %1 ]\n  ret i8 «%4|%3»\n}",
    ),
    "unnamed parameter": (
        "n",
        "define i8 @f(i8 noundef«| %n», i8) {\n"
        "  «%3|%2» = add i8 «%$00|%n», «%1|%0»\n  ret i8 0\n}",
    ),
    "unnamed result": ("r", "define i8 @f() {\n  «|%r = »call i8 @f()\n  ret i8 «%$01|%r»\n}"),
    "unlabelled entry": (
        "entry",
        "define i8 @f() {\n«|entry:\n»  br label %b\n"
        "b:\n  %x = phi i8 [ 0, «%$00|%entry» ]\n  ret i8 %x\n}",
    ),
    "old label": (
        "loop",
        "@p = global ptr blockaddress(@f, «%2|%1»)\ndefine void @f() {\n  br label «%1|%loop»\n"
        "«; <label>:$01:|loop:»\n  br label «%2|%1»\n"
        "; <label>:«2|1»:  ; preds = «%1|%loop»\n  ret void\n}",
    ),
    "quoted": (
        '"b c"',
        'define void @f() {\n  br label «%"$0a"|%"b c"»\n«a|"b c"»:\n  ret void\n}',
    ),
    "numbered global": ("s", "«@$00|@s» = global i8 0\n«@1|@0» = global ptr «@0|@s»"),
    "function in its own comdat": (
        "g",
        "$f = comdat any\ndefine void «@$0f|@g»() «comdat|comdat($f)» {\n  ret void\n}",
    ),
    "comdat": ("g", "«$f$0|$g» = comdat any\n@f = global i8 0, «comdat|comdat($g)», align 1"),
    "attribute group": ("5", "declare void @f() «#$00|#5»\nattributes «#0|#5» = { cold }"),
    "metadata": ("9", "!a = !{«!$01|!9»}\n«!1|!9» = distinct !{«!1|!9», !11}"),
    "ThinLTO summary": ("g", 'declare void «@$0f|@g»()\n^1 = gv: (name: «"f"|"g"»)'),
    "to the same name": ("1", "define i8 @f() {\n  %$01 = add i8 1, 1\n}"),
}


@pytest.mark.parametrize(("name", "source"), CASES.values(), ids=CASES)
def test_rename(name, source):
    case = marked(_CHANGE.sub(r"\1", source))
    edits = rename(case.snapshot, case.cursor, name)
    assert applied(case.snapshot, edits) == _CHANGE.sub(r"\2", source).replace("$0", "")


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("b", "%$0a = acme.one\n%b:2 = acme.two", "`%b` is already defined on line 2"),
        ("b", "%$0a = acme.one\nacme.op {\n  %b = acme.one\n}", "already defined on line 3"),
        ("b", "acme.op {\n  %$0a = acme.one\n  acme.use %b\n}\n%b = acme.one", "on line 5"),
        ("b", "func.func @f() {\n^$0a:\n  return\n^b:\n  return\n}", "`^b` is already"),
        ('"g"', "func.func private @$0f()\nfunc.func private @g()", "already defined on line 2"),
        (
            "g",
            "func.func private @$0f()\nmodule {\n  func.func private @g()\n  acme.op {a = @f}\n}",
            "already defined on line 3",
        ),
        ("h", "acme.wires {\n  acme.group @$0g {\n  }\n}\nacme.op {a = @g}", "Line 5 also names"),
        ("b", "define void @f(i8 %$0a) {\nb:\n  ret void\n}", "already defined on line 2"),
        ("7", "define void @f(i8 %$0a) {\n}", "LLVM gives out numbers itself"),
        ("x", "define void @f(i8 %$00) {\n  add i8 (\n}", "Fix the error on line 2"),
        ("b", "func.func @f(%$0a: i1) {\n  scf.if %a {\n", "braces"),
        ("i", "; *** IR Dump After X on l ***\n; Loop:\n$07:\n  br label %7", "dump of a loop"),
        ("1a", "%$0a = acme.one", "`%1a` is not a legal name"),
        ("a b", "func.func private @$0f()", "double quotes"),
        ('"a"b"', "declare void @$0f()", "not a legal name"),
        ("a\nb", "declare void @$0f()", "not a legal name"),
        ("a.b", "#$0a = 1", "not a legal name"),
        ("x", "!$01 = !{}", "a number"),
        (" ", "%$0a = acme.one", "empty"),
        ("llvm.x", "declare void @$0f()", "keeps for its own"),
        ("x", "declare void @llvm.$0trap()", "keeps for its own"),
        ("x", "acme.use %$0missing", "no defined name"),
    ],
)
def test_refusal(name, source, reason):
    case = marked(source)
    with pytest.raises(RenameError, match=re.escape(reason)):
        rename(case.snapshot, case.cursor, name)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("%pair:2 = acme.two\nacme.use %pair#$01", "pair"),
        ("define void @f() {\ne$0ntry:\n  ret void\n}", "entry"),
        ('declare void @"a $0b"()', '"a b"'),
        ('"builtin.module"() <{sym_name = "$0m"}> ({\n}) : () -> ()', '"m"'),
        ("acme.$0op", None),
    ],
)
def test_prepare_selects_the_bare_name(source, text):
    case = marked(source)
    span = prepare_rename(case.snapshot, case.cursor)
    assert (span and case.snapshot.text.slice(span)) == text
