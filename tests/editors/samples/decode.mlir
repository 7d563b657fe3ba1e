// Each step drops the oldest row of a cache, and appends a new one.
func.func @decode(%prompt: tensor<256x128xf32>, %query: tensor<1x256xf32>) -> tensor<256x128xf32> {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant 255 : index
  %last = scf.for %step = %c0 to %steps step %c1 iter_args(%cache = %prompt) -> (tensor<256x128xf32>) {
    %empty = tensor.empty() : tensor<1x128xf32>
    %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x128xf32>) -> tensor<1x128xf32>
    %row = linalg.matmul ins(%query, %cache : tensor<1x256xf32>, tensor<256x128xf32>)
                         outs(%start : tensor<1x128xf32>) -> tensor<1x128xf32>
    %kept = tensor.extract_slice %cache[1, 0] [255, 128] [1, 1]
        : tensor<256x128xf32> to tensor<255x128xf32>
    %window = tensor.concat dim(0) %kept, %row
        : (tensor<255x128xf32>, tensor<1x128xf32>) -> tensor<256x128xf32>
    scf.yield %window : tensor<256x128xf32>
  }
  return %last : tensor<256x128xf32>
}
