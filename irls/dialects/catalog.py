"""Finds the model of an operation or function: the built-in tables, then the user's own tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from irls.dialects import packaged
from irls.dialects.packaged import KINDS, Kind
from irls.dialects.releases import records
from irls.dialects.toml_keys import Table, TableError, suggestion
from irls.ir.models.constraints import ConstraintModel
from irls.ir.models.invariants import InvariantModel
from irls.ir.models.launch import LaunchModel
from irls.ir.models.liveness import LivenessModel
from irls.ir.models.memory import MemoryModel
from irls.ir.models.operation import FlowEdge, History, OpModel, Pins
from irls.ir.models.parallel import ParallelModel
from irls.ir.models.shapes import ShapeModel
from irls.ir.models.tensors import TensorModel
from irls.ir.models.timeline import TimelineModel

_EFFECT_KEYS = frozenset({"pure", "allocates", "reads", "writes", "frees"})
_SYNTAX_KEYS = frozenset({"formats", "operands", "same_as"})
_RULE_KEYS = frozenset({"constraints", "shapes", "invariants"})
# Rules speak of an operation's parts by name, so they do not outlive a new list of those.
_LAYOUT_KEYS = _SYNTAX_KEYS | {"results", "regions", "successors", "types", "same_types", "flow"}
_NO_PINS = Pins()
_RECORDS = {
    "flow": FlowEdge,
    "memory": MemoryModel,
    "timeline": TimelineModel,
    "launch": LaunchModel,
    "parallel": ParallelModel,
    "tensors": TensorModel,
    "liveness": LivenessModel,
    "invariants": InvariantModel,
    "shapes": ShapeModel,
    "constraints": ConstraintModel,
}

_Former = Callable[[str], list[Table] | None]


class _Link(NamedTuple):
    """One name in a chain of `same_as`."""

    kind: Kind
    name: str
    built_in: list[Table]
    own: list[Table]
    tables: list[Table]
    """Both, as they are laid over each other."""

    @property
    def base(self) -> str | None:
        return next((one["same_as"] for one in reversed(self.tables) if "same_as" in one), None)


class Catalog:
    """Implements `Models`. Each of `ops` and `functions` is a list of files; later ones win."""

    def __init__(
        self,
        ops: Sequence[Mapping[str, Table]] = (),
        functions: Sequence[Mapping[str, Table]] = (),
        pins: Pins = _NO_PINS,
    ) -> None:
        self.pins = pins
        self._own: dict[Kind, Sequence[Mapping[str, Table]]] = {"ops": ops, "functions": functions}
        self._ops: dict[str, OpModel] = {}
        self._functions: dict[str, OpModel] = {}
        self._histories: dict[str, History] = {}
        self._names: dict[str, frozenset[str]] = {}

    def op(self, name: str) -> OpModel:
        return self._ops.get(name) or self._ops.setdefault(name, self._build("ops", name))

    def function(self, name: str) -> OpModel | None:
        """Functions that match one `prefix*` share a model, which is named after the pattern."""
        if (pattern := self._function_pattern(name)) is None:
            return None
        models = self._functions
        return models.get(pattern) or models.setdefault(pattern, self._build("functions", pattern))

    @staticmethod
    def is_upstream(name: str) -> bool:
        return name.partition(".")[0] in packaged.upstream_dialects()

    def history(self, name: str) -> History | None:
        if not self.is_upstream(name):
            return None
        own = self._own_tables("ops", name)
        if own and not (records.releases(name) and all(map(_SYNTAX_KEYS.isdisjoint, own))):
            return None
        if name not in self._histories:
            # Most runs meet only the forms of the latest release.
            from irls.dialects.releases.history import history_of

            self._histories[name] = history_of(self.op(name))
        return self._histories[name]

    def dialects(self) -> Mapping[str, bool]:
        return self._dialects

    @cached_property
    def _dialects(self) -> dict[str, bool]:
        found = dict.fromkeys((*packaged.files(), *records.files()), False)
        for tables in self._own["ops"]:
            imported: dict[str, bool] = {}
            for name, table in tables.items():
                dialect = name.partition(".")[0]
                imported[dialect] = imported.get(dialect, True) and _is_imported(table)
            found |= {name: is_so or found.get(name, False) for name, is_so in imported.items()}
        return found | dict.fromkeys(packaged.upstream_dialects(), True)

    def names_in(self, dialect: str) -> frozenset[str]:
        if not self._dialects.get(dialect):
            return frozenset()
        if dialect not in self._names:
            files = packaged.files().get(dialect, ())
            names = records.names(dialect).union(
                *(packaged.names_in(file, "ops") for file in files), *self._own["ops"]
            )
            self._names[dialect] = frozenset(n for n in names if n.startswith(f"{dialect}."))
        return self._names[dialect]

    def op_names(self) -> tuple[str, ...]:
        """Every modelled operation, sorted. LLVM's instructions are among them, as `ll.load`."""
        return self._op_names

    @cached_property
    def _op_names(self) -> tuple[str, ...]:
        return tuple(sorted(packaged.names("ops").union(*self._own["ops"])))

    @cached_property
    def function_names(self) -> frozenset[str]:
        return frozenset(packaged.names("functions").union(*self._own["functions"]))

    @cached_property
    def _prefixes(self) -> re.Pattern[str]:
        prefixes = (name[:-1] for name in self.function_names if name.endswith("*"))
        return re.compile("|".join(map(re.escape, sorted(prefixes, key=len, reverse=True))))

    def _function_pattern(self, name: str) -> str | None:
        if name in self.function_names:
            return name
        prefix = self._prefixes.match(name)
        return prefix[0] + "*" if prefix else None

    def _own_tables(self, kind: Kind, name: str) -> list[Table]:
        return [tables[name] for tables in self._own[kind] if name in tables]

    def _tables(self, kind: Kind, name: str, built_in: list[Table]) -> list[Table]:
        own = self._own_tables(kind, name)
        if kind == "ops" and not built_in and not own:
            return records.last_tables(name)
        if any(not _LAYOUT_KEYS.isdisjoint(table) for table in own):
            is_imported = any(map(_is_imported, own))
            built_in = _without({"constraints"} if is_imported else _RULE_KEYS, built_in)
            if built_in and _is_imported(own[0]) and not _LAYOUT_KEYS.isdisjoint(own[0]):
                # Few configurations import a dialect that is built in.
                from irls.dialects.imports import combined

                generated = built_in.pop(0) if packaged.is_generated(name) else {}
                kept = built_in[0] if built_in else {}
                return combined(generated, kept, own[0]) + own[1:]
        return built_in + own

    def _has_exact_formats(self, name: str) -> bool:
        for table in reversed(self._own_tables("ops", name)):
            if not _SYNTAX_KEYS.isdisjoint(table):
                # Where ODS has no format, another project's built-in one may be of another release.
                is_borrowed = "formats" not in table and not self.is_upstream(name)
                is_borrowed &= any("formats" in one for one in packaged.tables("ops", name))
                return _is_imported(table) and not is_borrowed
        return self.is_upstream(name)

    def _build(self, kind: Kind, name: str) -> OpModel:
        chain = self._chain(kind, name)
        if not chain[0].tables:
            return OpModel(name=name)
        if not any(self._own["ops"]) and not chain[0].own:
            return self._model(chain)
        # Few runs have models of their own.
        from irls.dialects import former

        earlier = self._chain(kind, name, former.tables)
        own = [t for link in {one.name: one for one in chain + earlier}.values() for t in link.own]
        if not own or not earlier[0].tables or chain == earlier or any(map(_is_imported, own)):
            return self._model(chain)
        layers = (
            [table for link in reversed(links) for table in link.built_in]
            for links in (earlier, chain)
        )
        is_former = former.is_meant(own, *layers)
        if is_former is None:
            is_former = _inherits_otherwise(earlier, chain)
        model, before = self._model(chain), self._model(earlier)
        if is_former:
            return before
        has_effects = before.allocates or before.reads or before.writes or before.frees
        is_stated = any(not _EFFECT_KEYS.isdisjoint(table) for table in own)
        is_overruled = is_stated and has_effects and not before.pure
        return replace(model, pure=model.pure and not is_overruled, former=before)

    def _chain(self, kind: Kind, name: str, former: _Former = lambda _: None) -> list[_Link]:
        """The tables of a name, and then those of each model that it starts from."""
        path = (kind, name)
        chain = [self._link(kind, name, former)]
        while base := chain[-1].base:
            link = self._find_base(chain[-1].kind, base, former)
            link = link or self._find_base(chain[-1].kind, base, lambda _: None)
            if link is None:
                hint = suggestion(base, {*self.op_names(), *self.function_names} - {name}, 0.6)
                raise TableError((*path, "same_as"), f"`{base}` has no model{hint}")
            if any((one.kind, one.name) == (link.kind, link.name) for one in chain):
                raise TableError((*path, "same_as"), f"`{link.name}` starts from itself")
            chain.append(link)
        return chain

    def _link(self, kind: Kind, name: str, former: _Former) -> _Link:
        earlier = former(name) if kind == "ops" else None
        built_in = packaged.tables(kind, name) if earlier is None else earlier
        tables = self._tables(kind, name, built_in)
        return _Link(kind, name, built_in, self._own_tables(kind, name), tables)

    def _find_base(self, kind: Kind, name: str, former: _Former) -> _Link | None:
        """A model may start from one of the other kind, if none of its own kind has the name."""
        order = KINDS if kind == "ops" else KINDS[::-1]
        for candidate in order:
            pattern = name if candidate == "ops" else self._function_pattern(name)
            if pattern and (link := self._link(candidate, pattern, former)).tables:
                return link
        return None

    def _model(self, chain: list[_Link]) -> OpModel:
        kind, name, built_in, own, tables = chain[0]
        is_exact = kind == "ops" and self._has_exact_formats(name)
        # A table that builds on a library's model is about some other function.
        prototype = tables[-1].get("prototype", ())
        family = next((one["family"] for one in reversed(tables) if "family" in one), None)
        is_own = any(not _LAYOUT_KEYS.isdisjoint(one) for one in own)
        for base in chain[1:]:
            # What starts from another's model need not be as strict as that one.
            is_foreign = base.name.partition(".")[0] != name.partition(".")[0]
            unshared = _RULE_KEYS if is_own else {"invariants"} if is_foreign else set()
            tables = _without(unshared, base.tables) + tables
        merged: Table = {}
        for table in tables:
            merged = _overlay(_without_unknown_effects(merged, table), table)
        merged = {**merged, "prototype": prototype, "family": family}
        values = {key: _frozen(value, _RECORDS.get(key)) for key, value in merged.items()}
        is_users = is_own or (not built_in and bool(own))
        is_sketch = is_users and _RULE_KEYS.isdisjoint(merged)
        return OpModel(name, True, has_exact_formats=is_exact, is_sketch=is_sketch, **values)


