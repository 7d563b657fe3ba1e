"""avoidable-allocation: an empty tensor whose result could be built in its destination."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.rules.tensors import tensor_check
from irls.syntax.language import Language

RULE = Rule(
    name="avoidable-allocation",
    severity="hint",
    summary="A `tensor.empty` is filled and then inserted, but could be a slice of the destination",
    explanation="""\
The source of an insertion leads back to a `tensor.empty` through whole buffers of one type, and the
destination, offsets and sizes are defined before that tensor is used. The fix takes a slice of the
destination instead, as `mlir-opt --eliminate-empty-tensors` does.
""",
    examples=(
        Example(
            Language.MLIR,
            bad="""\
func.func @set(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %part = tensor.empty() : tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %full into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
""",
            good="""\
func.func @set(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %part = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %full = linalg.fill ins(%x : f32) outs(%part : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %full into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
""",
        ),
    ),
    check=tensor_check("avoidable"),
)
