func.func @mean(%sum: f32, %count: i32) -> f32 {
  %one = arith.constnat 1.0 : f32
  %mean = arith.divf %sum, %count : f32
  return %mean : f32
}
