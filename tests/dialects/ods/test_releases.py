"""Constraints that changed between releases accept the IR of each."""

import pytest

from irls.dialects.ods.constraints import spelled
from tests.support import regenerate_dialects
from tests.support.merged_releases import merge
from tests.support.requirements import program

PRELUDE = """
include "mlir/IR/OpBase.td"
def D : Dialect { let name = "d"; }
"""


def definition(arguments, traits=""):
    return f'def AnOp : Op<D, "op", [{traits}]> {{ let arguments = (ins {arguments}); }}'


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        (definition("I32:$a"), definition("F32:$x"), {"types": {"a": "i32 or f32"}}),
        (definition("I32:$a"), definition("AnyType:$a"), {}),
        (
            definition("I1:$a, I8:$b"),
            definition("I1:$a"),
            {"types": {"a": "i1", "b": "i8"}},
        ),
        (
            definition("AnyType:$a, AnyType:$b", "SameTypeOperands"),
            definition("AnyType:$x, AnyType:$y", "SameOperandsElementType"),
            {"holds": ["same(element($a), element($b))"]},
        ),
        (
            definition("StrAttr:$a, StrAttr:$b"),
            definition("StrAttr:$a, OptionalAttr<BoolAttr>:$b"),
            {"attributes": {"a": "string", "b": "string or boolean"}, "required": ["a"]},
        ),
        (definition("", "Terminator"), definition(""), {"sometimes_terminator": True}),
    ],
)
def test_two_releases_are_merged(tmp_path, new, old, expected):
    program("llvm-tblgen-22")
    program("llvm-config-22")
    file, releases = tmp_path / "d.td", []
    for text in (new, old):
        file.write_text(PRELUDE + text)
        include = regenerate_dialects.include_folder()
        releases.append(regenerate_dialects.read_definitions(file, include))
    assert spelled(merge(releases)["d.op"]) == expected
