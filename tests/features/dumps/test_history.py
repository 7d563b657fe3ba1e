"""What each pass did to an operation, on small dumps that were written for the purpose."""

from textwrap import dedent

import pytest

from irls.features.dumps.history.blame import blame
from irls.features.dumps.history.events import history
from irls.features.dumps.history.stepping import counterpart
from irls.features.dumps.steps import difference
from irls.syntax.language import Language
from irls.text.cancellation import Cancelled, polling
from irls.text.span import Position
from irls.workspace.snapshot import Snapshot
from tests.support.command import irls


def llvm(**states):
    parts = (
        f"; *** IR Dump After {name} on f ***\n{dedent(text)}" for name, text in states.items()
    )
    return Snapshot.of("".join(parts), Language.LLVM)


def llvm_modules(**states):
    parts = (
        f"; *** IR Dump After {name} on [module] ***\n; ModuleID = 'm'\n{dedent(text)}"
        for name, text in states.items()
    )
    return Snapshot.of("".join(parts), Language.LLVM)


def mlir(**states):
    parts = (
        f"// -----// IR Dump After {name} (x) //----- //{dedent(text)}\n"
        for name, text in states.items()
    )
    return Snapshot.of("".join(parts), Language.MLIR)


def place(snapshot, text, occurrence=0):
    found = [Position(n, line.find(text)) for n, line in enumerate(snapshot.text) if text in line]
    return found[occurrence]


def told(snapshot, text, occurrence=0):
    return [one.summary for one in history(snapshot, place(snapshot, text, occurrence)).events]


def shown(snapshot, span):
    return snapshot.text.line(span.line).strip()


STORES = """
    define i32 @f(ptr %p, i32 %n) {
      store i32 1, ptr %p
      %a = mul i32 %n, 8
      %b = mul i32 %n, 8
      %c = add i32 %a, %b
      store i32 2, ptr %p
      ret i32 %c
    }
"""
SHARED = STORES.replace("      %b = mul i32 %n, 8\n", "").replace("%a, %b", "%a, %a")
SHIFTED = SHARED.replace("mul i32 %n, 8", "shl i32 %n, 3").replace("add", "add nsw")
SWEPT = SHIFTED.replace("      store i32 1, ptr %p\n", "")
PIPELINE = llvm(Start=STORES, Idle=STORES, CSE=SHARED, Combine=SHIFTED, Nap=SHIFTED, DSE=SWEPT)


@pytest.mark.parametrize("occurrence", [0, 2, -1])
def test_a_deleted_store_has_one_history_from_any_dump(occurrence):
    assert told(PIPELINE, "store i32 1", occurrence) == ["DSE: deleted"]


def test_an_untouched_operation_has_no_events_and_both_ends():
    found = history(PIPELINE, place(PIPELINE, "store i32 2", 2))
    assert found.events == []
    assert found.earliest.start == place(PIPELINE, "store i32 2", 0)
    assert found.latest.start == place(PIPELINE, "store i32 2", -1)


def test_a_duplicate_is_replaced_by_the_one_that_stays():
    assert told(PIPELINE, "%b = ") == ["CSE: replaced `%b = mul` by `%a = mul`"]


def test_a_rewritten_operation_is_followed_both_ways():
    expected = ["Combine: replaced `%a = mul` by `%a = shl`"]
    assert told(PIPELINE, "%a = mul") == told(PIPELINE, "%a = shl", -1) == expected


def test_a_change_says_what_changed():
    assert told(PIPELINE, "%c = ")[0] == "CSE: changed to use `%a = mul` for `%b = mul`"
    flagged = llvm(Start=SHARED, Flags=SHARED.replace("add", "add nsw"))
    assert told(flagged, "%c = ") == ["Flags: changed to gain `nsw`"]


def test_a_cursor_on_an_operand_asks_about_that_value():
    line, column = place(PIPELINE, "%a, %b")
    assert history(PIPELINE, Position(line, column + 5)).title == "%b = mul"
    assert history(PIPELINE, Position(line, 0)).title == "%c = add"
    assert history(PIPELINE, place(PIPELINE, "%n) {")).title == "%n"
    assert history(PIPELINE, Position(0, 0)) is None


