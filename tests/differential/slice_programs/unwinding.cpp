// Exceptions, destructors and a virtual call.
static int destroyed;
struct Guard { int &count; ~Guard() { count++; destroyed += 2; } };
struct Shape { virtual int area(int k) const { return k; } };
struct Square : Shape { int area(int k) const override { return k * k; } };

__attribute__((noinline)) static int checked(int x) { if (x % 4 == 3) throw x; return x + 1; }

extern "C" int subject(int n) {
  int closed = 0, sum = 0, caught = 0;
  Shape line; Square square;
  for (int i = 0; i < n; i++) {
    const Shape &shape = i & 1 ? static_cast<const Shape &>(square) : line;
    try { Guard guard{closed}; sum += shape.area(checked(i)); } catch (int x) { caught += x; }
  }
  return sum + caught + closed + destroyed;
}
