"""What ODS says about side effects."""

from __future__ import annotations

from typing import Any

from irls.dialects.ods.records import Definition, Record, trait_name

_OPERAND_KEYS = {"read": "reads", "write": "writes", "free": "frees"}
_ALLOCATIONS = {"DefaultResource": "heap", "AutomaticAllocationScopeResource": "stack"}


def effects(op: Definition) -> dict[str, Any]:
    """The effect keys. There are none if ODS is silent: the operation may then do anything."""
    lists = [trait for trait in op.traits if trait_name(trait) == "MemoryEffectOpInterface"]
    recursive = op.has("HasRecursiveMemoryEffects")
    if not all(trait.is_a("SideEffectsTraitBase") for trait in lists):
        # `getEffects` is written in C++. Alone, `recursive_effects` would claim that is all.
        return {"recursive_effects": True, "other_effects": ["unknown"]} if recursive else {}

    keys: dict[str, Any] = {}
    others = [kind for trait in lists for kind, _ in _memory_effects(trait.children("effects"))]
    for variable in op.operands:
        for kind, resource in _memory_effects(variable.decorators):
            if resource == "DefaultResource" and kind in _OPERAND_KEYS:
                keys.setdefault(_OPERAND_KEYS[kind], []).append(variable.name)
            else:
                others.append(kind)
    for variable in op.results + op.attributes:
        for kind, resource in _memory_effects(variable.decorators):
            first_result = bool(op.results) and variable is op.results[0]
            if kind == "allocate" and first_result and resource in _ALLOCATIONS:
                keys["allocates"] = _ALLOCATIONS[resource]
            else:
                others.append(kind)
    if others:
        keys["other_effects"] = sorted(set(others))
    if recursive:
        keys["recursive_effects"] = True
    return keys or ({"pure": True} if lists else {})


def _memory_effects(records: list[Record]) -> list[tuple[str, str]]:
    """Each as its kind and its resource."""
    return [
        (
            record.text("effect").rpartition("::")[2].lower(),
            record.text("resource").rpartition("::")[2],
        )
        for record in records
        if record.is_a("MemoryEffect")
    ]
