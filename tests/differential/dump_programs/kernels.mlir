#identity = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func private @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
func.func private @unused() {
  return
}
func.func @model(%a: tensor<8x4xf32>, %b: tensor<4x8xf32>, %x: f32) -> tensor<8xf32> {
  %zero = arith.constant 0.0 : f32
  %start = call @twice(%x) : (f32) -> f32
  %square = tensor.empty() : tensor<8x8xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%square : tensor<8x8xf32>) -> tensor<8x8xf32>
  %product = linalg.matmul ins(%a, %b : tensor<8x4xf32>, tensor<4x8xf32>)
      outs(%cleared : tensor<8x8xf32>) -> tensor<8x8xf32>
  %column = tensor.empty() : tensor<8xf32>
  %filled = linalg.fill ins(%start : f32) outs(%column : tensor<8xf32>) -> tensor<8xf32>
  %sums = linalg.generic
      {indexing_maps = [#identity, #row], iterator_types = ["parallel", "reduction"]}
      ins(%product : tensor<8x8xf32>) outs(%filled : tensor<8xf32>) {
  ^bb0(%cell: f32, %sum: f32):
    %next = arith.addf %cell, %sum : f32
    linalg.yield %next : f32
  } -> tensor<8xf32>
  return %sums : tensor<8xf32>
}
