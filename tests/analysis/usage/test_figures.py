"""The figures of small functions, each worked out from its text."""

import pytest

from irls.features.usage.reports import reports
from irls.syntax.language import Language
from irls.workspace.snapshot import Snapshot

KIB = "memref<256xf32>"
CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 2, 4, 10, 10**9))
LIBC = """
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @use(ptr) memory(read)
declare i1 @more() memory(read)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
"""


def report_of(text, language=Language.MLIR):
    (placed,) = reports(Snapshot.of(text, language), lambda name: name == "@f")
    return placed.report


def mlir(body, parameters="", others=""):
    """`!k` is a buffer of 1 KiB."""
    text = f"func.func @f({parameters}) {{\n{CONSTANTS}{body}\nreturn\n}}\n{others}"
    return report_of(text.replace("!k", KIB))


def llvm(body, parameters="", others=""):
    return report_of(f"define void @f({parameters}) {{\n{body}\n}}\n{others}{LIBC}", Language.LLVM)


def figures(report):
    """The peak, the bytes allocated, the bytes copied, and whether they are exact."""
    amounts = (report.peak, report.allocated, report.copied)
    return *(str(one) if one.terms else one.constant for one in amounts), report.is_exact


def test_the_peak_has_what_is_live_at_once():
    report = mlir("""
        %a = memref.alloc() : !k
        %b = memref.alloc() : memref<128xf32>
        %view = memref.cast %a : !k to memref<?xf32>
        memref.dealloc %view : memref<?xf32>
        %c = memref.alloc() : memref<512xi16>
        %d = memref.alloca() : memref<4xf64, 3>""")
    assert figures(report) == (1568, 2592, 0, True)
    assert [report.buffers[one.buffer].name for one in report.peaks[0].live] == ["%c", "%b", "%d"]
    a, b, _, d = report.buffers
    assert (a.last_line - a.first_line, a.fate, b.fate, d.fate) == (3, "freed", "kept", "scoped")
    assert [(str(one.pool), one.peak.known) for one in report.pools] == [
        ("heap", 1536),
        ("stack (3)", 32),
    ]


@pytest.mark.parametrize(
    ("loop", "trips"),
    [
        ("scf.for %i = %c0 to %c10 step %c4", 3),
        ("scf.for %i = %c0 to %c1000000000 step %c1", 10**9),
        ("scf.for %i = %c4 to %c4 step %c1", 0),
        ("affine.for %i = 2 to 7", 5),
        ("affine.parallel (%i, %j) = (0, 0) to (3, 4)", 12),
        ("scf.forall (%i, %j) in (3, 5)", 15),
        ("scf.parallel (%i) = (%c0) to (%c10) step (%c2)", 5),
    ],
)
@pytest.mark.parametrize("frees", [True, False])
def test_a_known_trip_count_multiplies(loop, trips, frees):
    body = "%t = memref.alloc() : !k\nmemref.copy %a, %t : !k to !k\n"
    body += "memref.dealloc %t : !k\n" * frees
    peak = 1024 * (min(trips, 1) if frees else trips)
    report = mlir(f"{loop} {{\n{body}}}", "%a: !k")
    assert figures(report) == (peak, 1024 * trips, 1024 * trips, True)


def test_any_other_loop_counts_once():
    report = mlir(
        """scf.for %i = %c0 to %n step %c1 {
          scf.for %j = %c0 to %c4 step %c1 {
            linalg.copy ins(%a : !k) outs(%b : !k)
          }
        }""",
        "%a: !k, %b: !k, %n: index",
    )
    assert figures(report) == (0, 0, 4096, False)
    assert [one.span.line for one in report.doubts] == [7]


def test_a_loop_without_allocations_or_copies_leaves_it_exact():
    loop = "scf.for %i = %c0 to %n step %c1 {\nmemref.store %x, %t[%i] : !k\n}"
    assert figures(mlir(f"%t = memref.alloc() : !k\n{loop}", "%n: index, %x: f32"))[3]


