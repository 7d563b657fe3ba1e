"""What the C++ classes in predicates stand for: types, attributes and operations."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from irls.dialects.ods.logic import UNKNOWN, assume, either
from irls.dialects.ods.records import Record, instances
from irls.ir.models.conditions import Node, parse

_BUILTIN = {
    "Type": "any",
    "Attribute": "any",
    "IndexType": "index",
    "IntegerType": "integer",
    "FloatType": "float",
    "BFloat16Type": "bf16",
    "FloatTF32Type": "tf32",
    "NoneType": "none",
    "ComplexType": "complex",
    "TupleType": "tuple",
    "FunctionType": "function",
    "ShapedType": "shaped",
    "TensorType": "tensor",
    "RankedTensorType": "tensor and ranked",
    "UnrankedTensorType": "tensor and not ranked",
    "BaseMemRefType": "memref",
    "MemRefType": "memref and ranked",
    "UnrankedMemRefType": "memref and not ranked",
    "VectorType": "vector",
    "FixedVectorType": "vector and not scalable",
    "ScalableVectorType": "vector and scalable",
    "ValueSemantics": "container",
    "IntegerAttr": "number",
    "FloatAttr": "real",
    "BoolAttr": "boolean",
    "StringAttr": "string",
    "UnitAttr": "unit",
    "SymbolRefAttr": "symbol",
    "FlatSymbolRefAttr": "flat_symbol",
    "TypeAttr": "typename",
    "ArrayAttr": "list",
    "DictionaryAttr": "dictionary",
    "AffineMapAttr": "affine_map",
    "IntegerSetAttr": "affine_set",
    "DenseArrayAttr": "array",
    "DenseBoolArrayAttr": "array(i1)",
    **{f"DenseI{bits}ArrayAttr": f"array(i{bits})" for bits in (8, 16, 32, 64)},
    **{f"DenseF{bits}ArrayAttr": f"array(f{bits})" for bits in (32, 64)},
    **{f"{kind}ElementsAttr": "elements" for kind in ("", "Dense", "DenseResource", "DenseString")},
    "DenseIntElementsAttr": "elements(integer or index)",
    "DenseFPElementsAttr": "elements(float)",
    "TypedAttr": "not (list or dictionary or symbol or unit or typename or affine_map)",
}
# Upstream defines these in C++, so no TypeDef tells their spelling.
WITHOUT_ODS = {
    "gpu::AsyncTokenType": "!gpu.async.token",
    "gpu::MMAMatrixType": "!gpu.mma_matrix",
    "gpu::SparseDnTensorHandleType": "!gpu.sparse.dntensor_handle",
    "gpu::SparseSpGEMMOpHandleType": "!gpu.sparse.spgemmop_handle",
    "gpu::SparseSpMatHandleType": "!gpu.sparse.spmat_handle",
    "LLVM::LLVMArrayType": "!llvm.array",
    "LLVM::LLVMFunctionType": "!llvm.func",
    "LLVM::LLVMPointerType": "!llvm.ptr",
    "LLVM::LLVMStructType": "!llvm.struct",
    "LLVM::LLVMTokenType": "!llvm.token",
    "LLVM::LLVMVoidType": "!llvm.void",
    "quant::QuantizedType": "!quant.*",
    "quant::UniformQuantizedType": "!quant.uniform",
    "quant::UniformQuantizedPerAxisType": "!quant.uniform",
    "spirv::ArrayType": "!spirv.array",
    "spirv::CooperativeMatrixType": "!spirv.coopmatrix",
    "spirv::CooperativeMatrixNVType": "!spirv.NV.coopmatrix",
    "spirv::ImageType": "!spirv.image",
    "spirv::JointMatrixINTELType": "!spirv.jointmatrix",
    "spirv::MatrixType": "!spirv.matrix",
    "spirv::PointerType": "!spirv.ptr",
    "spirv::RuntimeArrayType": "!spirv.rtarray",
    "spirv::SampledImageType": "!spirv.sampled_image",
    "spirv::StructType": "!spirv.struct",
    "spirv::TensorArmType": "!spirv.arm.tensor",
}
_FLOAT = re.compile(r"Float(16|32|64|80|128|[468]E\d\w+?)(Type)?")


def plain(name: str) -> str:
    """Without the namespaces that ODS files write or leave out as they please."""
    return re.sub(r"^\s*(::)?((mlir|llvm|std)::)?", "", name).strip()


def spelling_without_ods(name: str) -> str | None:
    return WITHOUT_ODS.get(plain(name))


def spelling(definition: Record) -> str | None:
    """How the name of a TypeDef or an AttrDef is written."""
    sigil = "!" if definition.is_a("TypeDef") else "#"
    name = f"{sigil}{definition.child('dialect').text('name')}.{definition.text('mnemonic')}"
    return name if re.fullmatch(r".\w+\.[\w.]+", name) and "builtin." not in name else None


class Classes:
    """Those that one dump defines."""

    def __init__(self, dump: Mapping[str, Any]) -> None:
        self._definitions: dict[str, Record] = {}
        self._subclasses: dict[str, list[Record]] = defaultdict(list)
        self._ops: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for one in instances(dump, "AttrOrTypeDef"):
            space = one.text("cppNamespace") or one.child("dialect").text("cppNamespace")
            self._definitions[plain(f"{space}::{one.text('cppClassName')}")] = one
            if "::" in (base := plain(one.text("cppBaseClassName"))):
                self._subclasses[base].append(one)
        for one in instances(dump, "Op"):
            name = f"{one.child('opDialect').text('name')}.{one.text('opName')}"
            # The class is named after the `def`, less a prefix.
            own = one.text("!name").split("_", 1)[-1]
            self._ops[own].append((f"{plain(one.text('cppNamespace'))}::{own}", name))

    def definition(self, name: str) -> Record | None:
        return self._definitions.get(plain(name))

    def test(self, name: str) -> Node:
        """For `isa<name>`. An interface is unknown, since C++ may attach it to any type."""
        name = plain(name)
        if found := _FLOAT.fullmatch(name):
            return Node(f"f{found[1]}")
        if text := _BUILTIN.get(name) or WITHOUT_ODS.get(name):
            return assume(parse(text))
        defined = [self._definitions[name]] if name in self._definitions else self._subclasses[name]
        words = [word for one in defined if (word := spelling(one))]
        return either(map(Node, words)) if words and len(words) == len(defined) else UNKNOWN

    def op(self, name: str, dialect: str) -> str | None:
        """The operation that a class's name means in a dialect's namespace."""
        name = plain(name)
        found = [
            op
            for path, op in self._ops[name.rpartition("::")[2]]
            if f"::{path}".endswith(f"::{name}")
        ]
        found = [op for op in found if op.startswith(f"{dialect}.")] or found
        if len(found) == 1:
            return found[0]
        return {"ModuleOp": "builtin.module", "func::FuncOp": "func.func"}.get(name)
