"""A user's dialect, from its ODS to the errors in its IR."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from irls.dialects.catalog import Catalog
from irls.dialects.ods.constraints import overriding
from irls.workspace.configuration import DEFAULT
from tests.dialects.ods.test_importer import imported
from tests.support.said import check_said, in_function

PARAMETERS = (
    "%sack: !mill.sack, %cart: !mill.cart, %n: index, %i: i8, %f: f32, %four: tensor<4xf32>, "
    "%square: tensor<2x2xf32>, %bytes: tensor<4xi8>"
)
GRIND = "%r = mill.grind"
SPEED = "{speed = 1 : i32} : tensor<4xf32>"
FOUR, SQUARE, BYTES = "tensor<4xf32>", "tensor<2x2xf32>", "tensor<4xi8>"


@pytest.fixture(scope="module")
def ops():
    return tomllib.loads(imported(Path(__file__).with_name("mill.td")))["ops"]


def test_the_conditions_can_be_read(ops):
    assert ops["mill.grind"]["constraints"] == {
        "types": {
            "sack": "!mill.sack",
            "turns": "index",
            "flour": "tensor(f32 or i8) and ranked and rank in [1, 2]",
        },
        "attributes": {
            "grain": "number(i32) and (value in [0, 1] or newer)",
            "sieves": "#mill.sieves",
            "speed": "number(i32) and value >= 1 and value <= 9",
            "gaps": "list(number(i64)) and length == 2",
            "stones": "#mill.stones",
        },
        "cases": {"grain": "wheat barley", "sieves": "coarse fine"},
        "parameters": {"stones": "upper lower"},
        "required": ["speed"],
        "required_if_generic": ["grain"],
    }


def test_what_cannot_be_translated_never_fails(ops):
    assert ops["mill.taste"]["constraints"] == {"types": {"both": "float"}}


@pytest.mark.parametrize(
    "body",
    [
        f"{GRIND} wheat %sack, %n through <coarse | fine> {SPEED}",
        f"{GRIND} rye %sack, %n {SPEED}",
        f"{GRIND} wheat %cart, %n {SPEED} // error: takes `!mill.sack`",
        f"{GRIND} wheat %sack, %i {SPEED} // error: `i8`, but `mill.grind` takes `index`",
        f"{GRIND} wheet %sack, %n {SPEED} // error: did you mean `wheat`?",
        f"{GRIND} wheat %sack, %n through <coarse | fien> {SPEED} // error: did you mean `fine`?",
        f"{GRIND} wheat %sack, %n : {FOUR} // error: needs the attribute `speed`",
        f"{GRIND} wheat %sack, %n {{speed = 10 : i32}} : {FOUR} // error: at most 9",
        f"{GRIND} wheat %sack, %n {{speed = 1}} : {FOUR} // error: an integer of type `i32`",
        f"{GRIND} wheat %sack, %n {{speed = 1 : i32}} : tensor<f32> // error: rank is 1 or 2",
        f"{GRIND} wheat %sack, %n {{gaps = [2], {SPEED[1:]} // error: with 2 members",
        f"{GRIND} wheat %sack, %n {{stones = #mill.stones<uper = 1>, {SPEED[1:]} // error: `upper`",
        f"{GRIND} wheat %sack, %n {{stones = #mill.stnes<upper = 1>, {SPEED[1:]} // error: unknown",
        f'"mill.blend"(%four, %bytes, %i) : ({FOUR}, {BYTES}, i8) -> {SQUARE}',
        f'"mill.blend"(%four, %square, %f) : ({FOUR}, {SQUARE}, f32) -> {FOUR} // error: one shape',
        f'"mill.blend"(%four, %four, %f) : ({FOUR}, {FOUR}, f32) -> {BYTES} // error: element type',
        f'"mill.blend"(%four, %four, %f) : ({FOUR}, {FOUR}, f32) -> tensor<5xf32> // error: number',
        f'"mill.blend"(%four, %four, %i) : ({FOUR}, {FOUR}, i8) -> {FOUR} // error: type of `%i`',
        f'"mill.blend"(%four, %four) : ({FOUR}, {FOUR}) -> {FOUR} // error: takes 3 operands',
        f'"mill.sift"(%four) : ({FOUR}) -> tensor<?xf32>',
        f'"mill.sift"(%four) : ({FOUR}) -> {SQUARE} // error: one rank',
        f'"mill.sift"(%four) : ({FOUR}) -> {BYTES} // error: one element type',
        '"mill.load"() <{barn = @f, operandSegmentSizes = array<i32: 0, 0>}> : () -> ()',
        '"mill.load"() <{barn = @g, operandSegmentSizes = array<i32: 0, 0>}> : () -> ()'
        " // error: no symbol named `@g`",
        f'"mill.spread"(%four, %bytes) : ({FOUR}, {BYTES}) -> tensor<?xf32>',
        f'"mill.spread"(%four, %square) : ({FOUR}, {SQUARE}) -> {SQUARE} // error: broadcast',
        f'"mill.spread"(%four, %four) : ({FOUR}, {FOUR}) -> {SQUARE} // error: broadcast',
        '"mill.load"() <{barn = @f}> : () -> () // error: `operandSegmentSizes`',
        "mill.shift {\n mill.rest\n}\nmill.day {\n}\nmill.yard {\n mill.day {\n}\n}",
        "mill.shift {\n mill.day { // error: must end in a terminator, such as `mill.rest`\n}\n}",
        "mill.shift { // error: with 1 block\n}",
        "mill.yard {\n mill.rest // error: directly inside `mill.shift`\n}",
        "mill.day { // error: at most 1 block\n cf.br ^a\n^a:\n mill.dusk\n}",
    ],
)
def test_an_imported_dialect_is_verified(ops, body):
    check_said(in_function(PARAMETERS, body), replace(DEFAULT, catalog=Catalog([ops])))


def test_an_import_undoes_what_only_the_built_in_table_requires():
    newer = {"constraints": overriding("arith.addf", {"types": {"lhs": "float or i8"}})}
    configuration = replace(DEFAULT, catalog=Catalog([{"arith.addf": newer}]))
    body = """
        "arith.addf"(%i, %n) : (i8, index) -> i1
        "arith.addf"(%n, %n) : (index, index) -> index // error: takes a float or `i8`
    """
    check_said(in_function(PARAMETERS, body), configuration)