def test_deep_nests_take_no_longer_than_their_text():
    depth = 900
    loops = "".join(f"scf.for %i{n} = %c0 to %c2 step %c1 {{\n" for n in range(60))
    report = mlir(loops + "memref.copy %a, %b : !k to !k\n" + "}\n" * 60, "%a: !k, %b: !k")
    assert figures(report) == (0, 0, 1024 * 2**60, True)
    branches = "scf.if %p {\n" * depth + "%t = memref.alloc() : !k\n" + "}\n" * depth
    assert figures(mlir(branches, "%p: i1")) == (1024, 1024, 0, False)


@pytest.mark.parametrize("size", [10, 10**9 + 1])
def test_the_last_tile_is_smaller(size):
    report = mlir(f"""
        affine.for %i = 0 to {size} step 4 {{
          %n = affine.min affine_map<(d) -> (4, {size} - d)>(%i)
          %t = memref.alloc(%n) : memref<?x2xf32>
          memref.dealloc %t : memref<?x2xf32>
        }}""")
    assert figures(report) == (32, 8 * size, 0, True)


def test_a_triangle_is_summed():
    report = mlir(
        """scf.for %i = %c0 to %c10 step %c1 {
          scf.for %j = %c0 to %i step %c1 {
            memref.copy %a, %b : !k to !k
          }
        }""",
        "%a: !k, %b: !k",
    )
    assert figures(report) == (0, 0, 45 * 1024, True)


def test_a_loop_too_long_to_go_through_is_estimated_and_says_so():
    report = mlir("""
        scf.for %i = %c0 to %c1000000000 step %c1 {
          %n = arith.remui %i, %c2 : index
          %t = memref.alloc(%n) : memref<?xi8>
          memref.dealloc %t : memref<?xi8>
        }""")
    assert report.allocated.constant == pytest.approx(10**9 / 2, rel=0.01)
    assert "estimates" in report.doubts[0].message


def test_ownership_is_carried_round_a_loop():
    report = mlir(
        """%no = arith.constant false
        %yes = arith.constant true
        %r:2 = scf.for %i = %c0 to %c1000000000 step %c1 iter_args(%old = %a, %own = %no) -> (!k, i1) {
          %new = memref.alloc() : !k
          scf.if %own {
            memref.dealloc %old : !k
          }
          scf.yield %new, %yes : !k, i1
        }
        %kept = bufferization.dealloc (%r#0 : !k) if (%r#1) retain (%r#0 : !k)
        %during = memref.alloc() : memref<1025xi8>
        bufferization.dealloc (%r#0 : !k) if (%kept)
        %after = memref.alloc() : !k""",  # noqa: E501
        "%a: !k",
    )
    assert figures(report) == (2049, 1024 * 10**9 + 2049, 0, True)


@pytest.mark.parametrize(("end", "peak"), [("%c1000000000", 600), ("%c1", 500)])
def test_buffers_that_swap_are_told_apart(end, peak):
    report = mlir(
        f"""
        %a = memref.alloc(%c10) : memref<?x10xi8>
        %b = memref.alloc(%c10) : memref<?x20xi8>
        %a0 = memref.cast %a : memref<?x10xi8> to !d
        %b0 = memref.cast %b : memref<?x20xi8> to !d
        %r:2 = scf.for %i = %c0 to {end} step %c1 iter_args(%x = %a0, %y = %b0) -> (!d, !d) {{
          scf.yield %y, %x : !d, !d
        }}
        memref.dealloc %r#0 : !d
        %c = memref.alloc() : memref<400xi8>""".replace("!d", "memref<?x?xi8>")
    )
    assert figures(report) == (peak, 700, 0, True)


