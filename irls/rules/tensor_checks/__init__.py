"""The halves of shared rules that are about tensors. IR without tensors never imports them."""

from __future__ import annotations

from collections.abc import Iterable

from irls.rules.rule import Example, Finding
from irls.semantics.body import Body
from irls.semantics.tensors import has_tensors
from irls.syntax.language import Language


def uninitialized_tensors(body: Body) -> Iterable[Finding]:
    if not has_tensors(body):
        return ()
    from irls.rules.tensor_checks.uninitialized import findings

    return findings(body)


def restrict_violations(body: Body) -> Iterable[Finding]:
    if not has_tensors(body):
        return ()
    from irls.rules.tensor_checks.restrict import findings

    return findings(body)


UNINITIALIZED_EXAMPLE = Example(
    Language.MLIR,
    bad="""\
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %empty = tensor.empty() : tensor<f32>
  %sum = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>)
                    outs(%empty : tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}
""",
    good="""\
func.func @dot(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<f32> {
  %empty = tensor.empty() : tensor<f32>
  %zero = arith.constant 0.0 : f32
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %sum = linalg.dot ins(%a, %b : tensor<8xf32>, tensor<8xf32>)
                    outs(%init : tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}
""",
)

RESTRICT_EXAMPLE = Example(
    Language.MLIR,
    bad="""\
func.func @twice(%m: memref<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %a = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  %b = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}
""",
    good="""\
func.func @twice(%m: memref<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %a = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %a, %a : tensor<8xf32>, tensor<8xf32>
}
""",
)
