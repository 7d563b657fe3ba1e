"""The names on the earlier side of a diff, and the alignment of its lines."""

import difflib
import random
from textwrap import dedent

import pytest

from irls.features.dumps.alignment import unified
from irls.features.dumps.comparison import compare
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot


def marked(before, after, language=Language.LLVM):
    views = (Snapshot.of(dedent(text), language).view(0, 0) for text in (before, after))
    lines = unified(*compare(*views), ("a", "b"))[2:]
    return [line[0] + line[1:].strip() for line in lines if line[0] in "+-"]


def test_a_name_that_both_have_stays_when_phis_swap():
    before = """
        define i32 @f(i32 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %sum = phi i32 [ 0, %entry ], [ %add, %loop ]
          %add = add i32 %sum, %i
          %next = add i32 %i, 1
          br label %loop
        }
    """
    after = before.replace(
        "%i = phi i32 [ 0, %entry ], [ %next, %loop ]",
        "%wide = phi i64 [ 0, %entry ], [ 1, %loop ]",
    )
    after = after.replace("%add = add", "%i = trunc i64 %wide to i32\n          %add = add")
    assert marked(before, after) == [
        "-%i = phi i32 [ 0, %entry ], [ %next, %loop ]",
        "+%wide = phi i64 [ 0, %entry ], [ 1, %loop ]",
        "+%i = trunc i64 %wide to i32",
    ]


def test_numbered_values_and_blocks_take_their_later_numbers():
    before = (
        "define i8 @f(i8 %0) {\n%2 = xor i8 %0, 1\n%3 = add i8 %0, 1\nbr label %4\n4:\nret i8 %3\n}"
    )
    after = "define i8 @f(i8 %0) {\n%2 = add i8 %0, 1\nbr label %3\n3:\nret i8 %2\n}"
    assert marked(before, after) == ["-%2.old = xor i8 %0, 1"]


def test_a_replacement_marks_the_operation_and_not_its_users():
    before = "define i8 @f(i8 %0) {\n%2 = mul i8 %0, 2\nret i8 %2\n}"
    after = before.replace("mul i8 %0, 2", "shl i8 %0, 1")
    assert marked(before, after) == ["-%2 = mul i8 %0, 2", "+%2 = shl i8 %0, 1"]


def test_functions_that_were_named_apart_are_compared_by_their_code():
    before = 'define i8 @f(i8 %a) {\n%"b c" = mul i8 %a, 2\nret i8 %"b c"\n}'
    assert marked(before, "define i8 @f(i8 %x) {\n%y = mul i8 %x, 2\nret i8 %y\n}") == []


def test_mlirs_suffixes_and_sibling_regions_are_renumbered():
    def function(*sizes):
        names = ["%alloc", "%alloc_0", "%alloc_1"]
        lines = ["func.func @f(%arg0: f32) {"]
        lines += [
            f"{name} = memref.alloc() : memref<{n}xf32>"
            for name, n in zip(names, sizes, strict=False)
        ]
        for name, size in zip(names, sizes, strict=False):
            lines += [f"affine.for %arg1 = 0 to {size} {{"]
            lines += [f"affine.store %arg0, {name}[%arg1] : memref<{size}xf32>", "}"]
        return "\n".join([*lines, "return", "}"])

    assert marked(function(2, 3, 4), function(3, 4), Language.MLIR) == [
        "-%alloc.old = memref.alloc() : memref<2xf32>",
        "-affine.for %arg1.old = 0 to 2 {",
        "-affine.store %arg0, %alloc.old[%arg1.old] : memref<2xf32>",
        "-}",
    ]


def test_a_short_diff_is_printed_as_difflib_prints_it():
    before, after = list("abcdefghijklmnop"), list("xabcdefghijkmnop")
    for sides in ((before, after), ([], after), (before, before)):
        assert unified(*sides, ("a", "b")) == list(
            difflib.unified_diff(*sides, "a", "b", lineterm="")
        )


@pytest.mark.parametrize("kinds", [3, 100_000])
def test_a_long_diff_turns_one_side_into_the_other(kinds):
    chance = random.Random(kinds)
    before = [str(chance.randrange(kinds)) for _ in range(3000)]
    after = [line if chance.random() < 0.98 else "new" for line in before if chance.random() < 0.99]
    patched, done, removed = [], 0, 0
    for line in unified(before, after, ("a", "b"))[2:]:
        if line[0] == "@":
            start = int(line.split()[1][1:].split(",")[0]) - 1
            patched, done = patched + before[done:start], start
            continue
        patched += [line[1:]] * (line[0] != "-")
        done, removed = done + (line[0] != "+"), removed + (line[0] == "-")
    assert patched + before[done:] == after
    assert removed < 600
