"""What debug information must mean.

LLVM drops faulty debug information with a warning. It rejects the module only if that is still
reachable afterwards, from named metadata, so only such nodes are judged.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from irls.ir import metadata
from irls.ir.attributes import Number, Pair, String
from irls.ir.llvm.terms import definition
from irls.ir.terms import Aliases, Term
from irls.ir.verify.llvm.metadata.expressions import expression_fault
from irls.ir.verify.llvm.metadata.fields import NODE_NAMES
from irls.ir.verify.llvm.metadata.named import Complaint
from irls.ir.verify.llvm.metadata.tuples import NULL, is_node
from irls.syntax.pieces import words

_TUPLE, _CONSTANT = "", "constant"
_TYPES = words(
    "DIBasicType DIDerivedType DICompositeType DISubroutineType DIStringType DISubrangeType "
    "DIFixedPointType"
)
_LOCAL_SCOPES = words("DISubprogram DILexicalBlock DILexicalBlockFile")
_SCOPES = _TYPES | _LOCAL_SCOPES | words("DIFile DICompileUnit DINamespace DIModule DICommonBlock")
_BOUND = (
    "a number, a variable or an expression",
    words("constant DILocalVariable DIGlobalVariable DIExpression"),
)
_TYPE, _LOCAL_SCOPE = ("a type", _TYPES), ("a function or a block", _LOCAL_SCOPES)
_LIST = ("a tuple", frozenset([_TUPLE]))


def _only(kind: str) -> tuple[str, frozenset[str]]:
    return f"a `!{kind}`", frozenset([kind])


# What a field refers to, by the kind of node and the field, or else by the field alone.
_TARGETS: dict[str, tuple[str, frozenset[str]]] = {
    "file": _only("DIFile"),
    "scope": ("a scope", _SCOPES),
    "inlinedAt": _only("DILocation"),
    "unit": _only("DICompileUnit"),
    "var": _only("DIGlobalVariable"),
    "expr": _only("DIExpression"),
    "DISubprogram type": _only("DISubroutineType"),
    "DISubprogram declaration": _only("DISubprogram"),
    "DIGlobalVariable declaration": _only("DIDerivedType"),
    **dict.fromkeys(("type", "baseType", "containingType", "vtableHolder"), _TYPE),
    **dict.fromkeys(words("types enums retainedTypes globals imports macros nodes"), _LIST),
    **dict.fromkeys(words("elements templateParams retainedNodes thrownTypes"), _LIST),
    **{f"{kind} scope": _LOCAL_SCOPE for kind in words("DILocation DILocalVariable DILabel")},
    **{f"{kind} scope": _LOCAL_SCOPE for kind in words("DILexicalBlock DILexicalBlockFile")},
    **{
        f"{kind} {field}": _BOUND
        for kind in ("DISubrange", "DIGenericSubrange")
        for field in ("count", "lowerBound", "upperBound", "stride")
    },
}
_TAGS = {
    "DIBasicType": "base_type unspecified_type string_type",
    "DIStringType": "string_type",
    "DICompositeType": "array_type structure_type union_type enumeration_type class_type "
    "variant_part variant namelist",
    "DITemplateValueParameter": "template_value_parameter GNU_template_template_param "
    "GNU_template_parameter_pack",
    "DIImportedEntity": "imported_module imported_declaration",
}
_UNCHECKED = ("DIMacro", "DIImportedEntity", "DIModule", "DISubrangeType")
_UNCHECKED_FILES = (*_UNCHECKED, "DILexicalBlock", "DICommonBlock")
_ONLY_FOR_ARRAYS = ("dataLocation", "associated", "allocated", "rank")
_ADDRESSES = words("DW_TAG_pointer_type DW_TAG_reference_type DW_TAG_rvalue_reference_type")
_CHECKSUM_DIGITS = {"CSK_MD5": 32, "CSK_SHA1": 40, "CSK_SHA256": 64}

_Fields = dict[str, Term]


def complaints(roots: Iterable[str], units: list[str], aliases: Aliases) -> Iterator[Complaint]:
    """`units` are the members of `!llvm.dbg.cu`."""
    pending: list[tuple[str, Term]] = [(name, metadata.Reference(name)) for name in roots]
    seen: set[Term] = set()
    while pending:
        owner, term = pending.pop()
        if term in seen:
            continue
        seen.add(term)
        owner = term.name if isinstance(term, metadata.Reference) else owner
        if not isinstance(node := definition(term, aliases), metadata.Node):
            continue
        fields = _fields(node)
        pending += [(owner, one) for one in (*node.operands, *fields.values()) if is_node(one)]
        if node.kind == "!DIExpression":
            message = expression_fault(node.operands)
        elif node.kind == "!DICompileUnit" and owner not in units:
            message = "a compile unit must be listed in `!llvm.dbg.cu`"
        else:
            kind = node.kind[1:]
            message = _wrong_target(kind, fields, aliases) or _inconsistency(kind, fields)
        if message and node.kind[1:] in NODE_NAMES:
            yield owner, message


def _fields(node: metadata.Node) -> _Fields:
    """Those that are not `null`. A constant with its type counts as a number."""
    found: _Fields = {}
    for operand in node.operands if node.kind else ():
        first = operand.listed[0] if operand.listed else operand
        if isinstance(first, Pair) and first.value is not NULL:
            found[first.key.word or ""] = first.value if first is operand else Number(0)
    return found


def _kind_of(value: Term, aliases: Aliases) -> str | None:
    """None for what is no metadata, or a kind that is not known."""
    if isinstance(value, Number):
        return _CONSTANT
    if isinstance(value, String):
        return "string"
    node = definition(value, aliases)
    is_known = isinstance(node, metadata.Node) and node.kind[1:] in ("", *NODE_NAMES)
    return node.kind[1:] if is_known and isinstance(node, metadata.Node) else None


def _wrong_target(kind: str, fields: _Fields, aliases: Aliases) -> str | None:
    for field, value in fields.items():
        target = _TARGETS.get(f"{kind} {field}") or _TARGETS.get(field)
        if target is None or kind.startswith(_UNCHECKED_FILES if field == "file" else _UNCHECKED):
            continue
        if _kind_of(value, aliases) not in (None, *target[1]):
            return f"the `{field}` of a `!{kind}` must be {target[0]}"
    return None


def _inconsistency(kind: str, fields: _Fields) -> str | None:
    tag = fields["tag"].word if "tag" in fields else None
    if tag and kind in _TAGS and tag.removeprefix("DW_TAG_") not in _TAGS[kind].split():
        return f"a `!{kind}` cannot have the tag `{tag}`"
    if kind == "DICompositeType" and tag:
        for field in _ONLY_FOR_ARRAYS if tag != "DW_TAG_array_type" else ():
            if field in fields:
                return f"only an array has `{field}`"
        if "discriminator" in fields and tag != "DW_TAG_variant_part":
            return "only a variant part has a `discriminator`"
    if kind == "DIDerivedType" and tag and "dwarfAddressSpace" in fields and tag not in _ADDRESSES:
        return "only a pointer or a reference has a `dwarfAddressSpace`"
    if kind in ("DISubrange", "DIGenericSubrange") and "count" in fields and "upperBound" in fields:
        return (
            None if fields["count"].integer == -1 else "`count` and `upperBound` exclude each other"
        )
    if kind == "DIGenericSubrange":
        missing = [field for field in ("lowerBound", "stride") if field not in fields]
        missing += ["count` or `upperBound"] * fields.keys().isdisjoint(("count", "upperBound"))
        return f"a `!{kind}` needs `{missing[0]}`" if missing else None
    if kind == "DIFile" and "checksum" in fields and "checksumkind" in fields:
        digits, checksum = (
            _CHECKSUM_DIGITS.get(fields["checksumkind"].word or ""),
            fields["checksum"].word or "",
        )
        if digits and (len(checksum) != digits or checksum.lower().strip("0123456789abcdef")):
            return f"this kind of checksum is {digits} hexadecimal digits"
    return None
