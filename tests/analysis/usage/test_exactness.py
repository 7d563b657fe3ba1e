"""What a report cannot see makes it inexact, and what it can see is counted."""

import pytest

from tests.analysis.usage.test_figures import figures, llvm, mlir, report_of

UNSEEN = """
declare ptr @work(ptr)
declare void @consume(ptr)
declare i32 @look(ptr) memory(read)
declare void @abort() noreturn nounwind
declare void @llvm.nvvm.barrier0()
define void @wrapper(ptr %p) {
  call ptr @work(ptr %p)
  ret void
}
"""


@pytest.mark.parametrize(
    ("call", "is_exact"),
    [
        ("call ptr @work(ptr %a)", False),
        ("call void @wrapper(ptr %a)", False),
        ("call void %callback()", False),
        ("call void @consume(ptr %a)", True),
        ("call i32 @look(ptr %a)", True),
        ("call void @abort()", True),
        ("call void @llvm.nvvm.barrier0()", True),
        ('call void asm sideeffect "nop", ""()', True),
    ],
)
def test_a_call_that_is_not_seen_into_is_not_exact(call, is_exact):
    report = llvm(f"%a = alloca i64\n{call}\nret void", "ptr %callback", UNSEEN)
    assert figures(report) == (8, 8, 0, is_exact)


def test_each_unseen_callee_is_named_once():
    (doubt,) = llvm("call ptr @work(ptr null)\n" * 3 + "ret void", "", UNSEEN).doubts
    assert (doubt.span.line, doubt.message[:5]) == (1, "@work")


@pytest.mark.parametrize(
    ("body", "is_exact"),
    [
        ('"acme.move"(%a, %b) : (!k, !k) -> ()', False),
        ("memref.dma_start %a[%c0], %b[%c0], %c4, %tag[%c0] : !k, !k, memref<1xi32>", False),
        ('"acme.print"(%a) : (!k) -> ()', True),
        ("%r = torch.aten.relu %t : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>", False),
        ("call @g() : () -> ()", False),
    ],
)
def test_an_operation_that_is_not_counted_is_not_exact(body, is_exact):
    callee = 'func.func @g() {\n%t = "acme.make"() : () -> !k\nreturn\n}'
    report = mlir(body, "%a: !k, %b: !k, %tag: memref<1xi32>, %t: !torch.vtensor<[4],f32>", callee)
    assert figures(report) == (0, 0, 0, is_exact)


@pytest.mark.parametrize(("rows", "copied"), [("5", 60), ("%n", "12 * %n")])
def test_a_lowered_strided_copy_is_read_from_its_descriptor(rows, copied):
    ranked = "{ ptr, ptr, i64, [2 x i64], [2 x i64] }"
    body = f"""
      %d0 = insertvalue {ranked} poison, ptr %p, 1
      %d1 = insertvalue {ranked} %d0, i64 {rows}, 3, 0
      %d2 = insertvalue {ranked} %d1, i64 3, 3, 1
      %slot = alloca {ranked}
      store {ranked} %d2, ptr %slot
      %u = insertvalue {{ i64, ptr }} {{ i64 2, ptr poison }}, ptr %slot, 1
      %source = alloca {{ i64, ptr }}
      store {{ i64, ptr }} %u, ptr %source
      call void @memrefCopy(i64 4, ptr %source, ptr %target)
      ret void"""
    declared = "declare void @memrefCopy(i64, ptr, ptr)\n"
    report = llvm(body, "ptr %p, ptr %target, i64 %n", declared)
    assert (figures(report)[2], report.copies[0].source, report.doubts) == (copied, "%p", ())
    hidden = "call void @memrefCopy(i64 4, ptr %p, ptr %p)\nret void"
    assert figures(llvm(hidden, "ptr %p", declared)) == (0, 0, 0, False)


def test_a_string_that_is_copied_is_not_exact_but_leaves_the_peak_certain():
    body = "call ptr @strcpy(ptr %to, ptr %from)\nret void"
    report = llvm(body, "ptr %to, ptr %from", "declare ptr @strcpy(ptr, ptr)\n")
    assert (report.is_exact, report.is_bounded) == (False, True)


def test_a_kernel_has_its_workgroup_and_private_memory():
    own = "workgroup(%w: memref<256xf32, 3>) private(%p: memref<4xf32, 5>)"
    kernel = f"gpu.func @f(%a: memref<4xf32>) {own} kernel {{\ngpu.return\n}}"
    report = report_of(f"gpu.module @m {{\n{kernel}\n}}")
    assert figures(report) == (1040, 1040, 0, True)
    assert [(one.name, one.pool.space) for one in report.buffers] == [("%w", "3"), ("%p", "5")]
    grid = "blocks(%x, %y, %z) in (%a = %c4, %b = %c1, %c = %c1) "
    grid += "threads(%i, %j, %k) in (%d = %c4, %e = %c1, %f = %c1)"
    launch = f"gpu.launch {grid} {own} {{\ngpu.terminator\n}}\n"
    assert figures(mlir(launch * 2)) == (1040, 2080, 0, False)


def test_a_predicted_buffer_is_in_the_space_that_its_tensor_asks_for():
    body = """
      %t = bufferization.alloc_tensor() {memory_space = 3 : i64} : tensor<4xf32>
      %r = tensor.insert %x into %t[%c0] : tensor<4xf32>
      %v = tensor.extract %r[%c1] : tensor<4xf32>
      memref.store %v, %out[%c0] : !k"""
    assert [one.pool.space for one in mlir(body, "%x: f32, %out: !k").buffers] == ["3"]


RESOURCE = "!stream.resource<transient>"
SIZED = RESOURCE + "{%c10}"


def dispatch(result, operand, tied=False):
    made = operand + "{%c10}" if tied else SIZED
    passed = f"{operand}[%c0 to %c10 for %c10]"
    return f"{result} = stream.async.dispatch @e::@k({passed}) : ({SIZED}) -> {made}\n"


def stream(*lines, others=""):
    return mlir("".join(lines), f"%in: {RESOURCE}", others)


def test_the_result_of_a_dispatch_lives_until_its_last_use():
    report = stream(dispatch("%a", "%in"), dispatch("%b", "%a"), dispatch("%c", "%b"))
    assert figures(report) == (20, 30, 0, True)


def test_a_tied_result_takes_no_room_and_keeps_its_operand_alive():
    lines = dispatch("%a", "%in"), dispatch("%t", "%a", tied=True), dispatch("%b", "%in")
    assert figures(stream(*lines)) == (10, 20, 0, True)
    assert figures(stream(*lines, dispatch("%c", "%t", tied=True))) == (20, 20, 0, True)


def test_a_clone_and_a_slice_are_copies():
    report = stream(
        f"%a = stream.async.clone %in : {SIZED} -> {SIZED}\n",
        f"%b = stream.async.slice %a[%c0 to %c4] : {SIZED} -> {RESOURCE}{{%c4}}\n",
    )
    assert figures(report) == (14, 14, 14, True)


def test_a_resource_whose_release_is_not_found_is_not_exact():
    loop = f"%r = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %in) -> {RESOURCE} {{\n"
    carried = stream(loop, dispatch("%a", "%x"), f"scf.yield %a : {RESOURCE}\n}}")
    assert figures(carried)[1:] == (40, 0, False)
    maker = f"""func.func @g(%n: index) -> {RESOURCE} {{
      %a = stream.async.alloca : {RESOURCE}{{%n}}
      return %a : {RESOURCE}
    }}"""
    assert not stream(f"%a = call @g(%c4) : (index) -> {RESOURCE}", others=maker).is_exact
