"""A view of TableGen's JSON in the terms of ODS: operations, their values and their traits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Record:
    """One TableGen `def`."""

    dump: Mapping[str, Any]
    fields: Mapping[str, Any]

    def is_a(self, *classes: str) -> bool:
        return any(name in self.fields["!superclasses"] for name in classes)

    def text(self, field: str) -> str:
        """A string or code field with its whitespace collapsed; empty if it is unset."""
        value = self.fields.get(field)
        return " ".join(value.split()) if isinstance(value, str) else ""

    def child(self, field: str) -> Record:
        return self._follow(self.fields[field])

    def children(self, field: str) -> list[Record]:
        return [self._follow(item) for item in self.fields.get(field) or ()]

    def dag(self, field: str) -> list[tuple[Record, str | None]]:
        return [(self._follow(item), name) for item, name in self.fields[field]["args"]]

    def _follow(self, reference: Mapping[str, Any]) -> Record:
        return Record(self.dump, self.dump[reference["def"]])


@dataclass(frozen=True)
class Variable:
    """An operand, attribute, result, region or successor."""

    name: str
    constraint: Record
    decorators: list[Record]

    @property
    def marked_name(self) -> str:
        if self.constraint.is_a("Variadic", "VariadicRegion", "VariadicSuccessor"):
            return self.name + "*"
        return self.name + "?" if self.constraint.is_a("Optional") else self.name


class Definition:
    """The ODS definition of one operation."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.dialect = record.child("opDialect").text("name")
        self.name = ".".join(filter(None, (self.dialect, record.text("opName"))))
        self.file_names = {place.rpartition(":")[0] for place in record.fields.get("!locs", ())}
        arguments = _variables(record, "arguments", "operand")
        self.operands = [v for v in arguments if v.constraint.is_a("TypeConstraint")]
        self.attributes = [v for v in arguments if not v.constraint.is_a("TypeConstraint")]
        self.results = _variables(record, "results", "result")
        self.regions = _variables(record, "regions", "region")
        self.successors = _variables(record, "successors", "successor")
        self.traits = _flatten(record.children("traits"))
        self._trait_names = {trait_name(trait) for trait in self.traits}

    def has(self, *traits: str) -> bool:
        """Whether it has any of these traits or interfaces, by their C++ names."""
        return not self._trait_names.isdisjoint(traits)


def instances(dump: Mapping[str, Any], of_class: str) -> list[Record]:
    return [Record(dump, dump[name]) for name in dump["!instanceof"].get(of_class, ())]


def definitions(dump: Mapping[str, Any]) -> list[Definition]:
    return [Definition(record) for record in instances(dump, "Op")]


def trait_name(trait: Record) -> str:
    return trait.text("trait").removesuffix("::Trait").rpartition("::")[2]


def _variables(record: Record, field: str, stem: str) -> list[Variable]:
    variables = []
    for index, (item, name) in enumerate(record.dag(field)):
        constraint = item.child("constraint") if item.is_a("OpVariable") else item
        variables.append(
            Variable(name or f"_{stem}{index}", constraint, item.children("decorators"))
        )
    return variables


def _flatten(traits: list[Record]) -> list[Record]:
    flat = list(traits)
    for trait in flat:  # The list grows as it is read.
        flat += trait.children("traits" if trait.is_a("TraitList") else "baseInterfaces")
    return flat
