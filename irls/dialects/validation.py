"""Checks a user's models, so that a mistake is reported at its key and not as a wrong answer."""

from __future__ import annotations

from collections.abc import Iterator

from irls.dialects.catalog import Catalog
from irls.dialects.packaged import Kind
from irls.dialects.toml_keys import KeyPath, Table, TableError, spell_string, suggestion
from irls.ir.models.keys import Operand, keys_of
from irls.ir.models.operation import OpModel

_OPERAND_KEYS = {
    None: "arguments captures destinations forwards frees reads selects views writes",
    "memory": "aliases frees_if condition ignores indices lanes mask shift size stores string",
    "timeline": "adds_to awaits",
    "launch": "arguments bindings groups lengths offsets sizes threads",
    "parallel": "condition groups private threads",
    "tensors": "aliases computes inserts reads slices writes",
}
_CONDITION_KEYS = ("types", "attributes", "regions")


def check_quoting(kind: Kind, name: str, table: object) -> None:
    """TOML reads `[ops.acme.load]` as a table `load` inside the model of `acme`."""
    if "." in name or not isinstance(table, dict):
        return
    for key, value in table.items():
        if isinstance(value, dict) and key not in keys_of(OpModel):
            header = f"[{kind}.{spell_string(f'{name}.{key}')}]"
            raise TableError((kind, name, key), f"a name with a dot needs quotes: `{header}`")


def check_references(catalog: Catalog, kind: Kind, name: str, table: Table) -> None:
    """Checks the names that one table mentions against the model that it is merged into."""
    model = catalog.op(name) if kind == "ops" else catalog.function(name)
    assert model is not None
    names = {operand.rstrip("*?") for operand in model.operands}
    for path, operand in _operand_references(table, (kind, name)):
        if isinstance(operand, int) and operand < 0:
            raise TableError(path, "operands are counted from 0")
        if isinstance(operand, str) and operand not in names:
            advice = suggestion(operand, names) or "; use its number, or list `operands`"
            raise TableError(path, f"no operand is named `{operand}`{advice}")
    for index, edge in enumerate(table.get("flow", ())):
        for key, value in edge.items():
            if isinstance(value, int) and value < 0:
                raise TableError((kind, name, "flow", index, key), "cannot be negative")


def check_formats(catalog: Catalog, name: str, table: Table) -> None:
    """The reader passes over a format that it cannot compile, which would hide a typing mistake."""
    for index, text in enumerate(table.get("formats", ())):
        # Few configurations have formats, and a run over LLVM IR needs no MLIR reader.
        from irls.ir.mlir.formats import FormatError, compile_format

        try:
            compile_format(text, catalog.op(name))
        except (FormatError, RecursionError) as error:
            raise TableError(("ops", name, "formats", index), str(error)) from error
    if "constraints" in table:
        _check_constraints(catalog.op(name), table["constraints"], ("ops", name, "constraints"))


def _check_constraints(model: OpModel, table: Table, path: KeyPath) -> None:
    """The verifier passes over a condition that it cannot read, too."""
    from irls.ir.models.conditions import WORDS, ConditionError, parse

    if model.same_as is not None:
        raise TableError(path, "a model that has `same_as` is not held to constraints")
    values = {name.rstrip("*?") for name in (*model.operands, *model.results)}
    regions = {name.rstrip("*?") for name in model.regions}
    for key, known, noun in (
        ("types", values, "operand or result"),
        ("regions", regions, "region"),
    ):
        for names in table.get(key, ()):
            _check_names(names.split(), known, noun, (*path, key, names))
    assert model.constraints is not None
    attributes = {*" ".join(model.constraints.attributes).split(), *model.constraints.required}
    texts: list[tuple[KeyPath, str]] = [
        *(((key, at), text) for key in _CONDITION_KEYS for at, text in table.get(key, {}).items()),
        *((("holds", at), text) for at, text in enumerate(table.get("holds", ()))),
    ]
    for place, text in texts:
        try:
            mentioned = parse(text).names
        except ConditionError as error:
            advice = suggestion(error.word, WORDS, 0.6) if error.word else ""
            raise TableError(path + place, f"{error}{advice}") from error
        if mentioned and place[0] != "holds":
            raise TableError(
                path + place, f"only a condition in `holds` can name `${mentioned[0]}`"
            )
        _check_names(mentioned, values | attributes, "operand, result or attribute", path + place)


def _check_names(names: list[str], known: set[str], noun: str, path: KeyPath) -> None:
    for name in names:
        if name not in known:
            raise TableError(path, f"no {noun} is named `{name}`{suggestion(name, known)}")


def _operand_references(table: Table, path: KeyPath) -> Iterator[tuple[KeyPath, Operand]]:
    for inner, keys in _OPERAND_KEYS.items():
        holder, place = (table, path) if inner is None else (table.get(inner, {}), (*path, inner))
        for key in keys.split():
            if isinstance(value := holder.get(key, []), list):
                yield from (((*place, key, at), operand) for at, operand in enumerate(value))
            else:
                yield (*place, key), value
    for accessed, start in table.get("memory", {}).get("offsets", {}).items():
        yield from (((*path, "memory", "offsets", accessed), one) for one in (accessed, start))
    for index, edge in enumerate(table.get("flow", ())):
        for at, operand in enumerate(edge.get("operands", ())):
            yield (*path, "flow", index, "operands", at), operand
