import pytest

from irls.text.span import Edit
from irls.workspace.findings import document_findings
from tests.support.marked import findings, marked


def check(source):
    """The underlined hints, each with its message, are all that there are."""
    text = marked(source)
    found = document_findings(text.snapshot, ["syntax", "dead-value"])
    assert [(report.span, report.message) for report in found] == sorted(text.marks)


def messages(source):
    return [report.message for report in findings(source, "syntax", "dead-value")]


def test_a_chain_that_reaches_no_effect_is_dead():
    check("""
        func.func @f(%m: memref<f32>, %unused: i32) {
          %a = memref.load %m[] : memref<f32>
       // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `%a` only feeds dead code
          %b = arith.negf %a : f32
       // ^^^^^^^^^^^^^^^^^^^^^^^^ `%b` is never used
          %c = arith.constant 1.0 : f32
          memref.store %c, %m[] : memref<f32>
          return
        }
    """)


def test_a_loop_carried_cycle_gets_a_hint_on_its_argument():
    check("""
        func.func @f(%n: index, %x: i32) -> i32 {
          %r:2 = scf.for %i = %n to %n step %n iter_args(%a = %x, %b = %x) -> (i32, i32) {
                                                               // ^^ loop-carried value `%b` only feeds dead code
            %c = arith.addi %b, %a : i32
         // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `%c` only feeds dead code
            scf.yield %a, %c : i32, i32
          }
          return %r#0 : i32
        }
    """)  # noqa: E501


def test_a_dead_loop_gets_one_hint():
    assert messages("""
        func.func @f(%n: index) {
          scf.for %i = %n to %n step %n {
            %a = arith.addi %i, %i : index
          }
          return
        }
    """) == ["`scf.for` has no effect"]


def test_one_result_of_an_operation_that_stays():
    check("""
        func.func @f(%x: i32) -> i32 {
          %low, %high = arith.mulsi_extended %x, %x : i32
             // ^^^^^ result `%high` is never used
          return %low : i32
        }
    """)


def test_a_private_function_loses_an_argument_and_a_result():
    check("""
        func.func private @g(%a: i32, %b: i32) -> (i32, i32) {
                                   // ^^ argument `%b` of `@g` only feeds dead code
                                                     // ^^^ no caller needs result 1 of `@g`
          return %a, %b : i32, i32
        }
        func.func @f(%x: i32) -> i32 {
          %p, %q = call @g(%x, %x) : (i32, i32) -> (i32, i32)
           // ^^ result `%q` is never used
          return %p : i32
        }
    """)


def test_an_argument_that_only_recursion_passes_on_is_dead():
    assert messages("""
        func.func private @even(%a: i32) {
          call @odd(%a) : (i32) -> ()
          return
        }
        func.func private @odd(%b: i32) {
          call @even(%b) : (i32) -> ()
          return
        }
        func.func @f(%x: i32) {
          call @even(%x) : (i32) -> ()
          return
        }
    """) == [
        "argument `%a` of `@even` only feeds dead code",
        "argument `%b` of `@odd` only feeds dead code",
    ]


def test_an_uncalled_function_gets_one_hint():
    check("""
        define internal void @inner() {
                           ; ^^^^^^ private function `@inner` is only called by dead code
          ret void
        }
        define internal void @outer(i32 %a) {
                           ; ^^^^^^ private function `@outer` is never called
          %b = add i32 %a, 1
          call void @inner()
          call void @outer(i32 0)
          ret void
        }
    """)


@pytest.mark.parametrize(("linkage", "count"), [("internal", 101), ("", 0)])
def test_whether_a_function_is_called_does_not_depend_on_the_distance(linkage, count):
    ring = (f"define internal void @f{n}() {{\ncall void @f{(n + 1) % 100}()" for n in range(100))
    functions = (*ring, f"define {linkage} void @main() {{\ncall void @f0()")
    assert len(messages("".join(f"{one}\nret void\n}}\n" for one in functions))) == count


@pytest.mark.parametrize(
    "body",
    [
        '%r = "acme.unknown"(%x) : (i32) -> i32',
        '%r:2 = "acme.unknown"(%x) : (i32) -> (i32, i32)',
        "%r = stablehlo.constant dense<1> : tensor<i32> call @f() : () -> ()",
        "acc.loop {\nscf.for %i = %x to %x step %x : i32 {\n}\nacc.yield\n}",
        "%r = llvm.load volatile %p : !llvm.ptr -> i32",
        "%r = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32",
        "scf.if %c { tt.store %pointers, %t : tensor<4x!tt.ptr<i32>> }",
        "%r = bufferization.materialize_in_destination %t in %t"
        " : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>",
        "%r = vector.mask %m { vector.reduction <add>, %v : vector<4xi32> into i32 }"
        ' : vector<4xi1> -> i32\n"acme.use"(%r) : (i32) -> ()',
        "%no = arith.constant false\n%y = arith.addi %x, %x : i32\n"
        "scf.if %no { vector.print %y : i32 }",
    ],
)
def test_what_must_stay_in_mlir(body):
    assert not messages(f"""
        func.func @f(%x: i32, %c: i1, %p: !llvm.ptr, %t: tensor<4xi32>, %v: vector<4xi32>,
                     %m: vector<4xi1>, %pointers: tensor<4x!tt.ptr<i32>>) {{
          {body}
          return
        }}
    """)


