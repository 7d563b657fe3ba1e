"""Lays each release's way of writing an operation over its model."""

from __future__ import annotations

from dataclasses import replace
from fnmatch import fnmatchcase

from irls.dialects.releases import records
from irls.dialects.releases.renaming import LISTS, SYNTAX, renamed
from irls.dialects.toml_keys import Table
from irls.ir.mlir.formats import group_name
from irls.ir.models.operation import History, OpModel, Variant
from irls.ir.opaque import opaque, unverified


def history_of(model: OpModel) -> History:
    releases = records.releases(model.name)
    if not releases or not model.known:
        return History(releases)
    own = {key: getattr(model, key) for key in SYNTAX}
    latest = records.latest_table(model.name)
    if latest is None:
        latest = {key: own[key] for key in LISTS}
    earlier = records.record(model.name).get("earlier", [])
    rest = set(releases).difference(*(one["releases"] for one in earlier))
    forms, layouts = [], []
    for changes in ({"releases": rest}, *earlier):
        variant = Variant(frozenset(changes["releases"]), _written_as({**latest, **changes}, model))
        layouts.append(variant)
        if not changes.get("parsed_in_cpp", "formats" not in {**latest, **changes}):
            forms.append(variant)
        elif "formats" not in latest and model.formats:
            forms.append(Variant(variant.releases, model))
    for form in records.kept()["forms"]:
        if any(fnmatchcase(model.name, pattern) for pattern in form["ops"].split()):
            forms.append(Variant(frozenset(form["releases"]), _written_as({**own, **form}, model)))
    return History(releases, tuple(forms), tuple(layouts))


def _written_as(table: Table, model: OpModel) -> OpModel:
    syntax = renamed(table, {key: getattr(model, key) for key in LISTS})
    # What is kept by hand about the types holds in every release.
    syntax["types"] = {**model.types, **syntax["types"]}
    syntax["same_types"] = syntax["same_types"] or model.same_types
    if all(value == getattr(model, key) for key, value in syntax.items()):
        return model
    if all(syntax[key] == getattr(model, key) for key in LISTS):
        return replace(model, **syntax)
    strangers = set(map(group_name, syntax["operands"])) - set(map(group_name, model.operands))
    if strangers and (model.flow or not model.pure):
        # The model does not say what becomes of operands that it has no names for.
        return replace(opaque(model), known=True, has_exact_formats=True, **syntax)
    return replace(unverified(model), **syntax)
