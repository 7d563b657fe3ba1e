// Something for each loop pass to do.
struct Matrix { float *cells; int rows, columns; };
int puts(const char *);
int printf(const char *, ...);
long counter;

int sum(const int *a, int n, const int *scale) {
  int total = 0;
  for (int i = 0; i < n; i++) total += a[i] * *scale;
  return total;
}

static float cell(const struct Matrix *m, int row, int column) {
  return m->cells[row * m->columns + column];
}

void multiply(float *restrict out, struct Matrix *a, struct Matrix *b, int clears) {
  for (int i = 0; i < a->rows; i++)
    for (int j = 0; j < b->columns; j++) {
      if (clears) out[i * b->columns + j] = 0;
      for (int k = 0; k < a->columns; k++) out[i * b->columns + j] += cell(a, i, k) * cell(b, k, j);
    }
}

__attribute__((noinline)) static int twice(const int *p) { return *p * 2; }

int idioms(char *restrict to, char *restrict from, int n) {
  int last = 0, i;
  for (i = 0; i < n; i++) to[i] = 0;
  for (i = 0; i < n; i++) to[i + n] = from[i];
  for (i = 0; i < 3; i++) last += from[i];
  for (i = 0; i < n; i++) last += 2;
  while (n--) {
    counter += n;
    if (n == 40) goto out;
  }
  printf("done\n");
out:
  return twice(&last) + i;
}

int search(const char *text, int mode) {
  int found = 0;
  do {
    switch (*text) {
    case 'a': found += 3; break;
    case 'b': found += 9; break;
    case 'c': found += 4; break;
    case 'd': if (mode) return -1;
    }
  } while (*text++);
  return found;
}
