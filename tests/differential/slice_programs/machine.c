// A switch in a loop, early exits, a loop with two entries, and memory from the heap.
#include <stdlib.h>
static const unsigned char code[] = {0, 1, 2, 1, 3, 0, 2, 4, 1, 3, 5, 2};
struct node { int value; struct node *next; };

int subject(int n) {
  struct node *top = 0;
  unsigned acc = n, steps = 0, odd = 0;
  for (unsigned pc = 0; pc < sizeof code; pc++) {
    switch (code[pc]) {
    case 0: acc += 5; break;
    case 1: {
      struct node *fresh = malloc(sizeof *fresh);
      fresh->value = acc, fresh->next = top, top = fresh;
      break;
    }
    case 2: acc *= 3; continue;
    case 3:
      if (top) { struct node *old = top; acc ^= old->value; top = old->next; free(old); }
    case 4: odd += acc & 1; break;
    default: if (acc > 10) goto done;
    }
    steps++;
  }
done:
  if (n > 5) goto inside;
  while (acc > 1) {
    acc = acc & 1 ? 3 * acc + 1 : acc / 2;
  inside:
    if (++steps > 40) break;
  }
  return acc + steps + odd + (top ? top->value : 0);
}
