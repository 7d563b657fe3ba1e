// Arrays, a struct and a global, written through pointers and by callees.
struct stats { int swaps; long total; };
static int calls;

static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; calls++; }
static void add(struct stats *s, int x) { s->total += x; }
static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

int subject(int n) {
  int data[12], copy[12];
  struct stats s = {0, 0};
  for (int i = 0; i < 12; i++) data[i] = (i * 37 + n) % 23;
  __builtin_memcpy(copy, data, sizeof data);
  for (int i = 0; i < 12; i++)
    for (int *p = data; p + 1 < data + 12 - i; p++)
      if (p[0] > p[1]) { swap(p, p + 1); s.swaps++; }
  int *chosen = n & 1 ? copy : data;
  chosen[3] = gcd(data[11], 14);
  for (int i = 0; i < 12; i += 3) add(&s, copy[i] - data[i]);
  return s.swaps + s.total + calls;
}
