"""Functions that differ only in outside names share results, if the names mean the same."""

import random
import re

import pytest

from irls.syntax.language import Language
from irls.workspace.findings import document_findings, selected_rules
from irls.workspace.graphs import Built
from irls.workspace.snapshot import Snapshot
from irls.workspace.twins import Twins


def findings(text, language=Language.LLVM):
    snapshot = Snapshot.of(text, language)
    reports = document_findings(snapshot, selected_rules(snapshot.configuration, hints=False))
    return [(report.function, report.rule) for report in reports]


def function(name, body):
    return f"define void @{name}(ptr %p) {{\n{body}\nret void\n}}\n"


@pytest.fixture
def built(monkeypatch):
    """The names of the units whose graphs are built."""
    names, build = [], Built.__init__
    monkeypatch.setattr(Built, "__init__", lambda *a: names.append(a[1].name) or build(*a))
    return names


def test_instances_of_a_template_are_analysed_once(built):
    text = "".join(
        f'%"class.cell<{n}>" = type {{ i32 }}\n%struct.box.{n} = type {{ %"class.cell<{n}>" }}\n'
        + function(f"set{n}", "store i32 1, ptr %p")
        + function(f"use{n}", f"%box = alloca %struct.box.{n}\ncall void @set{n}(ptr %box)")
        for n in range(20)
    )
    assert findings(text) == []
    assert set(built) == {"@set0", "@use0", None}


def test_each_twin_gets_its_own_finding():
    body = "call void @free(ptr %p)\nstore i8 0, ptr %p"
    text = "declare void @free(ptr)\n" + function("a", body) + function("b", body)
    assert findings(text) == [("@a", "use-after-free"), ("@b", "use-after-free")]


CALL = "call void {}(ptr %p)\nstore i8 0, ptr %p"
AROUND = (
    """\
%struct.inner.big = type { i64 }
%struct.inner.small = type { i8 }
%struct.big = type { %struct.inner.big }
%struct.small = type { %struct.inner.small }
@variable = global i8 0
@fixed = constant i8 0
@text = global [8 x i8] zeroinitializer
@other = global [8 x i8] zeroinitializer
declare void @free(ptr)
declare void @keep(ptr)
declare void @memcpy(ptr, ptr, i64)
declare void @reads(ptr) #0
declare void @releases(ptr allocptr) #1
declare void @merely_named(ptr allocptr) #0
attributes #0 = { nounwind }
attributes #1 = { allockind("free") }
!0 = !{}
"""
    + function("calls_keep", "call void @keep(ptr %p)")
    + function("calls_free", "call void @free(ptr %p)")
)


@pytest.mark.parametrize(
    ("body", "good", "bad", "rule"),
    [
        (CALL, "@keep", "@free", "use-after-free"),
        (CALL, "@calls_keep", "@calls_free", "use-after-free"),
        (CALL, "@merely_named", "@releases", "use-after-free"),
        (CALL, "@keep", "@missing", "undefined-name"),
        (CALL, "@llvm.undeclared", "@missing", "undefined-name"),
        ("store i8 0, ptr {}", "@variable", "@fixed", "write-to-constant"),
        ("store i8 0, ptr %p, !note {}", "!0", "!1", "undefined-name"),
        ("%x = alloca {}\nstore i64 0, ptr %x", "%struct.big", "%struct.small", "out-of-bounds"),
        ("%x = alloca {}", "%struct.big", "%struct.missing", "undefined-name"),
        ('br label {}\n"the end":', '%"the end"', '%"no end"', "undefined-name"),
        (
            "%q = getelementptr i8, ptr {}, i64 1\ncall void @memcpy(ptr @text, ptr %q, i64 4)",
            "@other",
            '@"text"',
            "overlapping-copy",
        ),
    ],
)
def test_a_name_that_means_something_else_is_no_twin(body, good, bad, rule):
    text = AROUND + function("good", body.format(good)) + function("bad", body.format(bad))
    assert findings(text) == [("@bad", rule)]


def test_an_undefined_alias_counts_only_outside_a_dialects_syntax():
    body = """\
func.func @{}() {{
  "acme.note"() {{about = #acme.wrap<{}>}} : () -> ()
  "acme.note"() {{about = {}}} : () -> ()
  return
}}
"""
    text = "#there = 1\n" + body.format("good", "#missing", "#there")
    text += body.format("bad", "#there", "#missing")
    assert findings(text, Language.MLIR) == [("@bad", "undefined-name")]


@pytest.mark.parametrize("seed", range(10))
def test_sharing_changes_no_finding(seed, monkeypatch):
    chance = random.Random(seed)
    choices = {
        "F": ["@keep", "@free", "@calls_keep", "@calls_free", "@releases", "@f0", "@f1", "@f9"],
        "G": ["@variable", "@fixed", "@text", "@other"],
        "T": ["%struct.big", "%struct.small", "%struct.inner.big"],
    }
    bodies = [
        "call void F(ptr %p)\ncall void F(ptr %p)",
        "%x = alloca T\ncall void F(ptr %x)\nstore i32 0, ptr %x",
        "store i32 0, ptr G\ncall void F(ptr G)",
    ]
    text = AROUND + "".join(
        function(f"f{n}", re.sub("[FGT]", lambda m: chance.choice(choices[m[0]]), body))
        for n, body in enumerate(chance.choices(bodies, k=80))
    )
    shared = findings(text)
    monkeypatch.setattr(Twins, "borrow", lambda *_: None)
    assert shared == findings(text) != []
