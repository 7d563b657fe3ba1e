"""Which writes reach a read."""

from irls.analysis.slicing.through_memory import MemoryDependences
from tests.support.marked import marked

SOURCE = """
    define i32 @f(ptr %p, ptr %q, ptr noalias %r, i1 %c) {
    entry:
      %local = alloca [2 x i32]
      %second = getelementptr i32, ptr %local, i64 1
      store i32 1, ptr %p
      store i32 2, ptr %p
      store i32 3, ptr %q
      store i32 4, ptr %r
      store i32 5, ptr %local
      store i32 6, ptr %second
      br i1 %c, label %then, label %end
    then:
      store i32 7, ptr %second
      call void @opaque()
      br label %end
    end:
      %a = load i32, ptr %p
      %b = load i32, ptr %second
      store i32 8, ptr %p
      ret i32 %a
    }
    declare void @opaque()
"""


def reaching_writes(body, read):
    return [op for group in body.analysis(MemoryDependences).writes(read) for op in group]


def reached_reads(body, write):
    return [op for group in body.analysis(MemoryDependences).reads(write) for op in group]


def operation(body, text):
    return next(op for op in body.graph.operations if text in op.statement.text)


def test_a_store_hides_earlier_ones_and_unknown_pointers_may_alias():
    body = marked(SOURCE).view.body
    expected = [operation(body, text) for text in ("i32 2,", "i32 3,", "@opaque")]
    assert reaching_writes(body, operation(body, "%a =")) == expected


def test_a_call_cannot_write_memory_that_has_not_escaped():
    body = marked(SOURCE).view.body
    expected = [operation(body, text) for text in ("i32 6,", "i32 7,")]
    assert reaching_writes(body, operation(body, "%b =")) == expected
    assert reached_reads(body, expected[0]) == [operation(body, "%b =")]
    assert reached_reads(body, operation(body, "i32 8,")) == []


def test_a_store_reaches_a_neighbouring_index_in_the_next_iteration():
    body = marked("""
        func.func @f(%m: memref<?xf32>, %n: index) {
          affine.for %i = 1 to %n {
            %v = affine.load %m[%i - 1] : memref<?xf32>
            affine.store %v, %m[%i] : memref<?xf32>
          }
          return
        }
    """).view.body
    assert reaching_writes(body, operation(body, "load")) == [operation(body, "store")]
