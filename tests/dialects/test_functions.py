"""The models of library functions."""

import tomllib

from irls.dialects.catalog import BUILTIN
from irls.dialects.packaged import KEPT


def test_no_longer_pattern_that_only_says_pure_hides_a_memory_model():
    tables = tomllib.loads((KEPT / "functions.toml").read_text())["functions"]
    stated = {name for name, table in tables.items() if table != {"pure": True}}
    prefixes = tuple(name[:-1] for name in stated if name.endswith("*"))
    assert {name for name in BUILTIN.function_names if name.startswith(prefixes)} <= stated
