"""Constants and types outside any function are held to the same rules as those inside."""

import pytest

from irls.ir.verify.llvm.constants import constant_fault, initializer_problem, type_fault
from irls.syntax.language import Language
from tests.support.marked import marked

TYPES = "%pair = type { i32, ptr }\n@far = addrspace(1) global i8 0\n"


def initializer_message(definition):
    body = marked(f"{TYPES}@g = {definition}", Language.LLVM).view.body
    problem = initializer_problem(body.graph.operations[-1], body.context)
    return problem and problem.message


def test_a_constant_or_a_type_may_be_given_as_text():
    around = marked(TYPES, Language.LLVM).view.body.context
    assert constant_fault("%pair", "{ i32 1, ptr null }", around) is None
    assert "has 2 members" in constant_fault("%pair", "{ i32 1 }", around)
    assert "addrspace(1)" in constant_fault("[1 x ptr]", "[ptr @far]", around)
    assert type_fault("[2 x %pair]", around) is None
    assert "`label` cannot be" in type_fault("{ label }", around)


@pytest.mark.parametrize(
    ("element", "member"),
    [("i32", "i32 1000"), ("{ [2 x i8], i8 }", '{ [2 x i8], i8 } { [2 x i8] c",]", i8 1 }')],
)
def test_the_members_of_a_long_initializer_are_counted(element, member):
    members = ", ".join([member] * 500)
    assert initializer_message(f"global [500 x {element}] [{members}]") is None
    assert "this constant has 500" in initializer_message(f"global [501 x {element}] [{members}]")


def test_an_initializer_that_is_too_long_to_parse_is_not_taken_for_empty():
    members = ",\n".join(["i32 1"] * 2000)
    assert initializer_message(f"global [2000 x i32] [\n{members}]") is None


def test_a_string_with_bytes_that_are_not_utf8_has_no_known_size():
    assert initializer_message('global [1 x i8] c"\udce9"') is None
    assert "2 bytes" in initializer_message('global [1 x i8] c"é"')
