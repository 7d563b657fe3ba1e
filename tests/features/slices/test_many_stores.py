"""Slices through many stores to one object stay exact, and their work grows linearly."""

import sys

import pytest

from irls.analysis.slicing import slicer
from irls.features.slices.slice import slice_of
from irls.features.slices.subject import subject_at
from tests.support.marked import marked


def conditional_stores(count, pointer):
    steps = (
        f"b{n}:\n  br i1 %c, label %t{n}, label %b{n + 1}\n"
        f"t{n}:\n  %l{n} = load i32, ptr {pointer}\n  store i32 %l{n}, ptr {pointer}\n"
        f"  br label %b{n + 1}\n"
        for n in range(count)
    )
    return (
        "define i32 @f(i1 %c, i32 %x, ptr noalias %given, ptr noalias %other) {\n"
        f"  %own = alloca i32\n  store i32 %x, ptr {pointer}\n  store i32 7, ptr %other\n"
        f"  br label %b0\n{''.join(steps)}b{count}:\n  %r = load i32, ptr {pointer}\n"
        "  ret i32 %r\n}"
    )


def labels(source, direction):
    found = marked(source)
    diagram = slice_of(subject_at(found.snapshot, found.cursor), direction)
    return [node.label for node in diagram.nodes]


def counting_calls(function, *arguments):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        return function(*arguments), len(calls)
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize(
    ("pointer", "direction"), [("%own", "backward"), ("%own", "forward"), ("%given", "backward")]
)
def test_four_times_the_stores_take_four_times_the_work(monkeypatch, pointer, direction):
    monkeypatch.setattr(slicer, "MAX_EDGES_KEPT", 20)
    root = "%r =" if direction == "backward" else "%x,"
    work = []
    for count in (50, 200):
        source = conditional_stores(count, pointer).replace(root, f"{root[:2]}$0{root[2:]}", 1)
        found, calls = counting_calls(labels, source, direction)
        assert sum(label.startswith("store") for label in found) == count + 1
        work.append(calls)
    assert work[1] < 4.5 * work[0]


def test_a_read_of_one_element_depends_on_no_store_to_another():
    count = 600
    stores = (
        f"  %p{n} = getelementptr i32, ptr %a, i64 {n}\n  store i32 {n}, ptr %p{n}\n"
        for n in range(count)
    )
    sums = (
        f"  %l{n} = load i32, ptr %p{n}\n  %s{n + 2} = add i32 %s{n}, %l{n}\n"
        for n in range(0, count, 2)
    )
    found = labels(
        f"define i32 @f(i32 %s0, ptr %a) {{\n{''.join(stores)}"
        f"  store i64 -1, ptr %p3\n{''.join(sums)}  ret i32 %s{count}$0\n}}",
        "backward",
    )
    kept = [f"store i32 {n}, ptr %p{n}" for n in range(0, count, 2) if n != 4]
    assert [one for one in found if one.startswith("store")] == [*kept, "store i64 -1, ptr %p3"]
