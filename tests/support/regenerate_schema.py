"""Rewrites docs/irls.schema.json. Run it as `python tests/support/regenerate_schema.py`."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from irls.dialects.tables import alternatives, keys_of
from irls.rules.registry import RULE_NAMES
from irls.workspace.configuration import ConfigurationFile

PUBLISHED = Path(__file__).parents[2] / "docs" / "irls.schema.json"

Schema = dict[str, Any]

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}


def json_schema(root: type, title: str) -> Schema:
    """From the dataclasses that declare a TOML format's keys."""
    definitions: Schema = {}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": title,
        **_record(root, definitions),
        "definitions": definitions,
    }


def _record(record: type, definitions: Schema) -> Schema:
    hints = keys_of(record)
    properties = {
        field.name: {**field.metadata, **_value(hints[field.name], definitions)}
        for field in dataclasses.fields(record)
        if field.name in hints
    }
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _value(hint: Any, definitions: Schema) -> Schema:
    members = [_member(member, definitions) for member in alternatives(hint)]
    return members[0] if len(members) == 1 else {"anyOf": members}


def _member(hint: Any, definitions: Schema) -> Schema:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _SCALARS:
        return {"type": _SCALARS[hint]}
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is frozenset or (origin is tuple and arguments[-1] is ...):
        return {"type": "array", "items": _value(arguments[0], definitions)}
    if origin is tuple:
        items = [_value(argument, definitions) for argument in arguments]
        return {"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}
    if origin is Mapping:
        return {"type": "object", "additionalProperties": _value(arguments[1], definitions)}
    if hint.__name__ not in definitions:
        definitions[hint.__name__] = {}  # A record may contain itself.
        definitions[hint.__name__] = _record(hint, definitions)
    # In this draft a bare `$ref` would hide the description beside it.
    return {"allOf": [{"$ref": f"#/definitions/{hint.__name__}"}]}


def current_schema():
    schema = json_schema(ConfigurationFile, "irls configuration and dialect models")
    schema["definitions"]["Rule"] = {"enum": sorted(RULE_NAMES)}
    rule = {"$ref": "#/definitions/Rule"}
    properties = schema["properties"]
    properties["select"]["items"] = properties["ignore"]["items"] = rule
    properties["severity"]["propertyNames"] = rule
    return schema


if __name__ == "__main__":
    PUBLISHED.write_text(json.dumps(current_schema(), indent=2) + "\n", encoding="utf-8")
