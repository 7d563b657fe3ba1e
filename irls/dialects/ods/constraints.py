"""Makes the `constraints` table of each operation."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from irls.dialects import packaged
from irls.dialects.ods.attributes import attribute_keys
from irls.dialects.ods.classes import Classes
from irls.dialects.ods.logic import both
from irls.dialects.ods.predicates import Predicates
from irls.dialects.ods.records import Definition
from irls.dialects.ods.relations import relations
from irls.dialects.toml_keys import Table
from irls.ir.models.conditions import Node, parse, spell
from irls.ir.models.constraints import ConstraintModel
from irls.ir.models.keys import keys_of

Constraints = dict[str, Any]
"""The keys of a table, with its conditions as nodes and its words as lists."""

_REGION_TRAITS = {"SingleBlock": "blocks <= 1", "NoRegionArguments": "arguments == 0"}
_IMPLICIT = "SingleBlockImplicitTerminator"


def constraints_of(ops: Iterable[Definition]) -> dict[str, Constraints]:
    by_name = {op.name: op for op in ops}
    readers: dict[int, tuple[Classes, Predicates]] = {}
    found = {}
    for name, op in by_name.items():
        if (dump := id(op.record.dump)) not in readers:
            classes = Classes(op.record.dump)
            readers[dump] = classes, Predicates(classes)
        found[name] = _constraints(op, *readers[dump])
    _name_usual_terminators(by_name, found)
    return found


def spelled(constraints: Constraints) -> Table:
    """As the file has it, without what says nothing."""
    table = {}
    for key in keys_of(ConstraintModel):
        value = constraints.get(key)
        if isinstance(value, dict):
            sharing = defaultdict(list)
            for name, one in value.items():
                sharing[_text(one)].append(name)
            value = {" ".join(sharing[text]): text for text in sharing if text not in ("", "any")}
        elif isinstance(value, list):
            value = list(map(_text, value))
        if value:
            table[key] = value
    return table


def overriding(name: str, table: Table) -> Table:
    """Tables merge key by key, so what a built-in one requires and this does not is undone."""
    undone: dict[str, Any] = {}
    for built_in in packaged.tables("ops", name):
        for key, value in built_in.get("constraints", {}).items():
            if isinstance(value, dict):
                nothing = "" if key in ("cases", "parameters") else "any"
                undone[key] = dict.fromkeys(value, nothing) | table.get(key, {})
            elif key not in table and key != "ends_with":
                undone[key] = "none" if key == "ending" else type(value)()
    return {**table, **undone}


def _text(value: Node | list[str] | str) -> str:
    if isinstance(value, Node):
        return spell(value)
    return value if isinstance(value, str) else " ".join(value)


def _constraints(op: Definition, classes: Classes, predicates: Predicates) -> Constraints:
    of_regions = [parse(text) for trait, text in _REGION_TRAITS.items() if op.has(trait)]
    parents = [classes.op(one, op.dialect) for one in _trait_arguments(op, "HasParent")]
    return {
        "types": {v.name: predicates.of_constraint(v.constraint) for v in op.operands + op.results},
        "regions": {
            v.name: both((predicates.of_constraint(v.constraint), *of_regions)) for v in op.regions
        },
        "holds": relations(op, predicates),
        "parents": parents if all(parents) else [],
        **attribute_keys(op, classes, predicates),
        **_ending(op, classes),
    }


def _trait_arguments(op: Definition, name: str) -> list[str]:
    """The classes in `HasParent<A, B>::Impl`."""
    found = (re.search(rf"\b{name}<(.*)>::Impl", trait.text("trait")) for trait in op.traits)
    return next((match[1].split(",") for match in found if match), [])


def _ending(op: Definition, classes: Classes) -> Constraints:
    if not op.regions or op.has("NoTerminator"):
        return {}
    if not (implicit := _trait_arguments(op, _IMPLICIT)):
        return {"ending": "any"}
    return {"ending": "implicit", "ends_with": classes.op(implicit[0], op.dialect)}


def _name_usual_terminators(ops: dict[str, Definition], found: dict[str, Constraints]) -> None:
    """It is the one terminator that names the operation as a parent, or else one by custom."""
    terminators = {name for name, op in ops.items() if op.has("IsTerminator")}
    children = defaultdict(list)
    for name in terminators:
        for parent in found[name]["parents"]:
            children[parent].append(name)
    for name, op in ops.items():
        if found[name].get("ending") == "any":
            words = ("return" if op.has("FunctionOpInterface") else "terminator", "yield")
            customary = [one for word in words if (one := f"{op.dialect}.{word}") in terminators]
            free = [one for one in customary if not found[one]["parents"]]
            if len(candidates := children[name] or free[:1]) == 1:
                found[name]["ends_with"] = candidates[0]
