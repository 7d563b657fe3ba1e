"""What Torch-MLIR says with traits and a parser of its own, where others use MLIR's."""

from __future__ import annotations

import re
from typing import Any

from irls.dialects.ods.records import Definition, Variable

_DEFAULT_PARSER = re.compile(r"parseDefaultTorchOp\(parser, result, (\d+), (\d+)\)")
_RANDOM = re.compile(r"rand|bernoulli|dropout|normal\b|normal_|uniform|multinomial|rrelu")


def default_formats(op: Definition) -> list[str]:
    if (counts := _DEFAULT_PARSER.search(op.record.text("extraClassDefinition"))) is None:
        return []
    has_operands, has_results = (count != "0" for count in counts.groups())
    types = ["type(operands)"] * has_operands + ["type(results)"] * has_results
    return [f"{'operands ' * has_operands}attr-dict `:` {' `->` '.join(types)}"] if types else []


def trait_effects(op: Definition) -> dict[str, Any]:
    tensors = [one.name for one in op.operands if _is(one, "Tensor") and not _is(one, "List")]
    if op.has("IsTrailingUnderscoreInplaceVariant") and tensors:
        keys: dict[str, Any] = {"views": tensors[0], "writes": tensors[:1]}
    elif op.has("HasValueSemantics") and op.has("ReadOnly"):
        keys = {}
    elif op.has("ReadOnly") and op.results:
        return {"other_effects": ["read"]}  # It may return a view, so its operands escape.
    else:
        return {}
    if tensors:
        keys |= {"reads": tensors, "memory": {"by_value": True}}
    # A list can be changed in place, and may hold tensors that can.
    others = ["read"] * any(_is(one, "List") or _is(one, "Dict") for one in op.operands)
    # One without results is there to raise an error.
    is_random = _RANDOM.search(op.name) or any(_is(one, "Generator") for one in op.operands)
    others += ["write"] * bool(is_random or not op.results)
    return keys | {"other_effects": others, "pure": not (keys or others)}


def _is(variable: Variable, kind: str) -> bool:
    return kind in variable.constraint.fields["!name"]
