func.func @moved(%n: index, %to: memref<?xf32>, %ticket: !acme.ticket) {
  %buffer = acme.buffer(%n) {bank = 0 : i32} : memref<?xf32>
  %unused = arith.addi %n, %n : index
  "acme.move"(%buffer, %to, %ticket) : (memref<?xf32>, memref<?xf32>, !acme.ticket) -> ()
  %first = memref.load %buffer[%n] : memref<?xf32>
  acme.release %to : memref<?xf32>
  memref.store %first, %to[%n] : memref<?xf32>
  return
}
