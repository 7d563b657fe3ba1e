"""What ODS says of an operation's attributes: their kinds, their words, and which it needs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from irls.dialects.ods.classes import Classes, spelling
from irls.dialects.ods.logic import both, either, number
from irls.dialects.ods.predicates import Predicates
from irls.dialects.ods.records import Definition, Record, Variable, instances
from irls.ir.models.conditions import Node, parse

_ENUMERATIONS = ("EnumAttrInfo", "EnumInfo")
_WRAPPED = ("baseAttr", "elementAttr", "baseProperty", "enum")
_SEGMENTS = {
    "AttrSizedOperandSegments": "operandSegmentSizes",
    "AttrSizedResultSegments": "resultSegmentSizes",
}


def attribute_keys(op: Definition, classes: Classes, predicates: Predicates) -> dict[str, Any]:
    keys: dict[str, Any] = defaultdict(dict)
    for variable in op.attributes:
        layers = _layers(variable.constraint, classes)
        if variable.constraint.is_a("Attr"):
            keys["attributes"][variable.name] = _condition(layers, predicates)
        if cases := _cases(layers[-1]):
            keys["cases"][variable.name] = cases
        elif parameters := _parameters(layers[-1]):
            keys["parameters"][variable.name] = parameters
    needed = [one.name for one in op.attributes if _is_required(one.constraint)]
    in_format = _set_by_parser(op, needed)
    segments = [name for trait, name in _SEGMENTS.items() if op.has(trait)]
    keys["required"] = [name for name in needed if name not in in_format]
    keys["required_if_generic"] = [name for name in needed if name in in_format] + segments
    if op.has("SymbolUserOpInterface"):
        keys["symbols"] = [one.name for one in op.attributes if _names_symbol(one, needed)]
    return keys


def vocabulary(dump: Mapping[str, Any]) -> dict[str, dict[str, list[str]]]:
    """The cases or the parameters of each type and attribute that a dump defines."""
    return {
        name: {
            "cases": _cases(one.child("enum")) if one.fields.get("enum") else [],
            "parameters": _parameters(one),
        }
        for one in instances(dump, "AttrOrTypeDef")
        if (name := spelling(one))
    }


def _set_by_parser(op: Definition, needed: list[str]) -> list[str]:
    """The attributes that the custom form may have outside its dictionary."""
    written = op.record.text("assemblyFormat")
    if not (written or op.record.fields.get("hasCustomAssemblyFormat")):
        return []
    if not written or re.search(r"[(,] ?(attr|prop)-dict ?[,)]", written):
        return needed
    sizes = [one.constraint.text("segmentAttrName") for one in op.operands]
    return re.findall(r"\$(\w+)", written) + sizes


def _layers(constraint: Record, classes: Classes) -> list[Record]:
    """The attribute, and then each that it wraps or is a list of."""
    layers = [constraint]
    while field := next((one for one in _WRAPPED if layers[-1].fields.get(one)), None):
        layers.append(layers[-1].child(field))
    # Some dialects spell their AttrDef's class in an attribute of their own.
    defined = classes.definition(layers[-1].text("storageType"))
    if defined and not any(one.is_a("AttrDef") for one in layers):
        layers.append(defined)
        layers += [defined.child("enum")] if defined.fields.get("enum") else []
    return layers


def _condition(layers: list[Record], predicates: Predicates) -> Node:
    last = layers[-1]
    if not last.is_a("EnumAttrInfo") or any(one.is_a("AttrDef") for one in layers):
        return predicates.of_constraint(layers[0])
    # Outside a format, such an enumeration is written as its number.
    condition = predicates.of_constraint(last.child("valueType"))
    condition = both((Node("number"), Node("is", (Node("type"), condition))))
    if "validBits" not in last.fields:
        values = sorted({case.fields["value"] for case in last.children("enumerants")})
        known = either(Node("==", (Node("value"), number(one))) for one in values)
        if values[2:] and values == list(range(len(values))):
            known = parse(f"value >= 0 and value < {len(values)}")
        condition = both((condition, either((known, Node("newer")))))
    if any(one.fields.get("elementAttr") for one in layers):
        return both((Node("list"), Node("is", (Node("members"), condition))))
    return condition


def _cases(record: Record) -> list[str]:
    if record.is_a(*_ENUMERATIONS):
        words = [case.text("str") for case in record.children("enumerants")]
    elif record.is_a("StringBasedAttr") and record.child("predicate").is_a("CPred"):
        code = record.child("predicate").text("predExpr")
        words = re.findall(r'getValue\(\) == "([^"]*)"', code)
    else:
        return []
    return words if all(word and " " not in word for word in words) else []


def _parameters(record: Record) -> list[str]:
    """Only a format that is one `struct` has no other names before an `=`."""
    written = record.text("assemblyFormat") if record.is_a("AttrOrTypeDef") else ""
    found = re.fullmatch(r"\(? ?`<` ?struct\(([^()]*)\)\^? ?`>` ?(\)\?)?", written)
    if found is None:
        return []
    every = [name for _, name in record.fields["parameters"]["args"]]
    return every if found[1] == "params" else re.findall(r"\$(\w+)", found[1])


def _is_required(constraint: Record) -> bool:
    if not constraint.is_a("Attr") or constraint.is_a("DerivedAttr"):
        return False
    return not (constraint.fields.get("isOptional") or constraint.text("defaultValue"))


def _names_symbol(variable: Variable, needed: list[str]) -> bool:
    return variable.name in needed and "SymbolRefAttr" in variable.constraint.text("storageType")