def test_a_value_may_be_replaced_by_a_constant():
    before = "define i32 @f() {\n  %1 = add i32 2, 3\n  ret i32 %1\n}\n"
    dump = llvm(Start=before, Fold="define i32 @f() {\n  ret i32 5\n}\n")
    assert told(dump, "add") == ["Fold: replaced `%1 = add` by `5`"]


def test_hoisting_moves_an_operation_and_not_its_neighbours():
    loop = """
        define void @f(ptr %p, i32 %k) {
        entry:
          br label %loop
        loop:
          %m = mul i32 %k, 3
          store i32 %m, ptr %p
          br label %loop
        }
    """
    line = "          %m = mul i32 %k, 3\n"
    hoisted = loop.replace(line, "").replace("entry:\n", "entry:\n" + line)
    dump = llvm(Start=loop, LICM=hoisted)
    assert told(dump, "mul") == ["LICM: moved to `%entry`"]
    assert told(dump, "store") == told(dump, "br label") == []


def test_merging_blocks_moves_nothing():
    split = "define void @f(ptr %p) {\n  br label %b\nb:\n  store i8 0, ptr %p\n  ret void\n}\n"
    merged = split.replace("  br label %b\nb:\n", "")
    assert told(llvm(Start=split, Merge=merged, Split=split), "store") == []


CALLEE = """
    define internal i32 @square(i32 %0) {
      %2 = mul i32 %0, %0
      %3 = add i32 %2, 7
      ret i32 %3
    }
"""
CALLER = """
    define i32 @f(i32 %0) {
      %2 = call i32 @square(i32 %0)
      %3 = xor i32 %2, 1
      ret i32 %3
    }
"""
INLINED = """
    define i32 @f(i32 %0) {
      %2 = mul i32 %0, %0
      %3 = add i32 %2, 7
      %4 = xor i32 %3, 1
      ret i32 %4
    }
"""


def test_inlining_is_followed_both_ways():
    dump = llvm_modules(Start=CALLEE + CALLER, Inline=INLINED)
    expected = ["Inline: moved by inlining `@square` into `@f`"]
    assert told(dump, "mul", 0) == told(dump, "mul", 1) == expected
    assert history(dump, place(dump, "mul", 1)).earliest.line == place(dump, "mul").line
    assert told(dump, "call") == ["Inline: replaced `%2 = call` by `%3 = add`"]


def test_inlining_is_followed_when_the_callee_is_left_empty_or_is_not_printed_again():
    emptied = "define internal i32 @square(i32 %0) {\n  unreachable\n}\n"
    expected = ["Inline: moved by inlining `@square` into `@f`"]
    dump = llvm_modules(Start=CALLEE + CALLER, Inline=emptied + dedent(INLINED))
    assert told(dump, "mul") == expected
    start = str(llvm_modules(Start=CALLEE + CALLER).text)
    rest = f"; *** IR Dump After Idle on square ***{CALLEE}\n{llvm(Inline=INLINED).text}"
    assert told(Snapshot.of(start + rest, Language.LLVM), "mul") == expected


def test_a_deleted_call_does_not_explain_an_unrelated_operation():
    other = "define i32 @f(i32 %0) {\n  %2 = sub i32 0, %0\n  %3 = xor i32 %0, 1\n  ret i32 %3\n}\n"
    assert told(llvm_modules(Start=CALLEE + CALLER, Odd=CALLEE + other), "sub") == ["Odd: created"]


def test_an_operation_goes_with_its_function():
    rest = "define void @g() {\n  ret void\n}\n"
    dump = llvm_modules(Start=rest, Add=dedent(CALLEE) + rest, GlobalDCE=rest)
    assert told(dump, "mul") == ["Add: created with `@square`", "GlobalDCE: deleted with `@square`"]


