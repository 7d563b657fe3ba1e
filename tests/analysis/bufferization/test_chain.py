from itertools import product

import pytest

from irls.analysis.bufferization.chain import Options, walk_back
from irls.analysis.bufferization.one_shot import OneShot
from irls.dialects.tensors.tables import is_placeholder
from tests.support.marked import value_named
from tests.support.tensors import body_of, function

# Each step from %start back to %empty, with the one option that rejects it.
STEPS = {
    "equivalent_only": "%start = tensor.extract_slice %empty[0] [8] [1] : !t to !t",
    "in_place_only": """%old = linalg.fill ins(%x : f32) outs(%empty : !t) -> !t
        %start = tensor.insert %x into %old[%i] : !t
        %later = tensor.extract %old[%i] : !t""",
    "same_type_or_casts_only": """%wide = tensor.expand_shape %empty [[0, 1]] output_shape [2, 4]
            : !t into tensor<2x4xf32>
        %start = tensor.collapse_shape %wide [[0, 1]] : tensor<2x4xf32> into !t""",
}
DIAMOND = """%left = tensor.cast %empty : !t to !t
    %right = tensor.cast %empty : !t to !t
    %start = arith.select %c, %left, %right : !t"""


def walked(steps, condition=is_placeholder, **options):
    lines = f"%empty = tensor.empty() : !t\n{steps}\n%end = tensor.extract %start[%i] : !t"
    body = body_of(function(lines))
    start = value_named(body, "%end").op.operands[0]
    aliasing, decisions = body.analysis(OneShot).aliasing, body.analysis(OneShot).decisions
    return walk_back(aliasing, start, condition, Options(**options), decisions)


def found(steps, **options):
    return {value.name for value in walked(steps, **options).found}


@pytest.mark.parametrize("rejecting", STEPS)
@pytest.mark.parametrize("settings", list(product([False, True], repeat=6)))
def test_an_alias_that_one_option_rejects_is_never_followed(rejecting, settings):
    options = dict(zip(Options.__slots__, settings, strict=True))
    leaves = {"%start"} if options["include_leaves"] else set()
    assert found(STEPS[rejecting], **options) == (leaves if options[rejecting] else {"%empty"})


def test_a_cast_may_change_the_type():
    steps = """%any = tensor.cast %empty : !t to tensor<?xf32>
        %start = tensor.cast %any : tensor<?xf32> to !t"""
    assert found(steps, same_type_or_casts_only=True) == {"%empty"}


def test_an_unknown_operation_is_followed_only_on_request_and_is_never_equivalent():
    steps = '%start = "acme.op"(%empty) : (!t) -> !t'
    assert found(steps) == {"%start"}
    assert found(steps, include_leaves=False) == set()
    assert found(steps, follow_unknown=True) == {"%empty"}
    assert found(steps, follow_unknown=True, equivalent_only=True) == {"%start"}


@pytest.mark.parametrize(("revisit", "visits"), [(False, 1), (True, 2)])
def test_a_value_on_two_paths_is_visited_again_only_on_request(revisit, visits):
    asked = []
    walked(DIAMOND, lambda value: asked.append(value.name), revisit=revisit)
    assert asked.count("%empty") == visits


def test_revisiting_a_cycle_ends_and_says_so():
    steps = """cf.br ^loop(%empty : !t)
        ^loop(%start: !t):
        cf.cond_br %c, ^loop(%start : !t), ^exit
        ^exit:"""
    assert walked(steps).complete
    assert not walked(steps, revisit=True).complete


def test_every_use_passed_is_recorded_and_the_first_too():
    visited = [(use.op.results[0].name, use.value.name) for use in walked(DIAMOND).visited]
    assert visited[0] == ("%end", "%start")
    assert sorted(visited[1:]) == [
        ("%left", "%empty"),
        ("%right", "%empty"),
        ("%start", "%left"),
        ("%start", "%right"),
    ]


def test_a_rejected_use_is_not_recorded():
    chain = walked(STEPS["equivalent_only"], equivalent_only=True)
    assert [use.value.name for use in chain.visited] == ["%start"]


def test_the_walk_finds_the_definition_set():
    body = body_of(
        function("""
        %e = tensor.empty() : !t
        %w = tensor.insert %x into %t[%i] : !t
        %a = arith.select %c, %e, %w : !t
        %b = arith.select %c, %a, %u : !t
        %end = tensor.extract %b[%i] : !t
        """)
    )
    use, definitions = value_named(body, "%end").op.operands[0], body.analysis(OneShot).definitions
    options = Options(include_leaves=False)
    chain = walk_back(body.analysis(OneShot).aliasing, use, definitions.is_definition, options)
    assert set(chain.found) == set(definitions.of(use.value))
    assert {value.name for value in chain.found} == {"%w", "%u"}
