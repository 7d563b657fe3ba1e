// Tensors through a structured operation, a loop and a parallel reduction.
#each = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>

func.func @subject(%n: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %input = arith.constant dense<[2, 7, 1, 8]> : tensor<4xi32>
  %scaled = scf.for %i = %c0 to %c4 step %c1 iter_args(%t = %input) -> (tensor<4xi32>) {
    %old = tensor.extract %t[%i] : tensor<4xi32>
    %new = arith.muli %old, %n : i32
    %updated = tensor.insert %new into %t[%i] : tensor<4xi32>
    scf.yield %updated : tensor<4xi32>
  }
  %start = tensor.from_elements %n : tensor<i32>
  %dot = linalg.generic {indexing_maps = [#each, #each, #all], iterator_types = ["reduction"]}
      ins(%input, %scaled : tensor<4xi32>, tensor<4xi32>) outs(%start : tensor<i32>) {
  ^bb0(%a: i32, %b: i32, %acc: i32):
    %product = arith.muli %a, %b : i32
    %sum = arith.addi %acc, %product : i32
    linalg.yield %sum : i32
  } -> tensor<i32>
  %scalar = tensor.extract %dot[] : tensor<i32>
  %largest = scf.parallel (%j) = (%c0) to (%c4) step (%c1) init (%n) -> i32 {
    %element = tensor.extract %scaled[%j] : tensor<4xi32>
    scf.reduce(%element : i32) {
    ^bb0(%x: i32, %y: i32):
      %max = arith.maxsi %x, %y : i32
      scf.reduce.return %max : i32
    }
  }
  %result = arith.subi %scalar, %largest : i32
  return %result : i32
}
