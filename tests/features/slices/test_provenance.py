from irls.features.slices.provenance import provenance_of
from irls.features.slices.subject import subject_at
from tests.support.marked import marked


def drawn(source):
    found = marked(source)
    diagram = provenance_of(subject_at(found.snapshot, found.cursor))
    names = [node.label.split()[0].rstrip(":") for node in diagram.nodes]
    objects = {name for name, node in zip(names, diagram.nodes, strict=True) if node.is_object}
    return objects, {(names[edge.source], edge.kind, names[edge.target]) for edge in diagram.edges}


def test_through_a_view_and_a_loop_but_not_to_an_index():
    objects, edges = drawn("""
        func.func @f(%in: memref<?xf32>, %n: index) {
          %a = memref.alloc() : memref<4xf32>
          %view = memref.cast %a : memref<4xf32> to memref<?xf32>
          %r$0 = scf.for %i = %n to %n step %n iter_args(%it = %in) -> memref<?xf32> {
            scf.yield %view : memref<?xf32>
          }
          return
        }
    """)
    assert objects == {"%a", "%in"}
    assert edges == {("%a", "data", "%view"), ("%view", "data", "%r"), ("%in", "data", "%r")}


def test_through_memory_and_a_call_to_a_global_and_null():
    objects, edges = drawn("""
        @g = global [2 x i32] zeroinitializer
        define internal ptr @next(ptr %p) {
          %q = getelementptr i8, ptr %p, i64 4
          ret ptr %q
        }
        define ptr @f(i1 %c) {
          %slot = alloca ptr
          %second = call ptr @next(ptr @g)
          store ptr %second, ptr %slot
          %loaded = load ptr, ptr %slot
          %p$0 = select i1 %c, ptr %loaded, ptr null
          ret ptr %p
        }
    """)
    assert objects == {"@g", "null"}
    assert edges == {
        ("@g", "call", "%second"),
        ("%second", "data", "store"),
        ("store", "memory", "%loaded"),
        ("%loaded", "data", "%p"),
        ("null", "data", "%p"),
    }
