"""The language of the `constraints` table."""

import pytest

from irls.dialects.catalog import BUILTIN
from irls.ir.mlir.terms import read
from irls.ir.models.conditions import ConditionError, parse, spell
from irls.ir.verify.mlir.ods.evaluation import Evaluator
from irls.ir.verify.mlir.ods.phrases import expected
from irls.ir.verify.mlir.ods.requirements import Leeway
from irls.ir.verify.mlir.ods.subjects import Attribute
from irls.workspace.configuration import ConfigurationError, load_configuration


@pytest.mark.parametrize(
    ("text", "type_", "verdict"),
    [
        ("signless or index", "ui8", False),
        ("integer and bits in [8, 16]", "ui8", True),
        ("container(float)", "vector<2xbf16>", True),
        ("container(float)", "memref<2xf32>", False),
        ("memref and rank == 2", "memref<*xf32>", None),
        ("tensor and static", "tensor<?xf32>", False),
        ("vector and not scalable and count * 2 <= 8", "vector<2x2xi1>", True),
        ("shape == [2, 3] and last_size > first_size", "tensor<2x3xi1>", True),
        ("complex(f32)", "complex<f64>", False),
        ("!llvm.ptr and space == 3", "!llvm.ptr<1>", False),
        ("!quant.*", "!quant.uniform<i8:f32, 1.0>", True),
        ("parameter is f32", "!async.value<i32>", False),
        ("float", "!acme.real", None),
        ("not float", "!acme.real", None),
        ("i32 or float", "!missing", None),
        ("f16 or f32", "f8E5M2", None),
        ("f16 or f32", "f64", False),
    ],
)
def test_a_condition_on_a_type(text, type_, verdict):
    assert Evaluator(Leeway.NEW_WORDS).holds(parse(text), read(type_)) is verdict


@pytest.mark.parametrize(
    ("text", "attribute", "verdict"),
    [
        ("boolean", "1", False),
        ("boolean", "true", True),
        ("number(i8) and value < 0", "255 : i8", True),
        ("number and power_of_two", "12", False),
        ("real(f32)", "1.0", False),
        ("array(i64) and length == 2", "array<i64: 1, 2>", True),
        ("array(i64)", "array<i32: 1>", False),
        ("array", "[1, 2]", False),
        ("array and members is (value > 0)", "array<i64: 1, 0>", False),
        ("array and increasing", "array<i64: 2, 1>", False),
        ("list(string)", '["a", 2]', False),
        ("elements(i64) and shape == [2]", "dense<1> : tensor<3xi64>", False),
        ("typename(function)", "(i32) -> i32", True),
        ("flat_symbol", "@a::@b", False),
        ("affine_map", "affine_map<(d0) -> (d0)>", True),
        ("string", "#acme.anything", None),
    ],
)
def test_a_condition_on_an_attribute(text, attribute, verdict):
    subject = Attribute(read(attribute), attribute)
    assert Evaluator(Leeway.NEW_WORDS).holds(parse(text), subject) is verdict


def test_every_built_in_condition_is_read_and_written_alike_and_has_words():
    tables = filter(None, (BUILTIN.op(name).constraints for name in BUILTIN.op_names()))
    texts = {
        text
        for one in tables
        for text in (*one.types.values(), *one.attributes.values(), *one.holds)
    }
    assert len(texts) > 300
    for text in texts:
        assert spell(parse(spell(parse(text)))) == spell(parse(text))
        assert expected(parse(text))


@pytest.mark.parametrize(
    "text", ["", "rank", "tensor(", "float == 1", "i32 i64", "rank is 2", "(" * 999, "any(i1)", "$"]
)
def test_a_malformed_condition_is_refused(text):
    with pytest.raises(ConditionError):
        parse(text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('constraints.types.a = "flaot"', "unknown word `flaot`; did you mean `float`?"),
        ('constraints.types.ab = "float"', "no operand or result is named `ab`"),
        ('constraints.holds = ["same($a, $c)"]', "is named `c`"),
        ('constraints.types.a = "rank == rank($a)"', "only a condition in `holds`"),
        ('same_as = "arith.addi"\nconstraints.types.a = "i1"', "`same_as`"),
    ],
)
def test_a_mistake_in_a_users_constraints_is_reported_at_its_key(tmp_path, line, message):
    file = tmp_path / "irls.toml"
    file.write_text(f'[ops."acme.x"]\noperands = ["a"]\n{line}\n')
    with pytest.raises(ConfigurationError) as raised:
        load_configuration(file)
    assert message in raised.value.problem
