"""The models of library functions."""

import tomllib

from irls.dialects.catalog import BUILTIN
from irls.dialects.packaged import ROOT


def test_no_longer_pattern_of_another_layer_hides_a_memory_model():
    stated = tomllib.loads((ROOT / "memory" / "functions.toml").read_text())["functions"]
    prefixes = tuple(name[:-1] for name in stated if name.endswith("*"))
    assert {name for name in BUILTIN.function_names() if name.startswith(prefixes)} <= stated.keys()
