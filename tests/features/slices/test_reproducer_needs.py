"""What a reproducer must bring along, and the debug information that it may leave behind."""

import subprocess

import pytest

from irls.syntax.language import Language
from tests.differential.reproducers import complaint
from tests.features.slices.test_reproducer import extracted
from tests.support.requirements import program

INTERPRETER = """
@table = internal constant [2 x ptr] [ptr blockaddress(@run, %more), ptr blockaddress(@run, %end)]
define i32 @run(i64 %depth) {
entry:
  br label %head
head:
  %sum = phi i32 [ START, %entry ], [ %next, %more ]
  %done = icmp sge i32 %sum, 9
  %which = zext i1 %done to i64
  %at = getelementptr ptr, ptr @table, i64 %which
  %to = load ptr, ptr %at
  indirectbr ptr %to, [label %more, label %end]
more:
  %next = add i32 %sum, 4
  br label %head
end:
  %r$0 = add i32 %sum, 30
  ret i32 %r
}
"""
RECURSIVE = INTERPRETER.replace("[ START, %entry ]", "[ 0, %entry ], [ %half, %down ]").replace(
    "entry:\n  br label %head",
    "entry:\n  %last = icmp eq i64 %depth, 0\n  br i1 %last, label %head, label %down\n"
    "down:\n  %inner = call i32 @run(i64 0)\n  %half = sub i32 %inner, 41\n  br label %head",
)


def status_of(text, function):
    main = f"define i32 @main() {{\n  %r = call i32 {function}(i64 1)\n  ret i32 %r\n}}\n"
    return subprocess.run([program("lli-22")], input=(text + main).encode()).returncode


def imported(source):
    """The cursor goes before the last `llvm.add`."""
    command = [program("mlir-translate-22"), "--import-llvm"]
    text = subprocess.check_output(command, input=source.replace("$0", ""), text=True)
    before, _, after = text.rpartition(" = llvm.add ")
    return f"{before}$0 = llvm.add {after}"


def exported(text):
    command = [program("mlir-translate-22"), "--mlir-to-llvmir"]
    return subprocess.check_output(command, input=text, text=True)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    ("source", "function", "value"),
    [(INTERPRETER.replace("START", "0"), "@run", 42), (RECURSIVE, "@run_slice", 39)],
    ids=["alone", "beside the original"],
)
def test_a_computed_goto_jumps_within_the_reproducer(language, source, function, value):
    if language is Language.LLVM:
        text = extracted(source, calls=True)
    else:
        text = exported(extracted(imported(source), calls=True))
    assert f"blockaddress({function}," in text
    assert status_of(text, function) == value


def test_the_addresses_move_to_the_reproducer_if_the_original_is_only_declared():
    assert "blockaddress(@run," not in extracted(RECURSIVE)
    assert "function = @run," not in extracted(imported(RECURSIVE))


def test_a_block_that_is_only_addressed_keeps_its_label():
    text = extracted("""
        define i1 @f(ptr %0) {
          %2$0 = icmp eq ptr %0, blockaddress(@f, %3)
          br label %3
        3:
          call void @g()
          ret i1 %2
        }
        declare void @g()
    """)
    assert "  ret i1 %2\n\n3:\n  unreachable\n}" in text


def test_a_function_whose_frame_is_recovered_comes_whole():
    text = extracted("""
        define void @owner() {
          %slot = alloca i64
          call void (...) @llvm.localescape(ptr %slot)
          ret void
        }
        define i64 @handler(ptr %frame) {
          %p = call ptr @llvm.localrecover(ptr @owner, ptr %frame, i32 0)
          %v$0 = load i64, ptr %p
          ret i64 %v
        }
        declare void @llvm.localescape(...)
        declare ptr @llvm.localrecover(ptr, ptr, i32)
    """)
    assert "define void @owner() {" in text


def test_what_is_defined_between_the_kept_operations_stays():
    text = extracted(
        """
        "acme.setup"() : () -> ()
        func.func private @make() -> i32 {
          %c = arith.constant 7 : i32
          return %c : i32
        }
        #tag = "late"
        "acme.region"() ({
          %v$0 = "acme.call"() {callee = @make, tag = #tag} : () -> i32
          "acme.end"(%v) : (i32) -> ()
        }) : () -> ()
        """,
        calls=True,
    )
    places = [text.index(one) for one in ("acme.setup", "constant 7", "#tag =", '"acme.region')]
    assert places == sorted(places)


def test_an_alias_between_the_kept_operations_comes_before_the_new_function():
    text = extracted("""
        %a = arith.constant 1 : i32
        !wide = i64
        %b$0 = arith.extsi %a : i32 to !wide
    """)
    assert text.index("!wide =") < text.index("func.func")


