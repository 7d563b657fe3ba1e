"""The specialised metadata nodes, and the fields of each."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from irls.ir.verify.llvm.releases import ALWAYS, Words, since

# A field is `name`, then `:kind` unless it is metadata, then `!` if it is required, then `@N` if
# release N added it. `node` is metadata but not `null`, and `text` a string that is not empty.
_PLACE = "file line:u32"
_LAYOUT = "size:u64|md align:u32"
_BOUNDS = "lowerBound:i64|md upperBound:i64|md stride:i64|md"
_NODES = {
    "GenericDINode": "tag:tag! header:string operands:list",
    "DIAssignID@16": "",
    "DIBasicType": f"tag:tag name:string {_LAYOUT} encoding:encoding flags:flags "
    "num_extra_inhabitants:u32@20 dataSize:u32@22 file@23 line:u32@23 scope@23",
    "DICommonBlock": f"scope! declaration name:string {_PLACE}",
    "DICompileUnit": "file:node! language:language sourceLanguageName:languageName@22 "
    "sourceLanguageVersion:u32@22 producer:string isOptimized:bool flags:string runtimeVersion:u32 "
    "splitDebugFilename:string emissionKind:emission enums retainedTypes globals imports macros "
    "dwoId:u64 splitDebugInlining:bool debugInfoForProfiling:bool nameTableKind:nameTable "
    "rangesBaseAddress:bool sysroot:string sdk:string",
    "DICompositeType": f"tag:tag! name:string {_PLACE} scope baseType {_LAYOUT} offset:u64|md "
    "flags:flags elements runtimeLang:language enumKind:enumKind@21 vtableHolder templateParams "
    "identifier:string discriminator dataLocation associated allocated rank:i64|md annotations "
    "num_extra_inhabitants:u32@20 specification@20 bitStride@21",
    "DIDerivedType": f"tag:tag! name:string {_PLACE} scope baseType! {_LAYOUT} offset:u64|md "
    "flags:flags extraData dwarfAddressSpace:u32 annotations ptrAuthKey:u3@19 "
    "ptrAuthIsAddressDiscriminated:bool@19 ptrAuthExtraDiscriminator:u16@19 "
    "ptrAuthIsaPointer:bool@19 ptrAuthAuthenticatesNullValues:bool@19",
    "DIEnumerator": "name:string! value:integer! isUnsigned:bool",
    "DIFile": "filename:string! directory:string! checksumkind:checksum checksum:string "
    "source:string",
    "DIFixedPointType@21": f"tag:tag name:string {_LAYOUT} encoding:encoding flags:flags "
    "kind:fixedPoint factor:i64 numerator:integer denominator:integer file@23 line:u32@23 scope@23",
    "DIGenericSubrange": f"count:i64|md {_BOUNDS}",
    "DIGlobalVariable": f"name:text scope linkageName:string {_PLACE} type isLocal:bool "
    "isDefinition:bool templateParams declaration align:u32 annotations",
    "DIGlobalVariableExpression": "var! expr!",
    "DIImportedEntity": f"tag:tag! scope! entity {_PLACE} name:string elements",
    "DILabel": "scope:node! name:string! file! line:u32! column:u16@21 isArtificial:bool@21 "
    "coroSuspendIdx:u64@21",
    "DILexicalBlock": f"scope:node! {_PLACE} column:u16",
    "DILexicalBlockFile": "scope:node! file discriminator:u32!",
    "DILocalVariable": f"scope:node! name:string arg:u16 {_PLACE} type flags:flags align:u32 "
    "annotations",
    "DILocation": "line:u32 column:u16 scope:node! inlinedAt isImplicitCode:bool atomGroup:u64@21 "
    "atomRank:u8@21",
    "DIMacro": "type:macro! line:u32 name:string! value:string",
    "DIMacroFile": "type:macro line:u32 file! nodes",
    "DIModule": "scope! name:string! configMacros:string includePath:string apinotes:string "
    f"{_PLACE} isDecl:bool",
    "DINamespace": "scope! name:string exportSymbols:bool",
    "DIObjCProperty": f"name:string {_PLACE} setter:string getter:string attributes:u32 type",
    "DIStringType": "tag:tag name:string stringLength stringLengthExpression "
    f"stringLocationExpression {_LAYOUT} encoding:encoding",
    "DISubprogram": f"scope name:string linkageName:string {_PLACE} type isLocal:bool "
    "isDefinition:bool scopeLine:u32 containingType virtuality:virtuality virtualIndex:u32 "
    "thisAdjustment:i32 flags:flags spFlags:subprogramFlags isOptimized:bool unit templateParams "
    "declaration retainedNodes thrownTypes annotations targetFuncName:string@15 "
    "keyInstructions:bool@21",
    "DISubrange": f"count:count|node {_BOUNDS}",
    "DISubrangeType@21": f"name:string {_PLACE} scope baseType {_LAYOUT} flags:flags {_BOUNDS} "
    "bias:i64|md",
    "DISubroutineType": "flags:flags cc:convention types!",
    "DITemplateTypeParameter": "name:string type! defaulted:bool",
    "DITemplateValueParameter": "tag:tag name:string type defaulted:bool value!",
    "DIExpression": "",
    "DIArgList": "",
}

LIMITS: dict[str, tuple[int | None, int | None]] = {
    **{f"u{bits}": (0, 2**bits - 1) for bits in (3, 8, 16, 32, 64)},
    **{f"i{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (32, 64)},
    "count": (-1, 2**63 - 1),
    "integer": (None, None),
}


class Enumeration(NamedTuple):
    prefix: str
    largest: int | None
    """Of the numbers that may stand for its members. None if no number may."""
    members: str = ""
    """Where they are not in the generated words, under the prefix."""


ENUMERATIONS = {
    "tag": Enumeration("DW_TAG_", 0xFFFF),
    "encoding": Enumeration("DW_ATE_", 0xFF),
    "language": Enumeration("DW_LANG_", 0xFFFF),
    "languageName": Enumeration("DW_LNAME_", 2**32 - 1),
    "convention": Enumeration("DW_CC_", 0xFF),
    "virtuality": Enumeration("DW_VIRTUALITY_", 2),
    "macro": Enumeration("DW_MACINFO_", 0xFF),
    "enumKind": Enumeration("DW_APPLE_ENUM_KIND_", 2**32 - 1),
    "flags": Enumeration("DIFlag", 2**32 - 1),
    "subprogramFlags": Enumeration("DISPFlag", 2**32 - 1),
    "checksum": Enumeration("CSK_", None, "MD5 SHA1 SHA256"),
    "emission": Enumeration("", 3, "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly"),
    "nameTable": Enumeration("", 3, "Default GNU None Apple"),
    "fixedPoint": Enumeration("", 2, "Binary Decimal Rational"),
}


class Fields(NamedTuple):
    releases: Words
    kinds: dict[str, str]
    required: tuple[str, ...]


def _dated(entry: str) -> tuple[str, range]:
    name, _, release = entry.partition("@")
    return name, since(int(release)) if release else ALWAYS


NODE_NAMES: Words = dict(map(_dated, _NODES))
_LISTS = dict(zip(NODE_NAMES, _NODES.values(), strict=True))


@cache
def fields_of(node: str) -> Fields:
    releases, kinds, required = {}, {}, []
    for field, dates in map(_dated, _LISTS[node].split()):
        name, _, kind = field.removesuffix("!").partition(":")
        releases[name], kinds[name] = dates, kind or "md"
        required += [name] * field.endswith("!")
    return Fields(releases, kinds, tuple(required))
