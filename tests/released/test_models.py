"""A table that was written against a release's built-in models keeps its meaning.

version1/operations.txt has each operation's operands, results, regions and successors, in order.
"""

from pathlib import Path

import pytest

from irls.dialects.catalog import BUILTIN, Catalog
from irls.dialects.releases.renaming import LISTS
from irls.dialects.validation import check_references
from tests.support.command import irls


def released():
    for line in (
        Path(__file__).with_name("version1").joinpath("operations.txt").read_text().split("\n")
    ):
        name, _, rest = line.partition(" ")
        for key, names in zip(LISTS, rest.split("|"), strict=False):
            if names.split():
                yield name, key, tuple(names.split())


def test_every_released_name_stands_for_what_it_did():
    checked = 0
    for op, key, names in released():
        today = getattr(BUILTIN.op(op), key)
        if today == names:
            continue
        gone = {name.rstrip("*?") for name in names} - {name.rstrip("*?") for name in today}
        assert gone, f"the {key} of {op} have been moved or regrouped"
        for name in gone:
            table = {"reads": [name]} if key == "operands" else {"types": {name: "index"}}
            for own, keys in ((op, table), ("acme.like", {"same_as": op, **table})):
                catalog = Catalog([{own: keys}])
                check_references(catalog, "ops", own, keys)
                assert getattr(catalog.op(own), key) == names, own
                checked += 1
    assert checked > 100


def test_a_table_in_todays_names_gets_todays_model():
    for table in ({"captures": ["resource_operands"]}, {"loop": False}):
        assert Catalog([{"stream.cmd.execute": table}]).op("stream.cmd.execute").timeline


def test_an_effect_on_what_had_no_model_is_not_lost_to_purity():
    assert BUILTIN.op("flow.dispatch").pure
    assert not Catalog([{"flow.dispatch": {"writes": [0]}}]).op("flow.dispatch").pure


VIEWED = """\
  %v = acme.view %b, %n, %n : !a.mem, index, index -> !a.mem
  acme.free %b
  acme.use %v
"""
STORED = {
    "an old name": (
        '[ops."stream.timepoint.await"]\nreads = ["resources"]',
        "  acme.free %b\n  %r = stream.timepoint.await %t => %b : !a.mem{%n}\n",
    ),
    "an old name, and the old syntax": (
        '[ops."acme.wait"]\nsame_as = "stream.timepoint.await"\nreads = ["resources"]\n'
        'formats = ["$resources attr-dict"]',
        "  acme.free %b\n  %r = acme.wait %b\n",
    ),
    "any number of operands": ('[ops."acme.view"]\nsame_as = "torch.aten.view"', VIEWED),
    "any number in generic form": (
        '[ops."acme.view"]\nsame_as = "torch.aten.view"',
        '  %v = "acme.view"(%b) : (!a.mem) -> !a.mem\n  acme.free %b\n  acme.use %v\n',
    ),
    "any syntax": (
        '[ops."acme.size"]\nsame_as = "util.list.size"',
        "  acme.free %b\n  %s = acme.size of %b\n",
    ),
    "its own names for what had no model": (
        '[ops."hal.buffer.load"]\noperands = ["from", "at"]\nreads = ["from"]',
        "  acme.free %b\n  %x = hal.buffer.load<%b : !a.mem>[%n] : i32\n",
    ),
    "a start for what had no model": (
        '[ops."torch.aten.reshape"]\nsame_as = "torch.aten.view"',
        VIEWED.replace("acme.view", "torch.aten.reshape"),
    ),
    "a correction that others inherited": (
        '[ops."torch.aten.view"]\npure = false\nreads = ["self"]',
        "  acme.free %b\n  %v = torch.aten.squeeze %b : !a.mem -> !a.mem\n",
    ),
}


@pytest.mark.parametrize("case", STORED)
def test_a_stored_table_finds_what_it_found(case, tmp_path, monkeypatch):
    tables, body = STORED[case]
    monkeypatch.chdir(tmp_path)
    Path("irls.toml").write_text(
        '[ops."acme.new"]\nallocates = "heap"\n[ops."acme.free"]\nfrees = [0]\n'
        f'[ops."acme.use"]\nreads = [0]\n{tables}\n'
    )
    head = "func.func @f(%n: index, %t: !stream.timepoint) {\n  %b = acme.new : !a.mem\n"
    Path("a.mlir").write_text(f"{head}{body}  return\n}}\n")
    found = irls("check", "--format", "json", "a.mlir").findings
    serious = [(one["rule"], one["line"]) for one in found if one["severity"] != "hint"]
    assert serious == [("use-after-free", 2 + body.count("\n"))]


def test_a_correction_changes_no_error_in_an_upstream_operation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.mlir").write_text("func.func @f(%a: index) {\n  memref.dma_start %a\n  return\n}\n")
    without = irls("check", "--format", "json", "a.mlir").findings
    Path("irls.toml").write_text('[ops."memref.dma_start"]\nloop = false\n')
    assert without
    assert irls("check", "--format", "json", "a.mlir").findings == without
