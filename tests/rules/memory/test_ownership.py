"""What leaks and mismatched frees depend on outside a function: models, headers and other text."""

import pytest

from irls.syntax.language import Language
from irls.workspace.configuration import load_configuration
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot
from tests.support.marked import marked

RULES = ["memory-leak", "mismatched-free"]

MODELS = """
[ops."acme.get"]
allocates = "heap"
family = "acme"
[ops."acme.put"]
frees = [0]
family = "acme"
[ops."acme.counted"]
allocates = "heap"
[ops."acme.like_dealloc"]
same_as = "free"
"""

DECLARATIONS = """
declare ptr @malloc(i64)
declare void @free(ptr)
"""
NEVER_FREES = """
define void @f() {
  %p = call ptr @malloc(i64 8)
  store i8 0, ptr %p
  ret void
}
"""
FREES = """
define void @g(ptr %p) {
  call void @free(ptr %p)
  ret void
}
"""
LOWERED = 'source_filename = "LLVMDialectModule"\n'


def reports(text):
    return document_findings(Snapshot.of(text, Language.LLVM), RULES)


def test_models_name_their_family(tmp_path):
    (tmp_path / "irls.toml").write_text(MODELS)
    source = """
        func.func @f() {
          %a = "acme.get"() : () -> memref<4xf32>
          memref.dealloc %a : memref<4xf32>
          %lost = "acme.get"() : () -> memref<4xf32>
          %b = "acme.get"() : () -> memref<4xf32>
          "acme.put"(%b) : (memref<4xf32>) -> ()
          %c = "acme.get"() : () -> memref<4xf32>
          "acme.like_dealloc"(%c) : (memref<4xf32>) -> ()
          %collected = "acme.counted"() : () -> memref<4xf32>
          return
        }
    """
    configuration = load_configuration(tmp_path / "irls.toml")
    found = document_findings(marked(source, configuration=configuration).snapshot, RULES)
    assert [one.message for one in found] == [
        "`%a` is freed with `memref.dealloc`, but it comes from the family `acme`",
        "`%lost` is allocated, and is never freed",
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ('source_filename = "a.c"\n' + DECLARATIONS + NEVER_FREES, 1),
        (LOWERED + DECLARATIONS + NEVER_FREES, 0),
        (LOWERED + DECLARATIONS + NEVER_FREES + FREES, 1),
        ("; *** IR Dump After SROAPass on f ***" + NEVER_FREES, 0),
    ],
    ids=["from C", "before deallocation", "after deallocation", "of unknown source"],
)
def test_lowered_ir_leaks_only_once_it_frees(text, count):
    assert len(reports(text)) == count


def test_a_leak_names_the_branch_and_the_return():
    text = """
define void @f(i1 %c) {
  %p = call ptr @malloc(i64 8)
  br i1 %c, label %early, label %rest
early:
  ret void
rest:
  call void @free(ptr %p)
  ret void
}
"""
    (leak,) = reports(text + DECLARATIONS)
    assert [text.split("\n")[span.line].split()[0] for span, _ in leak.related] == ["br", "ret"]


def test_twins_of_other_families_share_no_result():
    twin = """
declare ptr @get{0}(i64) allockind("alloc") "alloc-family"="{1}"
define ptr @make{0}() {{
  %p = call ptr @get{0}(i64 8)
  ret ptr %p
}}
define void @use{0}() {{
  %p = call ptr @make{0}()
  call void @free(ptr %p)
  ret void
}}
"""
    text = DECLARATIONS + "".join(map(twin.format, "ABC", ("malloc", "pool", "malloc")))
    assert [one.function for one in reports(text)] == ["@useB"]


def test_many_buffers_that_live_across_many_branches_fit_the_budget():
    count = 300
    steps = "".join(
        f"%p{n} = call ptr @malloc(i64 8)\nbr i1 %c, label %t{n}, label %j{n}\n"
        f"t{n}:\nbr label %j{n}\nj{n}:\n"
        for n in range(count)
    )
    frees = "".join(f"call void @free(ptr %p{n})\n" for n in range(count - 1))
    ends = f"br i1 %d, label %x, label %y\nx:\n{frees}ret void\ny:\n{frees}ret void\n"
    found = reports(f"{DECLARATIONS}define void @f(i1 %c, i1 %d) {{\n{steps}{ends}}}\n")
    assert [one.message for one in found] == [
        "`%p299` is allocated by `@malloc`, and is never freed"
    ]
