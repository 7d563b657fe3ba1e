import tomllib

import pytest

from irls.dialects import former, packaged
from irls.dialects.catalog import BUILTIN, Catalog
from irls.dialects.releases import records
from irls.dialects.structuring import structure
from irls.dialects.toml_keys import TableError
from irls.dialects.validation import check_references
from irls.ir.models.operation import OpModel


def catalog(text):
    tables = tomllib.loads(text)
    return Catalog([tables.get("ops", {})], [tables.get("functions", {})])


def test_a_model_merges_its_generated_and_kept_tables():
    subview = BUILTIN.op("memref.subview")
    assert subview.known
    assert subview.operands[0] == "source"  # generated
    assert subview.views == "source"  # kept
    assert BUILTIN.op("memref.subview") is subview


@pytest.mark.parametrize("name", ["acme.x", "arith.nothing", "", "../generated/arith.addi", "\0.x"])
def test_an_op_without_a_model_may_do_anything(name):
    model = BUILTIN.op(name)
    assert (model.name, model.known, model.states_effects) == (name, False, False)


def test_a_users_table_overrides_key_by_key():
    model = catalog('[ops."arith.cmpi"]\npure = false\ntypes.other = "i8"').op("arith.cmpi")
    assert not model.pure
    assert model.operands == ("lhs", "rhs")
    assert model.types == {"result": "bool(lhs)", "other": "i8"}
    assert BUILTIN.op("arith.cmpi").pure


def test_same_as_starts_from_the_merged_model():
    models = catalog("""
        ops."a.first" = { same_as = "memref.subview", loop = true }
        ops."a.second" = { same_as = "a.first", views = 1 }
        functions.window = { same_as = "a.second" }
    """)
    second = models.op("a.second")
    assert (second.name, second.views, second.loop, second.pure) == ("a.second", 1, True, True)
    assert models.function("window").views == 1


def test_a_cycle_of_same_as_is_an_error():
    models = catalog('ops."a.x".same_as = "a.y"\nops."a.y".same_as = "a.x"')
    with pytest.raises(TableError, match="starts from itself"):
        models.op("a.x")


def test_stating_effects_settles_unknown_ones():
    models = catalog("""
        ops."a.vague" = { recursive_effects = true, other_effects = ["unknown"] }
        ops."a.view" = { same_as = "a.vague", views = 0 }
        ops."a.load" = { same_as = "a.vague", reads = [0] }
    """)
    stated = [models.op(name).states_effects for name in ("a.vague", "a.view", "a.load")]
    assert stated == [False, False, True]


def test_functions_match_by_name_and_then_by_longest_prefix():
    models = catalog("""
        functions."pool_*".reads = [0]
        functions."pool_put*".reads = [1]
        functions.pool_put_all.reads = [2]
    """)
    found = [models.function(name).reads for name in ("pool_get", "pool_put8", "pool_put_all")]
    assert found == [(0,), (1,), (2,)]
    assert models.function("pool") is None


def test_op_names_include_the_users():
    names = catalog('[ops."acme.x"]').op_names()
    assert {"acme.x", "arith.addi", "tt.addptr"} <= set(names)


def test_every_built_in_model_loads():
    assert all(BUILTIN.op(name).known for name in BUILTIN.op_names())
    assert all(BUILTIN.function(name).known for name in BUILTIN.function_names)


def test_built_in_tables_pass_the_checks_of_a_users_and_load_alike():
    for kind in packaged.KINDS:
        for name in packaged.names(kind):
            for table in packaged.tables(kind, name):
                checked = structure(OpModel, table, (kind, name))
                if "same_as" not in table:
                    loaded = Catalog([{"a.x": table}]).op("a.x")
                    is_exact = "constraints" in table and bool({"formats", "operands"} & {*table})
                    derived = {"known": True, "has_exact_formats": is_exact}
                    derived["is_sketch"] = not {"constraints", "shapes", "invariants"} & {*table}
                    assert vars(loaded) == vars(checked) | {"name": "a.x", **derived}


def test_reading_by_table_finds_all_that_the_files_hold():
    for stem, files in packaged.files().items():
        whole = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
        for kind in packaged.KINDS:
            for name in {name for tables in whole for name in tables.get(kind, ())}:
                expected = [tables[kind][name] for tables in whole if name in tables.get(kind, ())]
                assert packaged.tables(kind, name) == expected, f"{name} in {stem}.toml"


def test_every_file_of_models_is_read():
    read = {file for files in packaged.files().values() for file in files}
    read |= {*records.files().values(), records.KEPT, former.FILE}
    assert set(packaged.KEPT.parent.rglob("*.toml")) == read


def test_built_in_models_name_only_operands_that_they_have():
    for name in BUILTIN.op_names():
        if BUILTIN.op(name).operands:
            check_references(BUILTIN, "ops", name, merged_table(name))


def merged_table(name):
    return {key: value for table in packaged.tables("ops", name) for key, value in table.items()}
