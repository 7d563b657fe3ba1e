"""The rules' checks of tensors. IR without tensors never imports them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module

from irls.analysis.body import Body
from irls.analysis.bufferization import has_tensors
from irls.rules.rule import Example, Finding
from irls.syntax.language import Language


def tensor_check(module: str) -> Callable[[Body], Iterable[Finding]]:
    """The `findings` of a module in this package, which is imported once a unit has tensors."""

    def check(body: Body) -> Iterable[Finding]:
        if not body.analysis(has_tensors):
            return ()
        found: Iterable[Finding] = import_module(f"{__name__}.{module}").findings(body)
        return found

    return check


uninitialized_tensors = tensor_check("uninitialized")
restrict_violations = tensor_check("restrict")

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