def test_an_undecided_branch_counts_its_costlier_way_and_remembers_which_it_took():
    report = mlir(
        """%r = scf.if %p -> !k {
          %new = memref.alloc() : !k
          scf.yield %new : !k
        } else {
          %small = memref.alloc() : memref<8xi8>
          memref.dealloc %small : memref<8xi8>
          scf.yield %a : !k
        }
        scf.if %p {
          memref.dealloc %r : !k
        }
        %later = memref.alloc() : memref<16xi8>""",
        "%a: !k, %p: i1",
    )
    assert figures(report) == (1024, 1040, 0, False)
    assert [one.name for one in report.buffers] == ["%new", "%small", "%later"]


def test_a_switch_is_decided_in_each_iteration():
    report = mlir(
        """scf.for %i = %c0 to %c4 step %c1 {
          scf.index_switch %i
          case 2 {
            %t = memref.alloc() : !k
            scf.yield
          }
          default {
            memref.copy %a, %b : !k to !k
          }
        }""",
        "%a: !k, %b: !k",
    )
    assert figures(report) == (1024, 1024, 3072, True)


def test_dynamic_sizes_stay_symbolic():
    report = mlir(
        """%rows = memref.dim %a, %c0 : memref<?x8xf32>
        %more = arith.addi %n, %c2 : index
        %t = memref.alloc(%rows, %more) : memref<?x?xf32>
        memref.dealloc %t : memref<?x?xf32>
        %c = bufferization.clone %a : memref<?x8xf32> to memref<?x8xf32>
        memref.dealloc %c : memref<?x8xf32>
        %s = memref.alloc() : !k""",
        "%a: memref<?x8xf32>, %n: index",
    )
    sizes = ["4 * dim(%a, 0) * %n + 8 * dim(%a, 0)", "32 * dim(%a, 0)", "1024"]
    assert [sorted(str(one.size)) for one in report.peaks] == list(map(sorted, sizes))
    assert (report.peak_bytes, str(report.copied), report.is_exact) == (1024, sizes[1], False)


def test_a_scope_ends_its_allocas():
    scope = "memref.alloca_scope {\n%t = memref.alloca() : !k\n}"
    report = mlir(f"scf.for %i = %c0 to %c10 step %c1 {{\n{scope}\n}}")
    assert figures(report) == (1024, 10240, 0, True)


CALLEE = """
func.func @make(%n: index, %times: index) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %scratch = memref.alloc(%n) : memref<?xi8>
  %result = memref.alloc(%n) : memref<?xi8>
  scf.for %i = %c0 to %times step %c1 {
    memref.copy %scratch, %result : memref<?xi8> to memref<?xi8>
  }
  memref.dealloc %scratch : memref<?xi8>
  return %result : memref<?xi8>
}
func.func @drop(%b: memref<?xi8>) {
  memref.dealloc %b : memref<?xi8>
  return
}
"""


@pytest.mark.parametrize(
    ("passed", "expected"),
    [
        ("%c10, %c2", (20, 80, 80, True)),
        ("%m, %c2", ("2 * %m", "8 * %m", "8 * %m", False)),
        ("%c10, %m", (20, 80, 40, False)),
    ],
)
def test_a_call_costs_what_its_callee_does_with_its_arguments(passed, expected):
    body = f"""scf.for %i = %c0 to %c4 step %c1 {{
      %r = func.call @make({passed}) : (index, index) -> memref<?xi8>
      func.call @drop(%r) : (memref<?xi8>) -> ()
    }}"""
    assert figures(mlir(body, "%m: index", CALLEE)) == expected


def test_recursion_is_counted_once():
    other = "func.func @g() {\ncall @f() : () -> ()\nreturn\n}"
    text = f"func.func @f() {{\n%t = memref.alloc() : {KIB}\ncall @g() : () -> ()\nreturn\n}}\n"
    assert figures(report_of(text + other)) == (1024, 1024, 0, False)


def test_what_may_allocate_unseen_makes_it_inexact():
    assert figures(mlir('%t = "acme.make"() : () -> !k')) == (0, 0, 0, False)


