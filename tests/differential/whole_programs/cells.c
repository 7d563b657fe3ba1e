#include "marks.h"

struct pair { int *left, *right; };
struct node { int value; struct node *next; };
struct handlers { void (*first)(int *), (*second)(int *); };

int x, y, table[8];
int *start = &x, *middle = &table[4];
struct pair fixed = {&x, &y};
struct node *head;

void takes_x(int *p) { is_must(p, &x); }
void takes_y(int *p) { is_no(p, &x); }
void takes_both(int *p) { is_may(p, &x); }
void takes_a_local(int *p, int *q, int *other) { is_must(p, q); is_no(p, other); }
void takes_fresh(int *p, int *q) { is_may(p, q); }
void takes_fields(struct pair *both, int *right) { is_no(both->left, right); is_must(both->right, right); }
void takes_a_copy(struct pair copy) { is_must(copy.left, &x); }
struct handlers handlers = {takes_x, takes_y};

void push(void) {
  struct node *one = malloc(sizeof *one);
  one->next = head;
  head = one;
}

int order(const void *a, const void *b) { is_may((void *)a, table); return 0; }

int main(void) {
  int a, b, c, d, *old = &a;
  is_must(start, &x);
  is_no(fixed.left, fixed.right);
  is_no(middle, &x);
  handlers.first(&x);
  handlers.second(&y);
  takes_both(&x);
  takes_both(&y);
  takes_a_local(&a, &a, &b);
  struct pair both = {&c, &d}, copy;
  copy = both;
  takes_fields(&copy, &d);
  takes_a_copy(fixed);
  for (int i = 0; i < 2; i++) {
    int *fresh = malloc(sizeof *fresh);
    takes_fresh(fresh, fresh + (old == &a) - 1 + (old != &a));
    push();
  }
  is_no(&head->value, &head->next->next);
  is_may(head, head->next);
  qsort(table, 8, sizeof *table, order);
}