def test_a_renamed_function_keeps_its_history():
    renamed = CALLEE.replace("@square", "@square.1")
    dump = llvm_modules(Start=CALLEE, Rename=renamed, Flags=renamed.replace("mul", "mul nsw"))
    assert told(dump, "mul", 0) == told(dump, "mul", -1) == ["Flags: changed to gain `nsw`"]


def launch(value):
    return f"""
          gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {{
            %0 = memref.load %m[%tx] : memref<8xf32>
            %1 = arith.{value} %0, %0 : f32
            memref.store %1, %m[%tx] : memref<8xf32>
            gpu.terminator
          }}"""  # noqa: E501


def kernel(name, value):
    return f"""
        gpu.module @{name} {{
          gpu.func @kernel(%arg0: memref<8xf32>) kernel {{
            %x = gpu.thread_id x
            %0 = memref.load %arg0[%x] : memref<8xf32>
            %1 = arith.{value} %0, %0 : f32
            memref.store %1, %arg0[%x] : memref<8xf32>
            gpu.return
          }}
        }}"""


def test_outlining_is_followed_into_the_right_kernel_and_back():
    head = "\nmodule {\nfunc.func @f(%m: memref<8xf32>, %n: index) {"
    calls = "".join(
        f"\ngpu.launch_func @{name}::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) "
        "args(%m : memref<8xf32>)"
        for name in ("one", "two")
    )
    dump = mlir(
        Start=f"{head}{launch('addf')}{launch('mulf')}\nreturn\n}}\n}}",
        Outline=f"{head}{calls}\nreturn\n}}{kernel('one', 'addf')}{kernel('two', 'mulf')}\n}}",
    )
    for which in (0, 1):
        before, after = (place(dump, "memref.store", which + n) for n in (0, 2))
        forward, backward = history(dump, before), history(dump, after)
        assert [one.kind for one in forward.events + backward.events] == ["moved", "moved"]
        assert (forward.latest.start, backward.earliest.start) == (after, before)


FILL = """
    func.func @f(%m: memref<8xf32>, %x: f32) -> f32 {
      linalg.fill ins(%x : f32) outs(%m : memref<8xf32>)
      %0 = arith.addf %x, %x : f32
      return %0 : f32
    }
"""
LOOPS = """
    func.func @f(%m: memref<8xf32>, %x: f32) -> f32 {
      affine.for %i = 0 to 8 {
        affine.store %x, %m[%i] : memref<8xf32>
      }
      %0 = llvm.fadd %x, %x : f32
      return %0 : f32
    }
"""


def test_lowering_without_locations_is_followed_as_a_guess():
    dump = mlir(Start=FILL, Lower=LOOPS)
    assert told(dump, "linalg.fill") == ["Lower: replaced `linalg.fill` by `affine.for` (a guess)"]
    assert told(dump, "affine.store") == ["Lower: created probably from `linalg.fill`"]
    assert told(dump, "fadd") == ["Lower: replaced `%0 = arith.addf` by `%0 = llvm.fadd`"]


def test_locations_make_a_lowering_certain():
    before = FILL.replace("xf32>)\n", "xf32>) loc(#loc1)\n") + '    #loc1 = loc("a.py":3:1)\n'
    after = LOOPS.replace("xf32>\n      }", 'xf32> loc("a.py":3:1)\n      } loc("a.py":3:1)')
    dump = mlir(Start=before, Lower=after)
    assert told(dump, "linalg.fill") == ["Lower: replaced `linalg.fill` by `affine.for`"]
    assert told(dump, "affine.store") == ["Lower: created from `linalg.fill`"]


def test_locations_tell_equal_operations_apart():
    def function(*lines):
        body = "".join(f'"acme.ping"() : () -> () loc("a.py":{line}:1)\n' for line in lines)
        return f"\nfunc.func @f() {{\n{body}return\n}}\n"

    dump = mlir(Start=function(1, 2, 3), Prune=function(1, 3))
    assert [told(dump, "acme.ping", n) for n in range(3)] == [[], ["Prune: deleted"], []]