def test_a_region_of_an_unknown_operation_counts_once():
    report = mlir(
        '"acme.repeat"() ({\n%t = memref.alloc() : !k\n"acme.end"() : () -> ()\n}) : () -> ()'
    )
    assert figures(report) == (1024, 1024, 0, False)


def test_unoptimized_c_keeps_its_counter_and_its_pointer_in_slots():
    report = llvm(
        """
      %i = alloca i32
      %p = alloca ptr
      store i32 0, ptr %i
      br label %test
    test:
      %n = load i32, ptr %i
      %go = icmp slt i32 %n, 100
      br i1 %go, label %body, label %done
    body:
      %m = call ptr @calloc(i64 8, i64 4)
      store ptr %m, ptr %p
      %q = load ptr, ptr %p
      call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %from, i64 16, i1 false)
      call void @free(ptr %q)
      %next = add i32 %n, 1
      store i32 %next, ptr %i
      br label %test
    done:
      ret void""",
        "ptr %from",
    )
    assert figures(report) == (44, 3212, 1600, True)


@pytest.mark.parametrize("tests_first", [True, False])
def test_a_loop_of_branches_that_leaks_has_all_at_its_peak(tests_first):
    allocation = "%m = call ptr @malloc(i64 8)"
    report = llvm(f"""
      br label %top
    top:
      %i = phi i64 [0, %0], [%next, %body]
      {"" if tests_first else allocation}
      %go = icmp slt i64 %i, 1000
      br i1 %go, label %body, label %done
    body:
      {allocation if tests_first else ""}
      %next = add i64 %i, 1
      br label %top
    done:
      ret void""")
    size = 8000 if tests_first else 8008
    assert figures(report) == (size, size, 0, True)


def test_a_while_loop_counts_once_and_the_rest_is_still_counted():
    report = llvm("""
      br label %top
    top:
      %m = call ptr @malloc(i64 8)
      %go = call i1 @more()
      br i1 %go, label %body, label %done
    body:
      %n = call ptr @malloc(i64 16)
      br label %top
    done:
      %last = call ptr @malloc(i64 32)
      ret void""")
    assert figures(report) == (56, 56, 0, False)


def test_a_loop_that_never_ends_counts_once():
    body = "br label %top\ntop:\n%m = call ptr @malloc(i64 8)\nbr label %top"
    assert figures(llvm(body)) == (8, 8, 0, False)


def test_an_allocation_succeeds_and_realloc_holds_both():
    report = llvm("""
      %a = call ptr @malloc(i64 100)
      %failed = icmp eq ptr %a, null
      br i1 %failed, label %out, label %on
    on:
      %b = call ptr @realloc(ptr %a, i64 200)
      %c = call ptr @malloc(i64 50)
      br label %out
    out:
      ret void""")
    assert figures(report) == (300, 350, 0, True)


def test_lifetimes_and_stack_restores_end_slots():
    report = llvm("""
      %a = alloca [100 x i8]
      %b = alloca [60 x i8]
      call void @llvm.lifetime.start.p0(ptr %a)
      call void @use(ptr %a)
      call void @llvm.lifetime.end.p0(ptr %a)
      %top = call ptr @llvm.stacksave.p0()
      %v = alloca i32, i64 20
      call void @llvm.stackrestore.p0(ptr %top)
      call void @llvm.lifetime.start.p0(ptr %b)
      call void @use(ptr %b)
      ret void""")
    assert figures(report) == (100, 240, 0, True)


def test_a_buffer_comes_back_inside_a_descriptor():
    maker = """define {ptr, i64} @make() {
      %m = call ptr @malloc(i64 64)
      %half = insertvalue {ptr, i64} poison, ptr %m, 0
      %whole = insertvalue {ptr, i64} %half, i64 48, 1
      ret {ptr, i64} %whole
    }"""
    body = """
      %d = call {ptr, i64} @make()
      %p = extractvalue {ptr, i64} %d, 0
      %n = extractvalue {ptr, i64} %d, 1
      call void @free(ptr %p)
      %next = call ptr @malloc(i64 %n)
      ret void"""
    assert figures(llvm(body, others=maker)) == (64, 112, 0, True)


