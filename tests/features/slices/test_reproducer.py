"""Reproducers are compared as text, and LLVM 22 verifies each."""

import textwrap

import pytest

from irls.features.slices.reproducer.excerpt import NoReproducerError
from irls.features.slices.reproducer.extract import reproducer
from irls.features.slices.subject import subject_at
from tests.differential.reproducers import complaint
from tests.support.marked import marked


def extracted(source, calls=False, strip_debug=False):
    found = marked(source)
    text = reproducer(subject_at(found.snapshot, found.cursor), calls, strip_debug)
    assert complaint(text, found.snapshot.language) == "", text
    return text


def check(source, expected, calls=False):
    _, _, code = extracted(source, calls).partition("\n\n")
    assert code == textwrap.dedent(expected).lstrip("\n")


def test_mlir_keeps_what_it_names_and_drops_other_carried_values():
    check(
        """
        !word = i32
        !other = f32
        module @m {
          memref.global "private" @g : memref<!word> = dense<3>
          memref.global "private" @unused : memref<!other> = dense<3.0>
          func.func @twice(%x: !word) -> !word {
            return %x : !word
          }
          func.func private @f(%n: index) -> (f32, i32) {
            %c1 = arith.constant 1 : index // a comment
            %f = arith.constant 1.0 : f32
            %g = memref.get_global @g : memref<!word>
            %v = memref.load %g[] : memref<!word>
            %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %f, %b = %v) -> (f32, i32) {
              %d = func.call @twice(%b) : (i32) -> i32
              %e = arith.addf %a, %a : f32
              scf.yield %e, %d : f32, i32
            }
            return %r#0, %r$0#1 : f32, i32
          }
        }
        """,
        """
        !word = i32
        module @m {
          memref.global "private" @g : memref<!word> = dense<3>
          func.func private @twice(%x: !word) -> !word

          func.func @f(%n: index) -> i32 {
            %c1 = arith.constant 1 : index
            %g = memref.get_global @g : memref<!word>
            %v = memref.load %g[] : memref<!word>
            %r = scf.for %i = %c1 to %n step %c1 iter_args(%b = %v) -> (i32) {
              %d = func.call @twice(%b) : (i32) -> i32
              scf.yield %d : i32
            }
            return %r : i32
          }
        }
        """,
    )


def test_llvm_skips_branches_that_do_not_matter_and_spells_implicit_numbers():
    check(
        """
        %pair = type { i32, %inner }
        %inner = type { i8 }
        %unused = type { i64 }
        $g = comdat any
        @g = linkonce_odr global %pair zeroinitializer, comdat
        define internal fastcc void @f(ptr sret(%unused) %out, i1 %c) noreturn {
          br i1 %c, label %1, label %3
          add i32 1, 1
          br label %3
          load i32, ptr @g, !range !0
          %x$0 = add i32 %4, 1
          unreachable
        }
        !0 = !{i32 0, i32 9}
        !1 = !{}
        """,
        """
        %pair = type { i32, %inner }
        %inner = type { i8 }

        $g = comdat any

        @g = linkonce_odr global %pair zeroinitializer, comdat

        define i32 @f(ptr %out, i1 %c) {
          br label %3

        3:
          %4 = load i32, ptr @g, !range !0
          %x = add i32 %4, 1
          ret i32 %x
        }

        !0 = !{i32 0, i32 9}
        """,
    )


RECURSIVE = """
    define internal i32 @f(i32 %n) !dbg !3 {
      %r = musttail call i32 @f(i32 %n), !dbg !5
      ret i32 %r$0
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
    !1 = !DIFile(filename: "a.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", type: !4, unit: !0, spFlags: DISPFlagDefinition)
    !4 = !DISubroutineType(types: null)
    !5 = !DILocation(line: 1, scope: !3)
"""


def test_a_recursive_function_stays_beside_its_reproducer():
    declared = extracted(RECURSIVE)
    assert "define i32 @f_slice(i32 %n) !dbg !3 {" in declared
    assert "declare i32 @f(i32 %n)\n" in declared
    defined = extracted(RECURSIVE, calls=True)
    assert "define i32 @f_slice(i32 %n) {" in defined
    assert "define internal i32 @f(i32 %n) !dbg !3 {" in defined


def test_an_invoke_keeps_its_landing_pad_and_an_alias_its_definition():
    text = extracted("""
        @other = alias i32 (), ptr @g
        define i32 @g() {
          ret i32 1
        }
        declare i32 @personality(...)
        define void @f() personality ptr @personality {
          %x$0 = invoke i32 @other() to label %ok unwind label %bad
        ok:
          ret void
        bad:
          %pad = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %pad
        }
    """)
    assert "ok:\n  ret i32 %x\n" in text
    assert "cleanup\n  ret i32 poison\n" in text
    assert "define i32 @g()" in text


