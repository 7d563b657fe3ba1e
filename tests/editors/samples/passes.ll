; *** IR Dump After SROAPass on f ***
define i32 @f(i32 %0) {
  %2 = add i32 %0, 0
  %3 = mul i32 %2, 2
  ret i32 %3
}
; *** IR Dump After InstSimplifyPass on f ***
define i32 @f(i32 %0) {
  %2 = mul i32 %0, 2
  ret i32 %2
}