def test_a_copy_is_created_by_its_pass():
    copied = FILL.replace(
        "      %0", "      memref.copy %m, %m : memref<8xf32> to memref<8xf32>\n      %0", 1
    )
    assert told(mlir(Start=FILL, Bufferize=copied), "memref.copy") == ["Bufferize: created"]


def test_an_alias_and_what_it_stands_for_are_no_change():
    body = "func.func @f(%i: index) {{\n%0 = affine.apply {}(%i)\n{}return\n}}\n"
    spelled = "affine_map<(d0) -> (d0 + 1)>"
    dump = mlir(
        Start=f"\n#map = {spelled}\nmodule {{\n{body.format('#map', '')}}}\n",
        Other="\n" + body.format(spelled, "%1 = arith.constant 0 : i8\n"),
    )
    assert told(dump, "affine.apply") == []


def test_nested_aliases_and_implied_kinds_are_no_change():
    body = 'func.func @f() {{\n"acme.ping"() {{a = {}}} : () -> ()\n{}return\n}}\n'
    aliases = "#in = #acme.in<distinct[7]<>>\n#out = #acme.out<x = #in>\n"
    spelled = "#acme.out<x = <distinct[0]<>>>"
    dump = mlir(
        Start=f"\n{aliases}module {{\n{body.format('#out', '')}}}\n",
        Other="\n" + body.format(spelled, "%1 = arith.constant 0 : i8\n"),
    )
    assert told(dump, "acme.ping") == []
    shown = difference(dump, place(dump, "acme.ping", 1))
    assert set(shown.after) - set(shown.before) == {"%1 = arith.constant 0 : i8"}


def test_blame_names_the_last_pass_that_changed_each_line():
    found = blame(PIPELINE, place(PIPELINE, "ret", -1).line)
    assert [(shown(PIPELINE, one.span), one.cause.passes, one.kind) for one in found[1:-1]] == [
        ("%a = shl i32 %n, 3", ("Combine",), "created"),
        ("%c = add nsw i32 %a, %a", ("Combine",), "changed"),
        ("store i32 2, ptr %p", (), None),
        ("ret i32 %c", (), None),
    ]
    assert [one.line for one in found] == list(range(found[0].line, found[0].line + 6))
    assert found[0].line == place(PIPELINE, "define", -1).line


def test_stepping_skips_dumps_that_changed_nothing_and_keeps_the_operation():
    at = place(PIPELINE, "store i32 2")
    forward = counterpart(PIPELINE, at, 1)
    assert (forward.cause.title, forward.span.start) == ("CSE", place(PIPELINE, "store i32 2", 2))
    assert counterpart(PIPELINE, forward.span.start, -1).span.start == at
    assert counterpart(PIPELINE, at, -1) is None


def test_stepping_from_a_deleted_operation_lands_beside_it():
    found = counterpart(PIPELINE, place(PIPELINE, "store i32 1", -1), 1)
    assert (shown(PIPELINE, found.span), found.is_same_operation) == ("%a = shl i32 %n, 3", False)


def test_a_history_can_be_cancelled():
    def cancel():
        raise Cancelled

    dump = llvm(Start=STORES, CSE=SHARED)
    with polling(cancel), pytest.raises(Cancelled):
        told(dump, "%b = ")
    assert len(told(dump, "%b = ")) == 1


def test_the_command_prints_text_and_json(tmp_path):
    (path := tmp_path / "passes.ll").write_bytes(str(PIPELINE.text).replace("\n", "\r\n").encode())
    line, header = place(PIPELINE, "store i32 1").line + 1, place(PIPELINE, "After DSE").line + 1
    (row,) = irls("dump", "history", "--format", "json", f"{path}:{line}:1").findings
    assert (row["pass"], row["line"], row["event"], row["guess"]) == (
        "DSE",
        header,
        "deleted",
        False,
    )
    text = irls("dump", "history", f"{path}:{line}:1").out
    assert text.endswith(f":{header}:1: DSE: deleted\n    store i32 1, ptr %p\n")
    refused = irls("dump", "history", f"{path}:1:1")
    assert refused.status == 2
    assert "is on no operation" in refused.err
