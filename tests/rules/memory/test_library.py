"""A library's model applies to calls of that library, and not to others of the same name."""

import pytest

from irls.workspace.configuration import load_configuration
from irls.workspace.findings import document_findings
from tests.support.marked import marked

LLVM = """
    {declaration} {callee}
    define void @f(ptr %p) {caller} {{
      {call} {site}
      store i8 0, ptr %p
      ret void
    }}
    attributes #0 = {{ nounwind "no-builtins" }}
"""
PLAIN = {
    "declaration": "declare void @free(ptr)",
    "call": "call void @free(ptr %p)",
    **dict.fromkeys(("callee", "caller", "site"), ""),
}
MLIR = """
    llvm.func @{name}(!llvm.ptr) attributes {{passthrough = [{callee}]}}
    llvm.func @f(%p: !llvm.ptr, %v: i8) attributes {{passthrough = [{caller}]}} {{
      llvm.call @{name}(%p) : (!llvm.ptr) -> ()
      llvm.store %v, %p : i8, !llvm.ptr
      llvm.return
    }}
"""
TWO_ARGUMENTS = {
    "declaration": "declare void @free(ptr, i32)",
    "call": "call void @free(ptr %p, i32 0)",
}


def frees(source, **options):
    return bool(document_findings(marked(source, **options).snapshot, ["use-after-free"]))


@pytest.mark.parametrize(
    "changes",
    [
        TWO_ARGUMENTS,
        {"declaration": "declare i1 @free(ptr)", "call": "call i1 @free(ptr %p)"},
        {"declaration": "declare void @free(ptr, ...)"},
        {"declaration": "@free = alias void (ptr), ptr @f"},
        {"callee": "nobuiltin"},
        {"site": "nobuiltin"},
        *({place: "#0"} for place in ("callee", "caller", "site")),
        *({place: '"no-builtin-free"'} for place in ("callee", "caller", "site")),
    ],
    ids=str,
)
def test_another_function_of_that_name(changes):
    assert not frees(LLVM.format_map(PLAIN | changes))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"declaration": "declare void @free(...)"},
        {"caller": '"no-builtin-malloc"'},
        {"callee": "nobuiltin", "site": "builtin"},
    ],
    ids=str,
)
def test_the_library_itself(changes):
    assert frees(LLVM.format_map(PLAIN | changes))


@pytest.mark.parametrize(
    ("name", "callee", "caller", "expected"),
    [
        ("free", "", "", True),
        ("free", '"nobuiltin"', "", False),
        ("free", "", '"no-builtins"', False),
        ("free", "", '"no-builtin-free"', False),
        ("free", "", '"no-builtin-memcpy"', True),
        ("_ZdlPv", '"nobuiltin"', "", True),
    ],
)
def test_the_llvm_dialect(name, callee, caller, expected):
    assert frees(MLIR.format(name=name, callee=callee, caller=caller)) == expected


def test_intrinsics_are_always_built_in():
    source = """
        declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        define void @f() "no-builtins" {
          %p = alloca i8
          call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 false)
          ret void
        }
    """
    assert document_findings(marked(source).snapshot, ["out-of-bounds"])


@pytest.mark.parametrize(
    ("name", "table"), [("free", "frees = [0]"), ("kfree", 'same_as = "free"')]
)
def test_a_users_model_always_applies(tmp_path, name, table):
    (tmp_path / "irls.toml").write_text(f"[functions.{name}]\n{table}\n")
    source = LLVM.format_map(PLAIN | TWO_ARGUMENTS | {"caller": "#0"}).replace("@free", f"@{name}")
    assert frees(source, configuration=load_configuration(tmp_path / "irls.toml"))
