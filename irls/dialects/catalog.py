"""Finds the model of an operation or function: the built-in tables, then the user's own tables."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from irls.dialects import packaged
from irls.dialects.packaged import KINDS, Kind
from irls.dialects.toml_keys import Table, TableError, suggestion
from irls.ir.models.constraints import ConstraintModel
from irls.ir.models.invariants import InvariantModel
from irls.ir.models.liveness import LivenessModel
from irls.ir.models.memory import MemoryModel
from irls.ir.models.operation import FlowEdge, OpModel, Pins
from irls.ir.models.shapes import ShapeModel
from irls.ir.models.tensors import TensorModel

_EFFECT_KEYS = frozenset({"pure", "allocates", "reads", "writes", "frees"})
_NO_PINS = Pins()
_RECORDS = {
    "flow": FlowEdge,
    "memory": MemoryModel,
    "tensors": TensorModel,
    "liveness": LivenessModel,
    "invariants": InvariantModel,
    "shapes": ShapeModel,
    "constraints": ConstraintModel,
}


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

    def op(self, name: str) -> OpModel:
        return self._ops.get(name) or self._ops.setdefault(name, self._build("ops", name))

    def function(self, name: str) -> OpModel | None:
        """Functions that match one `prefix*` share a model, which is named after the pattern."""
        if (pattern := self._function_pattern(name)) is None:
            return None
        models = self._functions
        return models.get(pattern) or models.setdefault(pattern, self._build("functions", pattern))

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

    def _tables(self, kind: Kind, name: str) -> list[Table]:
        own = [tables[name] for tables in self._own[kind] if name in tables]
        return packaged.tables(kind, name) + own

    def _build(self, kind: Kind, name: str) -> OpModel:
        tables = self._tables(kind, name)
        if not tables:
            return OpModel(name=name)
        path = (kind, name)
        chain = {path}
        # A table that builds on a library's model is about some other function.
        prototype = tables[-1].get("prototype", ())
        layers = tables
        while base := next((t["same_as"] for t in reversed(layers) if "same_as" in t), None):
            kind, base, layers = self._find_base(kind, base)
            if not layers:
                hint = suggestion(base, {*self.op_names(), *self.function_names} - {name}, 0.6)
                raise TableError((*path, "same_as"), f"`{base}` has no model{hint}")
            if (kind, base) in chain:
                raise TableError((*path, "same_as"), f"`{base}` starts from itself")
            chain.add((kind, base))
            tables = layers + tables
        merged: Table = {}
        for table in tables:
            merged = _overlay(_without_unknown_effects(merged, table), table)
        merged = {**merged, "prototype": prototype}
        values = {key: _frozen(value, _RECORDS.get(key)) for key, value in merged.items()}
        return OpModel(name=name, known=True, **values)

    def _find_base(self, kind: Kind, name: str) -> tuple[Kind, str, list[Table]]:
        """A model may start from one of the other kind, if none of its own kind has the name."""
        order = KINDS if kind == "ops" else KINDS[::-1]
        for candidate in order:
            pattern = name if candidate == "ops" else self._function_pattern(name)
            if pattern and (tables := self._tables(candidate, pattern)):
                return candidate, pattern, tables
        return kind, name, []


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
