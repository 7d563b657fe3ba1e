import pytest

from irls.workspace.findings import document_findings
from tests.support.marked import marked
from tests.support.tensors import function


def reported(text):
    return document_findings(text.snapshot, ["hidden-copy"])


def test_the_finding_is_on_the_write_and_tells_the_whole_conflict():
    text = function("""
        %d = tensor.splat %x : !t
     // ^^ `%d` is defined here
        %s = tensor.extract_slice %d[%i] [4] [1] : !t to !h
     // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ `%s` is copied here
        %w = tensor.insert %x into %s[%i] : !h
     //                            ^^ `tensor.insert` writes `%s` here
        %e = tensor.extract %d[%i] : !t
     //                     ^^ `%d` is read here
    """)
    [report] = reported(text)
    assert report.severity == "information"
    assert report.message == (
        "this write forces a copy of `%s` (16 bytes): "
        "`tensor.extract` still needs the old contents of `%d`"
    )
    assert sorted(report.related) == text.marks
    assert report.span.line == text.marks[2][0].line


@pytest.mark.parametrize(
    ("lines", "ending"),
    [
        (
            "scf.for %j = %i to %n step %n {\n%w = tensor.insert %x into %t[%j] : !t\n}",
            "(32 bytes, in a loop): `tensor.insert` needs the old contents of `%t` again in the "
            "next iteration",
        ),
        (
            "%k = arith.constant dense<1.0> : !h\n%w = tensor.insert %x into %k[%i] : !h",
            "(16 bytes): `%k` is a constant",
        ),
        (
            "scf.forall (%j) in (4) {\n%w = tensor.insert %x into %t[%j] : !t\n}",
            "(32 bytes, in a loop): the threads of a parallel loop would share `%t`",
        ),
        (
            "%w = linalg.conv_1d ins(%t, %u : !t, !t) outs(%t : !t) -> !t",
            "(32 bytes): the same operation also reads `%t`",
        ),
        (
            """%m = memref.alloc(%n) : memref<?xf32>
            %k = bufferization.to_tensor %m restrict : memref<?xf32> to tensor<?xf32>
            %w = tensor.insert %x into %k[%i] : tensor<?xf32>""",
            "(a `tensor<?xf32>`): `%k` is not marked `writable`",
        ),
    ],
)
def test_the_message_gives_the_size_and_the_reason(lines, ending):
    [report] = reported(function(lines))
    assert report.message.endswith(ending)


@pytest.mark.parametrize(
    "lines",
    [
        "%w = linalg.fill ins(%x : f32) outs(%t : !t) -> !t",
        "%e = tensor.empty() : !t\n%a = tensor.insert %x into %e[%i] : !t\n"
        "%b = tensor.insert %x into %e[%i] : !t\n%v = tensor.extract %a[%i] : !t",
        '%w = "acme.op"(%t) : (!t) -> !t',
        '%k = "acme.op"() : () -> !t\n%w = tensor.insert %x into %k[%i] : !t',
        '%s = tensor.cast %t : !t to !t\n"acme.op"(%s) : (!t) -> ()',
        "func.call @missing(%t) : (!t) -> ()",
    ],
)
def test_no_finding_for_a_mere_allocation_or_for_something_unknown(lines):
    assert reported(function(lines + "\n%later = tensor.extract %t[%i] : !t")) == []


@pytest.mark.parametrize(
    ("function_op", "parameter", "extra", "count"),
    [
        ("func.func", "i32", "", 1),
        ("func.func", "i32", '"acme.note"() : () -> ()', 1),
        ("tt.func", "i32", "", 0),
        ("func.func", "i32", "%id = tt.get_program_id x : i32", 0),
        ("func.func", "tensor<4x!tt.ptr<f32>>", "", 0),
        ("func.func", "tensor<4xf32, #ttg.blocked<{order = [0]}>>", "", 0),
        ("util.func", "i32", "", 0),
        ("acme.func", "i32", "", 0),
    ],
)
def test_only_what_one_shot_bufferize_sees_is_copied(function_op, parameter, extra, count):
    text = marked(f"""
        {function_op} @f(%p: {parameter}, %x: f32, %i: index) -> tensor<4xf32> {{
          {extra}
          %zero = arith.constant dense<0.0> : tensor<4xf32>
          %t = tensor.insert %x into %zero[%i] : tensor<4xf32>
          {function_op.replace(".func", ".return")} %t : tensor<4xf32>
        }}
    """)
    assert len(reported(text)) == count