def test_a_callee_that_frees_before_it_allocates_is_not_called_exact():
    swap = "define void @swap(ptr %p) {\ncall void @free(ptr %p)\n%m = call ptr @malloc(i64 8)\n"
    body = "%a = call ptr @malloc(i64 8)\ncall void @swap(ptr %a)\nret void"
    assert figures(llvm(body, others=swap + "ret void\n}")) == (16, 16, 0, False)


def test_stream_resources_are_counted_in_the_space_of_their_lifetime():
    resource = "!stream.resource<transient>{%c10}"
    report = mlir(f"""
        %a, %ready = stream.resource.alloca uninitialized : {resource} => !stream.timepoint
        %b, %also = stream.resource.alloca uninitialized : {resource} => !stream.timepoint
        %done = stream.cmd.execute await(%ready) => with(%a as %x: {resource}, %b as %y: {resource}) {{
          stream.cmd.copy %x[%c0], %y[%c0], %c4 : {resource} -> {resource}
        }} => !stream.timepoint
        %gone = stream.resource.dealloca await(%done) => %a : {resource} => !stream.timepoint
        %c = stream.resource.alloc uninitialized : !stream.resource<external>{{%c4}}""")  # noqa: E501
    assert figures(report) == (20, 24, 4, True)
    assert [one.pool.space for one in report.buffers] == ["transient", "transient", "external"]
    # The second has no free, and ends with its last reference.
    assert [one.last_line - one.first_line for one in report.buffers[:2]] == [5, 2]


def test_a_size_that_grows_in_an_unknown_loop_is_unknown():
    report = mlir(
        """%r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0, %k = %c2) -> (index, index) {
          %more = arith.addi %s, %c4 : index
          scf.yield %more, %k : index, index
        }
        %t = memref.alloc(%r#0, %r#1) : memref<?x?xi8>""",
        "%n: index",
    )
    assert figures(report) == ("2 * %r#0", "2 * %r#0", 0, False)


def test_a_copy_that_only_later_iterations_of_an_unknown_loop_make_leaves_a_doubt():
    report = mlir(
        """%no = arith.constant false
        %yes = arith.constant true
        %r = scf.for %i = %c0 to %n step %c1 iter_args(%later = %no) -> i1 {
          scf.if %later {
            memref.copy %a, %b : !k to !k
          }
          scf.yield %yes : i1
        }""",
        "%a: !k, %b: !k, %n: index",
    )
    assert figures(report) == (0, 0, 0, False)


def test_a_buffer_that_doubles_from_null():
    report = llvm("""
      %slot = alloca ptr
      store ptr null, ptr %slot
      br label %top
    top:
      %size = phi i64 [16, %0], [%next, %top]
      %old = load ptr, ptr %slot
      %new = call ptr @realloc(ptr %old, i64 %size)
      store ptr %new, ptr %slot
      %next = shl i64 %size, 1
      %go = icmp ule i64 %next, 64
      br i1 %go, label %top, label %done
    done:
      ret void""")
    assert figures(report) == (8 + 32 + 64, 8 + 16 + 32 + 64, 0, True)


def test_tritons_shared_memory_ends_at_its_last_use():
    tile = "!ttg.memdesc<2x8xf16, #acme.tiled<4>, #ttg.shared_memory, mutable>"
    report = mlir(f"%a = ttg.local_alloc : () -> {tile}\n%b = ttg.local_alloc : () -> {tile}")
    assert figures(report) == (32, 64, 0, True)
    assert report.buffers[0].pool.space == "#ttg.shared_memory"