@pytest.mark.parametrize(
    ("type_", "store"),
    [
        ("f32", "memref.store %x,"),
        ("memref<?xf32>", "memref.store %x,"),
        ("!llvm.ptr", "llvm.store %x,"),
        ("tensor<?x4xf32>", "bufferization.to_buffer %x "),
    ],
)
def test_a_value_leaves_a_region_through_a_slot(type_, store):
    text = extracted(f"""
        func.func @f(%c: i1) {{
          scf.if %c {{
            %x$0 = "acme.make"() : () -> {type_}
          }}
          return
        }}
    """)
    assert store in text
    assert f"return %slice_last : {type_}" in text


def test_a_value_that_no_slot_holds_stays_in_place_and_the_heading_says_so():
    text = extracted("""
        func.func @f(%c: i1) {
          %unused = arith.constant 1 : i32
          scf.if %c {
            %x$0 = "acme.make"() : () -> !acme.handle
          }
          return
        }
    """)
    assert "// %x cannot leave the region of scf.if." in text
    assert "acme.make" in text
    assert "%unused" not in text


def test_operations_outside_a_function_and_a_generic_function_get_a_header():
    expected = """
        func.func @{}(%a: i32) -> i32 {{
          %x = "arith.addi"(%a, %a) : (i32, i32) -> i32
          return %x : i32
        }}
    """
    generic = """
        "func.func"() <{function_type = (i32) -> (), sym_name = "f"}> ({
        ^bb0(%a: i32):
          %x$0 = "arith.addi"(%a, %a) : (i32, i32) -> i32
          "func.return"() : () -> ()
        }) : () -> ()
    """
    check(generic, expected.format("f"))
    check(
        "%a = arith.constant 1 : i32\n%b$0 = arith.constant 2 : i32",
        "func.func @slice() -> i32 {\n  %b = arith.constant 2 : i32\n  return %b : i32\n}\n",
    )


def test_a_header_loses_what_it_says_of_the_old_result():
    function = extracted("""
        llvm.func internal @f(%p: !llvm.ptr {llvm.sret = i32, llvm.noalias}, %q: i8 {llvm.returned})
            -> (i8 {llvm.noundef}) attributes {no_inline} {
          %x$0 = llvm.load %p : !llvm.ptr -> f32
          llvm.return %q : i8
        } loc("a.c":1:1)
    """)
    assert (
        "func @f(%p: !llvm.ptr {llvm.noalias}, %q: i8) -> f32 attributes {no_inline} {" in function
    )
    kernel = extracted("""
        gpu.module @m {
          gpu.func @k() kernel {
            %x$0 = gpu.thread_id x
            gpu.return
          }
        }
    """)
    assert "gpu.func @k() -> index {" in kernel


def test_a_builtin_operation_gets_its_prefix_inside_a_function():
    text = extracted("%x$0 = unrealized_conversion_cast to i32")
    assert "%x = builtin.unrealized_conversion_cast to i32" in text


def test_funclets_keep_their_pads():
    text = extracted("""
        declare void @g()
        define void @f(ptr %p) personality ptr @g {
          invoke void @g() to label %ok unwind label %dispatch
        dispatch:
          %switch = catchswitch within none [label %handler] unwind to caller
        handler:
          %pad = catchpad within %switch []
          %x$0 = load i32, ptr %p
          catchret from %pad to label %ok
        ok:
          ret void
        }
    """)
    assert "catchpad within %switch []\n  %x = load i32, ptr %p\n  ret i32 %x" in text


def test_only_the_resources_that_it_names_come_along():
    text = extracted("""
        func.func @f() {
          %x$0 = arith.constant dense_resource<used> : tensor<1xi32>
          return
        }
        {-#
          dialect_resources: { builtin: {
            spare: "0x0400000001000000", used: "0x0400000002000000" } }
        #-}
    """)
    assert 'used: "0x0400000002000000"' in text
    assert "spare" not in text


def test_what_a_pass_dump_leaves_out_is_declared():
    mlir = extracted("""
        // -----// IR Dump After CSE (cse) //----- //
        func.func @f() -> i32 {
          %g = memref.get_global @g : memref<i32>
          %x$0 = call @absent(%g) : (memref<i32>) -> i32
          return %x : i32
        }
    """)
    assert "func.func private @absent(memref<i32>) -> (i32)" in mlir
    llvm = extracted("""
        ; *** IR Dump After InstCombinePass on f ***
        define i32 @f() #0 {
          %v = load i32, ptr @g, align 4, !tbaa !5
          %x$0 = call i32 @absent(i32 %v) #1
          ret i32 %x
        }
    """)
    assert "declare i32 @absent(i32)" in llvm
    assert "@g = external global i8" in llvm


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("define void @f() {\n  %x$0 = add i32 %gone, 1\n  ret void\n}", "line 2 has an error"),
        ("func.func private @f(%x$0: i32)", "no body"),
        ("func.func @f() {\n  %x$0 = call @gone() : () -> i32\n  return\n}", "@gone"),
    ],
)
def test_it_refuses_with_a_reason(source, reason):
    with pytest.raises(NoReproducerError, match=reason):
        extracted(source)
