"""Loosens the constraints of MLIR 22's operations until they accept what earlier releases do."""

import re
from typing import NamedTuple

from irls.dialects.ods.constraints import Constraints, constraints_of
from irls.dialects.ods.logic import both, either, holds_of, implies
from irls.dialects.ods.records import Definition
from irls.dialects.ods.relations import fewest, follows
from irls.ir.models.conditions import ANY, INSIDE, Node, split_inside


class Version(NamedTuple):
    op: Definition
    constraints: Constraints


def merge(releases):
    """Each release is a list of definitions. The first is the newest."""
    tables = [({op.name: op for op in ops}, constraints_of(ops)) for ops in releases]
    result = {}
    for name in tables[0][0]:
        versions = [Version(ops[name], found[name]) for ops, found in tables if name in ops]
        # The oldest release only tells that an operation is not new.
        is_settled = len(versions) == len(tables) and len(set(map(outline, versions[:-1]))) <= 1
        result[name] = merged(versions) | {"evolving": not is_settled}
    return result


def outline(version):
    op = version.op
    types = tuple(version.constraints["types"].values())
    literals = tuple(re.findall(r"`[^`]*`|custom", op.record.text("assemblyFormat")))
    return tuple(marks(op.operands + op.results)), types, literals


def merged(versions):
    tables = [version.constraints for version in versions]
    keys = {
        "types": conditions(versions, "types", "operands")
        | conditions(versions, "types", "results"),
        "regions": conditions(versions, "regions", "regions"),
        "holds": relations(versions),
        "sometimes_terminator": len({op.has("IsTerminator") for op, _ in versions}) > 1,
        "parents": union(table["parents"] for table in tables),
        "symbols": common(table.get("symbols", []) for table in tables),
        "required": common(table["required"] for table in tables),
        **ending(tables),
    }
    needed = common(table["required"] + table["required_if_generic"] for table in tables)
    keys["required_if_generic"] = [name for name in needed if name not in keys["required"]]
    for key in ("attributes", "cases", "parameters"):
        keys[key] = {}
        for name in tables[0].get(key, ()):
            having = [v.constraints for v in versions if name in names(v.op.attributes)]
            stated = [table.get(key, {}).get(name) for table in having]
            if key == "attributes":
                keys[key][name] = either(one or ANY for one in stated)
            else:
                keys[key][name] = union(filter(None, stated))
    return keys


def names(variables):
    return [one.name for one in variables]


def marks(variables):
    return [one.marked_name.removeprefix(one.name) for one in variables]


def union(lists):
    """An empty list allows anything."""
    lists = list(lists)
    return list(dict.fromkeys(one for some in lists for one in some)) if all(lists) else []


def common(lists):
    first, *rest = lists
    return [one for one in first if all(one in other for other in rest)]


def stand_ins(new, old):
    """For each of the new values, the old ones that older IR may have in its place."""
    aligned = len(new)
    if marks(new) != marks(old):
        pairs = enumerate(zip(marks(new), marks(old), strict=False))
        aligned = next((i for i, pair in pairs if any(pair)), min(len(new), len(old)))
    found = {}
    for place, one in enumerate(new):
        others = old[place : place + 1] if place < aligned else old[aligned:]
        found[one.name] = union([names(others) + [one.name] * (one.name in names(old))])
    return found


def is_told_apart(version, newest):
    """Only the sizes of its groups say which is which, and the wrong number of those fits none."""
    segmented = all(op.has("AttrSizedOperandSegments") for op in (version.op, newest))
    return segmented and len(version.op.operands) != len(newest.operands)


def conditions(versions, key, part):
    new = getattr(versions[0].op, part)
    found = {name: [] for name in names(new)}
    for version in versions:
        old = getattr(version.op, part)
        places = stand_ins(new, old)
        if part == "operands" and is_told_apart(version, versions[0].op):
            renamed = [one for one in names(old) if one not in names(new)]
            places = {name: [name] if name in names(old) else renamed for name in found}
        for name, others in places.items():
            found[name] += [version.constraints[key][other] for other in others]
    return {name: loosened(*allowed) for name, allowed in found.items()}


def loosened(newest, *earlier):
    """An earlier container that allowed more shapes gets the newest's elements, to stay short."""
    allowed = [newest]
    for choice in (choice for one in earlier for choice in one.joined("or")):
        kind, inside, rest = split_inside(choice)
        wider = [
            elements
            for same, elements, _ in map(split_inside, newest.joined("or"))
            if same == kind and inside and elements and implies(inside, elements)
        ]
        if len(set(wider)) == 1 and not implies(choice, newest):
            allowed.append(both((kind, holds_of(Node(INSIDE[kind.word]), wider[0]), *rest)))
        else:
            allowed.append(choice)
    return either(allowed)


def renamed(node, new_names):
    word = "$" + new_names.get(node.word[1:], node.word[1:]) if node.word[0] == "$" else node.word
    return Node(word, tuple(renamed(part, new_names) for part in node.parts))


def relations(versions):
    """Those of any release that all the others imply, if they have the values that it names."""
    newest = versions[0].op
    values = names(newest.operands + newest.results)
    known = []
    for op, constraints in versions:
        new_names = {}
        for part in ("operands", "results"):
            new, old = getattr(newest, part), getattr(op, part)
            pairs = zip(old, new, strict=False)
            new_names |= {
                a.name: b.name for a, b in pairs if stand_ins(new, old)[b.name] == [a.name]
            }
        had = {new_names.get(name, name) for name in names(op.operands + op.results)}
        is_extended = had < set(values) and values[: len(op.operands)] == names(op.operands)
        known.append(([renamed(one, new_names) for one in constraints["holds"]], had, is_extended))

    def is_kept(one):
        return set(one.names) <= {*values, *names(newest.attributes)} and all(
            follows(one, holds) or (is_extended and not one.parts[2:] and set(one.names) - had)
            for holds, had, is_extended in known
        )

    return fewest(filter(is_kept, (one for holds, _, _ in known for one in holds)), values)


def ending(tables):
    endings = {table.get("ending") for table in tables}
    terminators = {table.get("ends_with") for table in tables}
    if None in endings:
        return {}
    if "implicit" in endings:
        is_agreed = len(terminators) == len(endings) == 1
        return {"ending": "implicit", "ends_with": tables[0]["ends_with"] if is_agreed else None}
    return {"ending": "any", "ends_with": tables[0].get("ends_with")}
