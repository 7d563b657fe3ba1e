"""Rewrites what is published of the rules and the keys: the schema, and the lists of rules.

Run it as `python tests/support/regenerate_published.py`.
"""

import dataclasses
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from irls.dialects.structuring import alternatives
from irls.rules.registry import RULE_NAMES, rule
from irls.workspace.configuration import ConfigurationFile

ROOT = Path(__file__).parents[2]

Schema = dict[str, Any]

_SCALARS = {bool: "boolean", int: "integer", str: "string"}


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
    hints = get_type_hints(record)
    properties = {
        field.name: {**field.metadata, **_value(hints[field.name], definitions)}
        for field in dataclasses.fields(record)
        if field.metadata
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
    name = {"$ref": "#/definitions/Rule"}
    properties = schema["properties"]
    properties["select"]["items"] = properties["ignore"]["items"] = name
    properties["severity"]["propertyNames"] = name
    return schema


def current_files():
    """What each file should hold."""
    rows = (f"| `{one.name}` | {one.severity} | {one.summary} |\n" for one in map(rule, RULE_NAMES))
    names = ",".join(f'\n{" " * 14}"{name}"' for name in RULE_NAMES)
    return {
        ROOT / "docs/irls.schema.json": json.dumps(current_schema(), indent=2) + "\n",
        **_replaced("docs/rules.md", r"(\| Rule \|.*\n.*\n)(?:\|.*\n)*", "".join(rows), 1),
        **_replaced(
            "editors/vscode/package.json",
            r'("irls\.rules\.(?:select|ignore)":[^]]*"enum": \[)[^]]*"',
            names,
            2,
        ),
    }


def _replaced(name, pattern, text, count):
    """Puts `text` in place of what follows the pattern's group."""
    old = (ROOT / name).read_text(encoding="utf-8")
    new, found = re.subn(pattern, lambda match: match[1] + text, old)
    assert found == count, f"{name} no longer has its lists of rules"
    return {ROOT / name: new}


if __name__ == "__main__":
    for path, content in current_files().items():
        path.write_text(content, encoding="utf-8")
