import pytest

from irls.analysis.bufferization.one_shot import OneShot
from tests.support.marked import value_named
from tests.support.tensors import body_of, function

CALLEES = """
    func.func @same(%a: !t) -> !t { return %a : !t }
    func.func private @declared(!t) -> !t
"""


def definitions(lines):
    body = body_of(function(lines, CALLEES))
    found = body.analysis(OneShot).definitions.of(value_named(body, "%r"))
    return None if found is None else sorted(value.name for value in found)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("%r = tensor.empty() : !t", []),
        ("%r = bufferization.alloc_tensor() : !t", []),
        ("%r = bufferization.alloc_tensor() copy(%t) : !t", ["%r"]),
        ("%r = tensor.extract_slice %t[0] [4] [1] : !t to !h", ["%t"]),
        ("%r = tensor.insert %x into %t[%i] : !t", ["%r"]),
        ("%r = arith.select %c, %t, %u : !t", ["%t", "%u"]),
        ('%r = "acme.op"(%t) : (!t) -> !t', ["%r"]),
        ("%r = func.call @same(%t) : (!t) -> !t", ["%t"]),
        ("%r = func.call @declared(%t) : (!t) -> !t", ["%r"]),
        ("%r = scf.if %c -> !t { scf.yield %t : !t } else { scf.yield %u : !t }", ["%t", "%u"]),
        (
            """%r = scf.if %c -> !t {
              %w = tensor.insert %x into %t[%i] : !t
              scf.yield %w : !t
            } else {
              scf.yield %u : !t
            }""",
            ["%r"],
        ),
        (
            "%r = scf.for %j = %i to %n step %n iter_args(%a = %t) -> !t { scf.yield %a : !t }",
            ["%r"],
        ),
    ],
)
def test_definition_set(lines, expected):
    assert definitions(lines) == expected


def test_a_long_chain_needs_no_recursion():
    casts = [f"%v{k + 1} = tensor.cast %v{k} : !t to !t" for k in range(3000)]
    lines = ["%v0 = tensor.cast %t : !t to !t", *casts, "%r = tensor.cast %v3000 : !t to !t"]
    assert definitions("\n".join(lines)) == ["%t"]


def test_a_huge_set_is_not_known_rather_than_cut_short():
    lines = ["%v0 = tensor.splat %x : !t"]
    for k in range(1500):
        lines += [
            f"%w{k} = tensor.splat %x : !t",
            f"%v{k + 1} = arith.select %c, %v{k}, %w{k} : !t",
        ]
    assert definitions("\n".join([*lines, "%r = tensor.cast %v1500 : !t to !t"])) is None


def test_a_cycle_in_malformed_ir_ends():
    assert definitions("%a = tensor.cast %r : !t to !t\n%r = tensor.cast %a : !t to !t") == ["%r"]
