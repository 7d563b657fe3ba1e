// Small programs, each with one planted fault. PICK(a, b) is `a` with the fault and `b` without.
// A line `//// rule name` starts a program; what is above the first one is common to all.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef FAULT
#define PICK(bad, good) bad
#else
#define PICK(bad, good) good
#endif
struct node { struct node *next; int value; };
struct vec { int *data; int size; };

//// use-after-free read
int main(void) { int *p = malloc(4); *p = 0; PICK(free(p), ); int v = *p; PICK(, free(p)); return v; }
//// use-after-free alias
int main(void) { char *p = malloc(9); char *q = p + 4; PICK(free(p), ); *q = 1; PICK(, free(p)); return 0; }
//// use-after-free callee-frees
static void drop(int *p) { free(p); }
int main(void) { int *p = malloc(4); PICK(drop(p), ); *p = 1; PICK(, drop(p)); return 0; }
//// use-after-free callee-frees-if-not-null
static void drop(int *p) { if (p) free(p); }
int main(void) { int *p = malloc(4); PICK(drop(p), ); *p = 1; PICK(, drop(p)); return 0; }
//// use-after-free callee-uses
static void set(int *p, int v) { *p = v; }
int main(void) { int *p = malloc(4); PICK(free(p), ); set(p, 1); PICK(, free(p)); return 0; }
//// use-after-free returned
static int *make(void) { int *p = malloc(4); *p = 0; PICK(free(p), ); return p; }
int main(void) { int *p = make(); int v = *p; free(p); return v; }
//// use-after-free list
int main(void) {
  struct node *head = calloc(1, sizeof *head), *next;
  for (struct node *n = head; n; n = PICK(n->next, next)) { next = n->next; free(n); }
  return 0;
}
//// use-after-free field
int main(void) {
  struct vec v; v.data = malloc(16); v.size = 4;
  PICK(free(v.data), ); v.data[1] = 2; PICK(, free(v.data)); return 0;
}
//// use-after-free owner-first
static void destroy(struct vec *v) { PICK(free(v), free(v->data)); PICK(free(v->data), free(v)); }
int main(void) { struct vec *v = malloc(sizeof *v); v->data = malloc(4); destroy(v); return 0; }
//// use-after-free global
static int *cache;
int main(void) { cache = malloc(4); PICK(free(cache), ); *cache = 1; PICK(, free(cache)); return 0; }
//// use-after-free realloc
int main(void) {
  char *p = malloc(4), *q = realloc(p, 4096);
  if (!q) { free(p); return 1; }
  PICK(p, q)[0] = 1; free(q); return 0;
}
//// use-after-free both-arms
int main(int argc, char **argv) {
  int *p = malloc(4);
  PICK(, *p = 1);
  if (argc > 1) { puts("a"); free(p); } else { puts("b"); free(p); }
  PICK(*p = 1, ); return 0;
}
//// use-after-free same-condition
int main(int argc, char **argv) {
  int *p = malloc(4);
  if (argc > 0) free(p);
  if (PICK(argc > 0, argc <= 0)) { *p = 1; PICK(, free(p)); }
  return 0;
}
//// use-after-free strlen
int main(void) { char *s = strdup("abc"); PICK(free(s), ); int n = strlen(s); PICK(, free(s)); return n - 3; }
//// use-after-free printf
int main(void) { char *s = strdup("abc"); PICK(free(s), ); printf("%s!\n", s); PICK(, free(s)); return 0; }
//// use-after-free callee-frees-field
static void clear(struct vec *v) { free(v->data); }
int main(void) { struct vec v = {malloc(16), 4}; PICK(clear(&v), ); v.data[0] = 1; PICK(, clear(&v)); return 0; }
//// use-after-free pointer-to-pointer
int main(void) { int *p = malloc(4); int **pp = &p; PICK(free(*pp), ); *p = 1; PICK(, free(*pp)); return 0; }
//// use-after-free identity
static char *skip(char *p) { return p + 1; }
int main(void) { char *p = malloc(4), *q = skip(p); PICK(free(p), ); *q = 1; PICK(, free(p)); return 0; }
//// double-free plain
int main(void) { char *p = malloc(4); free(p); PICK(, p = NULL); free(p); return 0; }
//// double-free copy
int main(void) { char *p = strdup("a"); char *q = PICK(p, strdup(p)); free(p); free(q); return 0; }
//// double-free callee
static void finish(char *p) { puts("done"); free(p); }
int main(void) { char *p = malloc(4); finish(p); PICK(free(p), ); return 0; }
//// double-free loop
int main(void) { char *p = malloc(4); for (int i = 0; i < 3; i++) { free(p); PICK(, p = malloc(4)); } PICK(, free(p)); return 0; }
//// double-free error-path
int main(int argc, char **argv) { char *p = malloc(4); if (argc > 0) { free(p); PICK(, return 0); } free(p); return 0; }
//// double-free two-arguments
static void both(char *a, char *b) { free(a); free(b); }
int main(void) { char *p = malloc(4); both(p, PICK(p, malloc(4))); return 0; }
//// double-free struct-copy
int main(void) { struct vec a, b; a.data = malloc(4); a.size = 1; b = a; PICK(, b.data = malloc(4)); free(a.data); free(b.data); return 0; }
//// invalid-free stack
int main(void) { char small[8]; char *p = PICK(small, malloc(8)); free(p); return 0; }
//// invalid-free global
static char pool[8];
int main(void) { char *p = PICK(pool, malloc(8)); free(p); return 0; }
//// invalid-free interior
int main(void) { char *p = malloc(8); p++; free(PICK(p, p - 1)); return 0; }
//// invalid-free callee
static void drop(void *p) { free(p); }
int main(void) { int x; drop(PICK(&x, malloc(4))); return 0; }
//// invalid-free small-buffer
int main(int argc, char **argv) {
  char small[8], *p = small;
  if (argc > 8) p = malloc(argc);
  if (PICK(p == small, p != small)) free(p);
  return 0;
}
//// out-of-bounds stack
int main(void) { int a[4]; int i = PICK(4, 3); a[i] = 0; return 0; }
//// out-of-bounds heap
int main(void) { int *a = malloc(PICK(4, 4 * sizeof *a)); a[2] = 0; free(a); return 0; }
//// out-of-bounds before
int main(void) { int *a = malloc(16); int *p = a + PICK(0, 1); p[-1] = 0; free(a); return 0; }
//// out-of-bounds global
int table[5];
int main(void) { int i = PICK(5, 4); return table[i]; }
//// out-of-bounds loop
int main(void) { int a[8]; for (int i = 0; PICK(i <= 8, i < 8); i++) a[i] = i; return 0; }
//// out-of-bounds loop-down
int main(void) { int a[8]; for (int i = PICK(8, 7); i >= 0; i--) a[i] = i; return 0; }
//// out-of-bounds nested-loops
int main(void) { int a[3][4]; for (int i = 0; i < PICK(4, 3); i++) for (int j = 0; j < 4; j++) a[i][j] = 0; return 0; }
//// out-of-bounds symbolic
int main(int argc, char **argv) { size_t n = strlen(argv[0]); char *s = malloc(PICK(n, n + 1)); s[n] = 0; free(s); return 0; }
//// out-of-bounds symbolic-loop
int main(int n, char **argv) { int *a = malloc(n * sizeof *a); for (int i = 0; PICK(i <= n, i < n); i++) a[i] = 0; free(a); return 0; }
//// out-of-bounds callee-index
static void put(int *a, int i) { a[i] = 1; }
int main(void) { int a[4]; put(a, PICK(4, 3)); return 0; }
//// out-of-bounds callee-loop
static void fill(int *a, int n) { for (int i = 0; i < n; i++) a[i] = 0; }
int main(void) { int a[4]; fill(a, PICK(5, 4)); return 0; }
//// out-of-bounds allocator
static int *make(size_t n) { return malloc(n * sizeof(int)); }
int main(void) { int *a = make(4); a[PICK(4, 3)] = 0; free(a); return 0; }
//// out-of-bounds memset
int main(void) { struct node *n = malloc(PICK(sizeof n, sizeof *n)); memset(n, 0, sizeof *n); free(n); return 0; }
//// out-of-bounds strcpy
int main(void) { char name[PICK(5, 6)]; strcpy(name, "hello"); return 0; }
//// out-of-bounds guarded
int main(void) { int a[4]; int i = 4; if (PICK(i <= 4, i < 4)) a[i] = 0; return 0; }
//// out-of-bounds stepping-pointer
int main(void) { int a[4]; for (int *p = a; PICK(p <= a + 4, p < a + 4); p++) *p = 0; return 0; }
//// out-of-bounds input
int main(int argc, char **argv) { int a[4]; a[PICK(argc + 3, argc & 3)] = 0; return 0; }
//// overlapping-copy shift
int main(void) { char s[16] = "overlapping"; PICK(memcpy, memmove)(s + 1, s, 8); return 0; }
//// overlapping-copy alias
int main(void) { int *a = calloc(8, 4); int *b = a + PICK(2, 4); memcpy(a, b, 16); free(a); return 0; }
//// overlapping-copy callee
static void copy(char *to, const char *from, size_t n) { memcpy(to, from, n); }
int main(void) { char s[16] = "overlapping"; copy(s, s + 4, PICK(8, 4)); return 0; }
//// stack-escape returned
static int *counter(void) { PICK(, static) int n = 0; int *p = &n; return p; }
int main(void) { return *counter(); }
//// stack-escape through-callee
static char *start(char *p) { return p; }
static char *name(void) { char s[4] = "abc"; return PICK(start(s), "abc"); }
int main(void) { return name()[0] - 'a'; }
//// stack-escape out-parameter
static void lend(int **out) { PICK(, static) int n = 0; *out = &n; }
int main(void) { int *p; lend(&p); return *p; }
//// use-after-scope block
int main(void) { int *p; PICK(, int x = 0); { PICK(int x = 0, ); p = &x; } return *p; }
//// write-to-constant literal
int main(void) { char PICK(*s, s[]) = "abc"; s[0] = 'x'; return 0; }
//// write-to-constant callee
static PICK(const, ) int limits[2] = {1, 2};
static void reset(int *p) { p[1] = 0; }
int main(void) { reset((int *)limits); return 0; }