def test_a_structured_operation_is_dead_on_tensors_but_not_on_buffers():
    assert messages("""
        func.func @f(%x: f32, %t: tensor<4xf32>, %m: memref<4xf32>) {
          %r = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
          linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
          return
        }
    """) == ["`%r` is never used"]


@pytest.mark.parametrize(
    ("attributes", "is_dead"),
    [
        ("nounwind willreturn memory(none)", True),
        ("nounwind willreturn memory(argmem: read)", True),
        ("nounwind willreturn readnone", True),
        ("nounwind memory(none)", False),
        ("willreturn memory(none)", False),
        ("nounwind willreturn memory(read, argmem: readwrite)", False),
        ("nounwind willreturn memory(none) convergent", False),
        ('nounwind willreturn "readnone"', False),
    ],
)
def test_a_call_is_dead_only_if_it_surely_returns_and_writes_nothing(attributes, is_dead):
    found = messages(f"""
        declare i32 @g() #0
        define void @f() {{
          %r = call i32 @g()
          ret void
        }}
        attributes #0 = {{ {attributes} }}
    """)
    assert found == ["`%r` is never used"] * is_dead


@pytest.mark.parametrize(
    ("header", "body", "use"),
    [
        ("define i32 @g(i32 %a)", "ret i32 0", "%r = call i32 @g(i32 1)"),
        ("define linkonce_odr i32 @g(i32 %a)", "ret i32 0", "%r = call i32 @g(i32 1)"),
        ("define internal i32 @g(i32 %a)", "ret i32 0", "store ptr @g, ptr null"),
        ("define internal i32 @g(i32 %a)", "ret i32 0", "%r = call i32 @g(i64 1)"),
        ("define internal i32 @g(i32 %a, ...)", "ret i32 0", "call i32 (i32, ...) @g(i32 1)"),
        ("define internal i32 @g(i32 %a) naked", "unreachable", "%r = call i32 @g(i32 1)"),
        ("define internal amdgpu_kernel void @g(i32 %a)", "ret void", ""),
        ("@p = global ptr @g\ndefine internal i32 @g(i32 %a)", "ret i32 0", ""),
        (
            "declare i32 @h(i32)\ndefine internal i32 @g(i32 %a)",
            "%t = musttail call i32 @h(i32 0)\nret i32 %t",
            "%r = call i32 @g(i32 1)",
        ),
    ],
)
def test_signatures_that_others_rely_on(header, body, use):
    assert not messages(f"{header} {{\n{body}\n}}\ndefine void @f() {{\n{use}\nret void\n}}")


def test_a_dump_may_leave_out_the_callers():
    assert not messages("""
        // -----// IR Dump After CSE (cse) //----- //
        func.func private @g(%a: i32) {
          return
        }
    """)


def test_an_edit_to_a_caller_changes_the_hints_of_its_callee():
    text = marked("""
        func.func private @g(%a: i32) -> i32 {
          return %a : i32
        }
        func.func @f(%x: i32) -> i32 {
          %r = call @g(%x) : (i32) -> i32
          return %r : i32
              // ^^ returned
        }
    """)
    assert not document_findings(text.snapshot, ["dead-value"])
    edited = text.snapshot.edited(Edit(text.spans("returned")[0], "%x"))
    found = document_findings(edited, ["dead-value"])
    assert [report.function for report in found] == ["@g", "@g", "@f"]


@pytest.mark.parametrize("around", ["{}", "module {{\n{}\n}}", "acme.scope {{\n{}\n}}"])
@pytest.mark.parametrize("use", ["acme.use %b#1 : i32", "acme.loop %b#1 {\nacme.yield\n}"])
def test_an_unknown_function_may_capture_a_value(around, use):
    code = f"""
        %c = arith.constant 2 : i32
        %a = arith.constant 1 : i32
        %b:2 = arith.mulsi_extended %a, %a : i32
        acme.func @f() {{
          {use} // not %c
        }}
        func.func @g(%c: i32) -> i32 {{
          return %c : i32
        }}
    """
    assert messages(around.format(code)) == ["`%c` is never used"]


def test_an_operation_that_holds_a_function_stays():
    assert not messages("""
        scf.execute_region {
          acme.func @f() {
            acme.launch
          }
          scf.yield
        }
    """)


def test_an_edit_to_a_function_changes_the_hints_around_it():
    text = marked("""
        %a = arith.constant 1 : i32
        acme.func @f(%x: i32) {
          acme.use %a : i32
                // ^^ use
        }
    """)
    assert not document_findings(text.snapshot, ["dead-value"])
    edited = text.snapshot.edited(Edit(text.spans("use")[0], "%x"))
    found = document_findings(edited, ["dead-value"])
    assert [report.message for report in found] == ["`%a` is never used"]
