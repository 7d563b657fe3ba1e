"""The built-in models against the traits and interfaces that MLIR registers."""

import json
import subprocess

import pytest

from irls.dialects.catalog import BUILTIN
from tests.support.requirements import oracle

KEYS = {
    "IsTerminator": "terminator",
    "IsIsolatedFromAbove": "isolated",
    "SymbolOpInterface": "symbol",
    "SymbolTable": "symbol_table",
    "FunctionOpInterface": "function",
    "BranchOpInterface": "branch",
    "ReturnLike": "returns",
    "LoopLikeOpInterface": "loop",
    "ConstantLike": "constant",
    "HasRecursiveMemoryEffects": "recursive_effects",
    "ViewLikeOpInterface": "views",
    "DestinationStyleOpInterface": "destinations",
    "RegionBranchOpInterface": "flow",
    "CallOpInterface": "calls",
    "SelectLikeOpInterface": "selects",
}
DELIBERATE = {
    "loop": {"transform.foreach"},  # It loops without the interface.
    "returns": {"gpu.return"},  # It ends a kernel, without the trait.
    "destinations": {"vector.transfer_read"},  # It has the interface, and no destination.
}


@pytest.fixture(scope="module")
def upstream():
    listing = subprocess.check_output([oracle("mlir-oracle"), "--list-ops"], text=True)
    ops = map(json.loads, listing.splitlines())
    return {op["name"]: {*op["interfaces"], *op["traits"]} for op in ops}


def having(key, names):
    values = {name: getattr(BUILTIN.op(name), key) for name in names}
    return {name for name, value in values.items() if value or type(value) is int}


def test_every_upstream_op_has_a_model(upstream):
    assert len(upstream) > 2600
    assert having("known", upstream) == upstream.keys()


@pytest.mark.parametrize(("trait", "key"), KEYS.items())
def test_a_key_is_set_exactly_where_upstream_has_the_trait(upstream, trait, key):
    expected = {name for name, traits in upstream.items() if trait in traits}
    assert having(key, upstream) ^ expected == DELIBERATE.get(key, set())


def test_every_branch_says_what_it_passes_to_its_successors(upstream):
    assert having("successor_operands", upstream) == having("branch", upstream)


def test_no_op_is_pure_that_upstream_knows_nothing_of(upstream):
    stating = {"MemoryEffectOpInterface", "HasRecursiveMemoryEffects"}
    assert [name for name in having("pure", upstream) if not upstream[name] & stating] == []
