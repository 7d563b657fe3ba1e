import tomllib
from pathlib import Path

import pytest

from irls.dialects import packaged
from irls.dialects.catalog import Catalog
from irls.dialects.ods.importer import to_toml
from irls.dialects.ods.logic import implies
from irls.dialects.ods.relations import follows
from irls.ir.models.conditions import parse
from irls.ir.verify.mlir.ods.requirements import requirements_of
from tests.support import regenerate_dialects
from tests.support.requirements import program


def imported(file):
    program("llvm-tblgen-22")
    program("llvm-config-22")
    include = regenerate_dialects.include_folder()
    return to_toml(regenerate_dialects.read_definitions(include / file, include))


def without_constraints(text):
    ops = tomllib.loads(text)["ops"]
    return {name: {k: v for k, v in ops[name].items() if k != "constraints"} for name in ops}


@pytest.fixture(scope="module")
def acme():
    return imported(Path(__file__).with_name("acme.td"))


EXPECTED = {
    "acme.buffer": {
        "operands": ["sizes*", "after?"],
        "results": ["buffer", "_result1?"],
        "formats": ["`(` $sizes `)` (`after` $after^)? attr-dict `:` type(results)"],
        "types": {"_result1": "!acme.ticket"},
        "allocates": "heap",
    },
    "acme.move": {
        "operands": ["from", "to", "ticket"],
        "reads": ["from"],
        "frees": ["from"],
        "writes": ["to"],
        "other_effects": ["read"],
    },
    # Its effects are written in C++, so what its operand says of them may not be all.
    "acme.peek": {
        "operands": ["buffer"],
        "results": ["value", "valid"],
        "types": {"value": "element(buffer)", "valid": "i1"},
    },
    "acme.mix": {
        "operands": ["a", "b"],
        "results": ["mixed"],
        "same_types": [["b", "mixed", "a"]],
        "pure": True,
    },
    "acme.window": {
        "operands": ["offset", "whole_buffer"],
        "results": ["part"],
        "views": "whole_buffer",
        "other_effects": ["unknown"],
    },
    "acme.map": {
        "operands": ["outputs*"],
        "regions": ["bodies*"],
        "destinations": ["outputs"],
        "recursive_effects": True,
        "other_effects": ["unknown"],
    },
    "acme.circuit": {
        "regions": ["body"],
        "isolated": True,
        "graph": True,
        "symbol": True,
        "symbol_table": True,
        "default_dialect": "acme",
    },
    "acme.run": {"operands": ["inputs*"], "calls": "kernel"},
    "acme.done": {"terminator": True, "returns": True, "pure": True},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_an_op_is_imported(acme, name):
    assert without_constraints(acme)[name] == EXPECTED[name]


def test_no_prose_is_imported(acme):
    assert "Prose" not in acme


@pytest.mark.parametrize(
    ("dialect", "file"),
    [
        ("memref", "MemRef/IR/MemRefOps.td"),
        ("gpu", "GPU/IR/GPUOps.td"),
        ("scf", "SCF/IR/SCFOps.td"),
    ],
)
def test_the_generated_files_are_what_the_importer_makes(dialect, file):
    committed = (packaged.GENERATED / f"{dialect}.toml").read_text(encoding="utf-8")
    fresh = imported(f"mlir/Dialect/{file}")
    assert without_constraints(committed) == without_constraints(fresh)
    # Earlier releases only loosen the constraints.
    loose, strict = (Catalog([tomllib.loads(text)["ops"]]) for text in (committed, fresh))
    for name in without_constraints(fresh):
        merged, own = requirements_of(loose.op(name)), requirements_of(strict.op(name))
        if merged is not None:
            for value, text in merged.types.items():
                assert implies(parse(own.types[value]), parse(text)), (name, value)
            assert all(follows(one, own.holds) for one in merged.holds), name
