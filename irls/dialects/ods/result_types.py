"""What ODS says about types: the `same_types` and `types` keys."""

from __future__ import annotations

import re

from irls.dialects.ods.classes import spelling_without_ods
from irls.dialects.ods.records import Definition, Record

_SCALAR_BUILDERS = (
    (r"getIndexType\(\)", "index"),
    (r"getIntegerType\((\d+)\)", r"i\1"),
    (r"getIntegerType\((\d+), (/\*isSigned=\*/ ?)?true\)", r"si\1"),
    (r"getIntegerType\((\d+), (/\*isSigned=\*/ ?)?false\)", r"ui\1"),
    (r"getI(\d+)Type\(\)", r"i\1"),
    (r"getF(\d+)Type\(\)", r"f\1"),
    (r"getBF16Type\(\)|getType<(::mlir::)?BFloat16Type>\(\)", "bf16"),
    (r"getType<::mlir::LLVM::LLVMPointerType>\(0\)", "!llvm.ptr"),
    (r"getType<::mlir::LLVM::LLVMPointerType>\((\d+)\)", r"!llvm.ptr<\1>"),
)
_VECTOR_BUILDER = re.compile(r"::mlir::VectorType::get\(\{([\d, ]+)\} ?, ?(.*)\)")
_RANGE_BUILDER = re.compile(r"::mlir::pdl::RangeType::get\(.*::pdl::(\w+)Type>\(\)\)")
# These have no TypeDef, which would give their spelling.
_CLASS_BUILDER = re.compile(r"(?:::)?mlir::(\w+::\w+)::get\(\$_builder.getContext\(\)\)")

# Matched against a TypesMatchWith transformer that has lost its spaces and namespaces.
_TRANSFORMERS = (
    (r"\$_self|cast<Type>\(\$_self\)", "same"),
    (
        r"cast<(Complex|(Ranked)?Tensor|MemRef|Shaped|Vector)Type>\(\$_self\)\.getElementType\(\)"
        r"|getElementTypeOrSelf\(\$_self\)",
        "element",
    ),
    (
        r"(getI1SameShape|getUnaryOpResultType)\(\$_self\)"
        r"|cast<ShapedType>\(\$_self\)\.clone\(IntegerType::get\(\$_self\.getContext\(\),1\)\)",
        "bool",
    ),
    (r"getTensorTypeFromMemRefType\(\$_self\)", "tensor"),
)


def same_types(op: Definition) -> list[list[str]]:
    operands = [variable.name for variable in op.operands]
    groups = [t.fields["values"] for t in op.traits if t.is_a("AllTypesMatch")]
    groups += [[source, target] for how, source, target in _derivations(op) if how == "same"]
    if op.has("SameOperandsAndResultType"):
        groups.append(operands + [variable.name for variable in op.results])
    if op.has("SameTypeOperands"):
        groups.append(operands)

    disjoint: list[list[str]] = []
    for group in groups:
        touching = [other for other in disjoint if not set(other).isdisjoint(group)]
        disjoint = [other for other in disjoint if other not in touching]
        disjoint.append(list(dict.fromkeys(n for names in (*touching, group) for n in names)))
    return [group for group in disjoint if len(group) > 1]


def result_types(op: Definition) -> dict[str, str]:
    derived = {
        target: f"{how}({source})" for how, source, target in _derivations(op) if how != "same"
    }
    types = {v.name: _fixed_type(v.constraint) or derived.get(v.name) for v in op.results}
    return {name: spelling for name, spelling in types.items() if spelling}


def _derivations(op: Definition) -> list[tuple[str, str, str]]:
    found = []
    for trait in op.traits:
        if trait.is_a("TypesMatchWith"):
            code = re.sub(r" |(::)?\b(llvm|mlir|memref)::|^::", "", trait.text("transformer"))
            found += [
                (how, trait.text("lhs"), trait.text("rhs"))
                for pattern, how in _TRANSFORMERS
                if re.fullmatch(pattern, code)
            ]
    return found


def _fixed_type(constraint: Record) -> str | None:
    if constraint.is_a("Variadic", "Optional"):
        constraint = constraint.child("baseType")
    builder = constraint.text("builderCall")
    if constraint.is_a("TypeDef") and builder.endswith(">()") and constraint.text("mnemonic"):
        return f"!{constraint.child('dialect').text('name')}.{constraint.text('mnemonic')}"
    if vector := _VECTOR_BUILDER.fullmatch(builder):
        element = _scalar_type(vector[2])
        shape = re.findall(r"\d+", vector[1])
        return f"vector<{'x'.join([*shape, element])}>" if element else None
    if pdl_range := _RANGE_BUILDER.fullmatch(builder):
        return f"!pdl.range<{pdl_range[1].lower()}>"
    if cpp_class := _CLASS_BUILDER.fullmatch(builder):
        return spelling_without_ods(cpp_class[1])
    return _scalar_type(builder)


def _scalar_type(builder: str) -> str | None:
    for pattern, spelling in _SCALAR_BUILDERS:
        if match := re.fullmatch(pattern, builder.removeprefix("$_builder.")):
            return match.expand(spelling)
    return None
