"""Rewrites irls/dialects/releases/generated/ from the .td files of several releases of MLIR.

Run it as `python -m tests.support.regenerate_releases 17=INCLUDE 19=INCLUDE...`, with the `include`
folder of each release before the latest.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from irls.dialects.ods.importer import model_table
from irls.dialects.releases import records
from irls.dialects.releases.renaming import SYNTAX, renamed
from irls.dialects.toml_keys import spell_key, spell_string
from irls.ir.mlir.formats import format_tokens, group_name
from irls.ir.models.operation import MLIR_RELEASES
from tests.support.regenerate_dialects import include_folder, op_files, read_definitions

HEADER = "# Generated from MLIR's ODS by tests/support/regenerate_releases.py. Do not edit.\n"
LAYOUT = ("``", "` `", "`\\n`")


def table_of(op):
    table = model_table(op)
    if "formats" in table:
        return table
    is_cpp = op.record.fields.get("hasCustomAssemblyFormat")
    return table | ({"parsed_in_cpp": True} if is_cpp else {"formats": []})


def essence(table, latest):
    """What is left when names and white space do not count."""
    syntax = renamed(table, latest)
    values = {f"${group_name(name)}" for name in syntax["operands"] + syntax["results"]}
    text = re.sub(r"qualified\((type\(\$?\w+\))\)", r"\1", "".join(syntax["formats"]))
    tokens = [token for token in format_tokens(text) if token not in LAYOUT]
    syntax["formats"] = [t if t in values or t[0] != "$" else "$" for t in tokens]
    syntax["same_types"] = sorted(map(sorted, syntax["same_types"]))
    return syntax | {"parsed_in_cpp": table.get("parsed_in_cpp")}


def changes(table, latest):
    keys = [key for key in SYNTAX if table.get(key) != latest.get(key)]
    found = {key: table.get(key, {} if key == "types" else []) for key in keys}
    if table.get("parsed_in_cpp"):
        found.pop("formats", None)
        found["parsed_in_cpp"] = True
    return found


def record_of(tables):
    """`tables` has the operation's table in each release that has the operation."""
    first, last = min(tables), max(tables)
    latest = tables[last]
    record = {"since": first} if first > MLIR_RELEASES[0] else {}
    if last < MLIR_RELEASES[-1]:
        model = {key: value for key, value in latest.items() if value and key != "parsed_in_cpp"}
        record |= {"until": last, "model": model}
    earlier = {}
    for release in sorted(tables, reverse=True):
        if (own := essence(tables[release], latest)) != essence(latest, latest):
            variant = {"releases": [], **changes(tables[release], latest)}
            earlier.setdefault(repr(own), variant)["releases"].insert(0, release)
    return record | ({"earlier": list(earlier.values())} if earlier else {})


def spell(value):
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{spell_key(k)} = {spell(v)}' for k, v in value.items())} }}"
    return spell_string(value) if isinstance(value, str) else str(value).lower()


def write(releases):
    """`releases` has the tables of each release's operations."""
    texts = defaultdict(lambda: HEADER)
    for name in sorted(set().union(*releases.values())):
        if record := record_of({n: ops[name] for n, ops in releases.items() if name in ops}):
            entries = "".join(f"{key} = {spell(value)}\n" for key, value in record.items())
            texts[name.partition(".")[0]] += f"[ops.{spell_string(name)}]\n{entries}"
    for stale in records.GENERATED.glob("*.toml"):
        stale.unlink()
    for dialect, text in texts.items():
        (records.GENERATED / f"{dialect}.toml").write_text(text, encoding="utf-8")


def tables_in(include):
    ops = (op for file in op_files(include) for op in read_definitions(file, include))
    return {op.name: table_of(op) for op in ops}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", nargs="+", metavar="RELEASE=INCLUDE")
    given = (argument.split("=", 1) for argument in parser.parse_args().earlier)
    folders = {int(release): Path(include) for release, include in given}
    folders[MLIR_RELEASES[-1]] = include_folder()
    write({release: tables_in(include) for release, include in folders.items()})


if __name__ == "__main__":
    main()
