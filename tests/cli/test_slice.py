import pytest

from tests.support.command import irls, write

SOURCE = """\
func.func @f(%n: index, %m: memref<?xf32>) {
  %c1 = arith.constant 1 : index
  %unused = arith.constant 2 : index
  scf.for %i = %c1 to %n step %c1 {
    %x = memref.load %m[%i] : memref<?xf32>
    memref.store %x, %m[%c1] : memref<?xf32>
  }
  return
}
"""
TEXT = """\
  1 | func.func @f(%n: index, %m: memref<?xf32>) {
  2 |   %c1 = arith.constant 1 : index
  4 |   scf.for %i = %c1 to %n step %c1 {
> 5 |     %x = memref.load %m[%i] : memref<?xf32>
  6 |     memref.store %x, %m[%c1] : memref<?xf32>
  7 |   }
  9 : }
"""


def test_text():
    write({"a.mlir": SOURCE})
    assert irls("slice", "a.mlir:5:5") == (0, TEXT, "")
    forward = irls("slice", "a.mlir:3:3", "--forward").out.splitlines()
    assert [line[:5] for line in forward] == ["  1 :", "> 3 |", "  9 :"]


@pytest.mark.parametrize("form", ["text", "ir"])
def test_line_ends_and_a_byte_order_mark_change_nothing(form):
    write({"a.mlir": SOURCE, "b.mlir": "\ufeff" + SOURCE.replace("\n", "\r\n")})
    clean, other = (irls("slice", f"{name}.mlir:5:5", "--format", form) for name in "ab")
    assert clean == other
    assert "memref.store %x" in clean.out


def test_json_counts_bytes_from_one():
    write({"a.ll": 'define i8 @f(i8 %"é", i8 %b) {\n  %x = add i8 %"é", %b\n  ret i8 %x\n}\n'})
    found = irls("slice", "a.ll:2:22", "--forward", "--format", "json").findings
    assert (found["path"], found["direction"], found["complete"]) == ("a.ll", "forward", True)
    assert found["nodes"][found["root"]] == {
        "id": 0,
        "kind": "argument",
        "label": "%b: i8",
        "function": "@f",
        "line": 1,
        "column": 27,
        "end_line": 1,
        "end_column": 29,
    }
    assert found["edges"] == [
        {"source": 0, "target": 1, "kind": "data"},
        {"source": 1, "target": 2, "kind": "data"},
    ]


def test_dot_and_text_keep_hostile_names_as_text():
    write({"a.ll": 'define void @f() {\n  %"\\N&lt;\x1b" = add i8 1, 1\n  ret void\n}\n'})
    dot = irls("slice", "a.ll:2:3", "--format", "dot").out
    assert r'n0 [label="2: %\"\\N&amp;lt;\\x1b\" = add i8 1, 1", penwidth=3]' in dot
    assert "\x1b" not in dot + irls("slice", "a.ll:2:3").out


def test_calls():
    callee = "define i8 @g() {\n  ret i8 42\n}\n"
    write({"a.ll": callee + "define i8 @f() {\n  %x = call i8 @g()\n  ret i8 %x\n}\n"})
    for form in ("text", "ir"):
        assert "42" not in irls("slice", "a.ll:5:3", "--format", form).out
        assert "42" in irls("slice", "a.ll:5:3", "--format", form, "--calls").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.mlir:10:1"], "no value or operation here"),
        (["a.mlir:5:5", "--forward", "--format", "ir"], "a reproducer is a backward slice"),
        (["broken.mlir:5:5", "--format", "ir"], "no reproducer: line 6 has an error"),
    ],
)
def test_a_refusal_prints_only_its_reason(words, message):
    write({"a.mlir": SOURCE, "broken.mlir": SOURCE.replace("store %x", "store %y")})
    result = irls("slice", *words)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_strip_debug_is_for_reproducers():
    write({"a.mlir": SOURCE.replace("1 : index", '1 : index loc("k.py":3:1)')})
    command = ("slice", "a.mlir:5:5", "--strip-debug")
    assert "k.py" in irls(*command[:2], "--format", "ir").out
    assert "%c1 = arith.constant 1 : index\n" in irls(*command, "--format", "ir").out
    status, out, error = irls(*command)
    assert (status, out) == (2, "")
    assert "needs `--format ir`" in error
