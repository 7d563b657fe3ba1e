#include "marks.h"

struct Pair { int *first, *second; };
struct Big { int n; int *cells[12]; struct Pair pair; };
struct Node { struct Node *next; int *data; };
struct Tagged { int *p; int tag; };
int x, y, z, *gp, *gq;
struct Pair global_pair;
static int *never_written = &z;
const struct Pair constant_pair = {&x, &y};
int cells[4];
int *const into_cells[] = {&cells[1], &cells[3]};

void fields(int c) {
  int a, b;
  struct Big big;
  big.cells[3] = &a, big.cells[4] = &b, big.pair.second = &a;
  SAME(big.cells[3], big.pair.second);
  APART(big.cells[3], big.cells[4]);
  struct Big copy = big;
  SAME(copy.cells[4], &b);
  struct Pair pair = {&x, &y}, moved;
  memmove(&moved, &pair, sizeof pair);
  SAME(moved.second, &y);
  int **slot = c ? &big.cells[3] : &big.cells[4];
  *slot = &z;
  EITHER(big.cells[3], &z);
  APART(big.cells[3], &b);
  APART(*slot, &x);
}

void lists(void) {
  int a, b;
  struct Node *head = malloc(sizeof *head);
  head->next = malloc(sizeof *head);
  head->next->next = malloc(sizeof *head);
  head->next->next->next = head;
  head->data = &a, head->next->data = &b;
  SAME(head->next->next->next->data, &a);
  APART(head->next, head->next->next);
  SAME(head->next->next->next->next->data, &b);
}

void arguments(struct Pair *pair, int *p) {
  int *before = pair->first;
  pair->second = p;
  SAME(pair->first, before);
  SAME(pair->second, p);
  struct Pair copy = *pair;
  SAME(copy.first, before);
}

void swap(int **p, int **q) { int *t = *p; *p = *q; *q = t; }
void swap_twice(int **p, int **q) { swap(p, q); swap(q, p); }
void swap_pairs(struct Pair *p, struct Pair *q) { struct Pair t = *p; *p = *q; *q = t; }
int *first_of(struct Pair *pair) { return pair->first; }
void set_second(struct Pair *pair, int *p) { pair->second = p; }
void allocate(int **out) { *out = malloc(4); }
void set_if(int **out, int *p, int really) { if (really) *out = p; }
int *pick(int c, int *p, int *q) { return c ? p : q; }
void set_at(int **array, int i, int *p) { array[i] = p; }
struct Node *cons(int *data, struct Node *next) {
  struct Node *node = malloc(sizeof *node);
  if (!node) return 0;
  node->data = data, node->next = next;
  return node;
}

void callees(int c) {
  int a, b, *p = &a, *q = &b, *array[4];
  swap(&p, &q);
  SAME(p, &b);
  SAME(q, &a);
  swap(&p, &p);
  swap_twice(&p, &q);
  SAME(p, &b);
  struct Pair one = {&a, &b}, other = {&x, &y};
  swap_pairs(&one, &other);
  SAME(first_of(&one), &x);
  set_second(&other, &z);
  SAME(other.second, &z);
  SAME(other.first, &a);
  allocate(&p), allocate(&q);
  APART(p, q);
  set_if(&p, &a, 1), set_if(&p, &b, 0);
  SAME(p, &a);
  set_if(&p, &b, c);
  EITHER(p, &b);
  APART(p, &x);
  SAME(pick(0, &a, &b), &b);
  APART(pick(c, &a, &b), &x);
  set_at(array, 2, &a), set_at(array, 1, &b);
  SAME(array[2], &a);
  struct Node *list = cons(&a, cons(&b, 0));
  SAME(list->next->data, &b);
}

struct Pair make_pair(int *p, int *q) { struct Pair pair; pair.first = p, pair.second = q; return pair; }
struct Pair flipped(struct Pair pair) { return make_pair(pair.second, pair.first); }
struct Tagged tagged(int *p) { struct Tagged t = {p, 1}; return t; }
struct Big make_big(int *p) { struct Big big; big.cells[7] = p; return big; }
int *seventh(struct Big big) { return big.cells[7]; }

void by_value(void) {
  int a, b;
  struct Pair pair = flipped(make_pair(&a, &b));
  SAME(pair.first, &b);
  SAME(tagged(&a).p, &a);
  struct Big big = make_big(&b);
  SAME(seventh(big), &b);
}

void set_global(int *p) { gp = p; }
int *get_global(void) { return gp; }
void count(void) { x++; }
void deep(int n) { if (n) { y++; deep(n - 1); } }
void publish(void) { global_pair.second = gp; }

void globals(int c) {
  int a, b;
  gq = &b;
  set_global(&a), count(), deep(c), publish();
  SAME(get_global(), &a);
  SAME(gq, &b);
  SAME(global_pair.second, &a);
  SAME(never_written, &z);
  SAME(constant_pair.second, &y);
  SAME(into_cells[1], cells + 3);
  APART(into_cells[c], &x);
}

typedef void (*Setter)(int **);
void to_x(int **p) { *p = &x; }
void to_y(int **p) { *p = &y; }
static const Setter setters[] = {to_x, to_y};
struct Ops { int n; Setter set; };
const struct Ops ops = {1, to_y};
void apply(Setter set, int **p) { set(p); }
void apply_again(Setter set, int **p) { apply(set, p); }
void apply_ops(const struct Ops *o, int **p) { o->set(p); }
void dispatch(int i, int **p) { setters[i](p); }

void function_pointers(int c) {
  int *p;
  Setter set = to_x;
  set(&p);
  SAME(p, &x);
  struct Ops own;
  own.set = to_y;
  own.set(&p);
  SAME(p, &y);
  setters[0](&p);
  SAME(p, &x);
  apply_ops(&ops, &p);
  SAME(p, &y);
  apply_again(to_x, &p);
  SAME(p, &x);
  dispatch(1, &p);
  SAME(p, &y);
  setters[c](&p);
  APART(p, &z);
  EITHER(p, &x);
  void *(*get)(unsigned long) = malloc;
  APART(get(4), get(4));
}

int main(int count, char **words) {
  struct Pair pair = {&x, &y};
  for (int c = 0; c <= count; c++)
    fields(c), lists(), arguments(&pair, &z), callees(c), by_value(), globals(c), function_pointers(c);
}
