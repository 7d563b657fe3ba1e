declare void @pool_put_back(ptr)

define void @twice(ptr %p) {
  call void @pool_put_back(ptr %p)
  call void @pool_put_back(ptr %p)
  ret void
}
