"""Rewrites docs/irls.schema.json. Run it as `python tests/support/regenerate_schema.py`."""

import json
from pathlib import Path

from irls.rules.registry import RULE_NAMES
from irls.semantics.schema import json_schema
from irls.workspace.configuration import ConfigurationFile

PUBLISHED = Path(__file__).parents[2] / "docs" / "irls.schema.json"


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