@pytest.fixture(scope="module")
def with_debug_info():
    source = """
        struct pair { int a, b; } seed = {1, 2};
        __attribute__((noinline)) int twice(int x) { int y = x + seed.a; return y * 2; }
        int total(int n) { int s = 0; for (int i = 0; i < n; i++) s += twice(i); return s + 5; }
    """
    command = [program("clang-22"), "-xc", "-", "-O1", "-g", "-S", "-emit-llvm", "-o", "-"]
    return subprocess.check_output(command, input=source, text=True)


@pytest.mark.parametrize("calls", [False, True])
def test_llvm_debug_information_is_stripped(with_debug_info, calls):
    before, _, after = with_debug_info.rpartition(" = add ")
    source = f"{before}$0 = add {after}"
    assert "!DILocation" in extracted(source, calls)
    text = extracted(source, calls, strip_debug=True)
    assert [word for word in ("!DI", "dbg", "llvm.module.flags") if word in text] == []
    assert "llvm.loop.mustprogress" in text


@pytest.mark.parametrize("calls", [False, True])
def test_mlir_locations_are_stripped(with_debug_info, calls):
    command = [program("mlir-translate-22"), "--import-llvm", "--mlir-print-debuginfo"]
    module = subprocess.check_output(command, input=with_debug_info, text=True)
    before, _, after = module.rpartition(" = llvm.add ")
    source = f"{before}$0 = llvm.add {after}"
    assert "#llvm.di_subprogram" in extracted(source, calls)
    text = extracted(source, calls, strip_debug=True)
    assert [word for word in ("loc(", "#llvm.di_", "dbg") if word in text] == []
    assert "mustProgress = true" in text
    assert complaint(exported(text), Language.LLVM) == ""


def test_stripping_leaves_strings_and_attributes_alone():
    text = extracted(
        """
        #here = loc("a.py":1:2)
        func.func @f(%a: i32 loc("a(.py":1:1)) {
          %v$0 = "acme.op"(%a) {note = "x loc(y)", at = #here} : (i32) -> i32 loc("b"("c":1:1))
          return loc(#here)
        } loc(unknown)
        """,
        strip_debug=True,
    )
    assert '#here = loc("a.py":1:2)' in text
    assert "@f(%a: i32) -> i32 {" in text
    assert '{note = "x loc(y)", at = #here} : (i32) -> i32\n' in text


@pytest.mark.parametrize(
    "body",
    [
        "{ call void NOTE, !dbg !4 ret i32 %x }",
        "{\n  tail call addrspace(0) void NOTE nounwind, !dbg !4\n  ret i32 %x\n}",
        "{\n  call void\n    NOTE,\n    !dbg !4\n  ret i32 %x\n}",
        "{ ; a comment\n  #dbg_value(i32 %x, !3,\n !DIExpression(), !4) ret i32 %x\n}",
    ],
)
def test_a_debug_marker_goes_however_it_is_laid_out(body):
    note = "@llvm.dbg.value(metadata i32 %x, metadata !3, metadata !DIExpression())"
    source = f"""
        define i32 @same(i32 %x) !dbg !2 {body.replace("NOTE", note)}
        define i32 @f() {{
          %r$0 = call i32 @same(i32 1)
          ret i32 %r
        }}
        {"declare void @llvm.dbg.value(metadata, metadata, metadata)" * ("NOTE" in body)}
        !llvm.dbg.cu = !{{!0}}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
        !1 = !DIFile(filename: "same.c", directory: "")
        !2 = distinct !DISubprogram(name: "same", unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocalVariable(name: "x", scope: !2)
        !4 = !DILocation(line: 1, scope: !2)
    """
    text = extracted(source, calls=True, strip_debug=True)
    assert "ret i32 %x" in text
    assert [word for word in ("!DI", "dbg") if word in text] == []


def generic(source):
    flags = ["--import-llvm", "--mlir-print-debuginfo", "--mlir-print-op-generic"]
    text = subprocess.check_output([program("mlir-translate-22"), *flags], input=source, text=True)
    before, _, after = text.rpartition(' = "llvm.add"')
    return f'{before}$0 = "llvm.add"{after}'


def test_debug_operations_are_stripped_in_the_generic_form(with_debug_info):
    text = extracted(generic(with_debug_info), calls=True, strip_debug=True)
    assert [word for word in ("loc(", "#llvm.di_", "dbg") if word in text] == []


def test_a_generic_function_keeps_its_personality():
    source = """
        declare i32 @unwinder(...)
        declare i32 @risky()
        define i32 @f() personality ptr @unwinder {
          %v = invoke i32 @risky() to label %fine unwind label %caught
        fine:
          ret i32 %v
        caught:
          %pad = landingpad { ptr, i32 } cleanup
          %kind = extractvalue { ptr, i32 } %pad, 1
          %r = add i32 %kind, 1
          ret i32 %r
        }
    """
    assert "attributes {personality = @unwinder}" in extracted(generic(source))
