// Operations and spellings that the generator does not write.
!t = tensor<8xf32>
!h = tensor<4xf32>
func.func @masked(%t: !t, %u: !t, %v: vector<8xf32>, %m: vector<8xi1>) -> (!t, !t, !t, !t) {
  %c0 = arith.constant 0 : index
  %a = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<8xf32>, !t } : vector<8xi1> -> !t
  %b = vector.mask %m {
    %w = vector.transfer_write %v, %u[%c0] : vector<8xf32>, !t
    vector.yield %w : !t
  } : vector<8xi1> -> !t
  %c = vector.transfer_write %v, %b[%c0], %m : vector<8xf32>, !t
  %d = vector.transfer_write %v, %a[%c0] : vector<8xf32>, !t
  return %a, %b, %c, %t : !t, !t, !t, !t
}
// -----
!t = tensor<8xf32>
func.func @masked_once(%t: !t, %v: vector<8xf32>, %m: vector<8xi1>, %x: f32) -> !t {
  %c0 = arith.constant 0 : index
  %a = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<8xf32>, !t } : vector<8xi1> -> !t
  %b = tensor.insert %x into %a[%c0] : !t
  %c = tensor.insert %x into %t[%c0] : !t
  return %b : !t
}
// -----
!t = tensor<8xf32>
func.func @scatter(%t: !t, %i: vector<8xi32>, %m: vector<8xi1>, %v: vector<8xf32>) -> (!t, vector<8xf32>) {
  %c0 = arith.constant 0 : index
  %s = vector.scatter %t[%c0] [%i], %m, %v : !t, vector<8xi32>, vector<8xi1>, vector<8xf32> -> !t
  %g = vector.gather %t[%c0] [%i], %m, %v : !t, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  return %s, %g : !t, vector<8xf32>
}
// -----
!t = tensor<8xf32>
func.func @buffers(%m: memref<8xf32>, %n: memref<8xf32>, %x: f32, %i: index) -> (!t, !t, !t) {
  %r = bufferization.to_tensor %m restrict : memref<8xf32> to !t
  %w = bufferization.to_tensor %n restrict writable : memref<8xf32> to !t
  %a = tensor.insert %x into %r[%i] : !t
  %b = tensor.insert %x into %w[%i] : !t
  %seen = bufferization.to_buffer %a read_only : !t to memref<8xf32>
  %changed = bufferization.to_buffer %b : !t to memref<8xf32>
  %e = tensor.empty() : !t
  %c = bufferization.materialize_in_destination %a in %e : (!t, !t) -> !t
  bufferization.materialize_in_destination %c in writable %m : (!t, memref<8xf32>) -> ()
  bufferization.dealloc_tensor %e : !t
  return %a, %b, %c : !t, !t, !t
}
// -----
!t = tensor<8xf32>
func.func @materialized(%t: !t, %x: f32, %i: index) -> !t {
  %a = tensor.insert %x into %t[%i] : !t
  %b = bufferization.materialize_in_destination %a in %t : (!t, !t) -> !t
  return %b : !t
}
// -----
!t = tensor<8xf32>
ml_program.global private mutable @state(dense<0.0> : !t) : !t
func.func @globals(%x: f32, %i: index, %w: !shape.witness) -> !t {
  %g = ml_program.global_load @state : !t
  %a = tensor.insert %x into %g[%i] : !t
  %r = shape.assuming %w -> !t {
    shape.assuming_yield %a : !t
  }
  ml_program.global_store @state = %r : !t
  return %a : !t
}
// -----
!t = tensor<8xf32>
func.func private @any(tensor<*xf32>) -> tensor<*xf32>
func.func @shapes(%t: !t, %s: tensor<2xi32>, %x: f32, %i: index) -> (tensor<?x?xf32>, tensor<10xf32>, tensor<16xf32>) {
  %r = tensor.reshape %t(%s) : (!t, tensor<2xi32>) -> tensor<?x?xf32>
  %a = tensor.insert %x into %r[%i, %i] : tensor<?x?xf32>
  %p = tensor.pad %t low[1] high[1] {
  ^bb0(%j: index):
    %e = tensor.extract %t[%j] : !t
    tensor.yield %e : f32
  } : !t to tensor<10xf32>
  %c = tensor.concat dim(0) %t, %t : (!t, !t) -> tensor<16xf32>
  %u = tensor.cast %t : !t to tensor<*xf32>
  %k = func.call @any(%u) : (tensor<*xf32>) -> tensor<*xf32>
  %n = tensor.rank %k : tensor<*xf32>
  %cast = arith.index_cast %s : tensor<2xi32> to tensor<2xindex>
  %z = tensor.insert %i into %cast[%i] : tensor<2xindex>
  %y = tensor.extract %s[%i] : tensor<2xi32>
  return %a, %p, %c : tensor<?x?xf32>, tensor<10xf32>, tensor<16xf32>
}
// -----
!t = tensor<8xf32>
func.func @affine(%t: !t, %u: !t, %x: f32, %n: index) -> !t {
  %r = affine.for %i = 0 to 8 iter_args(%a = %t) -> !t {
    %b = tensor.insert %x into %a[%i] : !t
    %c = tensor.insert %x into %u[%i] : !t
    affine.yield %b : !t
  }
  %d = tensor.insert %x into %r[%n] : !t
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %c = tensor.insert %x into %d[%i] : !t
  }
  linalg.fill ins(%x : f32) outs(%t : !t) -> !t
  "acme.unnamed"(%u) : (!t) -> !t
  return %t : !t
}
// -----
!t = tensor<8xf32>
!h = tensor<4xf32>
func.func @offsets_computed_twice(%t: !t, %x: f32, %n: index) -> !t {
  %i = affine.apply affine_map<(d0) -> (d0 * 4)>(%n)
  %j = affine.apply affine_map<(d0) -> (d0 * 4)>(%n)
  %s = tensor.extract_slice %t[%i] [4] [1] : !t to !h
  %f = tensor.insert %x into %s[%n] : !h
  %r = tensor.insert_slice %f into %t[%j] [4] [1] : !h into !t
  return %r : !t
}
func.func @sizes_asked_twice(%t: tensor<?xf32>, %u: tensor<?xf32>, %x: f32, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %i = tensor.dim %u, %c0 : tensor<?xf32>
  %j = tensor.dim %u, %c0 : tensor<?xf32>
  %s = tensor.extract_slice %t[0] [%i] [1] : tensor<?xf32> to tensor<?xf32>
  %f = tensor.insert %x into %s[%n] : tensor<?xf32>
  %r = tensor.insert_slice %f into %t[0] [%j] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @transfer_into_a_slice(%t: !t, %x: f32, %n: index, %v: vector<4xf32>) -> !t {
  %s = tensor.extract_slice %t[%n] [4] [1] : !t to !h
  %f = tensor.insert %x into %s[%n] : !h
  %r = vector.transfer_write %v, %t[%n] : vector<4xf32>, !t
  return %r : !t
}
// -----
!t = tensor<4x4xf32>
#id = affine_map<(i, j) -> (i, j)>
#trait = {
  indexing_maps = [#id, #id],
  iterator_types = ["parallel", "parallel"]
}
func.func @structured(%a: !t, %b: !t, %c: !t, %d: !t, %e: !t, %r: tensor<4xf32>) -> (!t, !t, !t, !t, !t, tensor<4xf32>) {
  %0 = linalg.generic #trait ins(%a : !t) outs(%a : !t) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> !t
  %1 = linalg.transpose ins(%b : !t) outs(%b : !t) permutation = [1, 0]
  %2 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%c : !t) outs(%c : !t) -> !t
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<exp>
      indexing_maps = [affine_map<(i, j) -> (j, i)>, #id] ins(%d : !t) outs(%d : !t) -> !t
  %4 = linalg.matmul ins(%e, %e : !t, !t) outs(%e : !t) -> !t
  %5 = linalg.reduce ins(%4 : !t) outs(%r : tensor<4xf32>) dimensions = [1]
    (%x: f32, %y: f32) {
      linalg.yield %x : f32
    }
  %6 = linalg.broadcast ins(%r : tensor<4xf32>) outs(%0 : !t) dimensions = [1]
  return %0, %1, %2, %3, %4, %5 : !t, !t, !t, !t, !t, tensor<4xf32>
}
// -----
func.func @packed(%t: tensor<8xf32>, %x: f32) -> (tensor<8xf32>, tensor<2x4xf32>) {
  %e = tensor.empty() : tensor<2x4xf32>
  %p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<8xf32> -> tensor<2x4xf32>
  %f = linalg.fill ins(%x : f32) outs(%p : tensor<2x4xf32>) -> tensor<2x4xf32>
  %u = linalg.unpack %f inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<8xf32>
  return %u, %f : tensor<8xf32>, tensor<2x4xf32>
}
// -----
#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
!s = tensor<8xf32, #sparse>
func.func @sparse(%t: tensor<8xf32>, %x: f32, %i: index, %p: tensor<2xindex>, %c: tensor<8xindex>, %f: !llvm.ptr) -> (!s, !s, tensor<8xf32>, !s) {
  %s = sparse_tensor.convert %t : tensor<8xf32> to !s
  %a = tensor.insert %x into %s[%i] : !s
  %l = sparse_tensor.load %a hasInserts : !s
  %v = sparse_tensor.values %s : !s to memref<?xf32>
  %n = sparse_tensor.new %f : !llvm.ptr to !s
  %b = linalg.exp ins(%l : !s) outs(%l : !s) -> !s
  %made = sparse_tensor.assemble (%p, %c), %t : (tensor<2xindex>, tensor<8xindex>), tensor<8xf32> to !s
  %rp, %rc, %rv, %pl, %cl, %vl = sparse_tensor.disassemble %b : !s
      out_lvls(%p, %c : tensor<2xindex>, tensor<8xindex>) out_vals(%t : tensor<8xf32>)
      -> (tensor<2xindex>, tensor<8xindex>), tensor<8xf32>, (index, index), index
  return %b, %n, %rv, %made : !s, !s, tensor<8xf32>, !s
}
// -----
!t = tensor<8xf32>
func.func @elementwise_select(%c: tensor<8xi1>, %a: !t, %b: !t, %x: f32, %i: index) -> (!t, !t) {
  %s = arith.select %c, %a, %b : tensor<8xi1>, !t
  %w = tensor.insert %x into %s[%i] : !t
  return %w, %a : !t, !t
}
func.func @blocks_in_a_region(%c: i1, %a: !t, %x: f32, %i: index) -> (!t, !t) {
  %r = scf.execute_region -> !t {
    cf.cond_br %c, ^one(%a : !t), ^two(%a : !t)
  ^one(%p: !t):
    %q = tensor.insert %x into %p[%i] : !t
    cf.br ^two(%q : !t)
  ^two(%s: !t):
    scf.yield %s : !t
  }
  return %r, %a : !t, !t
}
func.func @switch(%f: i32, %a: !t, %x: f32, %i: index) -> !t {
  cf.switch %f : i32, [default: ^one(%a : !t), 1: ^two]
^one(%p: !t):
  %q = tensor.insert %x into %p[%i] : !t
  return %q : !t
^two:
  return %a : !t
}