def _inherits_otherwise(earlier: list[_Link], chain: list[_Link]) -> bool:
    """Whether a user's table no longer reaches a model, or has new ones under its `same_as`."""
    reached = {link.name for link in chain}
    return any(link.own and link.name not in reached for link in earlier) or any(
        link.built_in and not before.built_in and any("same_as" in table for table in link.own)
        for before, link in zip(earlier, chain, strict=False)
    )


def _is_imported(table: Table) -> bool:
    """Every import from ODS has `constraints`, which also declares the model's lists complete."""
    return "constraints" in table


def _without(keys: Container[str], tables: list[Table]) -> list[Table]:
    return [{key: value for key, value in table.items() if key not in keys} for table in tables]


def _frozen(value: Any, record: type | None = None) -> Any:
    """Checks nothing: a user's tables were checked on loading, and a test checks the built-in."""
    if isinstance(value, list):
        return tuple(_frozen(item, record) for item in value)
    return record(**{key: _frozen(item) for key, item in value.items()}) if record else value


def _without_unknown_effects(under: Table, over: Table) -> Table:
    """A table that states effects drops the `unknown` effect of the tables under it."""
    if "unknown" not in under.get("other_effects", ()) or _EFFECT_KEYS.isdisjoint(over):
        return under
    return {**under, "other_effects": [e for e in under["other_effects"] if e != "unknown"]}


def _overlay(under: Table, over: Table) -> dict[str, Any]:
    merged = {**under, **over}
    for name, value in over.items():
        if isinstance(value, dict) and isinstance(under.get(name), dict):
            merged[name] = _overlay(under[name], value)
    return merged


BUILTIN = Catalog()
